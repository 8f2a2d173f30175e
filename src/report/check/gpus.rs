//! A section for each GPU, with a row for each link from its kernel driver to the smoke kernel.

use crate::db::explain;
use crate::diagnose::machine::{Availability, ClDevice, Gpu, HiddenBy, Icd, Machine};
use crate::diagnose::verdict::Verdict;
use crate::diagnose::{self, Finding, Impact};
use crate::facts::{Access, Code, Link};
use crate::report::{Page, Tone, padded, widest};

const LINKS_BEFORE_SMOKE_KERNEL: [Link; 5] = [
    Link::KernelDriver,
    Link::DeviceAccess,
    Link::Runtime,
    Link::Registration,
    Link::Loader,
];

pub fn render(page: &mut Page, machine: &Machine, verdict: &Verdict, verbose: bool) {
    let mut gpus: Vec<_> = machine.gpus.iter().collect();
    gpus.sort_by_key(|gpu| gpu.availability != Availability::Expected);
    for twins in gpus.chunk_by(|a, b| !verbose && are_idle_twins(a, b)) {
        let gpu = twins[0];
        gpu_heading(page, gpu, twins.len() - 1);
        gpu_rows(page, machine, verdict, gpu, verbose);
    }
    for device in &machine.devices {
        if device.gpu.is_none() {
            device_without_gpu(page, machine, device);
        }
    }
}

/// A job with one GPU of eight should not read about each of the other seven.
fn are_idle_twins(a: &Gpu, b: &Gpu) -> bool {
    a.availability != Availability::Expected && a.availability == b.availability && a.name == b.name
}

fn gpu_heading(page: &mut Page, gpu: &Gpu, other_twins: usize) {
    let architecture = match gpu.family {
        Some(family) => format!(" ({})", family.architecture),
        None => String::new(),
    };
    let mut place = match (gpu.info.pci_id, &gpu.info.pci_address) {
        (Some(id), Some(address)) => message!(report_gpu_id_at_address, id, address),
        (Some(id), None) => id.to_string(),
        (None, Some(address)) => address.clone(),
        (None, None) => String::new(),
    };
    if other_twins > 0 {
        place = message!(report_gpu_and_twins, place, count = other_twins);
    }
    let details = format!("{architecture}  {place}");
    page.blank();
    page.labelled(0, &gpu.name, Tone::Strong, details.trim_end());
}

fn gpu_rows(page: &mut Page, machine: &Machine, verdict: &Verdict, gpu: &Gpu, verbose: bool) {
    match &gpu.availability {
        Availability::Unsupported(why) => {
            row(page, Tone::Faint, &message!(report_row_no_opencl), why);
        }
        Availability::NotAllotted(hidden_by) => {
            let why = why_not_allotted(machine, verdict, gpu, hidden_by);
            row(page, Tone::Faint, &message!(report_row_not_allotted), &why);
        }
        Availability::Expected => {
            if verbose || !machine.works(gpu.target()) {
                link_rows(page, machine, verdict, gpu);
            }
            smoke_rows(page, machine, verdict, gpu);
        }
    }
}

fn why_not_allotted(
    machine: &Machine,
    verdict: &Verdict,
    gpu: &Gpu,
    hidden_by: &HiddenBy,
) -> String {
    let reason = hidden_by.describe(machine);
    let note =
        all_findings(verdict).find(|finding| finding.impact == Impact::Note(Some(gpu.target())));
    match note.and_then(|note| note.remedy.as_ref()) {
        Some(remedy) => message!(
            report_gpu_withheld_with_remedy,
            reason,
            remedy = remedy.summary
        ),
        None => reason,
    }
}

/// A link that was not seen to hold is left out, not ticked.
fn link_rows(page: &mut Page, machine: &Machine, verdict: &Verdict, gpu: &Gpu) {
    for link in LINKS_BEFORE_SMOKE_KERNEL {
        if let Some(finding) = fault_at(link, machine, verdict, gpu) {
            let label = match finding.code {
                Code::EnvVarInterferes | Code::SessionInterferes => {
                    message!(report_row_environment)
                }
                _ => label_of(link),
            };
            row(page, Tone::Bad, &label, explain::title(finding.code));
        } else if let Some(proof) = proof_of(link, machine, gpu) {
            row(page, Tone::Good, &label_of(link), &proof);
        }
    }
}

/// The finding that breaks this link. None does where the GPU is listed as a device.
fn fault_at<'v>(
    link: Link,
    machine: &Machine,
    verdict: &'v Verdict,
    gpu: &Gpu,
) -> Option<&'v Finding> {
    if machine
        .devices_of(gpu.target())
        .any(|device| !device.is_stand_in)
    {
        return None;
    }
    all_findings(verdict).find(|finding| finding.code.link() == link && concerns(finding, gpu))
}

fn concerns(finding: &Finding, gpu: &Gpu) -> bool {
    let concerns_all = finding.impact == Impact::Machine && !stops_every_runtime(finding);
    concerns_all || finding.impact.covers(gpu.target())
}

/// The fault may lie with another GPU's runtime, so it is no link of this one's chain.
fn stops_every_runtime(finding: &Finding) -> bool {
    finding.impact == Impact::Machine
        && matches!(
            finding.code,
            Code::RuntimeCrashed | Code::RuntimeHung | Code::RuntimeSlow | Code::RuntimeConflict
        )
}

/// What shows that this link holds: a name or a path.
fn proof_of(link: Link, machine: &Machine, gpu: &Gpu) -> Option<String> {
    match link {
        Link::KernelDriver => kernel_driver_with_version(machine, gpu),
        Link::DeviceAccess => accessible_node(machine, gpu),
        Link::Runtime => Some(machine.describe(icd_of(machine, gpu)?)),
        Link::Registration => Some(icd_of(machine, gpu)?.registered_by.first()?.to_string()),
        Link::Loader | Link::SmokeKernel => None,
    }
}

fn kernel_driver_with_version(machine: &Machine, gpu: &Gpu) -> Option<String> {
    let name = gpu.info.kernel_driver.as_ref()?;
    let version = machine
        .adapter(gpu)
        .and_then(|adapter| adapter.driver_version.as_deref())
        .unwrap_or_default();
    Some(format!("{name} {version}").trim_end().into())
}

fn accessible_node(machine: &Machine, gpu: &Gpu) -> Option<String> {
    let node = machine.facts.node(gpu.own_node()?)?;
    if node.access != Access::Granted {
        return None;
    }
    Some(node.path.clone())
}

/// The ICD that lists this GPU, or else the first that could.
fn icd_of<'m>(machine: &'m Machine, gpu: &Gpu) -> Option<&'m Icd<'m>> {
    if let Some(device) = machine.devices_of(gpu.target()).next()
        && let Some(icd) = machine.icd_of(device.platform)
    {
        return Some(icd);
    }
    machine.icds_for(gpu.target()).next()
}

fn smoke_rows(page: &mut Page, machine: &Machine, verdict: &Verdict, gpu: &Gpu) {
    let devices: Vec<_> = machine.devices_of(gpu.target()).collect();
    if devices.is_empty() {
        let text = match verdict.errors().find(|error| stops_every_runtime(error)) {
            Some(error) => message!(report_smoke_blocked_by, cause = explain::title(error.code)),
            None => message!(report_smoke_blocked),
        };
        row(page, Tone::Faint, &label_of(Link::SmokeKernel), &text);
    }
    for device in devices {
        smoke_row(page, machine, device);
    }
}

fn device_without_gpu(page: &mut Page, machine: &Machine, device: &ClDevice) {
    let kind = if device.is_gpu() {
        message!(report_gpu_other_device_is_gpu)
    } else {
        message!(report_gpu_other_device_is_no_gpu)
    };
    page.blank();
    page.labelled(0, device.name(), Tone::Strong, &format!("  {kind}"));
    smoke_row(page, machine, device);
}

fn smoke_row(page: &mut Page, machine: &Machine, device: &ClDevice) {
    let index = device.index;
    let runtime = match machine.icd_of(device.platform) {
        Some(icd) if icd.runtime.is_some() => machine.describe(icd),
        _ => device.platform.name.clone(),
    };
    let (tone, text) = if device.passed() {
        (Tone::Good, message!(report_smoke_passed, index, runtime))
    } else if let Some(why) = diagnose::failure(device) {
        (
            Tone::Bad,
            message!(report_smoke_failed, index, runtime, why),
        )
    } else {
        (Tone::Faint, message!(report_smoke_not_run, index, runtime))
    };
    row(page, tone, &label_of(Link::SmokeKernel), &text);
}

fn all_findings(verdict: &Verdict) -> impl Iterator<Item = &Finding> {
    verdict.findings.iter().map(|(_, finding)| finding)
}

fn label_of(link: Link) -> String {
    match link {
        Link::KernelDriver => message!(report_row_kernel_driver),
        Link::DeviceAccess => message!(report_row_device_access),
        Link::Runtime => message!(report_row_runtime),
        Link::Registration => message!(report_row_registration),
        Link::Loader => message!(report_row_loader),
        Link::SmokeKernel => message!(report_row_smoke_kernel),
    }
}

fn row(page: &mut Page, tone: Tone, label: &str, text: &str) {
    let labels = LINKS_BEFORE_SMOKE_KERNEL.map(label_of).into_iter().chain([
        label_of(Link::SmokeKernel),
        message!(report_row_environment),
    ]);
    let label = padded(label, widest(labels) + 1);
    page.tagged(2, &format!("{} {label}", page.mark(tone)), tone, text);
}

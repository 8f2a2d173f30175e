//! `cldoctor build`: compiles the user's kernel, and says whether it or the installation is at fault.

mod log;
mod source;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::args::{BuildArgs, Format};
use super::{Session, Status, terminal};
use crate::diagnose;
use crate::diagnose::kernels::{Kernel, Launch};
use crate::diagnose::machine::{ClDevice, ComputeTarget, Machine};
use crate::diagnose::verdict::{Require, Requirements, Severity, Verdict};
use crate::facts::{
    BuiltProgram, Device, DeviceIndex, Experiment, Facts, Outcome, ProbeExit, bytes,
};
use crate::gather::Task;
use crate::report::build::{Build, Cause, DeviceBuild, KernelReport};
use crate::report::{self, wire};
use crate::system::files;

pub fn run(session: &Session, args: &BuildArgs) -> Result<Status> {
    if let (Some(global), Some(local)) = (&args.global_size, &args.local_size) {
        ensure!(
            global.dimensions() == local.dimensions(),
            message!(kernels_dimensions_differ, global, local)
        );
    }
    let file = files::show(&args.file);
    let source = source::read(&args.file, &file)?;
    let mut devices = build_on_devices(session, args, &source, &file)?;
    let built = !devices.is_empty() && devices.iter().all(|device| device.error.is_none());
    if let Some(name) = &args.kernel {
        keep_only_kernel(&mut devices, name)?;
    }
    let is_host_code =
        devices.iter().all(|device| device.error.is_some()) && source::is_host_code(&source);
    if is_host_code {
        for device in &mut devices {
            device.cause = Some(Cause::HostCode);
            device.hint = None;
        }
    }

    // Only a failure raises the question whether the installation is at fault.
    let mut findings = Vec::new();
    let mut json_findings = Vec::new();
    if !built && !is_host_code {
        let facts = session.examine(&args.view, &[], Task::Check)?;
        let any_device = Requirements {
            require: Require::Any,
            ..Requirements::default()
        };
        let (machine, mut verdict) = session.judge(&facts, &any_device)?;
        let broken = assign_causes(&mut devices, &machine);
        keep_relevant_findings(&mut verdict, &devices, &broken);
        json_findings = wire::findings(&machine, &verdict);
        findings = verdict.findings;
    }

    let build = Build {
        schema_version: wire::SCHEMA_VERSION,
        built,
        cause: if is_host_code {
            Some(Cause::HostCode)
        } else {
            overall_cause(&devices)
        },
        notes: source::encoding_note(&file, &source).into_iter().collect(),
        findings: json_findings,
        file,
        devices,
    };
    match args.format {
        Format::Json => terminal::print_json(&build)?,
        Format::Text => terminal::print_page(|page| {
            report::build::render(page, &build);
            for (_, finding) in &findings {
                report::check::finding(page, Severity::Error, finding);
            }
        })?,
    }
    let asks_about_sizes = args.global_size.is_some() || args.local_size.is_some();
    let sizes_fit = !asks_about_sizes || build.devices.iter().all(DeviceBuild::can_launch);
    Ok(Status::of(built && sizes_fit))
}

fn keep_only_kernel(devices: &mut [DeviceBuild], name: &str) -> Result<()> {
    let mut lists: Vec<_> = devices
        .iter_mut()
        .filter_map(|device| device.kernels.as_mut())
        .collect();
    let kernels = lists.iter().flat_map(|list| list.iter());
    let names: Vec<_> = kernels
        .map(|kernel| kernel.limits.name.clone())
        .unique()
        .collect();
    if !names.is_empty() && !names.iter().any(|known| known == name) {
        bail!(message!(
            kernels_no_such_kernel,
            name,
            names = names.join(", ")
        ));
    }
    for list in &mut lists {
        list.retain(|kernel| kernel.limits.name == name);
    }
    Ok(())
}

fn kernel_reports(program: &BuiltProgram, device: &Device, args: &BuildArgs) -> Vec<KernelReport> {
    let launch = Launch {
        global: args.global_size.clone(),
        local: args.local_size.clone(),
    };
    let mut reports = Vec::new();
    for limits in &program.kernels {
        let kernel = Kernel {
            limits,
            device,
            allows_uneven_groups: program.allows_uneven_groups,
        };
        reports.push(KernelReport {
            limits: limits.clone(),
            never_launches: kernel.why_it_never_launches(),
            launch: (launch != Launch::default()).then(|| kernel.judge(&launch)),
        });
    }
    reports.sort_by(|a, b| a.limits.name.cmp(&b.limits.name));
    reports
}

fn build_on_devices(
    session: &Session,
    args: &BuildArgs,
    source: &[u8],
    file: &str,
) -> Result<Vec<DeviceBuild>> {
    let task = Task::Build {
        source: bytes::to_text(source),
        options: args.options.clone(),
        device: args.device,
    };
    let facts = session.examine(&args.view, &[], task)?;
    let machine = Machine::new(&facts, &session.db);
    if let Some(index) = args.device
        && !machine.devices.is_empty()
        && machine.baseline.device(index).is_none()
    {
        bail!(message!(cli_build_no_such_device, index));
    }
    Ok(machine
        .devices
        .iter()
        .filter_map(|device| result_on(device, &facts, file, args))
        .collect())
}

/// `None` if the kernel was not tried on this device.
fn result_on(
    device: &ClDevice,
    facts: &Facts,
    file: &str,
    args: &BuildArgs,
) -> Option<DeviceBuild> {
    let probe = facts.answer(&Experiment::Build(device.index))?;
    let attempt = ClDevice {
        device: probe.device(device.index).unwrap_or(device.device),
        probe,
        ..device.clone()
    };
    let log = match &attempt.device.outcome {
        Some(Outcome::Passed { log } | Outcome::Failed { log, .. }) => log,
        _ => &probe.output,
    };
    let mut result = DeviceBuild {
        platform_index: device.index.platform,
        device_index: device.index.device,
        name: device.name().into(),
        log: log::cite_users_file(log, file),
        max_work_group_size: device.device.max_work_group_size,
        local_memory: device.device.local_memory,
        kernels: probe
            .program
            .as_ref()
            .map(|program| kernel_reports(program, device.device, args)),
        ..DeviceBuild::default()
    };
    if !attempt.passed() {
        let error = diagnose::failure(&attempt).unwrap_or_else(|| probe.ending.to_string());
        result.error = Some(error);
        result.hint = log::hint(log, device.device.has("cl_khr_fp64"));
        if probe.ending != ProbeExit::Finished && !matches!(probe.ending, ProbeExit::Crashed(_)) {
            result.hint = Some(message!(cli_build_hint_timeout));
            result.ran_out_of_time = true;
        }
    }
    Some(result)
}

/// Blames each failed build by how its device did on the smoke kernel. Returns the targets that
/// failed on that too.
fn assign_causes(builds: &mut [DeviceBuild], checked: &Machine) -> Vec<ComputeTarget> {
    let mut broken = Vec::new();
    for build in builds.iter_mut().filter(|build| build.error.is_some()) {
        let index = DeviceIndex {
            platform: build.platform_index,
            device: build.device_index,
        };
        let Some(device) = checked.devices.iter().find(|device| device.index == index) else {
            continue;
        };
        if device.passed() && !build.ran_out_of_time {
            build.cause = Some(Cause::Kernel);
        } else if device.failed() && !is_slow(device) {
            build.cause = Some(Cause::Installation);
            broken.push(device.target());
        }
    }
    broken
}

fn is_slow(device: &ClDevice) -> bool {
    matches!(device.died_in(), Some((_, ProbeExit::Busy(_))))
}

/// Keeps what explains the broken targets, or every error where there was no device at all.
fn keep_relevant_findings(verdict: &mut Verdict, builds: &[DeviceBuild], broken: &[ComputeTarget]) {
    verdict.findings.retain(|(severity, finding)| {
        if builds.is_empty() {
            return *severity == Severity::Error;
        }
        broken.iter().any(|target| finding.impact.covers(*target))
    });
}

fn overall_cause(builds: &[DeviceBuild]) -> Option<Cause> {
    let causes: Vec<_> = builds.iter().filter_map(|build| build.cause).collect();
    if builds.is_empty() || causes.contains(&Cause::Installation) {
        return Some(Cause::Installation);
    }
    causes.first().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_installation_outranks_a_broken_kernel() {
        use Cause::{Installation, Kernel};
        for (causes, expected) in [
            (&[][..], Some(Installation)),
            (&[None], None),
            (&[None, Some(Kernel)], Some(Kernel)),
            (&[Some(Kernel), Some(Installation)], Some(Installation)),
        ] {
            let build = |&cause| DeviceBuild {
                cause,
                ..DeviceBuild::default()
            };
            let builds: Vec<_> = causes.iter().map(build).collect();
            assert_eq!(overall_cause(&builds), expected, "{causes:?}");
        }
    }
}

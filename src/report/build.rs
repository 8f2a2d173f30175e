//! The result of `build`, as text and as JSON.

use itertools::Itertools;
use serde::Serialize;

use super::wire::JsonFinding;
use super::{Page, Tone};
use crate::diagnose::kernels::{Launch, LaunchVerdict};
use crate::facts::{KernelLimits, text};

/// How compiling the user's kernel went on all devices. It is also the JSON document.
#[derive(Serialize)]
pub struct Build {
    pub schema_version: u32,
    pub file: String,
    pub built: bool,
    /// What is at fault where it did not build.
    pub cause: Option<Cause>,
    pub notes: Vec<String>,
    pub devices: Vec<DeviceBuild>,
    pub findings: Vec<JsonFinding>,
}

/// What is at fault when a kernel does not build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Kernel,
    Installation,
    /// The file is a program that calls OpenCL, and no kernel source.
    HostCode,
}

/// How compiling the user's kernel went on one device.
#[derive(Default, Serialize)]
pub struct DeviceBuild {
    pub platform_index: usize,
    pub device_index: usize,
    pub name: String,
    /// What went wrong, or null.
    pub error: Option<String>,
    pub log: String,
    pub cause: Option<Cause>,
    pub hint: Option<String>,
    /// The compiler had not finished, so nothing is known about the kernel.
    pub ran_out_of_time: bool,
    pub max_work_group_size: Option<u64>,
    pub local_memory: Option<u64>,
    /// Null where it did not build, or the runtime does not list them.
    pub kernels: Option<Vec<KernelReport>>,
}

/// One kernel of the user's file on one device.
#[derive(Serialize)]
pub struct KernelReport {
    #[serde(flatten)]
    pub limits: KernelLimits,
    /// Why no launch can succeed, or null.
    pub never_launches: Option<String>,
    /// Only with `--global` or `--local`.
    pub launch: Option<LaunchVerdict>,
}

impl DeviceBuild {
    /// Whether it has kernels, and the sizes that were given suit them all.
    pub fn can_launch(&self) -> bool {
        let kernels = self.kernels.as_deref().unwrap_or_default();
        let mut launches = kernels.iter().flat_map(|kernel| &kernel.launch);
        !kernels.is_empty() && launches.all(|launch| launch.valid)
    }
}

pub fn render(page: &mut Page, build: &Build) {
    for note in &build.notes {
        page.note(0, note);
    }
    // The compilers' logs would only be about missing headers.
    if build.cause == Some(Cause::HostCode) {
        return blame(page, 0, Cause::HostCode);
    }
    for device in &build.devices {
        page.blank();
        outcome(page, device);
        for line in device.log.lines() {
            page.verbatim(4, line);
        }
        if device.error.is_none() {
            kernels(page, device);
        }
        if let Some(cause) = device.cause {
            blame(page, 2, cause);
        }
        if let Some(hint) = &device.hint {
            page.tagged(2, &message!(report_build_hint), Tone::Caution, hint);
        }
    }
    if build.devices.is_empty() {
        page.blank();
        page.line(0, &message!(report_build_no_device, file = build.file));
    }
}

fn outcome(page: &mut Page, device: &DeviceBuild) {
    let index = format!("{}:{}", device.platform_index, device.device_index);
    let name = &device.name;
    let (tone, text) = match &device.error {
        None => (Tone::Good, message!(report_build_device_built, index, name)),
        Some(error) => (
            Tone::Bad,
            message!(report_build_device_failed, index, name, error),
        ),
    };
    page.tagged(0, page.mark(tone), tone, &text);
}

fn kernels(page: &mut Page, device: &DeviceBuild) {
    let Some(kernels) = &device.kernels else {
        return page.note(2, &message!(kernels_not_listed));
    };
    if kernels.is_empty() {
        warn(page, 2, &message!(kernels_none));
    }
    let number = |value: Option<u64>| {
        value.map_or(message!(report_devices_not_given), |value| {
            value.to_string()
        })
    };
    let size = |bytes: Option<u64>| bytes.map_or(message!(report_devices_not_given), text::size);
    for kernel in kernels {
        let limits = &kernel.limits;
        page.labelled(
            2,
            &message!(kernels_heading, name = limits.name),
            Tone::Strong,
            "",
        );
        page.line(
            4,
            &message!(
                kernels_group,
                limit = number(limits.max_work_group_size),
                device = number(device.max_work_group_size)
            ),
        );
        if let Some(required) = limits.required_work_group_size {
            page.line(
                4,
                &message!(kernels_required, required = required.iter().join("x")),
            );
        }
        let (needed, available) = (size(limits.local_memory), size(device.local_memory));
        page.line(4, &message!(kernels_local_memory, needed, available));
        page.line(
            4,
            &message!(kernels_private_memory, needed = size(limits.private_memory)),
        );
        if let Some(why) = &kernel.never_launches {
            warn(page, 4, &message!(kernels_never_launches, why));
        } else if let Some(verdict) = &kernel.launch {
            launch(page, verdict);
        }
    }
}

fn launch(page: &mut Page, verdict: &LaunchVerdict) {
    let (tone, text) = match &verdict.reason {
        Some(why) => (Tone::Bad, message!(kernels_sizes_invalid, why)),
        None => (Tone::Good, message!(kernels_sizes_valid)),
    };
    page.tagged(4, page.mark(tone), tone, &text);
    if let Some(caveat) = &verdict.caveat {
        page.note(6, caveat);
    }
    for Launch { global, local } in &verdict.suggestions {
        let global = global.iter().map(|sizes| format!("--global {sizes}"));
        let local = local.iter().map(|sizes| format!("--local {sizes}"));
        page.line(
            6,
            &message!(kernels_suggestion, sizes = global.chain(local).join(" ")),
        );
    }
    if verdict.rounds_up {
        page.line(6, &message!(kernels_guard_extra_items));
    }
}

fn warn(page: &mut Page, indent: usize, text: &str) {
    page.tagged(indent, &message!(cli_terminal_warning), Tone::Caution, text);
}

fn blame(page: &mut Page, indent: usize, cause: Cause) {
    let (blame, why) = match cause {
        Cause::Kernel => (
            message!(report_build_kernel_at_fault),
            message!(report_build_kernel_at_fault_why),
        ),
        Cause::Installation => (
            message!(report_build_installation_at_fault),
            message!(report_build_installation_at_fault_why),
        ),
        Cause::HostCode => (message!(kernels_host_code), message!(kernels_host_code_why)),
    };
    page.tagged(indent, &blame, Tone::Strong, &why);
}

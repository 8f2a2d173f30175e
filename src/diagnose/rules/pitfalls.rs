//! What is no fault, but trips programs that take the first thing that OpenCL offers.

use super::remedies::and_list;
use super::{Finding, Impact};
use crate::diagnose::machine::{ClDevice, Machine};
use crate::facts::Code;

/// Nothing unless some device works and none is missing, since a fault is then the greater news.
pub fn findings(machine: &Machine) -> Vec<Finding> {
    if !machine.devices.iter().any(ClDevice::passed) || !machine.unlisted().is_empty() {
        return Vec::new();
    }
    // A known application has its own way to pick a device.
    if machine.profile().is_some() {
        return Vec::new();
    }
    [empty_platforms(machine), gpu_not_first(machine)]
        .into_iter()
        .flatten()
        .collect()
}

fn empty_platforms(machine: &Machine) -> Option<Finding> {
    let platforms = &machine.baseline.platforms;
    let empty: Vec<_> = platforms
        .iter()
        .filter(|it| it.devices.is_empty())
        .collect();
    let subject = &empty.first()?.name;
    let names = and_list(empty.iter().map(|platform| format!("{:?}", platform.name)));
    let message = message!(pitfalls_empty_platforms, names, count = empty.len());
    let finding = Finding::new(Code::EmptyPlatform, Impact::Note(None), subject, message);
    Some(finding.advise(message!(pitfalls_choose_platform)))
}

fn gpu_not_first(machine: &Machine) -> Option<Finding> {
    let is_discrete = |device: &ClDevice| {
        machine
            .gpu(device.target())
            .is_some_and(|gpu| !gpu.is_integrated())
    };
    let working = || {
        machine
            .devices
            .iter()
            .filter(|device| device.is_gpu() && device.passed())
    };
    let best = working()
        .find(|device| is_discrete(device))
        .or_else(|| working().next())?;
    let first = machine.devices.first()?;
    if first.target() == best.target() && first.passed() {
        return None;
    }
    let message = message!(
        pitfalls_gpu_not_first,
        first = first.name(),
        gpu = best.name()
    );
    let finding = Finding::new(Code::GpuNotFirst, Impact::Note(None), best.name(), message);
    Some(finding.advise(message!(
        pitfalls_choose_device,
        platform = best.index.platform,
        device = best.index.device
    )))
}

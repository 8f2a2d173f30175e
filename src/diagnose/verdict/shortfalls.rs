//! Where working devices fall short of `--vendor`, `--min-devices` and the minimums.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Require, Requirements, requirement_unmet};
use crate::diagnose::Finding;
use crate::diagnose::machine::{ClDevice, ComputeTarget};
use crate::facts::{DeviceKind, VendorOrCpu, Version, text};

/// `working` are the devices that ran the smoke kernel, and count.
pub fn of(working: &[&ClDevice], wanted: &Requirements) -> Vec<Finding> {
    let mut sufficient = working.to_vec();
    sufficient.retain(|device| suffices(device, wanted));
    // A GPU that two platforms list is one device, and so is the CPU.
    let distinct: BTreeSet<_> = sufficient.iter().map(|device| device.target()).collect();
    let devices = describe(working, wanted);

    let mut shortfalls = Vec::new();
    for &vendor in &wanted.vendors {
        if !sufficient.iter().any(|device| is_of(device, vendor)) {
            shortfalls.push(requirement_unmet(vendor_missing(vendor, wanted, &devices)));
        }
    }
    if let Some(least) = wanted.min_devices
        && distinct.len() < least.get()
    {
        let finding = requirement_unmet(too_few(least.get(), distinct.len(), wanted));
        shortfalls.push(finding.with_evidence(message!(shortfall_working_here, devices)));
    }
    if shortfalls.is_empty() {
        shortfalls.extend(below_the_minimums(working, &distinct, wanted));
    }
    shortfalls
}

pub fn suffices(device: &ClDevice, wanted: &Requirements) -> bool {
    is_of_a_wanted_vendor(device, wanted) && lacks(device, wanted).is_empty()
}

fn vendor_missing(vendor: VendorOrCpu, wanted: &Requirements, devices: &str) -> String {
    let vendor = vendor.gpu_vendor().map(|vendor| vendor.name());
    match (vendor, minimums(wanted)) {
        (Some(vendor), None) => message!(shortfall_gpu, vendor, devices),
        (Some(vendor), Some(minimums)) => message!(shortfall_gpu_with, vendor, minimums, devices),
        (None, None) => message!(shortfall_cpu, devices),
        (None, Some(minimums)) => message!(shortfall_cpu_with, minimums, devices),
    }
}

fn too_few(count: usize, found_count: usize, wanted: &Requirements) -> String {
    match minimums(wanted) {
        None => message!(shortfall_too_few, count, found_count),
        Some(minimums) => message!(shortfall_too_few_with, count, minimums, found_count),
    }
}

fn below_the_minimums(
    working: &[&ClDevice],
    sufficient: &BTreeSet<ComputeTarget>,
    wanted: &Requirements,
) -> Option<Finding> {
    let minimums = minimums(wanted)?;
    if sufficient.is_empty() {
        let devices = describe(working, wanted);
        return Some(requirement_unmet(message!(
            shortfall_device_with,
            minimums,
            devices
        )));
    }
    let mut insufficient = working.to_vec();
    insufficient.retain(|device| {
        device.is_gpu()
            && is_of_a_wanted_vendor(device, wanted)
            && !sufficient.contains(&device.target())
    });
    if wanted.require != Require::AllGpus || insufficient.is_empty() {
        return None;
    }
    let devices = describe(&insufficient, wanted);
    Some(requirement_unmet(message!(
        shortfall_every_gpu_with,
        minimums,
        devices
    )))
}

fn is_of_a_wanted_vendor(device: &ClDevice, wanted: &Requirements) -> bool {
    wanted.vendors.is_empty() || wanted.vendors.iter().any(|&vendor| is_of(device, vendor))
}

fn is_of(device: &ClDevice, vendor: VendorOrCpu) -> bool {
    match vendor.gpu_vendor() {
        Some(vendor) => device.is_gpu() && device.vendor() == vendor,
        None => device.device.kind == DeviceKind::Cpu,
    }
}

/// The devices' names, each with what it lacks.
fn describe(devices: &[&ClDevice], wanted: &Requirements) -> String {
    if devices.is_empty() {
        return message!(shortfall_no_devices);
    }
    let describe_one = |device: &&ClDevice| match joined_with_and(lacks(device, wanted)) {
        Some(lacks) => message!(shortfall_device_that_lacks, name = device.name(), lacks),
        None => device.name().into(),
    };
    devices.iter().map(describe_one).dedup().join(", ")
}

/// Whatever a device does not report counts against it.
fn lacks(device: &ClDevice, wanted: &Requirements) -> Vec<String> {
    let device = device.device;
    let mut lacks = Vec::new();
    if let Some(least) = &wanted.min_opencl {
        match Version::find(&device.opencl_version) {
            Some(version) if version >= *least => {}
            Some(version) => lacks.push(message!(shortfall_has_opencl, version)),
            None => lacks.push(message!(shortfall_reports_no_opencl)),
        }
    }
    if let Some(least) = wanted.min_memory {
        match device.global_memory {
            Some(bytes) if bytes >= least => {}
            Some(bytes) => lacks.push(message!(shortfall_has_memory, size = text::size(bytes))),
            None => lacks.push(message!(shortfall_reports_no_memory)),
        }
    }
    for extension in &wanted.extensions {
        if !device.has(extension) {
            lacks.push(message!(shortfall_lacks_extension, extension));
        }
    }
    lacks
}

/// The wanted version, memory and extensions as a list, if there are any.
fn minimums(wanted: &Requirements) -> Option<String> {
    let mut minimums = Vec::new();
    if let Some(version) = &wanted.min_opencl {
        minimums.push(message!(shortfall_minimum_opencl, version));
    }
    if let Some(bytes) = wanted.min_memory {
        minimums.push(message!(
            shortfall_minimum_memory,
            size = size_rounded_up(bytes)
        ));
    }
    minimums.extend(wanted.extensions.clone());
    joined_with_and(minimums)
}

fn joined_with_and(items: Vec<String>) -> Option<String> {
    items
        .into_iter()
        .reduce(|first, second| message!(shortfall_and, first, second))
}

/// So that what was wanted never reads the same as a device that is just short of it.
fn size_rounded_up(bytes: u64) -> String {
    if bytes.is_multiple_of(1 << 30) {
        text::size(bytes)
    } else {
        format!("{} MiB", bytes.div_ceil(1 << 20))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::machine::Machine;
    use crate::diagnose::saved_machines::{self, DB};
    use crate::diagnose::verdict::tests::ONE_GPU;

    #[test]
    fn each_is_met_at_its_limit_and_not_beyond() {
        let facts = saved_machines::facts(ONE_GPU);
        let machine = Machine::new(&facts, &DB);
        let working: Vec<_> = machine.devices.iter().collect();
        let with = |change: fn(&mut Requirements)| {
            let mut wanted = Requirements::default();
            change(&mut wanted);
            of(&working, &wanted).len()
        };
        assert_eq!(with(|wanted| wanted.min_memory = Some(8 << 30)), 0);
        assert_eq!(with(|wanted| wanted.min_memory = Some((8 << 30) + 1)), 1);
        assert_eq!(with(|wanted| wanted.min_opencl = Version::find("3.0")), 0);
        assert_eq!(with(|wanted| wanted.min_opencl = Version::find("3.1")), 1);
        assert_eq!(with(|wanted| wanted.min_devices = 2.try_into().ok()), 1);
        assert_eq!(with(|wanted| wanted.vendors = vec![VendorOrCpu::Nvidia]), 0);
        assert_eq!(
            with(|wanted| wanted.vendors = vec![VendorOrCpu::Amd, VendorOrCpu::Cpu]),
            2
        );
    }
}

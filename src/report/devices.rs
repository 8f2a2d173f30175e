//! The text of `devices`.

use itertools::Itertools;

use super::{Page, Tone, padded, widest};
use crate::diagnose::machine::{ClDevice, Machine};
use crate::facts::{Device, ProbeExit, Version, text};

/// Stands for a value that the runtime does not report.
const UNKNOWN: &str = "?";

pub fn render(page: &mut Page, machine: &Machine, verbose: bool) {
    for (index, platform) in machine.baseline.platforms.iter().enumerate() {
        let name = format!("{} ({})", platform.name, platform.vendor);
        page.blank();
        page.tagged(
            0,
            &message!(report_devices_platform, index),
            Tone::Strong,
            &name,
        );
        let devices: Vec<_> = machine
            .devices
            .iter()
            .filter(|device| device.index.platform == index)
            .collect();
        if devices.is_empty() {
            page.line(2, &message!(report_devices_platform_is_empty));
        } else if verbose {
            for device in devices {
                in_full(page, device);
            }
        } else {
            table(page, &devices);
        }
    }
    page.blank();
    closing_line(page, machine, verbose);
}

fn closing_line(page: &mut Page, machine: &Machine, verbose: bool) {
    let ending = &machine.baseline.ending;
    if machine.baseline.died_listing() {
        page.line(0, &message!(report_devices_listing_died, ending));
    } else if let ProbeExit::NotRun(why) = ending {
        page.line(0, &message!(report_devices_not_tested, why));
    } else if machine.devices.is_empty() {
        page.line(0, &message!(report_devices_none));
    } else if !verbose {
        page.line(0, &message!(report_devices_legend));
    }
}

fn table(page: &mut Page, devices: &[&ClDevice]) {
    let titles = [
        message!(report_devices_index),
        message!(report_devices_type),
        "OpenCL".into(),
        message!(report_devices_units),
        message!(report_devices_memory),
        message!(report_devices_max_work_group),
        message!(report_devices_name),
    ];
    let rows: Vec<_> = devices.iter().map(|device| cells(device)).collect();
    let aligned = |row: &[String]| {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let width = widest(rows.iter().chain([&titles]).map(|row| &row[column]));
            line += &padded(cell, width + 2);
        }
        line.trim_end().to_owned()
    };
    page.verbatim(2, &aligned(&titles));
    for row in &rows {
        page.verbatim(2, &aligned(row));
    }
}

fn cells(device: &ClDevice) -> [String; 7] {
    let reported = device.device;
    [
        device.index.to_string(),
        reported.kind.to_string(),
        or_unknown(Version::find(&reported.opencl_version)),
        or_unknown(reported.compute_units),
        size(reported.global_memory),
        or_unknown(reported.max_work_group_size),
        device.name().into(),
    ]
}

fn in_full(page: &mut Page, device: &ClDevice) {
    let label = message!(report_devices_device, index = device.index);
    page.blank();
    page.tagged(2, &label, Tone::Strong, device.name());
    let properties = properties(device.device);
    let width = widest(properties.iter().map(|(name, _)| name)) + 2;
    for (name, value) in properties {
        page.labelled(4, &padded(&name, width), Tone::Plain, &value);
    }
}

/// Each property's label and value.
fn properties(device: &Device) -> Vec<(String, String)> {
    let pci_address = match &device.pci_address {
        Some(address) => address.clone(),
        None => message!(report_devices_not_given),
    };
    let group_size = or_unknown(device.max_work_group_size);
    let group_size = format!("{group_size} (CL_DEVICE_MAX_WORK_GROUP_SIZE)");
    let item_sizes = device.max_work_item_sizes.iter().join(" x ");
    vec![
        (message!(report_devices_vendor), device.vendor.clone()),
        (message!(report_devices_type), device.kind.to_string()),
        (message!(report_devices_pci_address), pci_address),
        (
            message!(report_devices_opencl_version),
            device.opencl_version.clone(),
        ),
        (
            message!(report_devices_opencl_c_version),
            device.opencl_c_version.clone(),
        ),
        (
            message!(report_devices_driver_version),
            device.driver_version.clone(),
        ),
        (
            message!(report_devices_compute_units),
            or_unknown(device.compute_units),
        ),
        (message!(report_devices_max_work_group_size), group_size),
        (message!(report_devices_max_work_item_sizes), item_sizes),
        (
            message!(report_devices_global_memory),
            size(device.global_memory),
        ),
        (
            message!(report_devices_local_memory),
            size(device.local_memory),
        ),
        (
            message!(report_devices_constant_memory),
            size(device.constant_memory),
        ),
        (
            message!(report_devices_max_allocation),
            size(device.max_allocation),
        ),
        ("fp64".into(), yes_or_no(device.has("cl_khr_fp64"))),
        ("fp16".into(), yes_or_no(device.has("cl_khr_fp16"))),
        (
            message!(report_devices_images),
            or_unknown(device.images.map(yes_or_no)),
        ),
        (
            message!(report_devices_extensions),
            device.extensions.join(" "),
        ),
    ]
}

fn or_unknown(value: Option<impl ToString>) -> String {
    match value {
        Some(value) => value.to_string(),
        None => UNKNOWN.into(),
    }
}

fn size(bytes: Option<u64>) -> String {
    or_unknown(bytes.map(text::size))
}

fn yes_or_no(value: bool) -> String {
    if value {
        message!(report_devices_yes)
    } else {
        message!(report_devices_no)
    }
}

//! The JSON of `devices`, whose entries the JSON of `check` holds too.

use schemars::JsonSchema;
use serde::Serialize;

use super::SCHEMA_VERSION;
use crate::diagnose;
use crate::diagnose::machine::{ClDevice, Machine};
use crate::facts::DeviceKind;

/// The result of `cldoctor devices --format json`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Devices")]
pub struct JsonDevices {
    schema_version: u32,
    platforms: Vec<JsonPlatform>,
    devices: Vec<JsonDevice>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Platform")]
struct JsonPlatform {
    index: usize,
    name: String,
    vendor: String,
    version: String,
}

/// Sizes are in bytes; what the runtime does not report is null.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Device")]
pub struct JsonDevice {
    platform_index: usize,
    device_index: usize,
    /// The id of its entry in `gpus`.
    gpu: Option<String>,
    name: String,
    /// A software renderer that calls itself a GPU is "cpu".
    r#type: DeviceKind,
    platform: String,
    vendor: String,
    pci_address: Option<String>,
    opencl_version: String,
    opencl_c_version: String,
    driver_version: String,
    compute_units: Option<u64>,
    max_work_group_size: Option<u64>,
    max_work_item_sizes: Vec<u64>,
    global_memory: Option<u64>,
    local_memory: Option<u64>,
    constant_memory: Option<u64>,
    max_allocation: Option<u64>,
    fp64: bool,
    fp16: bool,
    images: Option<bool>,
    extensions: Vec<String>,
    smoke: JsonSmoke,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Smoke")]
pub struct JsonSmoke {
    pub status: JsonSmokeStatus,
    error: Option<String>,
}

#[derive(Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[schemars(rename = "SmokeStatus")]
pub enum JsonSmokeStatus {
    Passed,
    Failed,
    NotRun,
}

pub fn devices(machine: &Machine) -> JsonDevices {
    let mut platforms = Vec::new();
    for (index, platform) in machine.baseline.platforms.iter().enumerate() {
        platforms.push(JsonPlatform {
            index,
            name: platform.name.clone(),
            vendor: platform.vendor.clone(),
            version: platform.version.clone(),
        });
    }
    JsonDevices {
        schema_version: SCHEMA_VERSION,
        platforms,
        devices: device_list(machine),
    }
}

pub fn device_list(machine: &Machine) -> Vec<JsonDevice> {
    machine
        .devices
        .iter()
        .map(|device| json_device(machine, device))
        .collect()
}

fn json_device(machine: &Machine, device: &ClDevice) -> JsonDevice {
    let reported = device.device.clone();
    JsonDevice {
        platform_index: device.index.platform,
        device_index: device.index.device,
        gpu: device.gpu.map(|index| machine.gpus[index].info.id.clone()),
        r#type: kind_of(device),
        platform: device.platform.name.clone(),
        fp64: reported.has("cl_khr_fp64"),
        fp16: reported.has("cl_khr_fp16"),
        smoke: smoke(device),
        name: reported.name,
        vendor: reported.vendor,
        pci_address: reported.pci_address,
        opencl_version: reported.opencl_version,
        opencl_c_version: reported.opencl_c_version,
        driver_version: reported.driver_version,
        compute_units: reported.compute_units,
        max_work_group_size: reported.max_work_group_size,
        max_work_item_sizes: reported.max_work_item_sizes,
        global_memory: reported.global_memory,
        local_memory: reported.local_memory,
        constant_memory: reported.constant_memory,
        max_allocation: reported.max_allocation,
        images: reported.images,
        extensions: reported.extensions,
    }
}

pub fn kind_of(device: &ClDevice) -> DeviceKind {
    match device.device.kind {
        DeviceKind::Gpu if !device.is_gpu() => DeviceKind::Cpu,
        kind => kind,
    }
}

pub fn smoke(device: &ClDevice) -> JsonSmoke {
    let error = diagnose::failure(device);
    let status = if device.passed() {
        JsonSmokeStatus::Passed
    } else if error.is_some() {
        JsonSmokeStatus::Failed
    } else {
        JsonSmokeStatus::NotRun
    };
    JsonSmoke { status, error }
}

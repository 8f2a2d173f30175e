//! The JSON of `health`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use strum::VariantArray;

use super::check::{JsonFinding, json_finding};
use super::devices::kind_of;
use super::{JsonRun, SCHEMA_VERSION};
use crate::diagnose::health::{HealthVerdict, Tested};
use crate::diagnose::machine::Machine;
use crate::facts::{Counter, DeviceKind, PcieLink, Speed};

/// The result of `cldoctor health --format json`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Health")]
pub struct JsonHealth {
    schema_version: u32,
    verdict: JsonHealthiness,
    summary: String,
    #[serde(flatten)]
    run: JsonRun,
    devices: Vec<JsonTested>,
    findings: Vec<JsonFinding>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Healthiness")]
enum JsonHealthiness {
    Healthy,
    Unhealthy,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "TestedDevice")]
struct JsonTested {
    platform_index: usize,
    device_index: usize,
    name: String,
    r#type: DeviceKind,
    platform: String,
    driver_version: String,
    pci_address: Option<String>,
    verdict: JsonHealthiness,
    /// How often all tests were completed.
    rounds: u64,
    memory: JsonMemory,
    /// What was compared with the host's results.
    arithmetic: Vec<String>,
    speed: Speed,
    /// As far as it can be derived.
    nominal: Speed,
    link: Option<PcieLink>,
    /// Each is null where it cannot be read.
    counters: BTreeMap<String, Option<JsonCounter>>,
    /// NVML's bits, of all that were seen under load.
    throttle_reasons: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Memory")]
struct JsonMemory {
    tested_bytes: u64,
    total_bytes: Option<u64>,
    free_bytes: Option<u64>,
    /// Wrong 32-bit words, over all patterns.
    errors: u64,
    /// Each bit that was wrong in some word.
    wrong_bits: u32,
    /// A few, as bytes from the start of what was tested.
    places: Vec<u64>,
    aliased: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Counter")]
struct JsonCounter {
    before: u64,
    after: Option<u64>,
}

fn healthiness(is_healthy: bool) -> JsonHealthiness {
    if is_healthy {
        JsonHealthiness::Healthy
    } else {
        JsonHealthiness::Unhealthy
    }
}

pub fn health(machine: &Machine, verdict: &HealthVerdict, run: JsonRun) -> JsonHealth {
    let findings = verdict.findings.iter();
    JsonHealth {
        schema_version: SCHEMA_VERSION,
        verdict: healthiness(verdict.healthy),
        summary: verdict.summary.clone(),
        run,
        devices: verdict.devices.iter().map(json_tested).collect(),
        findings: findings
            .map(|(severity, it)| json_finding(machine, *severity, it))
            .collect(),
    }
}

fn json_tested(tested: &Tested) -> JsonTested {
    let (device, health) = (tested.device, tested.health.clone());
    let counter = |counter: &Counter| {
        let after = health.counters_after.get(counter).copied();
        let values = health
            .counters_before
            .get(counter)
            .map(|&before| JsonCounter { before, after });
        (counter.to_string(), values)
    };
    JsonTested {
        platform_index: device.index.platform,
        device_index: device.index.device,
        name: device.device.name.clone(),
        r#type: kind_of(device),
        platform: device.platform.name.clone(),
        driver_version: device.device.driver_version.clone(),
        pci_address: device.device.pci_address.clone(),
        verdict: healthiness(tested.is_healthy),
        rounds: health.rounds,
        counters: Counter::VARIANTS.iter().map(counter).collect(),
        memory: JsonMemory {
            tested_bytes: health.memory.tested_bytes,
            total_bytes: device.device.global_memory,
            free_bytes: health.memory.free_bytes,
            errors: health.memory.errors,
            wrong_bits: health.memory.wrong_bits,
            places: health.memory.places,
            aliased: health.memory.is_aliased,
        },
        arithmetic: health.compared,
        speed: health.speed,
        nominal: health.nominal,
        link: health.link,
        throttle_reasons: health.throttle_reasons,
    }
}

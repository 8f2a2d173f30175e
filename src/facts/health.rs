//! What `health` measured on one device.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Outcome;

/// All that the tests have found so far.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Health {
    /// The one that began last.
    pub test: HealthTest,
    /// How often all tests were completed.
    pub rounds: u64,
    /// The call that ended the tests early.
    pub failure: Option<Outcome>,
    pub memory: MemoryResult,
    /// What was compared with the host's results, such as "float" or "images".
    pub compared: Vec<String>,
    pub mismatches: Vec<Mismatch>,
    /// From the last round, so that it is what the device can keep up.
    pub speed: Speed,
    pub first_fp32_gflops: Option<f64>,
    pub nominal: Speed,
    pub link: Option<PcieLink>,
    pub counters_before: BTreeMap<Counter, u64>,
    pub counters_after: BTreeMap<Counter, u64>,
    /// All of NVML's reasons for a lowered clock that were seen under load, as its bits.
    pub throttle_reasons: Option<u64>,
    pub has_other_users: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum HealthTest {
    #[default]
    Compiling,
    Speed,
    Arithmetic,
    Transfers,
    Memory,
}

impl HealthTest {
    /// Such as "testing memory".
    pub fn activity(self) -> String {
        match self {
            Self::Compiling => message!(health_compiling),
            Self::Speed => message!(health_measuring_speed),
            Self::Arithmetic => message!(health_testing_arithmetic),
            Self::Transfers => message!(health_testing_transfers),
            Self::Memory => message!(health_testing_memory),
        }
    }
}

/// How much of its memory a device can spare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MemoryUse {
    #[default]
    Own,
    /// It is its own, and it drives a display.
    Display,
    /// It is the machine's main memory.
    Shared,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct MemoryResult {
    pub usage: MemoryUse,
    pub free_bytes: Option<u64>,
    pub wanted_bytes: u64,
    /// Zero until every pattern has been read back.
    pub tested_bytes: u64,
    /// Wrong 32-bit words, over all patterns. Counting stops at about a million in each.
    pub errors: u64,
    /// Each bit that was wrong in some word.
    pub wrong_bits: u32,
    /// The first few, as bytes from the start of what was tested.
    pub places: Vec<u64>,
    /// Some places held what had been written to others.
    pub is_aliased: bool,
}

/// Results that differ from the host's.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Mismatch {
    pub kind: MismatchKind,
    /// Such as "float exp" or "atomics".
    pub subject: String,
    pub wrong: u64,
    pub total: u64,
    /// The worst error and its bound, in units in the last place.
    pub ulps: Option<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MismatchKind {
    Computation,
    Function,
    Transfer,
}

/// A gigabyte is 10^9 bytes. What was not measured is null.
#[derive(Clone, Debug, Default, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Speed {
    pub memory_gbps: Option<f64>,
    pub fp32_gflops: Option<f64>,
    pub fp64_gflops: Option<f64>,
    /// From pinned memory.
    pub to_device_gbps: Option<f64>,
    /// To pinned memory.
    pub from_device_gbps: Option<f64>,
    pub pageable_to_device_gbps: Option<f64>,
    pub pageable_from_device_gbps: Option<f64>,
    pub launch_latency_us: Option<f64>,
}

/// One of the figures in [`Speed`] for which more is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Figure {
    Memory,
    Fp32,
    Fp64,
    ToDevice,
    FromDevice,
}

impl Figure {
    pub fn of(self, speed: &Speed) -> Option<f64> {
        match self {
            Self::Memory => speed.memory_gbps,
            Self::Fp32 => speed.fp32_gflops,
            Self::Fp64 => speed.fp64_gflops,
            Self::ToDevice => speed.to_device_gbps,
            Self::FromDevice => speed.from_device_gbps,
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Memory => message!(health_figure_memory),
            Self::Fp32 => message!(health_figure_fp32),
            Self::Fp64 => message!(health_figure_fp64),
            Self::ToDevice => message!(health_figure_to_device),
            Self::FromDevice => message!(health_figure_from_device),
        }
    }

    pub fn is_transfer(self) -> bool {
        matches!(self, Self::ToDevice | Self::FromDevice)
    }

    pub fn with_unit(self, value: f64) -> String {
        let unit = if matches!(self, Self::Fp32 | Self::Fp64) {
            "GFLOPS"
        } else {
            "GB/s"
        };
        let decimals = usize::from(value < 1000.0);
        format!("{value:.decimals$} {unit}")
    }
}

/// The card's link to the machine, under load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, schemars::JsonSchema)]
pub struct PcieLink {
    pub generation: u32,
    pub width: u32,
    /// The best that both the card and its slot can do.
    pub max_generation: u32,
    pub max_width: u32,
}

/// "PCIe 5.0 x16".
impl std::fmt::Display for PcieLink {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&message!(
            health_link,
            generation = self.generation,
            width = self.width
        ))
    }
}

impl PcieLink {
    /// The link as it could be.
    pub fn at_its_best(self) -> Self {
        Self {
            generation: self.max_generation,
            width: self.max_width,
            ..self
        }
    }

    /// What it can carry in each direction.
    pub fn gbps(self) -> Option<f64> {
        let of_one_lane = [0.25, 0.5, 0.985, 1.969, 3.938, 7.563];
        let position = usize::try_from(self.generation).ok()?.checked_sub(1)?;
        Some(of_one_lane.get(position)? * f64::from(self.width))
    }

    pub fn is_degraded(self) -> bool {
        self.generation < self.max_generation || self.width < self.max_width
    }
}

/// A count of errors that the hardware keeps.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Deserialize,
    Serialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Counter {
    AerCorrectable,
    AerNonfatal,
    AerFatal,
    PcieReplays,
    RasCorrected,
    RasUncorrected,
    EccCorrected,
    EccUncorrected,
    RemappedRows,
    /// 1 while a row or a page waits for a reset to be replaced.
    RemapPending,
    /// 1 once a row could not be replaced.
    RemapFailed,
}

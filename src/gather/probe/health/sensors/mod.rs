//! What the system and the vendor's library tell of a card. What cannot be read is left out.

mod nvml;
mod sysfs;

use std::collections::BTreeMap;

use cl3::device::*;
use nvml::Nvml;
use sysfs::Card;

use super::bench::Bench;
use crate::facts::{Counter, Device, DeviceKind, Health, PcieLink, Speed, Vendor};

pub struct Sensors {
    card: Option<Card>,
    nvml: Option<Nvml>,
}

impl Sensors {
    pub fn of(device: &Device) -> Self {
        let address = device.pci_address.as_deref();
        let is_nvidias = Vendor::from_pci(device.vendor_id) == Vendor::Nvidia;
        Self {
            card: address.and_then(Card::at),
            nvml: address.filter(|_| is_nvidias).and_then(Nvml::open),
        }
    }

    pub fn counters(&self) -> BTreeMap<Counter, u64> {
        let of_card = self.card.iter().flat_map(Card::counters);
        of_card
            .chain(self.nvml.iter().flat_map(Nvml::counters))
            .collect()
    }

    /// NVML knows the real link even in a virtual machine.
    pub fn link(&self) -> Option<PcieLink> {
        let by_nvml = self.nvml.as_ref().and_then(Nvml::link);
        by_nvml.or_else(|| self.card.as_ref()?.link())
    }

    /// All of it, and what is free.
    fn memory(&self) -> Option<(u64, u64)> {
        let by_nvml = self.nvml.as_ref().and_then(Nvml::memory);
        by_nvml.or_else(|| self.card.as_ref()?.memory())
    }

    pub fn free_memory(&self) -> Option<u64> {
        self.memory().map(|(_, free)| free)
    }

    /// A container does not see other processes, but it sees the memory that they hold.
    pub fn has_other_users(&self) -> bool {
        let processes = self.nvml.as_ref().and_then(Nvml::processes);
        let is_occupied =
            |(total, free): (u64, u64)| total.saturating_sub(free) > (total / 5).max(1 << 30);
        processes.is_some_and(|count| count > 1) || self.memory().is_some_and(is_occupied)
    }

    pub fn drives_a_display(&self, bench: &Bench) -> bool {
        let has_watchdog = bench.device.has("cl_nv_device_attribute_query")
            && bench.number(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV) == Some(1);
        let is_unknown = !cfg!(target_os = "linux") || (self.card.is_none() && self.nvml.is_none());
        is_unknown || has_watchdog || self.card.as_ref().is_some_and(Card::has_a_display)
    }

    pub fn note_throttling(&self, health: &mut Health) {
        if let Some(reasons) = self.nvml.as_ref().and_then(Nvml::throttle_reasons) {
            *health.throttle_reasons.get_or_insert(0) |= reasons;
        }
    }

    pub fn nominal_speed(&self, bench: &Bench) -> Speed {
        let device = &bench.device;
        let megahertz = bench
            .number(CL_DEVICE_MAX_CLOCK_FREQUENCY)
            .filter(|clock| *clock > 0);
        let gflops = |lanes: u64| {
            Some(2.0 * lanes as f64 * device.compute_units? as f64 * megahertz? as f64 / 1e3)
        };
        let (float_lanes, double_lanes) = lanes_of_a_unit(bench);
        // A MIG slice has only a part of the card's memory, and of its bus.
        let is_whole_card = self
            .memory()
            .is_some_and(|(total, _)| device.global_memory > Some(total / 10 * 8));
        Speed {
            fp32_gflops: float_lanes.and_then(gflops),
            fp64_gflops: double_lanes.and_then(gflops),
            memory_gbps: self
                .nvml
                .as_ref()
                .filter(|_| is_whole_card)
                .and_then(Nvml::memory_gbps),
            ..Speed::default()
        }
    }
}

/// The multiply-adds that one compute unit does in each cycle, of floats and of doubles.
fn lanes_of_a_unit(bench: &Bench) -> (Option<u64>, Option<u64>) {
    let device = &bench.device;
    if device.kind != DeviceKind::Gpu {
        return (None, None);
    }
    if device.has("cl_nv_device_attribute_query") {
        let major = bench
            .number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)
            .unwrap_or(0);
        let minor = bench
            .number(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)
            .unwrap_or(0);
        return match (major, minor) {
            (0..=2, _) => (None, None),
            (3, _) => (Some(192), None),
            (6..=8, 0) => (Some(64), Some(32)),
            (7, _) => (Some(64), None),
            (9, 0) => (Some(128), Some(64)),
            _ => (Some(128), None),
        };
    }
    // ROCm names a device after its chip, and counts RDNA's units in pairs.
    match device.name.strip_prefix("gfx") {
        Some(chip) if chip.starts_with('1') => (Some(128), None),
        Some(_) => (Some(64), None),
        None => (None, None),
    }
}

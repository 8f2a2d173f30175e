//! The things that OpenCL should work on, and the ICDs that could serve each.

use std::collections::{BTreeMap, BTreeSet};

use super::{ClDevice, Gpu, Icd, Machine};
use crate::db::Runtime;
use crate::db::variables;
use crate::facts::{Experiment, ProbeResult, Vendor, VendorOrCpu};

/// Something that OpenCL should work on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ComputeTarget {
    /// A position in [`Machine::gpus`].
    Gpu(usize),
    /// Any device that is no GPU.
    Cpu,
    /// With `--image`: a GPU of this vendor, at run time.
    Image(Vendor),
}

impl<'a> Machine<'a> {
    pub fn gpu(&self, target: ComputeTarget) -> Option<&Gpu<'a>> {
        match target {
            ComputeTarget::Gpu(index) => self.gpus.get(index),
            _ => None,
        }
    }

    /// The target's name in a finding.
    pub fn subject(&self, target: ComputeTarget) -> String {
        match target {
            ComputeTarget::Gpu(index) => self.gpus[index].label(),
            ComputeTarget::Cpu => message!(machine_target_cpu),
            ComputeTarget::Image(vendor) => {
                message!(machine_target_vendors_gpus, vendor = vendor.name())
            }
        }
    }

    /// The targets for which no device is listed.
    pub fn unlisted(&self) -> Vec<ComputeTarget> {
        let mut targets: Vec<_> = self.expected_gpus().map(Gpu::target).collect();
        let image_vendors = self
            .facts
            .image
            .iter()
            .filter_map(|wanted| wanted.gpu_vendor());
        targets.extend(image_vendors.map(ComputeTarget::Image));
        if self.expects_cpu_device() {
            targets.push(ComputeTarget::Cpu);
        }
        // A GPU device that is tied to no GPU must not pass for the CPU.
        let served: BTreeSet<_> = self
            .devices
            .iter()
            .filter(|device| device.gpu.is_some() || !device.is_gpu())
            .filter(|device| !device.is_stand_in)
            .map(ClDevice::target)
            .collect();
        targets.retain(|target| !served.contains(target));
        targets
    }

    fn expects_cpu_device(&self) -> bool {
        if !self.facts.image.is_empty() {
            return self.facts.image.contains(&VendorOrCpu::Cpu);
        }
        // PoCL can be built for a GPU alone, and then owes no other device.
        let lists_nothing = |icd| {
            self.platform_of(icd)
                .is_none_or(|platform| platform.devices.is_empty())
        };
        let has_idle_cpu_runtime = self
            .registered()
            .any(|icd| icd.runtime.is_some_and(Runtime::is_cpu) && lists_nothing(icd));
        let waits_for_a_gpu = self.gpus_left_outside().next().is_some();
        has_idle_cpu_runtime || (self.devices.is_empty() && !waits_for_a_gpu)
    }

    /// Whether `runtime` is of a kind that could serve `target`. An unknown one is taken to be
    /// for the CPU.
    pub fn can_serve(&self, runtime: Option<&Runtime>, target: ComputeTarget) -> bool {
        let Some(runtime) = runtime else {
            return target == ComputeTarget::Cpu;
        };
        match target {
            ComputeTarget::Gpu(index) => self.can_serve_gpu(runtime, &self.gpus[index]),
            ComputeTarget::Image(vendor) => runtime.vendors.contains(&vendor),
            // Rusticl can compute in software, which is of interest only where nothing else can.
            ComputeTarget::Cpu => {
                runtime.is_cpu()
                    || (runtime.id == Runtime::RUSTICL && self.expected_gpus().next().is_none())
            }
        }
    }

    fn can_serve_gpu(&self, runtime: &Runtime, gpu: &Gpu) -> bool {
        // "Other" is many vendors, so only the family can tell.
        if gpu.info.vendor == Vendor::Other && !self.on_windows() {
            return gpu
                .family
                .is_some_and(|family| family.support(&runtime.id).is_some());
        }
        runtime.vendors.contains(&gpu.info.vendor)
    }

    /// The ICDs that could serve `target`, registered or not.
    pub fn icds_for(&self, target: ComputeTarget) -> impl Iterator<Item = &Icd<'a>> {
        self.icds
            .iter()
            .filter(move |icd| self.can_serve(icd.runtime, target))
    }

    /// Whether `works` held at a second try with nothing changed. Then no experiment proves anything.
    pub fn passed_again(&self, works: impl Fn(&'a ProbeResult) -> bool) -> bool {
        self.facts.answer(&Experiment::Again).is_some_and(works)
    }

    /// Whether an experiment listed a device for `target`.
    pub fn lists(&self, answer: &'a ProbeResult, target: ComputeTarget) -> bool {
        answer.listed
            && self
                .devices_in(answer)
                .iter()
                .any(|device| device.target() == target && !device.is_stand_in)
    }

    /// Whether `experiment` was tried, and listed a device for `target`.
    pub fn showed(&self, experiment: &Experiment, target: ComputeTarget) -> bool {
        self.facts
            .answer(experiment)
            .is_some_and(|answer| self.lists(answer, target))
    }

    /// The variables that `runtime` needs before it shows `target`.
    fn needed_variables(
        &self,
        runtime: &Runtime,
        target: ComputeTarget,
    ) -> BTreeMap<String, String> {
        if let Some(gpu) = self.gpu(target)
            && let Some(family) = gpu.family
            && let Some(support) = family.support(&runtime.id)
        {
            return support.env.clone();
        }
        if target == ComputeTarget::Cpu {
            return self.db.software_variables(runtime);
        }
        BTreeMap::new()
    }

    /// The variables that `runtime` needs before it shows `target`, and that are not set.
    pub fn missing_variables(
        &self,
        runtime: &Runtime,
        target: ComputeTarget,
    ) -> BTreeMap<String, String> {
        let mut variables = self.needed_variables(runtime, target);
        variables.retain(|name, value| !self.variable_includes(name, value));
        variables
    }

    fn variable_includes(&self, name: &str, value: &str) -> bool {
        self.facts
            .var(name)
            .is_some_and(|list| list.split(',').any(|entry| entry == value))
    }

    /// The values that the missing variables must get, so that every device that is listed now
    /// stays listed.
    pub fn settings_for(
        &self,
        runtime: &Runtime,
        target: ComputeTarget,
    ) -> BTreeMap<String, String> {
        let mut settings = self.missing_variables(runtime, target);
        for (name, value) in &mut settings {
            if variables::is_list(name) {
                let mut entries = self.entries_in_effect(runtime, name);
                entries.push(value.clone());
                *value = variables::joined_list(entries.iter().map(String::as_str));
            }
        }
        settings
    }

    /// What a list such as `RUSTICL_ENABLE` switches on now.
    fn entries_in_effect(&self, runtime: &Runtime, name: &str) -> Vec<String> {
        if let Some(list) = self.facts.var(name) {
            // A number, as in RUSTICL_ENABLE=1, switches nothing on.
            return list
                .split(',')
                .filter(|entry| {
                    variables::is_plain_entry(entry) && entry.starts_with(char::is_alphabetic)
                })
                .map(String::from)
                .collect();
        }
        // Mesa has a list built in, which the variable replaces. The devices show what is on it.
        let mut entries = Vec::new();
        for device in &self.devices {
            if device.runtime.is_some_and(|own| own.id == runtime.id) {
                let needed = self.needed_variables(runtime, device.target());
                entries.extend(needed.get(name).cloned());
            }
        }
        entries
    }
}

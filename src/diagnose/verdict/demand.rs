//! Which of this machine's devices the requirements are about.

use anyhow::{Result, bail};
use itertools::Itertools;

use super::{Require, Requirements};
use crate::diagnose::application;
use crate::diagnose::machine::{Availability, ClDevice, ComputeTarget, Gpu, HiddenBy, Machine};
use crate::facts::VendorOrCpu;

/// How many of the demanded targets must work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quorum {
    All,
    AnyOne,
}

/// The requirements, applied to the hardware of one machine.
pub struct Demand {
    /// Empty where a GPU is wanted and none can be tried.
    pub targets: Vec<ComputeTarget>,
    pub quorum: Quorum,
    /// Every GPU, expected or not, or the ones that `--gpu` names.
    pub chosen_gpus: Vec<ComputeTarget>,
    /// A working CPU is enough, even beside broken GPUs.
    pub cpu_is_enough: bool,
    /// A device on the CPU counts towards the requirements at all.
    pub cpu_counts: bool,
    /// Any GPU device will do, even one of Microsoft's compatibility pack.
    pub stand_in_is_enough: bool,
    /// Only the targets may meet a minimum. An integrated GPU reports the machine's memory as its
    /// own, and must not answer for a discrete one.
    only_targets_count: bool,
}

impl Demand {
    pub fn of(machine: &Machine, wanted: &Requirements) -> Result<Self> {
        let gpus = chosen_gpus(machine, wanted)?;
        let is_image = !machine.facts.image.is_empty();
        let (targets, quorum) = if is_image {
            (image_targets(machine), Quorum::All)
        } else {
            required_targets(machine, &gpus, wanted)
        };
        let cpu_is_enough = wanted.require == Require::Any && wanted.gpu.is_none() && !is_image;
        // One GPU of each of several vendors is wanted, so then integrated ones must count too.
        let wants_several_vendors = wanted.vendors.len() > 1;
        Ok(Self {
            cpu_counts: cpu_is_enough
                || targets.contains(&ComputeTarget::Cpu)
                || wanted.vendors.contains(&VendorOrCpu::Cpu),
            only_targets_count: wanted.require == Require::Auto
                && !wants_several_vendors
                && wanted.has_minimums()
                && !targets.is_empty(),
            chosen_gpus: gpus.into_iter().map(Gpu::target).collect(),
            targets,
            quorum,
            cpu_is_enough,
            stand_in_is_enough: matches!(wanted.require, Require::Gpu | Require::Any),
        })
    }

    /// Whether this device, if it works, counts towards the requirements.
    pub fn counts(&self, device: &ClDevice) -> bool {
        let Some(index) = device.gpu else {
            return self.cpu_counts;
        };
        if device.is_stand_in && !self.stand_in_is_enough {
            return false;
        }
        let target = ComputeTarget::Gpu(index);
        if self.only_targets_count && !self.targets.contains(&target) {
            return false;
        }
        self.chosen_gpus.contains(&target)
    }
}

fn chosen_gpus<'m>(machine: &'m Machine, wanted: &Requirements) -> Result<Vec<&'m Gpu<'m>>> {
    let Some(typed) = &wanted.gpu else {
        return Ok(machine.gpus.iter().collect());
    };
    let named: Vec<_> = machine
        .gpus
        .iter()
        .filter(|gpu| gpu.answers_to(typed))
        .collect();
    if !named.is_empty() {
        return Ok(named);
    }
    let typed = format!("{typed:?}");
    if machine.gpus.is_empty() {
        bail!(message!(verdict_no_gpu_to_match, typed));
    }
    let gpus = machine.gpus.iter().map(Gpu::label).join(", ");
    bail!(message!(verdict_no_such_gpu, typed, gpus))
}

fn image_targets(machine: &Machine) -> Vec<ComputeTarget> {
    let target_of = |vendor: &VendorOrCpu| match vendor.gpu_vendor() {
        Some(vendor) => ComputeTarget::Image(vendor),
        None => ComputeTarget::Cpu,
    };
    machine.facts.image.iter().map(target_of).collect()
}

fn required_targets(
    machine: &Machine,
    gpus: &[&Gpu],
    wanted: &Requirements,
) -> (Vec<ComputeTarget>, Quorum) {
    // A GPU that the application can never use need not work for it, unless it has no other.
    let is_of_use = |gpu: &&Gpu| {
        gpu.availability == Availability::Expected && application::could_use(machine, gpu)
    };
    let mut gpus = gpus.to_vec();
    if wanted.require != Require::AllGpus && gpus.iter().any(is_of_use) {
        gpus.retain(is_of_use);
    }
    // Whoever asks about a container wants a GPU in it, if the host has one.
    let is_left_outside =
        |gpu: &&Gpu| gpu.availability == Availability::NotAllotted(HiddenBy::Container);
    let should_get_a_gpu = machine.facts.place.is_some()
        && wanted.require == Require::Auto
        && wanted.vendors.is_empty()
        && gpus.iter().any(is_left_outside);

    let mut expected = Vec::new();
    let mut discrete = Vec::new();
    for gpu in gpus {
        if gpu.availability == Availability::Expected && wanted.allows_gpus_of(gpu.info.vendor) {
            expected.push(gpu.target());
            if !gpu.is_integrated() {
                discrete.push(gpu.target());
            }
        }
    }
    let falls_back_to_cpu = expected.is_empty() && wanted.allows_cpu() && !should_get_a_gpu;
    match wanted.require {
        Require::AllGpus => (expected, Quorum::All),
        Require::Auto if wanted.gpu.is_some() => (expected, Quorum::All),
        Require::Auto | Require::Any if falls_back_to_cpu => {
            (vec![ComputeTarget::Cpu], Quorum::All)
        }
        Require::Auto if !discrete.is_empty() => (discrete, Quorum::All),
        Require::Auto | Require::Any | Require::Gpu => (expected, Quorum::AnyOne),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{self, DB};
    use crate::diagnose::verdict::tests::{INTEGRATED_BESIDE_BROKEN_DISCRETE, NOTHING, requiring};

    fn demand(name: &str, wanted: &Requirements) -> Result<Demand> {
        Demand::of(&Machine::new(&saved_machines::facts(name), &DB), wanted)
    }

    #[test]
    fn each_requirement_picks_its_targets() {
        let [integrated, discrete] = [0, 1].map(ComputeTarget::Gpu);
        let hybrid = INTEGRATED_BESIDE_BROKEN_DISCRETE;
        for (name, require, targets, quorum) in [
            (hybrid, Require::Auto, vec![discrete], Quorum::All),
            (
                hybrid,
                Require::Gpu,
                vec![integrated, discrete],
                Quorum::AnyOne,
            ),
            (
                hybrid,
                Require::AllGpus,
                vec![integrated, discrete],
                Quorum::All,
            ),
            (
                NOTHING,
                Require::Auto,
                vec![ComputeTarget::Cpu],
                Quorum::All,
            ),
            (NOTHING, Require::Gpu, vec![], Quorum::AnyOne),
        ] {
            let demand = demand(name, &requiring(require)).unwrap();
            assert_eq!(
                (demand.targets, demand.quorum),
                (targets, quorum),
                "{name} {require}"
            );
        }
    }

    #[test]
    fn a_vendor_or_a_name_narrows_the_targets() {
        let amd = Requirements {
            vendors: vec![VendorOrCpu::Amd],
            ..Requirements::default()
        };
        assert_eq!(
            demand(INTEGRATED_BESIDE_BROKEN_DISCRETE, &amd)
                .unwrap()
                .targets,
            []
        );

        let integrated = Requirements {
            gpu: Some("0000:00:02.0".into()),
            ..Requirements::default()
        };
        let named = demand(INTEGRATED_BESIDE_BROKEN_DISCRETE, &integrated).unwrap();
        assert_eq!(named.targets, [ComputeTarget::Gpu(0)]);

        let absent = Requirements {
            gpu: Some("voodoo".into()),
            ..Requirements::default()
        };
        assert!(demand(INTEGRATED_BESIDE_BROKEN_DISCRETE, &absent).is_err());
    }
}

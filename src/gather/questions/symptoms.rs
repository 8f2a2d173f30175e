//! What the first probe showed to be wrong, which decides what is worth asking.

use crate::db::Runtime;
use crate::diagnose::machine::{ClDevice, ComputeTarget, Icd, Machine};

/// What the first probe showed to be wrong.
pub struct Symptoms<'m> {
    /// The targets that should have a device and have none.
    pub unlisted: Vec<ComputeTarget>,
    /// The devices on which the smoke kernel failed.
    pub failed: Vec<&'m ClDevice<'m>>,
    /// The first probe ended before its list of devices was complete.
    pub list_incomplete: bool,
    /// It did its work, and then crashed or hung.
    pub died_at_exit: bool,
}

impl<'m> Symptoms<'m> {
    pub fn of(machine: &'m Machine<'m>) -> Self {
        Self {
            unlisted: machine.unlisted(),
            failed: machine
                .devices
                .iter()
                .filter(|device| device.failed())
                .collect(),
            list_incomplete: !machine.baseline.listed,
            died_at_exit: machine.baseline.at_exit.is_some(),
        }
    }

    pub fn any(&self) -> bool {
        self.show_a_fault() || !self.unlisted.is_empty()
    }

    /// While an image is built, the absence of its GPU is no fault.
    pub fn show_a_fault(&self) -> bool {
        let lacks_device = self
            .unlisted
            .iter()
            .any(|target| !matches!(target, ComputeTarget::Image(_)));
        self.list_incomplete || self.died_at_exit || !self.failed.is_empty() || lacks_device
    }

    pub fn concern_a_gpu(&self) -> bool {
        let lacks_gpu = self
            .unlisted
            .iter()
            .any(|target| matches!(target, ComputeTarget::Gpu(_)));
        lacks_gpu || self.failed.iter().any(|device| device.is_gpu())
    }

    pub fn concern_a_bound_nvidia_gpu(&self, machine: &Machine) -> bool {
        let mut gpus = self
            .unlisted
            .iter()
            .filter_map(|&target| machine.gpu(target));
        gpus.any(|gpu| gpu.info.nvidia_node.is_some())
    }

    pub fn could_serve_unlisted(&self, machine: &Machine, runtime: Option<&Runtime>) -> bool {
        self.unlisted
            .iter()
            .any(|&target| machine.can_serve(runtime, target))
    }

    pub fn point_to(&self, machine: &Machine, icd: &Icd) -> bool {
        self.could_serve_unlisted(machine, icd.runtime)
            || self
                .failed
                .iter()
                .any(|device| icd.provides(device.platform))
            || (icd.is_registered() && (machine.baseline.died_listing() || self.died_at_exit))
    }
}

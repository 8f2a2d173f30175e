//! The facts joined up: which device is which GPU, and which ICDs the loader gets. Pure.

mod availability;
mod defects;
mod devices;
mod gpus;
mod icds;
mod late_libraries;
mod other_systems;
mod registrations;
mod targets;
mod windows;

use std::sync::LazyLock;

pub use availability::{Availability, HiddenBy};
pub use defects::Defect;
pub use devices::ClDevice;
pub use gpus::Gpu;
pub use icds::Icd;
pub use registrations::{DEFAULT_FOLDER, Registration};
pub use targets::ComputeTarget;

use crate::db::{Application, Db, OsTarget};
use crate::facts::{Experiment, Facts, ProbeExit, ProbeResult};

static NOT_TRIED: LazyLock<ProbeResult> = LazyLock::new(|| ProbeResult {
    ending: ProbeExit::NotRun(message!(machine_probe_not_tried)),
    ..ProbeResult::default()
});

/// One machine's facts, matched with each other and with the database. Every rule reads this.
pub struct Machine<'a> {
    pub facts: &'a Facts,
    pub db: &'a Db,
    pub os_target: OsTarget<'a>,
    /// What an application sees.
    pub baseline: &'a ProbeResult,
    pub gpus: Vec<Gpu<'a>>,
    pub devices: Vec<ClDevice<'a>>,
    /// Everything that the loader in use reads or passes over.
    pub registrations: Vec<Registration<'a>>,
    /// The ICDs that are on the machine, registered or not.
    pub icds: Vec<Icd<'a>>,
}

impl<'a> Machine<'a> {
    pub fn new(facts: &'a Facts, db: &'a Db) -> Self {
        let baseline = facts.answer(&Experiment::Application).unwrap_or(&NOT_TRIED);
        let mut machine = Self {
            facts,
            db,
            os_target: OsTarget::of(db, &facts.system),
            baseline,
            gpus: gpus::listed_by_system(facts, db),
            devices: Vec::new(),
            registrations: registrations::read(facts, db),
            icds: Vec::new(),
        };
        machine.icds = if machine.on_windows() {
            windows::icds(&machine)
        } else {
            icds::on_unix(&machine)
        };
        if facts.image.is_empty() {
            for info in gpus::missed_by_system(&machine) {
                let index = machine.gpus.len();
                machine.gpus.push(Gpu::new(index, info, db));
            }
        }
        machine.devices = machine.devices_in(baseline);
        devices::apply_single_probes(facts, &mut machine.devices);
        for (index, availability) in availability::of_unlisted_gpus(&machine) {
            machine.gpus[index].availability = availability;
        }
        machine
    }

    /// That of the application which `--app` names.
    pub fn profile(&self) -> Option<&'a Application> {
        self.db
            .application(self.facts.app.as_ref()?.profile.as_ref()?)
    }

    pub fn is_untested(&self) -> bool {
        matches!(self.baseline.ending, ProbeExit::NotRun(_))
    }

    /// Lower is better: a discrete GPU, an integrated one, then the rest, and a maker's own runtime before Mesa's.
    pub fn rank_of(&self, device: &ClDevice) -> impl Ord + use<> {
        let is_integrated = self.gpu(device.target()).is_some_and(Gpu::is_integrated);
        let is_from_its_maker = device
            .runtime
            .is_some_and(crate::db::Runtime::is_vendors_own);
        (!device.is_gpu(), is_integrated, !is_from_its_maker)
    }

    pub fn expected_gpus(&self) -> impl Iterator<Item = &Gpu<'a>> {
        self.gpus
            .iter()
            .filter(|gpu| gpu.availability == Availability::Expected)
    }

    pub fn devices_of(&self, target: ComputeTarget) -> impl Iterator<Item = &ClDevice<'a>> {
        self.devices
            .iter()
            .filter(move |device| device.target() == target)
    }

    pub fn works(&self, target: ComputeTarget) -> bool {
        let mut devices = self.devices_of(target);
        devices.any(|device| device.passed() && !device.is_stand_in)
    }

    pub fn works_only_through_a_stand_in(&self, target: ComputeTarget) -> bool {
        !self.works(target) && self.devices_of(target).any(ClDevice::passed)
    }

    /// The GPUs that this container has a runtime for, and that were not passed into it.
    pub fn gpus_left_outside(&self) -> impl Iterator<Item = &Gpu<'a>> {
        self.gpus.iter().filter(|gpu| {
            // NVIDIA's ICD arrives with the GPU, so an ICD file alone shows what was meant.
            let mut runtimes = self.registrations.iter().filter_map(|entry| entry.runtime);
            gpu.availability == Availability::NotAllotted(HiddenBy::Container)
                && runtimes.any(|runtime| self.can_serve(Some(runtime), gpu.target()))
        })
    }

    /// Kernel drivers belong to a host that this system cannot change.
    pub fn is_guest(&self) -> bool {
        self.facts.system.container.is_some()
            || self.facts.system.wsl
            || !self.facts.image.is_empty()
    }
}

//! Which runtime a GPU should get on a system, and why. Pure.

mod choice;
mod fitting;
mod notes;
mod nvidia;
mod offers;
mod recipes;
mod ubuntu;

pub use choice::{Choice, any_version};
pub use nvidia::lacks_module;

use crate::db::{Db, OsTarget, Recipe, Runtime};
use crate::diagnose::application;
use crate::diagnose::machine::{Availability, ComputeTarget, Gpu, Machine};
use crate::facts::{Facts, GpuInfo, Observed, Os, PciId, Vendor};

/// The runtimes that one target could get, ranked, with what else a person should know.
#[derive(Clone)]
pub struct Advice<'a> {
    pub target: ComputeTarget,
    pub subject: String,
    /// Best first; the CPU runtimes come last.
    pub choices: Vec<Choice<'a>>,
    /// Runtimes that the GPU could use elsewhere, each with why not here.
    pub ruled_out: Vec<(&'a Runtime, String)>,
    pub notes: Vec<String>,
}

pub fn advise<'a>(machine: &Machine<'a>, target: ComputeTarget) -> Advice<'a> {
    let mut advice = Advice {
        target,
        subject: machine.subject(target),
        choices: Vec::new(),
        ruled_out: Vec::new(),
        notes: Vec::from_iter(notes::on_system(machine)),
    };
    match machine.os_target.os() {
        Os::Linux => advice.fill_for_linux(machine),
        Os::Windows => advice.fill_for_windows(machine),
        Os::Macos => advice.notes = notes::on_macos(),
    }
    advice.suit_application(machine);
    advice
}

/// The recipes that would drive this GPU, alone in a new installation of `system`, best first.
pub fn recipes_for<'a>(db: &'a Db, system: &OsTarget<'a>, id: PciId) -> Vec<Recipe> {
    let mut facts = Facts {
        gpus: Observed::Known(vec![GpuInfo::from_id(id, None)]),
        ..Facts::default()
    };
    facts.system.desktop = true;
    let machine = Machine {
        os_target: system.clone(),
        ..Machine::new(&facts, db)
    };
    advise(&machine, ComputeTarget::Gpu(0))
        .choices
        .into_iter()
        .filter(|choice| !choice.runtime.is_cpu())
        .map(|choice| choice.recipe)
        .collect()
}

impl<'a> Advice<'a> {
    /// The best runtime that really serves the target, which a CPU runtime does not for a GPU.
    pub fn best(&self) -> Option<&Choice<'a>> {
        let first = self.choices.first()?;
        if first.runtime.is_cpu() && self.target != ComputeTarget::Cpu {
            return None;
        }
        Some(first)
    }

    /// Rules out the runtimes that the application of `--app` refuses.
    fn suit_application(&mut self, machine: &Machine<'a>) {
        let Some(profile) = machine.profile() else {
            return;
        };
        let gpu = machine.gpu(self.target);
        let could_be_served = self.best().is_some();
        for mut choice in std::mem::take(&mut self.choices) {
            match application::refusal_of_runtime(machine, choice.runtime, gpu) {
                Some(why) => self.ruled_out.push((choice.runtime, why)),
                None => {
                    let cautions = application::cautions_on_runtime(machine, choice.runtime, gpu);
                    choice.warnings.extend(cautions);
                    self.choices.push(choice);
                }
            }
        }
        if could_be_served && self.best().is_none() {
            self.notes
                .push(message!(app_refuses_every_runtime, name = profile.name));
        }
    }

    fn fill_for_linux(&mut self, machine: &Machine<'a>) {
        if let ComputeTarget::Image(vendor) = self.target {
            self.add_image_runtimes(machine, vendor);
            return;
        }
        if let Some(gpu) = machine.gpu(self.target) {
            self.notes.extend(notes::on_gpu(machine, gpu));
            self.add_linux_gpu_runtimes(machine, gpu);
        }
        self.add_cpu_runtimes(machine, &machine.db.runtime);
        if self.choices.is_empty() && self.notes.is_empty() && self.target == ComputeTarget::Cpu {
            let system = &machine.os_target.name;
            self.notes.push(message!(recommend_no_cpu_runtime, system));
        }
    }

    fn fill_for_windows(&mut self, machine: &Machine<'a>) {
        if let Some(gpu) = machine.gpu(self.target) {
            self.add_windows_gpu_runtimes(machine, gpu);
        }
        self.add_cpu_runtimes(machine, &machine.db.windows_runtime);
    }

    fn add_cpu_runtimes(&mut self, machine: &Machine<'a>, runtimes: &'a [Runtime]) {
        for runtime in runtimes.iter().filter(|runtime| runtime.is_cpu()) {
            self.choices.extend(any_version(machine, runtime));
        }
    }

    /// Every runtime for some GPU of `vendor`, the vendor's own first.
    fn add_image_runtimes(&mut self, machine: &Machine<'a>, vendor: Vendor) {
        for runtime in &machine.db.runtime {
            if runtime.vendors.contains(&vendor) {
                self.choices.extend(any_version(machine, runtime));
            }
        }
        self.choices
            .sort_by_key(|choice| !choice.runtime.is_vendors_own());
    }

    fn add_linux_gpu_runtimes(&mut self, machine: &Machine<'a>, gpu: &Gpu<'a>) {
        let Some(family) = gpu.family else {
            return;
        };
        if family.runtimes.is_empty() {
            return;
        }
        if machine.os_target.distribution.is_none() {
            self.notes.push(notes::what_to_install(machine.db, family));
            return;
        }
        for support in &family.runtimes {
            let Some(runtime) = machine.db.runtime(&support.runtime) else {
                continue;
            };
            match recipes::choose(machine, gpu, family, support, runtime) {
                Ok(choice) => self.choices.push(choice),
                Err(why) => self.ruled_out.push((runtime, why)),
            }
        }
        // A version that is known to fail goes after all the others.
        self.choices.sort_by_key(|choice| choice.is_flawed);
        self.notes
            .extend(notes::release_that_works(machine, gpu, family));
    }

    fn add_windows_gpu_runtimes(&mut self, machine: &Machine<'a>, gpu: &Gpu<'a>) {
        if let Some(Availability::Unsupported(why)) = machine.availability_elsewhere(gpu) {
            self.notes.push(why);
        }
        if !machine.has_runtime(gpu) {
            return;
        }
        let old_generation = machine.db.windows_generation(&gpu.info);
        for runtime in &machine.db.windows_runtime {
            // An old GPU may lack Direct3D 12, so it is offered its vendor's runtime alone.
            let may_not_run = old_generation.is_some() && runtime.vendors.len() > 1;
            if runtime.vendors.contains(&gpu.info.vendor) && !may_not_run {
                self.choices.extend(any_version(machine, runtime));
            }
        }
        if let Some(generation) = old_generation
            && let Some(best) = self.choices.first_mut()
        {
            best.why = format!("{}; {}", best.why, generation.note);
            best.page = generation.page.clone().or(best.page.take());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{self, DB};

    const BARE: &str = "detection-a_bare_machine_lacks_the_loader_and_a_driver-1";

    #[test]
    fn a_cpu_runtime_is_best_for_the_cpu_and_never_for_a_gpu() {
        let facts = saved_machines::facts(BARE);
        let mut advice = advise(&Machine::new(&facts, &DB), ComputeTarget::Cpu);
        assert_eq!(advice.best().unwrap().runtime.id, "pocl");
        advice.target = ComputeTarget::Gpu(0);
        assert!(advice.best().is_none());
    }

    #[test]
    fn an_image_gets_the_vendors_own_runtime_first_and_none_for_the_cpu() {
        let facts = saved_machines::facts(BARE);
        let advice = advise(
            &Machine::new(&facts, &DB),
            ComputeTarget::Image(Vendor::Amd),
        );
        assert_eq!(advice.best().unwrap().runtime.id, "rocm");
        assert!(advice.choices.iter().all(|choice| !choice.runtime.is_cpu()));
    }

    #[test]
    fn an_unknown_system_gets_notes_and_no_recipe() {
        let mut facts = saved_machines::facts("kernel-what_keeps_a_driver_from_loading_is_named-1");
        facts.system.release = Default::default();
        let advice = advise(&Machine::new(&facts, &DB), ComputeTarget::Gpu(0));
        assert!(advice.choices.is_empty());
        assert!(advice.notes.len() >= 2);
    }

    #[test]
    fn a_known_system_with_no_recipe_for_the_cpu_gets_a_note() {
        let mut facts = saved_machines::facts(BARE);
        facts.system.release.id = "amzn".into();
        facts.system.release.version = Some("2023".into());
        let advice = advise(&Machine::new(&facts, &DB), ComputeTarget::Cpu);
        assert!(advice.choices.is_empty());
        assert_eq!(advice.notes.len(), 1);
    }

    #[test]
    fn no_module_is_planned_for_a_foreign_kernel_that_a_hypervisor_supplies() {
        let mut facts =
            saved_machines::facts("detection-each_vendors_gpu_is_named_and_gets_its_driver-3");
        facts.kernel.is_from_outside = true;
        for (release, is_foreign) in [("6.12.0-microvm", true), ("6.12.48+deb13-amd64", false)] {
            facts.system.kernel = release.into();
            let advice = advise(&Machine::new(&facts, &DB), ComputeTarget::Gpu(0));
            let instructions = &advice.best().unwrap().recipe.instructions;
            assert_eq!(!instructions.is_empty(), is_foreign, "{release}");
        }
    }

    #[test]
    fn nvidias_libraries_follow_the_kernel_driver_that_is_running() {
        let mut facts =
            saved_machines::facts("access-a_missing_uvm_node_is_created_now_and_at_boot-1");
        facts.kernel.nvidia.loaded_version = Some("535.216.01".into());
        let advice = advise(&Machine::new(&facts, &DB), ComputeTarget::Gpu(0));
        let version = advice.best().unwrap().recipe.version.clone().unwrap();
        assert_eq!(version.major(), 535);
    }
}

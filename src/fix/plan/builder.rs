//! Adds up what the runtimes and repairs need, before that is put into steps.

use std::collections::BTreeMap;

use super::kernel;
use super::nvidia::{self, PlannedModule};
use crate::db::{Download, Firmware, Recipe, Runtime, variables};
use crate::diagnose::Repair;
use crate::diagnose::machine::{ComputeTarget, DEFAULT_FOLDER, Machine};
use crate::diagnose::recommend::{Advice, Choice};
use crate::facts::{Code, IcdFault, Restart, Vendor};
use crate::fix::actions::{
    Action, ChangeSetting, ConnectPlug, Disable, InstallExtension, JoinGroup, OverrideFlatpak,
    Register, UpdateLinker, WriteDropIn,
};

/// Everything that a plan for Linux must do, gathered so that each thing is done once.
#[derive(Default)]
pub struct PlanBuilder {
    /// Components of the distribution's apt archive, such as `non-free`.
    pub components: Vec<String>,
    /// Some packages are for 32-bit x86.
    pub needs_i386: bool,
    /// Ids of the database's repositories.
    pub repositories: Vec<String>,
    /// The packages that set a repository up.
    pub release_packages: Vec<String>,
    pub streams: Vec<String>,
    pub packages: Vec<String>,
    /// The packages to take from the release's backports.
    pub backported: Vec<String>,
    /// Some names come from the package lists.
    pub follows_lists: bool,
    /// Those of `packages` that are left out if the archive no longer has them.
    pub optional: Vec<String>,
    pub downloads: Vec<Download>,
    pub reinstalls: Vec<String>,
    /// Packages to reinstall that have not been verified yet.
    pub unverified: Vec<String>,
    /// Packages that a repair wanted to reinstall, but whose files are sound.
    intact: Vec<String>,
    /// Packages that the installation is known to remove.
    pub conflicts: Vec<String>,
    pub nvidia_module: PlannedModule,
    pub variables: BTreeMap<String, String>,
    pub before_packages: Vec<Action>,
    pub after_packages: Vec<Action>,
    pub restart: Option<Restart>,
    pub obstacles: Vec<String>,
}

/// How a runtime on the machine compares with the recipe that would install it.
#[derive(Debug, PartialEq, Eq)]
enum RuntimeState {
    /// Its ICD is not there, and neither is some package or its kernel driver.
    Missing,
    /// Its ICD is not there, although no package is missing.
    Damaged,
    /// Its ICD is older than the recipe's.
    Outdated,
    /// Its ICD is there, but some package or its kernel driver is not.
    Incomplete,
    Current,
}

impl RuntimeState {
    fn of(machine: &Machine, choice: &Choice, lacks_kernel_driver: bool) -> Self {
        let Choice {
            runtime, recipe, ..
        } = choice;
        let is_complete = are_installed(machine, &recipe.packages) && !lacks_kernel_driver;
        let Some(icd) = machine.icds.iter().find(|icd| icd.is(&runtime.id)) else {
            return if is_complete {
                Self::Damaged
            } else {
                Self::Missing
            };
        };
        // NVIDIA's ICD must match its kernel driver, so it is never upgraded by itself.
        if runtime.id != Runtime::NVIDIA
            && let Some(installed) = machine.version_of(icd)
            && let Some(offered) = &recipe.version
            && installed < *offered
        {
            return Self::Outdated;
        }
        if is_complete {
            Self::Current
        } else {
            Self::Incomplete
        }
    }
}

impl PlanBuilder {
    /// Gathers what the first choice of each piece of advice needs, and what the repairs need.
    pub fn new(machine: &Machine, advice: &[Advice], repairs: &[&Repair]) -> Self {
        let mut builder = Self::default();
        for advice in advice {
            builder.follow_advice(machine, advice);
        }
        let cut_off: &[String] = match machine.facts.packages.inventory() {
            Some(inventory) => &inventory.cut_off,
            None => &[],
        };
        builder.install_missing(machine, cut_off);
        for repair in repairs {
            // Half a runtime looks unregistered or crashing. The next round sees the whole one.
            let rests_on_a_runtime =
                matches!(repair, Repair::Register { .. } | Repair::Disable { .. });
            if cut_off.is_empty() || !rests_on_a_runtime {
                builder.repair(machine, repair);
            }
        }
        builder.spare_icd_files_during_reinstallation();
        builder.drop_conflicting_cpu_packages(machine);
        builder
    }

    fn follow_advice(&mut self, machine: &Machine, advice: &Advice) {
        let Some(choice) = advice.choices.first() else {
            return;
        };
        if !choice.is_automatic(&machine.os_target) {
            self.obstacles.push(message!(
                plan_install_by_hand,
                runtime = choice.name(),
                instructions = choice.instructions(&machine.os_target).join("; ")
            ));
            return;
        }
        let target = if choice.runtime.is_cpu() {
            ComputeTarget::Cpu
        } else {
            advice.target
        };
        if !kernel::make_new_enough(self, machine, target) {
            return;
        }
        let packages_before = self.packages.len();
        if choice.runtime.id == Runtime::NVIDIA {
            nvidia::add_runtime(self, machine, target, choice);
        } else {
            self.add_runtime_files(machine, choice, false);
            self.add_loader_and_variables(machine, target, choice);
        }
        let adds_packages = self.packages.len() > packages_before;
        self.follows_lists |= adds_packages && choice.recipe.follows_lists;
        if choice.recipe.backports {
            let added = self.packages.split_off(packages_before);
            extend_unique(&mut self.backported, &added);
        }
    }

    /// Adds the packages, downloads and sources that a runtime lacks.
    pub fn add_runtime_files(
        &mut self,
        machine: &Machine,
        choice: &Choice,
        lacks_kernel_driver: bool,
    ) {
        let recipe = &choice.recipe;
        match RuntimeState::of(machine, choice, lacks_kernel_driver) {
            RuntimeState::Missing => {
                self.install_missing(machine, &recipe.packages);
                self.download_and_register(choice);
                self.add_sources_and_conflicts(recipe);
            }
            RuntimeState::Damaged => {
                self.reinstall(machine, &recipe.packages);
                self.download_and_register(choice);
                if !recipe.downloads.is_empty() {
                    self.add_sources_and_conflicts(recipe);
                }
            }
            RuntimeState::Outdated => {
                self.install_missing(machine, &recipe.packages);
                // Naming an installed package upgrades it.
                extend_unique(&mut self.packages, &recipe.packages);
                self.download_and_register(choice);
                self.add_sources_and_conflicts(recipe);
            }
            RuntimeState::Incomplete => {
                self.install_missing(machine, &recipe.packages);
                self.add_sources_and_conflicts(recipe);
            }
            RuntimeState::Current => {}
        }
    }

    fn download_and_register(&mut self, choice: &Choice) {
        extend_unique(&mut self.downloads, &choice.recipe.downloads);
        if let Some(library) = &choice.recipe.register {
            self.run_after_packages(Register {
                file: format!("{DEFAULT_FOLDER}/{}", choice.runtime.icd_file),
                library: library.clone(),
            });
        }
    }

    pub fn add_sources_and_conflicts(&mut self, recipe: &Recipe) {
        extend_unique(&mut self.release_packages, &recipe.release_packages);
        extend_unique(&mut self.components, &recipe.components);
        extend_unique(&mut self.repositories, &recipe.repositories);
        extend_unique(&mut self.conflicts, &recipe.conflicts);
    }

    /// Adds what it takes for programs to reach `target` through the runtime.
    pub fn add_loader_and_variables(
        &mut self,
        machine: &Machine,
        target: ComputeTarget,
        choice: &Choice,
    ) {
        if machine.facts.loaders.is_empty()
            && let Some(distribution) = machine.os_target.distribution
        {
            self.install_missing(machine, &distribution.loader);
        }
        self.set_variables(machine, machine.settings_for(choice.runtime, target));
        self.set_variables(machine, choice.workaround.clone());
    }

    fn repair(&mut self, machine: &Machine, repair: &Repair) {
        let user = machine.facts.user.name.clone().unwrap_or_default();
        match repair.clone() {
            // A runtime has become advice by now, and only Windows has a registry.
            Repair::Runtime(_) | Repair::Vendors(_) => {}
            Repair::Install(names) | Repair::Reinstall(names) => {
                if are_installed(machine, &names) {
                    self.reinstall(machine, &names);
                } else {
                    self.install_missing(machine, &names);
                }
            }
            Repair::Firmware(vendor) => self.install_firmware(machine, vendor),
            Repair::NewerKernel(target) => {
                kernel::make_new_enough(self, machine, target);
            }
            Repair::Register { file, library } => {
                self.run_after_packages(Register { file, library });
            }
            Repair::Action { code, subject } => self.run_action_for(code, &subject),
            Repair::Disable { path, to, fault } => self.disable(Disable { path, to, fault }),
            Repair::UpdateLinker(folder) => self.run_after_packages(UpdateLinker { folder }),
            Repair::JoinGroup(group) => {
                self.run_after_packages(JoinGroup { user, group });
                self.require_new_login();
            }
            Repair::SetVariables(variables) => self.set_variables(machine, variables),
            Repair::LoadUvm => nvidia::load_uvm(self, machine),
            Repair::EnrolKey => self.nvidia_module.enrols_key = true,
            Repair::InstallI386(names) => {
                self.needs_i386 = true;
                self.install_missing(machine, &names);
            }
            Repair::ChangeSetting {
                application,
                setting,
                value,
            } => {
                self.run_after_packages(ChangeSetting {
                    application,
                    setting,
                    value,
                });
            }
            Repair::DropIn {
                unit,
                earlier,
                lines,
            } => self.run_after_packages(WriteDropIn {
                unit,
                earlier,
                lines,
            }),
            Repair::OverrideFlatpak(flatpak, options) => {
                for option in options {
                    self.run_after_packages(OverrideFlatpak::of(&flatpak, &user, option));
                }
            }
            Repair::InstallExtension(flatpak, extension) => {
                self.run_after_packages(InstallExtension {
                    user: flatpak.is_users_own.then_some(user),
                    remote: flatpak.remote,
                    extension,
                })
            }
            Repair::ConnectPlug(plug) => self.run_after_packages(ConnectPlug(plug)),
        }
    }

    fn run_action_for(&mut self, code: Code, subject: &str) {
        match Action::for_fault(code, subject) {
            Some(action) if action.precedes_packages() => {
                push_unique(&mut self.before_packages, action);
            }
            Some(action) => self.run_after_packages(action),
            None => self.obstacles.push(message!(plan_no_action_for_code, code)),
        }
    }

    pub fn run_after_packages(&mut self, action: impl Into<Action>) {
        push_unique(&mut self.after_packages, action.into());
    }

    fn require_new_login(&mut self) {
        if self.restart.is_none() {
            self.restart = Some(Restart::Login);
        }
    }

    pub fn install_missing(&mut self, machine: &Machine, names: &[String]) {
        extend_unique(&mut self.packages, &missing_packages(machine, names));
    }

    /// Two findings can ask for the same file, such as a duplicate whose ICD also crashes.
    fn disable(&mut self, disable: Disable) {
        if !self.disabled_files().any(|path| path == disable.path) {
            self.before_packages.push(disable.into());
        }
    }

    fn disabled_files(&self) -> impl Iterator<Item = &str> {
        self.before_packages
            .iter()
            .filter_map(|action| match action {
                Action::Disable(disable) => Some(disable.path.as_str()),
                _ => None,
            })
    }

    /// Reinstalls those of these packages, or of the ones that they need, whose files are damaged.
    fn reinstall(&mut self, machine: &Machine, names: &[String]) {
        let packages = &machine.facts.packages;
        for name in names {
            if !packages.damaged.contains_key(name) {
                self.unverified.push(name.clone());
            }
        }
        let damaged = packages.to_reinstall(names);
        if damaged.is_empty() {
            extend_unique(&mut self.intact, names);
        }
        for package in damaged {
            if is_held(machine, &package) {
                let obstacle = message!(plan_damaged_package_is_held, package);
                push_unique(&mut self.obstacles, obstacle);
            } else {
                push_unique(&mut self.reinstalls, package);
            }
        }
    }

    fn install_firmware(&mut self, machine: &Machine, vendor: Vendor) {
        for firmware in machine.os_target.firmware() {
            let is_backported = firmware
                .packages
                .iter()
                .any(|name| self.backported.contains(name));
            if is_firmware_for(firmware, machine, vendor)
                && !is_backported
                && !are_installed(machine, &firmware.packages)
            {
                self.install_missing(machine, &firmware.packages);
                extend_unique(&mut self.components, &firmware.components);
                self.restart = Some(Restart::Reboot);
            }
        }
    }

    /// What an earlier fix has set stays, and so does every entry of a list.
    fn set_variables(&mut self, machine: &Machine, settings: BTreeMap<String, String>) {
        // A service never logs in. The next round puts them into its drop-in.
        if machine.facts.service().is_some() {
            return;
        }
        for (name, value) in settings {
            if self.variables.is_empty() {
                self.variables = machine.facts.login_env.clone();
            }
            let earlier_entries = match self.variables.get(&name) {
                Some(earlier) if variables::is_list(&name) => earlier.as_str(),
                _ => "",
            };
            let joined = variables::joined_list([earlier_entries, &value]);
            self.variables.insert(name, joined);
            self.require_new_login();
        }
    }

    /// A reinstallation may bring back the ICD that a file names. Meanwhile the file does no harm.
    fn spare_icd_files_during_reinstallation(&mut self) {
        if self.reinstalls.is_empty() {
            return;
        }
        self.before_packages.retain(|action| match action {
            Action::Disable(disable) => disable.fault != IcdFault::NamesNoIcd,
            _ => true,
        });
    }

    /// One runtime's packages can remove another's, and a GPU's outranks the CPU's.
    fn drop_conflicting_cpu_packages(&mut self, machine: &Machine) {
        let recipes = machine.db.recipe.iter();
        let cpu_packages: Vec<_> = recipes
            .filter(|recipe| recipe.runtime == Runtime::POCL)
            .flat_map(|recipe| &recipe.packages)
            .collect();
        self.packages
            .retain(|name| !(self.conflicts.contains(name) && cpu_packages.contains(&name)));
    }

    /// The obstacles, with one for each package that is too sound to be reinstalled.
    pub fn all_obstacles(&self, machine: &Machine) -> Vec<String> {
        let packages = &machine.facts.packages;
        let mut obstacles = self.obstacles.clone();
        // Once a useless ICD file is disabled its package lacks it, so the next round reinstalls.
        let disables_a_file = self.disabled_files().next().is_some();
        // A half-installed package has no files to find fault with, and finishing it mends it.
        let recovers = packages
            .inventory()
            .is_some_and(|inventory| inventory.interrupted);
        if !disables_a_file && !recovers {
            for name in &self.intact {
                let reason = packages.why_not_reinstall(name);
                obstacles.push(message!(plan_no_reinstallation, reason));
            }
        }
        obstacles
    }
}

pub fn is_firmware_for(firmware: &Firmware, machine: &Machine, vendor: Vendor) -> bool {
    let release = machine.os_target.release;
    let fits_release = firmware.releases.is_empty()
        || release.is_some_and(|release| firmware.releases.contains(&release.version));
    firmware.vendor == vendor && fits_release
}

pub fn push_unique<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

pub fn extend_unique<T: PartialEq + Clone>(list: &mut Vec<T>, items: &[T]) {
    for item in items {
        push_unique(list, item.clone());
    }
}

pub fn is_held(machine: &Machine, name: &str) -> bool {
    let inventory = machine.facts.packages.inventory();
    inventory.is_some_and(|inventory| inventory.held.contains(name))
}

fn are_installed(machine: &Machine, names: &[String]) -> bool {
    names
        .iter()
        .all(|name| machine.facts.packages.is_installed(name))
}

pub fn missing_packages(machine: &Machine, names: &[String]) -> Vec<String> {
    let missing = names
        .iter()
        .filter(|name| !machine.facts.packages.is_installed(name));
    missing.cloned().collect()
}

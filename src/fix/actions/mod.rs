//! The closed set of things that `fix` can do.
//!
//! Each action has a file that describes, validates, applies and reverts it.

mod add_backports;
mod add_components;
mod add_i386;
mod add_repository;
mod change_setting;
mod claimed_files;
mod connect_plug;
mod disable;
mod driver_profile;
mod drop_in;
mod edit_registry;
mod enable_stream;
mod fabric_manager;
mod flatpak;
mod install;
mod join_group;
mod load_uvm;
mod make_key;
mod make_readable;
mod queue_key;
mod recover;
mod refresh;
mod register;
mod revert_packages;
mod set_variables;
mod share_nodes;
#[cfg(test)]
pub mod test_support;
mod update_linker;
mod verify_module;
mod winget;
mod write_files;

use std::collections::BTreeSet;

pub use add_backports::AddBackports;
pub use add_components::AddComponents;
pub use add_i386::AddI386;
pub use add_repository::AddRepository;
use anyhow::{Context, Result};
pub use change_setting::ChangeSetting;
pub use connect_plug::ConnectPlug;
pub use disable::Disable;
pub use driver_profile::InstallProfile;
pub use drop_in::WriteDropIn;
pub use edit_registry::EditRegistry;
pub use enable_stream::EnableStream;
pub use fabric_manager::EnableFabricManager;
pub use flatpak::{InstallExtension, OverrideFlatpak};
pub use install::{DOWNLOADS, Install};
pub use join_group::JoinGroup;
pub use load_uvm::LoadUvm;
pub use make_key::MakeKey;
pub use make_readable::MakeReadable;
pub use queue_key::QueueKey;
pub use recover::Recover;
pub use refresh::Refresh;
pub use register::Register;
use serde::{Deserialize, Serialize};
pub use set_variables::SetVariables;
pub use share_nodes::ShareNodes;
pub use update_linker::UpdateLinker;
pub use verify_module::VerifyModule;
pub use winget::Winget;

use super::consent::Consent;
use super::helper::Helper;
use super::helper::message::{Event, emit};
use super::operations::Operations;
use super::receipt::Change;
use super::undo::UndoContext;
use crate::db::{Db, OsTarget, Signing};
use crate::facts::{AptSource, Code, Facts, GpuInfo, PackageManager, Version};
use crate::gather::os;
use crate::system::packages::{self, Argv, Backend, apt_sources};

/// What every action must provide.
pub trait Act: Sized {
    /// What it records in the receipt. That type must say how it is reverted, or the action
    /// does not compile. `apply` must record it; the files that an action writes record themselves.
    type Change: Revert;

    /// The action that repairs a fault of this code on `subject`, if that is this one's job.
    /// It answers a rule's `repair_by_action`.
    fn for_fault(_code: Code, _subject: &str) -> Option<Self> {
        None
    }

    /// Whether the action from `for_fault` runs before a plan's packages are installed.
    const PRECEDES_PACKAGES: bool = false;

    /// The line that stands for it in a plan.
    fn describe(&self, db: &Db) -> String;

    /// What it needs beyond `--yes`, whatever a simulation shows.
    fn consent(&self) -> Option<Consent> {
        None
    }

    /// Its exact downloads, files and commands. Changes nothing.
    fn operations(&self, context: &ActionContext) -> Result<Operations>;

    /// The helper trusts nothing in its request, so before any action runs it checks each
    /// against what root can see.
    fn validate(&self, context: &ActionContext) -> Result<()>;

    /// Carries out `operations`, recording each change before it is made.
    fn apply(&self, operations: &Operations, helper: &mut Helper) -> Result<()>;
}

/// How a recorded change is taken back.
pub trait Revert {
    /// What that means as the machine stands now. Changes nothing.
    fn reversal(&self, context: &UndoContext) -> Result<Reversal>;

    /// Runs before anything at all is taken back.
    fn prepare(&self, _: &mut Helper, _: &mut UndoContext) -> Result<()> {
        Ok(())
    }

    /// Takes the change back, and returns what could not be restored.
    fn revert(&self, helper: &mut Helper, context: &UndoContext) -> Result<Vec<String>> {
        let reversal = self.reversal(context)?;
        reversal.carry_out(|| helper.runner.run_all(&reversal.commands))
    }
}

/// For an action that leaves nothing that could be taken back.
pub enum NoChange {}

impl Revert for NoChange {
    fn reversal(&self, _: &UndoContext) -> Result<Reversal> {
        match *self {}
    }
}

/// The step that takes one change back, as the machine stands now.
#[derive(Default)]
pub struct Reversal {
    /// `None` where nothing is left to do.
    pub description: Option<String>,
    pub commands: Vec<Argv>,
    /// What is not restored, and why.
    pub limits: Vec<String>,
    /// The packages that it removes.
    pub removes: BTreeSet<String>,
}

impl Reversal {
    fn doing(description: impl Into<String>, commands: impl IntoIterator<Item = Argv>) -> Self {
        Self {
            description: Some(description.into()),
            commands: commands.into_iter().collect(),
            ..Self::default()
        }
    }

    fn limited(limit: impl Into<String>) -> Self {
        Self {
            limits: vec![limit.into()],
            ..Self::default()
        }
    }

    fn changed_since(subject: &str) -> Self {
        Self::limited(message!(action_changed_since, subject))
    }

    /// Announces the step and does `work`, if there is anything to do, and returns the limits.
    fn carry_out(&self, work: impl FnOnce() -> Result<()>) -> Result<Vec<String>> {
        if let Some(description) = &self.description {
            emit(Event::Began(description.clone()));
            work().with_context(|| message!(action_step_failed, description))?;
        }
        Ok(self.limits.clone())
    }
}

/// The code that takes this kind of change back.
pub fn reverting(change: &Change) -> &dyn Revert {
    match change {
        Change::Folder(change) => change,
        Change::File(change) => change,
        Change::Claimed(change) => change,
        Change::Moved(change) => change,
        Change::Mode(change) => change,
        Change::Group(change) => change,
        Change::NodesShared(change) => change,
        Change::UvmLoaded(change) => change,
        Change::LinkerUpdated(change) => change,
        Change::SigningKey(change) => change,
        Change::KeyQueued(change) => change,
        Change::RpmKey(change) => change,
        Change::Vendors(change) => change,
        Change::Winget(change) => change,
        Change::FabricManager(change) => change,
        Change::ProfileFiles(change) => change,
        Change::Packages(change) => change,
        Change::I386(change) => change,
        Change::Setting(change) => change,
        Change::UnitsReloaded(change) => change,
        Change::Extension(change) => change,
        Change::Plug(change) => change,
    }
}

/// Declares [`Action`] with a variant for each type, and hands calls on to that type's [`Act`].
macro_rules! actions {
    ($($name:ident),*) => {
        /// Any one of the actions, as it is planned and sent to the helper.
        #[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, derive_more::From)]
        pub enum Action {
            $($name($name)),*
        }

        impl Action {
            pub fn for_fault(code: Code, subject: &str) -> Option<Self> {
                $(if let Some(action) = $name::for_fault(code, subject) {
                    return Some(action.into());
                })*
                None
            }

            pub fn precedes_packages(&self) -> bool {
                match self { $(Self::$name(_) => $name::PRECEDES_PACKAGES),* }
            }

            pub fn describe(&self, db: &Db) -> String {
                match self { $(Self::$name(action) => action.describe(db)),* }
            }

            pub fn consent(&self) -> Option<Consent> {
                match self { $(Self::$name(action) => action.consent()),* }
            }

            pub fn operations(&self, context: &ActionContext) -> Result<Operations> {
                match self { $(Self::$name(action) => action.operations(context)),* }
            }

            pub fn validate(&self, context: &ActionContext) -> Result<()> {
                match self { $(Self::$name(action) => action.validate(context)),* }
            }

            pub fn apply(&self, operations: &Operations, helper: &mut Helper) -> Result<()> {
                match self { $(Self::$name(action) => action.apply(operations, helper)),* }
            }
        }
    };
}

actions!(
    AddBackports,
    AddComponents,
    AddI386,
    AddRepository,
    ChangeSetting,
    ConnectPlug,
    Disable,
    EditRegistry,
    EnableFabricManager,
    EnableStream,
    Install,
    InstallExtension,
    InstallProfile,
    JoinGroup,
    LoadUvm,
    MakeKey,
    MakeReadable,
    OverrideFlatpak,
    QueueKey,
    Recover,
    Refresh,
    Register,
    SetVariables,
    ShareNodes,
    UpdateLinker,
    VerifyModule,
    Winget,
    WriteDropIn
);

impl Action {
    /// Whether it is the end of a kernel driver's installation. A run must not stop before such a
    /// step, or the machine could boot without a display.
    pub fn completes_kernel_driver(&self) -> bool {
        matches!(self, Self::VerifyModule(_) | Self::QueueKey(_))
    }
}

/// What an action needs to know of the machine.
///
/// The planner takes it from the facts, and the helper looks for itself.
pub struct ActionContext<'a> {
    pub db: &'a Db,
    pub os_target: OsTarget<'a>,
    /// The distribution's own apt sources.
    pub archives: Vec<AptSource>,
    /// apt's sources for the release's backports.
    pub backports: Vec<AptSource>,
    /// The releases of the kernels that can boot next. Never empty.
    pub kernels: Vec<String>,
    pub gpus: Vec<GpuInfo>,
    /// That of NVIDIA's kernel driver, where one is installed.
    pub nvidia_version: Option<Version>,
}

impl<'a> ActionContext<'a> {
    /// With no apt sources.
    pub fn new(db: &'a Db, os_target: OsTarget<'a>, facts: &Facts) -> Self {
        Self {
            db,
            os_target,
            archives: Vec::new(),
            backports: Vec::new(),
            kernels: facts.bootable_kernels(),
            gpus: facts.gpus.items().to_vec(),
            nvidia_version: facts.kernel.nvidia.installed_version(),
        }
    }

    pub fn of_this_machine(db: &'a Db) -> Self {
        let mut facts = Facts::default();
        os::hardware(&mut facts, db);
        let target = OsTarget::of(db, &facts.system);
        Self {
            archives: apt_sources::archives(target.codename()),
            backports: apt_sources::backports(target.codename()),
            ..Self::new(db, target, &facts)
        }
    }

    pub fn manager(&self) -> Result<PackageManager> {
        self.os_target
            .manager()
            .with_context(|| message!(action_unsupported_system, system = self.os_target.name))
    }

    pub fn backend(&self) -> Result<&'static dyn Backend> {
        self.manager().map(packages::backend)
    }

    pub fn signing(&self) -> Result<&Signing> {
        let signing = self.os_target.signing();
        signing.with_context(|| message!(action_unknown_signing, system = self.os_target.name))
    }
}

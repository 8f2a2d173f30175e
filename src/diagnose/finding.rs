//! What a rule yields: a fault, its evidence and its remedy.

use std::collections::BTreeMap;

use crate::diagnose::machine::ComputeTarget;
use crate::facts::{Code, Flatpak, IcdFault, RegistryEdit, Restart, UserSetting, Vendor};

/// One fault, or one thing worth knowing.
#[derive(Clone, Debug)]
pub struct Finding {
    pub code: Code,
    pub impact: Impact,
    pub subject: String,
    pub message: String,
    pub evidence: Vec<String>,
    pub remedy: Option<Remedy>,
    /// The packages that may be at fault. Gathering has the package manager verify them.
    pub suspects: Vec<String>,
}

/// What a fault stands in the way of. The verdict turns that into a severity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Impact {
    /// No program can use any device.
    Machine,
    /// It is only untidy.
    None,
    /// At least one.
    Targets(Vec<ComputeTarget>),
    /// Worth saying only if a device on the CPU is what would make the machine ready.
    Fallback,
    /// No fault, but it explains why this goal is out of reach, or is good to know.
    Note(Option<ComputeTarget>),
}

/// What to do about a finding.
#[derive(Clone, Debug, Default)]
pub struct Remedy {
    pub summary: String,
    pub commands: Vec<String>,
    /// The same remedy as a fragment of a Compose file.
    pub compose: Option<String>,
    pub repairs: Vec<Repair>,
    /// The repair is made already, and only this is missing.
    pub awaits: Option<Restart>,
    /// Where a graphics driver is downloaded by hand.
    pub page: Option<String>,
}

/// What `fix` can do about a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Repair {
    /// Run the action that takes on faults of this code: see `Act::for_fault`. The other variants
    /// are for repairs that the planner must weigh against each other.
    Action {
        code: Code,
        /// What the action is to work on, such as a path.
        subject: String,
    },
    /// Install the recommended runtime, with all that it needs.
    Runtime(ComputeTarget),
    /// Install those that are missing.
    Install(Vec<String>),
    /// Reinstall those of these, or of the ones that they need, whose files are damaged.
    Reinstall(Vec<String>),
    Firmware(Vendor),
    /// Install a kernel that is new enough for the GPU.
    NewerKernel(ComputeTarget),
    Register {
        file: String,
        library: String,
    },
    /// Rename the ICD file at `path`.
    Disable {
        path: String,
        to: String,
        fault: IcdFault,
    },
    /// Rebuild the linker's cache, with this further folder if there is one.
    UpdateLinker(Option<String>),
    JoinGroup(String),
    SetVariables(BTreeMap<String, String>),
    LoadUvm,
    EnrolKey,
    Vendors(RegistryEdit),
    /// Install these packages for 32-bit x86.
    InstallI386(Vec<String>),
    /// Change a setting of the application with this id.
    ChangeSetting {
        application: String,
        setting: UserSetting,
        value: String,
    },
    /// Write a drop-in with these lines, after so many `earlier` ones.
    DropIn {
        unit: String,
        earlier: u32,
        lines: Vec<String>,
    },
    /// Run `flatpak override` with these options.
    OverrideFlatpak(Flatpak, Vec<String>),
    /// Install this extension beside a Flatpak.
    InstallExtension(Flatpak, String),
    /// Connect this plug of a snap's, given as `SNAP:PLUG`.
    ConnectPlug(String),
}

impl From<ComputeTarget> for Impact {
    fn from(target: ComputeTarget) -> Self {
        Self::Targets(vec![target])
    }
}

impl Impact {
    pub fn on(targets: Vec<ComputeTarget>) -> Self {
        if targets.is_empty() {
            Self::None
        } else {
            Self::Targets(targets)
        }
    }

    pub fn covers(&self, target: ComputeTarget) -> bool {
        match self {
            Self::Targets(targets) => targets.contains(&target),
            Self::Fallback => target == ComputeTarget::Cpu,
            Self::Machine | Self::None | Self::Note(_) => false,
        }
    }
}

impl Finding {
    pub fn new(
        code: Code,
        impact: impl Into<Impact>,
        subject: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            code,
            impact: impact.into(),
            subject: subject.into(),
            message: message.into(),
            evidence: Vec::new(),
            remedy: None,
            suspects: Vec::new(),
        }
    }

    /// Another cause for the same evidence. The remedy for the first one goes.
    pub fn explained_as(self, code: Code, message: String) -> Self {
        Self::new(code, self.impact, self.subject, message).with_all_evidence(self.evidence)
    }

    pub fn with_evidence(self, line: impl Into<String>) -> Self {
        self.with_all_evidence([line])
    }

    pub fn with_all_evidence(mut self, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.evidence.extend(lines.into_iter().map(Into::into));
        self
    }

    pub fn advise(mut self, summary: impl Into<String>) -> Self {
        self.remedy.get_or_insert_default().summary = summary.into();
        self
    }

    pub fn command(mut self, line: impl Into<String>) -> Self {
        self.remedy
            .get_or_insert_default()
            .commands
            .push(line.into());
        self
    }

    pub fn repair(mut self, repairs: impl IntoIterator<Item = Repair>) -> Self {
        self.remedy.get_or_insert_default().repairs.extend(repairs);
        self
    }

    /// Has `fix` run the action for this finding's code on `subject`. For Linux only.
    pub fn repair_by_action(self, subject: impl Into<String>) -> Self {
        let repair = Repair::Action {
            code: self.code,
            subject: subject.into(),
        };
        self.repair([repair])
    }

    pub fn without_remedy(self) -> Self {
        Self {
            remedy: None,
            ..self
        }
    }

    pub fn awaits(mut self, restart: Restart) -> Self {
        self.remedy.get_or_insert_default().awaits = Some(restart);
        self
    }

    pub fn repairs(&self) -> &[Repair] {
        self.remedy.as_ref().map_or(&[], |remedy| &remedy.repairs)
    }
}

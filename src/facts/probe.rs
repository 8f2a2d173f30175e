//! What OpenCL itself answered. A probe is a child process that loads it and tries it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Access, Health};

/// One run of the child process.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Probe {
    pub experiment: Experiment,
    pub answer: ProbeResult,
}

/// How a probe differs from what an application sees.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Experiment {
    Application,
    /// The same once more, so that a passing fault is not put down to some experiment.
    Again,
    /// All that the smoke kernel needed is released before the exit.
    Tidy,
    /// The smoke kernel on one device, after a probe died with several at work.
    OneDevice(DeviceIndex),
    /// Only these ICDs registered.
    Only(Vec<String>),
    /// The libraries that this ICD needs, opened one by one.
    Libraries(String),
    Nodes,
    /// Whether memory can be written and then run, as a compiler inside a runtime needs.
    NewCode,
    /// For root: as a user with no rights and a fresh home.
    OrdinaryUser,
    Without(Vec<String>),
    With(BTreeMap<String, String>),
    OtherLoader(String),
    /// As the active conda environment or virtualenv would.
    Python,
    /// Without what `--app` adds.
    WithoutApp,
    /// With these of the program's libraries loaded first, so that their symbols win.
    Beside(Vec<String>),
    /// The user's own kernel.
    Build(DeviceIndex),
    /// The tests of `health`.
    Health(DeviceIndex),
    /// That experiment with default limits, a clean environment and a fresh home. Device masks stay.
    Pristine(Box<Experiment>),
}

impl Experiment {
    pub fn pristine(self) -> Self {
        Self::Pristine(self.into())
    }
}

/// One of the things in which a program's surroundings can differ from pristine ones.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Difference {
    /// As a command, such as "ulimit -d 100000".
    Limit(String),
    /// By its name. Its value may be a secret.
    Variable(String),
    /// The folder that `XDG_CACHE_HOME` names, which is `~/.cache` by default.
    Cache,
    Home,
    WorkingFolder,
}

/// A device's place in the loader's list, which programs use to pick it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct DeviceIndex {
    pub platform: usize,
    pub device: usize,
}

impl fmt::Display for DeviceIndex {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.platform, self.device)
    }
}

/// All that one probe reported, up to its end.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct ProbeResult {
    pub ending: ProbeExit,
    /// How it died once its work was done, in the runtimes' own clean-up.
    pub at_exit: Option<ProbeExit>,
    pub loader: Option<LoadedLoader>,
    pub loader_error: Option<String>,
    /// What `clGetPlatformIDs` returned instead of a list.
    pub platforms_error: Option<i32>,
    pub platforms: Vec<Platform>,
    /// Every platform and device was listed.
    pub listed: bool,
    /// Library to the linker's complaint, or to `None` if it loaded.
    pub opened: BTreeMap<String, Option<String>>,
    pub nodes: BTreeMap<String, Access>,
    /// The end of what ICDs printed.
    pub output: String,
    /// The unusually tight limits that it ran under, such as "ulimit -d 100000".
    pub limits: Vec<String>,
    /// The system's error, if it refused to run memory that had been written.
    pub new_code_error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health: Option<Box<Health>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<super::BuiltProgram>,
    /// The libraries that a probe of root's had loaded at its end. No capture needs them.
    #[serde(skip)]
    pub loaded: Vec<String>,
}

/// How far a probe got. An earlier field outweighs all later ones.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Progress {
    listed: bool,
    passed_devices: usize,
    devices: usize,
    exited_cleanly: bool,
}

impl ProbeResult {
    pub fn devices(&self) -> impl Iterator<Item = (DeviceIndex, &Platform, &Device)> {
        self.platforms
            .iter()
            .enumerate()
            .flat_map(|(platform, owner)| {
                let devices = owner.devices.iter().enumerate();
                devices.map(move |(device, found)| (DeviceIndex { platform, device }, owner, found))
            })
    }

    pub fn device(&self, index: DeviceIndex) -> Option<&Device> {
        self.platforms
            .get(index.platform)?
            .devices
            .get(index.device)
    }

    /// An ICD took the process down, or wedged it, before the list was complete.
    pub fn died_listing(&self) -> bool {
        !self.listed && self.ending.is_fatal()
    }

    /// It listed the devices, and no runtime took it down as it exited.
    pub fn survived(&self) -> bool {
        self.listed && self.at_exit.is_none()
    }

    pub fn progress(&self) -> Progress {
        Progress {
            listed: self.listed,
            passed_devices: self.devices().filter(|(.., it)| it.passed()).count(),
            devices: self.devices().count(),
            exited_cleanly: self.at_exit.is_none(),
        }
    }
}

/// How the child process ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProbeExit {
    #[default]
    Finished,
    Crashed(super::ProcessEnd),
    /// The seconds that one stage was given.
    Hung(u64),
    /// It was still using the CPU when all time had run out, after these seconds in one stage.
    Busy(u64),
    /// cldoctor could not start it, or had no time left for it.
    NotRun(String),
}

impl ProbeExit {
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Crashed(_) | Self::Hung(_) | Self::Busy(_))
    }
}

/// A whole clause, such as "the process was killed by SIGABRT".
impl fmt::Display for ProbeExit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&match self {
            Self::Finished => message!(probe_exit_finished),
            Self::Crashed(how) => how.describe(&message!(probe_the_process)),
            Self::Hung(seconds) => message!(probe_exit_hung, seconds),
            Self::Busy(seconds) => message!(probe_exit_busy, seconds),
            Self::NotRun(why) => message!(probe_exit_not_run, why),
        })
    }
}

/// What the loader said of itself.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct LoadedLoader {
    pub path: Option<String>,
    pub name: Option<String>,
    pub version: Option<String>,
}

/// An OpenCL platform: what one ICD offers.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Platform {
    pub name: String,
    pub vendor: String,
    pub version: String,
    /// It has OpenCL's embedded profile, and not the full one.
    pub is_embedded: bool,
    /// The real path of the ICD that provides it.
    pub library: Option<String>,
    pub devices_error: Option<i32>,
    pub devices: Vec<Device>,
}

/// An OpenCL device as it describes itself, with the result of a kernel on it.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Device {
    pub name: String,
    /// AMD's marketing name, where `name` is only the gfx target.
    pub board: Option<String>,
    pub vendor: String,
    pub vendor_id: u32,
    pub kind: DeviceKind,
    pub pci_address: Option<String>,
    pub opencl_version: String,
    pub opencl_c_version: String,
    pub driver_version: String,
    pub compute_units: Option<u64>,
    pub max_work_group_size: Option<u64>,
    pub max_work_item_sizes: Vec<u64>,
    pub global_memory: Option<u64>,
    pub local_memory: Option<u64>,
    pub constant_memory: Option<u64>,
    pub max_allocation: Option<u64>,
    pub images: Option<bool>,
    pub extensions: Vec<String>,
    /// The last stage that a kernel began on it.
    pub stage: Option<Stage>,
    pub outcome: Option<Outcome>,
}

impl Device {
    pub fn has(&self, extension: &str) -> bool {
        self.extensions.iter().any(|name| name == extension)
    }

    pub fn passed(&self) -> bool {
        matches!(self.outcome, Some(Outcome::Passed { .. }))
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Deserialize,
    Serialize,
    schemars::JsonSchema,
    strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum DeviceKind {
    Gpu,
    Cpu,
    Accelerator,
    #[default]
    Other,
}

/// The steps of trying a kernel on a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    Context,
    Build,
    Run,
}

/// How a kernel fared on one device.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed {
        log: String,
    },
    Failed {
        call: String,
        code: i32,
        log: String,
    },
    Wrong {
        wrong: usize,
        unwritten: usize,
        total: usize,
        first: usize,
        expected: u32,
        got: u32,
    },
}

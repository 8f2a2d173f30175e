//! The shape of `vendor-db/`. Every file may hold any of the tables of [`Db`].
//!
//! The entries of the last few tables are described in `windows.rs` and `special_cases.rs`.

#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
mod applications;
mod recipes;
mod systems;

use std::collections::BTreeMap;

pub use applications::*;
pub use recipes::*;
use serde::{Deserialize, Serialize};
pub use systems::*;

use super::WindowsGeneration;
use super::special_cases::{
    ContainerFlags, GpuSwitch, ImageFlags, SoftwareRenderer, VersionMarker, Vgpu, Workaround,
};
use crate::facts::{IdRange, PciId, Vendor, Version};
use crate::messages::Prose;

/// The vendor database, or the part of it that one file holds.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Db {
    pub family: Vec<Family>,
    pub runtime: Vec<Runtime>,
    pub distribution: Vec<Distribution>,
    pub derivative: Vec<Derivative>,
    pub repository: Vec<Repository>,
    pub recipe: Vec<Recipe>,
    pub known_bad: Vec<KnownBad>,
    pub signature: Vec<Signature>,
    pub application: Vec<Application>,
    /// Its `libraries` are in lower case, and it has no `icd_file`.
    pub windows_runtime: Vec<Runtime>,
    pub windows_generation: Vec<WindowsGeneration>,
    /// What passes a GPU into the container that cldoctor runs in.
    pub container_flags: Vec<ContainerFlags>,
    /// What a container made from an image will need.
    pub image_flags: Vec<ImageFlags>,
    /// Where a runtime's path gives its version.
    pub version_marker: Vec<VersionMarker>,
    /// Variables that let an old runtime work on a new kernel.
    pub workaround: Vec<Workaround>,
    /// Devices that call themselves GPUs and are none.
    pub software_renderer: Vec<SoftwareRenderer>,
    /// Slices of NVIDIA's GPUs, as a virtual machine sees them.
    pub vgpu: Vec<Vgpu>,
    /// Tools that switch a laptop's NVIDIA GPU off.
    pub gpu_switch: Vec<GpuSwitch>,
}

/// GPUs that take the same kernel drivers and runtimes.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    pub id: String,
    pub vendor: Vendor,
    /// The chip, such as "Navi 21"; names a GPU that no name list knows.
    pub name: String,
    /// Shown after the model, such as "RDNA 2".
    pub architecture: String,
    pub class: Class,
    /// Four hex digits; needed only for `vendor = "other"`.
    pub pci_vendor: Option<IdRange>,
    /// PCI device ids, `"73bf"` or `"1e02-28f8"`. The narrowest match wins.
    #[serde(default)]
    pub ids: Vec<IdRange>,
    /// Product names that the list of PCI names lacks, each with an id such as `"1002:15bf"`.
    #[serde(default)]
    pub models: BTreeMap<String, PciId>,
    /// Fragments of a device-tree `compatible` string, for GPUs off PCI.
    #[serde(default)]
    pub compatible: Vec<String>,
    /// The vendor's current rule: takes the ids that no family lists.
    #[serde(default)]
    pub catch_all: bool,
    /// The kernel drivers that can serve it, the preferred one first.
    #[serde(default)]
    pub kernel_drivers: Vec<String>,
    pub min_kernel: Option<Version>,
    /// Best first. CPU runtimes are not listed; none at all means that no runtime exists.
    #[serde(default)]
    pub runtimes: Vec<Support>,
    pub note: Option<Prose>,
}

/// What kind of hardware a family is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    Discrete,
    Integrated,
    /// Server management graphics.
    Management,
    Virtual,
}

/// The versions of one runtime that drive a family.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Support {
    pub runtime: String,
    /// Inclusive.
    pub min: Option<Version>,
    /// Exclusive.
    pub below: Option<Version>,
    /// Set where only one flavour of NVIDIA's module works.
    pub module: Option<Module>,
    /// Variables without which the runtime hides the GPU.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// One line for the user, lower case, with no full stop.
    pub why: Prose,
}

/// The flavour of NVIDIA's kernel driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Module {
    Open,
    Proprietary,
}

/// An OpenCL implementation: how to recognise it, and what it needs while it runs.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Runtime {
    /// What `--runtime` takes.
    pub id: String,
    pub name: String,
    /// Whose GPUs it drives; empty for a CPU runtime.
    #[serde(default)]
    pub vendors: Vec<Vendor>,
    /// Glob patterns of its ICD library's file name.
    pub libraries: Vec<String>,
    /// Glob patterns of folders off the linker's path where that library may sit.
    #[serde(default)]
    pub folders: Vec<String>,
    /// The name that its ICD file usually has.
    #[serde(default)]
    pub icd_file: String,
    /// Fragments of its `CL_PLATFORM_NAME`.
    #[serde(default)]
    pub platforms: Vec<String>,
    #[serde(default)]
    pub late_libraries: Vec<LateLibrary>,
    #[serde(default)]
    pub nodes: Vec<NodeKind>,
    /// The kernel drivers that it works with.
    #[serde(default)]
    pub kernel_drivers: Vec<String>,
    /// Its package has a twin for 32-bit x86.
    #[serde(default)]
    pub has_32_bit_build: bool,
    /// For a CPU or Windows runtime: one line on when to choose it.
    pub why: Option<Prose>,
    /// For the guided run's menu: what a newcomer would pick it for.
    pub good_for: Option<Prose>,
    /// Its source is closed.
    #[serde(default)]
    pub proprietary: bool,
}

/// A library that a runtime opens while it runs, so `DT_NEEDED` does not show it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LateLibrary {
    /// Glob patterns; any one that loads will do.
    pub names: Vec<String>,
    /// Whether only compiling needs it, so that devices are listed without it.
    #[serde(default)]
    pub compiler: bool,
    /// The first version of the runtime that needs it.
    pub since: Option<Version>,
}

/// A kind of device node that a runtime opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NodeKind {
    Render,
    Kfd,
    Nvidia,
    Mali,
}

/// A runtime version, a kernel, or a pair of them, that is known to fail.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownBad {
    pub id: String,
    pub runtime: String,
    /// Empty for every family.
    #[serde(default)]
    pub families: Vec<String>,
    pub min: Option<Version>,
    pub below: Option<Version>,
    pub kernel_min: Option<Version>,
    pub kernel_below: Option<Version>,
    pub kernel_driver: Option<String>,
    /// A clause that says what goes wrong.
    pub problem: Prose,
    /// A clause that says what to do.
    pub remedy: Prose,
    pub source: String,
}

/// Text in a log that gives a cause away.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    pub id: String,
    /// Any one of these fragments, matched exactly.
    pub text: Vec<String>,
    pub log: Log,
    /// Limits a kernel-log line to this vendor's GPUs. In an overlay, the default is NVIDIA.
    pub vendor: Option<Vendor>,
    /// A finding code.
    pub code: String,
    /// A clause that names the cause.
    pub cause: Prose,
    /// A clause that says what to do.
    pub remedy: Prose,
    /// Whether installing the distribution's `linker` packages cures it.
    #[serde(default)]
    pub needs_linker: bool,
    /// Whether installing the distribution's `firmware` packages cures it.
    #[serde(default)]
    pub needs_firmware: bool,
}

/// The kind of log in which a signature is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Log {
    /// A build log, or what a runtime printed while it compiled or ran a kernel.
    Build,
    /// What a runtime printed while it listed devices.
    Driver,
    Kernel,
}

//! The shape of the tables that say what is installed, and from where.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Module;
use crate::facts::{BranchSupport, PciId, Version};
use crate::messages::Prose;

/// A package source that a recipe may add, with its pinned keys.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Repository {
    pub id: String,
    pub name: Prose,
    /// apt: the archive. dnf and zypper: the base URL, which may hold their own variables.
    pub url: String,
    pub suite: Option<String>,
    #[serde(default)]
    pub components: Vec<String>,
    /// An apt pin for this repository's host.
    pub priority: Option<u32>,
    pub key_url: String,
    /// Only these primary keys are taken from the file: 40 hex digits each.
    pub fingerprints: Vec<String>,
    /// Where the vendor's own instructions keep the key. apt stops working if two sources for one
    /// address name different files.
    pub keyring: Option<String>,
    /// The name that those instructions give the file in `sources.list.d`.
    pub file: Option<String>,
    /// The ids that the vendor's own files give an rpm repository.
    #[serde(default)]
    pub known_as: Vec<String>,
    /// The package that sets an rpm repository up. Nothing else is then taken from `url`.
    pub release_package: Option<String>,
    pub source: String,
}

/// How to install one runtime on some systems.
///
/// `{branch}` in a name stands for a version that the machine's package lists offer, and for
/// `version` where there are no lists.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub id: String,
    pub runtime: String,
    /// `"debian:13"`, or `"arch"` for every release.
    pub os: Vec<String>,
    /// As `uname -m` prints them; empty for all.
    #[serde(default)]
    pub arch: Vec<String>,
    /// The runtime version that it installs, at the least; absent if unknown.
    pub version: Option<Version>,
    /// Ubuntu's branches of NVIDIA's graphics driver, for where there are no lists. With these,
    /// `{server}` and `{open}` stand for `-server` and `-open` or for nothing, as `ubuntu-drivers` picks.
    #[serde(default)]
    pub branches: Vec<Branch>,
    /// The user-space part: what a machine whose kernel driver works still needs.
    #[serde(default)]
    pub packages: Vec<String>,
    /// apt components beside `main`.
    #[serde(default)]
    pub components: Vec<String>,
    #[serde(default)]
    pub repositories: Vec<String>,
    /// The distribution's packages that add a repository.
    #[serde(default)]
    pub release_packages: Vec<String>,
    /// A stream of a dnf module, such as `nvidia-driver:open-dkms`.
    pub stream: Option<String>,
    /// Its packages come from the release's backports.
    #[serde(default)]
    pub backports: bool,
    /// It is only for a machine that has its kernel driver already.
    #[serde(default)]
    pub only_if_installed: bool,
    /// `.deb` files, installed in one transaction with `packages`.
    #[serde(default)]
    pub downloads: Vec<Download>,
    /// Packages that installing it is known to remove.
    #[serde(default)]
    pub conflicts: Vec<String>,
    /// The library to name in an ICD file, where the packages write none.
    pub register: Option<String>,
    pub kernel: Option<KernelDriver>,
    /// What a person must do by hand. A recipe that has these is never run.
    #[serde(default)]
    pub instructions: Vec<Prose>,
    /// On Windows: where a person downloads it.
    pub page: Option<String>,
    /// On Windows: its package id.
    pub winget: Option<String>,
    pub note: Option<Prose>,
    /// Shown where the machine's package lists cannot tell yet.
    pub size: Option<MeasuredSize>,
    pub source: String,
    pub date: Date,
    pub verified: Verified,
    /// Its names were filled in, and fresh package lists may give others.
    #[serde(skip)]
    pub follows_lists: bool,
    /// Those of the machine's GPUs that its package says it drives, where the lists tell.
    #[serde(skip)]
    pub drives: Option<Vec<PciId>>,
}

/// What a recipe took on a minimal system, with its kernel driver for a desktop.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeasuredSize {
    pub download_mb: u32,
    pub disk_mb: u32,
}

/// One of Ubuntu's branches of NVIDIA's graphics driver.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Branch {
    pub version: Version,
    pub support: BranchSupport,
    /// It has `-server` packages too.
    #[serde(default)]
    pub server: bool,
    pub releases: Vec<Version>,
}

/// A package file that is fetched by its address and pinned by its checksum.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Download {
    pub url: String,
    pub sha256: String,
}

/// The kernel half of a recipe. Package names may hold `{kernel}` and `{flavour}`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KernelDriver {
    /// Absent where the package picks the flavour itself.
    pub module: Option<Module>,
    pub builder: Builder,
    /// The first kernel that it does not compile for.
    pub linux_below: Option<Version>,
    /// The distribution's program that installs it, in place of `packages`.
    pub manager: Option<DriverManager>,
    #[serde(default)]
    pub packages: Vec<String>,
    /// They bring the recipe's own `packages`, in the version that fits them.
    #[serde(default)]
    pub includes_runtime: bool,
    /// In place of `packages`, for a kernel that has no prebuilt module.
    #[serde(default)]
    pub dkms: Vec<String>,
    /// Added on a board with NVSwitch chips.
    #[serde(default)]
    pub fabric_manager: Vec<String>,
    /// Added on a machine with a display.
    #[serde(default)]
    pub desktop: Vec<String>,
    /// Added on a machine without one.
    #[serde(default)]
    pub headless: Vec<String>,
}

/// A distribution's program that picks and installs graphics drivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum DriverManager {
    /// Manjaro's.
    Mhwd,
    /// CachyOS's.
    Chwd,
}

/// What builds a recipe's kernel driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Builder {
    Dkms,
    Akmods,
    /// Built and signed by the distribution.
    Prebuilt,
}

// How far a recipe has been checked. A doc comment here would change the published JSON schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verified {
    /// Installed in the lab.
    Lab,
    /// Its package names were seen in the distribution's index.
    Index,
    Documentation,
}

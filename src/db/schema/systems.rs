//! The shape of the tables about operating systems.

use jiff::civil::Date;
use serde::Deserialize;

use crate::facts::{PackageManager, Vendor, Version};
use crate::messages::Prose;

/// An operating system, with its releases and the packages that every recipe may need.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Distribution {
    /// Its `ID` in os-release. Other systems borrow its user-space recipes through `ID_LIKE`.
    pub id: String,
    pub name: String,
    /// Other values of `ID`, and names typed after `--os`, that mean the same.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// Absent where cldoctor gives instructions and changes nothing.
    pub manager: Option<PackageManager>,
    /// Oldest first, with all that are still maintained; empty for a rolling distribution.
    #[serde(default)]
    pub releases: Vec<Release>,
    #[serde(default)]
    pub loader: Vec<String>,
    /// Headers and the link library.
    #[serde(default)]
    pub development: Vec<String>,
    /// A C compiler, with the linker and start-up files that PoCL links kernels with.
    #[serde(default)]
    pub linker: Vec<String>,
    #[serde(default)]
    pub pkg_config: Vec<String>,
    /// With make.
    #[serde(default)]
    pub cmake: Vec<String>,
    /// Kernel headers. `{kernel}` is a kernel's release, `{flavour}` its series
    /// (`amd64`, `generic-hwe-24.04`, `default`), or on Arch its package (`linux`, `linux-lts`).
    #[serde(default)]
    pub headers: Vec<String>,
    #[serde(default)]
    pub firmware: Vec<Firmware>,
    /// Glob patterns of packages that need the `kernel-driver` consent.
    #[serde(default)]
    pub kernel_packages: Vec<String>,
    /// Glob patterns of the releases of its own kernels. No other gets a kernel driver. Empty for all.
    #[serde(default)]
    pub kernels: Vec<String>,
    /// The packages of a kernel that must come together. The first is the one that others can pull in.
    #[serde(default)]
    pub kernel_parts: Vec<String>,
    #[serde(default)]
    pub newer_kernels: Vec<NewerKernel>,
    pub signing: Option<Signing>,
    /// For a distribution without `manager`: how a package is installed, with `{packages}`.
    pub install_hint: Option<Prose>,
}

/// A system that is built on a distribution, with what it does differently.
/// Recipes can name it in their `os`, with the parent's release.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Derivative {
    /// Its `ID` in os-release.
    pub id: String,
    pub name: String,
    /// The id of the distribution.
    pub parent: String,
    /// Other values of `ID`, and names typed after `--os`, that mean the same.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// A glob pattern of the releases of its own kernels, where those tell it from its parent.
    pub kernel: Option<String>,
    /// The parent's NVIDIA recipes do not fit it.
    #[serde(default)]
    pub has_own_nvidia: bool,
    /// The parent's kernels and firmware do not fit it.
    #[serde(default)]
    pub has_own_kernel: bool,
    /// With `has_own_kernel`: glob patterns of the releases of the kernels that it packages.
    #[serde(default)]
    pub kernels: Vec<String>,
    /// In place of the parent's.
    pub headers: Option<Vec<String>>,
    /// In place of the parent's.
    pub signing: Option<Signing>,
}

/// A kernel that a release offers beside the one it came with.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewerKernel {
    pub release: Version,
    /// At the least.
    pub version: Version,
    pub packages: Vec<String>,
    /// The firmware that goes with it.
    #[serde(default)]
    pub firmware: Vec<Firmware>,
    /// They come from the release's backports.
    #[serde(default)]
    pub backports: bool,
}

/// One numbered release of a distribution.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Release {
    pub version: Version,
    pub codename: Option<String>,
    /// Releases of derivatives typed after `--os`, such as `"Linux Mint:22"`, which takes 22.1 too.
    #[serde(default)]
    pub aliases: Vec<String>,
    pub end_of_life: Option<Date>,
    /// The kernel that it comes with, which stands in where the machine's is not known.
    pub kernel: Option<Version>,
}

/// The packages that hold one vendor's GPU firmware.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Firmware {
    pub vendor: Vendor,
    /// The releases that it applies to; empty for all.
    #[serde(default)]
    pub releases: Vec<Version>,
    pub packages: Vec<String>,
    #[serde(default)]
    pub components: Vec<String>,
}

/// Where the module builder looks for its Secure Boot key.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signing {
    pub key: String,
    pub certificate: String,
    /// They provide `mokutil` and the program.
    pub packages: Vec<String>,
    #[serde(default)]
    pub program: KeyProgram,
}

/// What makes the key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum KeyProgram {
    /// For a distribution that has no program of its own.
    #[default]
    Openssl,
    /// That of akmods, whose key only root and the user `akmods` can read.
    Kmodgenca,
    /// Ubuntu's.
    UpdateSecurebootPolicy,
}

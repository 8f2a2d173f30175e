//! The operating system, the user and the kernel.

use serde::{Deserialize, Serialize};

use super::Observed;
use crate::facts::Version;

/// The operating system, and what cldoctor runs inside of.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct System {
    pub os: Os,
    pub release: OsRelease,
    pub kernel: String,
    pub arch: String,
    /// The width of this cldoctor, which can be 32 on a 64-bit kernel.
    pub bits: Option<u8>,
    /// The day of the observation, so that a replay judges end of life alike on any day.
    pub date: jiff::civil::Date,
    pub container: Option<Container>,
    /// That container's root is an ordinary user of the host.
    pub rootless: bool,
    /// The one that cldoctor itself runs in.
    pub sandbox: Option<Sandbox>,
    /// The batch system whose job this is.
    pub scheduler: Option<Scheduler>,
    pub wsl: bool,
    /// Observed on macOS only.
    pub virtual_machine: bool,
    /// The root is an OS image that packages are not installed into.
    pub image_based: bool,
    pub desktop: bool,
    pub selinux_enforcing: bool,
    /// A seccomp filter stands between this process and the kernel.
    pub seccomp: bool,
    /// This is a systemd service with a `/dev` of its own, as `PrivateDevices=` makes it.
    pub private_devices: bool,
    /// This build of cldoctor is linked with musl.
    pub musl_build: bool,
}

/// What has started the container that cldoctor runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, strum::Display)]
pub enum Container {
    Docker,
    Podman,
    Kubernetes,
    Apptainer,
    /// One that boots a whole system, such as LXC or systemd-nspawn.
    #[serde(rename = "system")]
    #[strum(to_string = "system")]
    System,
}

/// A package format that hides the system's libraries from its programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, strum::Display)]
pub enum Sandbox {
    Flatpak,
    #[serde(rename = "snap")]
    #[strum(to_string = "snap")]
    Snap,
}

/// A batch system, which shares GPUs out among jobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, strum::Display)]
pub enum Scheduler {
    Slurm,
    #[serde(rename = "PBS")]
    #[strum(to_string = "PBS")]
    Pbs,
    #[serde(rename = "LSF")]
    #[strum(to_string = "LSF")]
    Lsf,
    #[serde(rename = "Grid Engine")]
    #[strum(to_string = "Grid Engine")]
    GridEngine,
    #[serde(rename = "HTCondor")]
    #[strum(to_string = "HTCondor")]
    HtCondor,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Os {
    #[default]
    Linux,
    Windows,
    Macos,
}

/// The distribution, as `/etc/os-release` names it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct OsRelease {
    pub id: String,
    pub like: Vec<String>,
    pub name: String,
    pub version: Option<String>,
    /// The parent distribution's, where a derivative gives it.
    pub codename: Option<String>,
}

/// The account as which the machine was checked.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct User {
    pub name: Option<String>,
    pub root: bool,
    /// The groups that this process holds.
    pub held_groups: Vec<u32>,
    /// The groups that a new login would hold.
    pub listed_groups: Vec<u32>,
    pub switched: Option<Switch>,
    /// Root, or able to try sudo or doas.
    pub can_elevate: bool,
}

/// Why root examined the machine as somebody else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Switch {
    Sudo,
    Requested,
}

/// What decides whether a kernel driver loads.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Kernel {
    /// Only the boot options that bear on GPU kernel drivers.
    pub options: Vec<String>,
    pub blacklists: Vec<Blacklist>,
    /// The id of the database's `gpu_switch` that keeps NVIDIA's GPU off.
    pub switched_off_by: Option<String>,
    /// Only the lines that a signature matches, and the errors of the GPUs' kernel drivers.
    pub log: Observed<Vec<String>>,
    /// The newest installed kernel, which boots next unless the user chooses otherwise.
    pub next: Option<String>,
    /// No kernel is installed here, as where a hypervisor supplies it.
    pub is_from_outside: bool,
    /// On Arch, the package of the running kernel.
    pub package: Option<String>,
    /// On Arch, every installed kernel. Any of them may be the one that boots next.
    pub side_by_side: Vec<PackagedKernel>,
    pub secure_boot: bool,
    /// `None` where the kernel does not tell.
    pub signatures: Option<Signatures>,
    pub signing_key: Option<KeyState>,
    pub nvidia: Nvidia,
}

impl Kernel {
    pub fn signatures(&self) -> Signatures {
        match self.signatures {
            Some(signatures) => signatures,
            None if self.secure_boot => Signatures::Enrollable,
            None => Signatures::NotEnforced,
        }
    }
}

/// An installed kernel that names its package.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct PackagedKernel {
    pub release: String,
    pub package: String,
}

/// Whether the kernel refuses a module that no trusted key has signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signatures {
    NotEnforced,
    /// It does, and shim can enrol a key of this machine's.
    Enrollable,
    /// It does, and there is no shim under Secure Boot to enrol one.
    NotEnrollable,
}

/// A line in `modprobe.d` that keeps a module from loading.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Blacklist {
    pub module: String,
    pub file: String,
}

/// How far Secure Boot trusts the key that signs this machine's modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum KeyState {
    Enrolled,
    Queued,
    NotEnrolled,
}

/// Where `fix` notes each recipe whose kernel driver did not compile, with its version and the kernel.
pub const FAILED_BUILDS: &str = "/var/lib/cldoctor/failed-builds";

/// The state of NVIDIA's kernel driver.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Nvidia {
    pub loaded_version: Option<String>,
    pub uvm_loaded: bool,
    /// `None` where `nvidia-modprobe` is not installed.
    pub modprobe_setuid: Option<bool>,
    /// The module file for the kernel that boots next.
    pub module: Option<ModuleFile>,
    /// The version whose source DKMS holds.
    pub dkms_version: Option<String>,
    /// The graphics driver came from NVIDIA's `.run` installer.
    pub run_installer: bool,
    /// The GPUs are joined by NVSwitch chips, and compute nothing without Fabric Manager.
    pub nvswitch: bool,
    pub has_fabric_manager: bool,
    /// The PCI addresses of the GPUs that MIG has split up. Asked only where one is not listed.
    pub partitioned: Vec<String>,
    /// The lines of [`FAILED_BUILDS`].
    pub failed_builds: Vec<String>,
}

impl Nvidia {
    /// The running module's, or else that of the one which DKMS holds.
    pub fn installed_version(&self) -> Option<Version> {
        self.loaded_version
            .as_deref()
            .or(self.dkms_version.as_deref())
            .and_then(Version::find)
    }
}

/// A kernel module on disk.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct ModuleFile {
    pub path: String,
    pub installed_since_boot: bool,
}

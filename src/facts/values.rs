//! Small value types that every layer shares.

use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Deserialize,
    Serialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Vendor {
    Intel,
    Amd,
    Nvidia,
    #[default]
    Other,
}

impl Vendor {
    pub fn from_pci(id: u32) -> Self {
        match id {
            0x8086 => Self::Intel,
            0x1002 => Self::Amd,
            0x10de => Self::Nvidia,
            _ => Self::Other,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Intel => "Intel",
            Self::Amd => "AMD",
            Self::Nvidia => "NVIDIA",
            Self::Other => "other",
        }
    }
}

/// What `--vendor` takes.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum VendorOrCpu {
    Nvidia,
    Amd,
    Intel,
    Cpu,
}

impl VendorOrCpu {
    pub fn gpu_vendor(self) -> Option<Vendor> {
        match self {
            Self::Nvidia => Some(Vendor::Nvidia),
            Self::Amd => Some(Vendor::Amd),
            Self::Intel => Some(Vendor::Intel),
            Self::Cpu => None,
        }
    }
}

/// The package managers that `fix` can drive.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum PackageManager {
    Apt,
    Dnf,
    Pacman,
    Zypper,
}

/// Why an ICD file should be disabled. It tells the helper how to see the fault for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum IcdFault {
    NamesNoIcd,
    /// Its ICD crashes or hangs a program that lists devices.
    Crashes,
    /// The same, but only together with another ICD.
    CrashesBesideOthers,
    /// Another file gives programs the same devices.
    Superfluous,
}

/// What must happen before a repair takes effect; a reboot includes a new login.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Restart {
    Login,
    Reboot,
}

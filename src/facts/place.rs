//! The service, sandbox or container that cldoctor entered to look around.

use serde::{Deserialize, Serialize};

use super::{Container, ProbeResult};

/// Where the facts were gathered, if not in cldoctor's own surroundings.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    Service(Service),
    Flatpak(Flatpak),
    Snap(Snap),
    Container(RunningContainer),
}

/// A systemd service, whose settings were copied to a unit of cldoctor's own.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Service {
    pub unit: String,
    /// How many drop-ins earlier fixes have given it.
    pub earlier_drop_ins: u32,
    /// It is running, and its files have changed since it started.
    pub runs_old_settings: bool,
}

impl Service {
    /// Each fix writes one of its own. They are read after the `override.conf` of `systemctl edit`.
    pub fn drop_in_file(unit: &str, earlier_drop_ins: u32) -> String {
        let number = earlier_drop_ins.saturating_add(1);
        format!("/etc/systemd/system/{unit}.d/zz-cldoctor-{number}.conf")
    }
}

/// A Flatpak application.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
pub struct Flatpak {
    pub id: String,
    /// It is installed for this user, and not for the whole system.
    pub is_users_own: bool,
    /// The one that it was installed from.
    pub remote: Option<String>,
    /// The extension that fits the loaded NVIDIA kernel driver, unless it is installed.
    pub missing_nvidia_extension: Option<String>,
    /// The extension with Mesa, unless it is installed.
    pub missing_mesa_extension: Option<String>,
    /// Where `flatpak override --user` keeps this application's permissions.
    pub overrides_file: String,
}

/// A snap under strict confinement.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Snap {
    pub name: String,
    /// The name of its plug for the `opengl` interface, if it has one.
    pub plug: Option<String>,
    pub is_connected: bool,
}

/// The container that `--container` names.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct RunningContainer {
    pub name: String,
    pub engine: Container,
    /// The host has NVIDIA's Container Toolkit.
    #[serde(default)]
    pub has_toolkit: bool,
}

/// The least change to a service or a Flatpak with which a probe got further.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Relief {
    pub blockers: Vec<Blocker>,
    /// Lines of a drop-in, or options of `flatpak override`.
    pub changes: Vec<String>,
    /// What the probe got with exactly those.
    pub answer: ProbeResult,
}

/// Something about a service that a trial showed to be in OpenCL's way.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Blocker {
    /// As in its unit, such as `PrivateDevices=yes`.
    Directive(String),
    MissingGroup(String),
    /// As `NAME=value`.
    MissingVariable(String),
    /// Its account has no home that a runtime could keep compiled kernels in.
    NoCache,
}

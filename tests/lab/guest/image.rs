//! The guests' disks. They are built once and cached, and hold no cldoctor.

use std::path::{Path, PathBuf};

use crate::support::{Layer, Machine, cache, on_host, quote};

const INSTALL: &str = include_str!("install.sh");
const MODULE: &str = include_str!("nvidia.c");
const ARCHIVE: &str = include_str!("archive.sh");
const AGENT: &str = include_str!("agent.sh");
const START_AGENT: &str = include_str!("start_agent.sh");
const DISK: &str = include_str!("disk.sh");
const INSTALL_SANDBOXES: &str = include_str!("sandboxes/install.sh");
const DISK_WITH_SANDBOXES: &str = include_str!("sandboxes/disk.sh");

/// Which guest to boot.
#[derive(Clone, Copy)]
pub enum Disks {
    /// Under Secure Boot, with no driver for the GPU.
    SecureBoot,
    /// With the GPU's kernel driver loaded, and with Flatpak, snapd, Podman and Docker.
    Sandboxes,
}

impl Disks {
    /// Gives `host` its own copy of the disks, in `/guest`.
    pub fn copy_into(self, host: &Machine) {
        let cached = match self {
            Self::SecureBoot => cached(INSTALL, &[ARCHIVE, DISK]),
            Self::Sandboxes => cached(INSTALL_SANDBOXES, &[DISK_WITH_SANDBOXES]),
        };
        copy(&cached.join("guest"), &host.path_from_host("/"));
    }
}

/// The last of `scripts` leaves the disks in `/run/guest`.
fn cached(install: &str, scripts: &[&str]) -> PathBuf {
    let recipe = [install, MODULE, AGENT, START_AGENT].concat() + &scripts.concat();
    cache::image("guest", &recipe, |folder| {
        let m = Machine::with(13, &[Layer::Script(install)]);
        m.write("/tmp/nvidia.c", MODULE);
        m.install("/usr/local/sbin/agent", AGENT);
        m.sh(START_AGENT);
        for script in scripts {
            m.sh(script);
        }
        copy(&m.path_from_host("/run/guest"), folder);
    })
}

/// `cp` keeps the holes, which are most of a disk.
fn copy(folder: &Path, into: &Path) {
    let [folder, into] = [folder, into].map(|path| quote(path.to_str().unwrap()));
    on_host(&format!("cp -r --sparse=always {folder} {into}")).exits(0);
}

//! The distribution, what cldoctor runs inside of, and the user.

use std::collections::BTreeMap;
use std::env;

use crate::db::variables;
use crate::facts::{Container, Os, OsRelease, Sandbox, Scheduler, System, User, text};
use crate::system::files::{self, exists};
use crate::system::user;

pub fn system() -> System {
    let kernel = files::text("/proc/sys/kernel/osrelease")
        .or_else(|| sysinfo::System::kernel_version().ok())
        .unwrap_or_default();
    let release =
        files::edited_text("/etc/os-release").or_else(|| files::edited_text("/usr/lib/os-release"));
    System {
        os: Os::Linux,
        release: parse_os_release(&release.unwrap_or_default()),
        arch: sysinfo::System::cpu_arch(),
        bits: Some(super::libraries::OWN_BITS),
        date: crate::gather::os::today(),
        container: container(),
        rootless: container().is_some() && has_own_user_ids(),
        sandbox: sandbox(),
        scheduler: scheduler(),
        wsl: kernel.to_lowercase().contains("microsoft"),
        virtual_machine: false,
        image_based: ["/run/ostree-booted", "/usr/sbin/transactional-update"]
            .iter()
            .any(exists),
        desktop: has_desktop(),
        selinux_enforcing: files::text("/sys/fs/selinux/enforce").as_deref() == Some("1"),
        seccomp: has_seccomp_filter(),
        private_devices: has_private_devices(),
        musl_build: cfg!(target_env = "musl"),
        kernel,
    }
}

/// sysinfo lacks the codenames, which are what ties a derivative to its parent's release.
pub fn parse_os_release(content: &str) -> OsRelease {
    let mut values = BTreeMap::new();
    for line in content.lines() {
        let Some((key, value)) = line.trim().split_once('=') else {
            continue;
        };
        let value = value.trim_matches(['"', '\'', ' ']);
        if !value.is_empty() {
            values.insert(key, text::shorten(value, 100));
        }
    }
    let get = |key| values.get(key).cloned();
    let name = get("NAME").unwrap_or_else(|| message!(gather_unknown_distribution));
    let like = get("ID_LIKE").unwrap_or_default();
    OsRelease {
        id: get("ID").unwrap_or("linux".into()).to_lowercase(),
        like: like.split_whitespace().map(Into::into).collect(),
        name: name.replace(" GNU/Linux", ""),
        version: get("VERSION_ID"),
        codename: get("UBUNTU_CODENAME")
            .or(get("DEBIAN_CODENAME"))
            .or(get("VERSION_CODENAME")),
    }
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some()
}

fn has_seccomp_filter() -> bool {
    let status = files::text("/proc/self/status").unwrap_or_default();
    status.lines().any(|line| line == "Seccomp:\t2")
}

/// systemd gives each service this variable, and one with private devices a tmpfs on `/dev`.
fn has_private_devices() -> bool {
    if !is_set("INVOCATION_ID") {
        return false;
    }
    let mounts = files::text("/proc/self/mounts").unwrap_or_default();
    let topmost = mounts.lines().rfind(|line| line.contains(" /dev "));
    topmost.is_some_and(|line| line.contains(" /dev tmpfs "))
}

fn container() -> Option<Container> {
    if is_set("KUBERNETES_SERVICE_HOST") {
        return Some(Container::Kubernetes);
    }
    if is_set("APPTAINER_CONTAINER") || is_set("SINGULARITY_CONTAINER") {
        return Some(Container::Apptainer);
    }
    if exists("/run/.containerenv") {
        return Some(Container::Podman);
    }
    if exists("/.dockerenv") {
        return Some(Container::Docker);
    }
    // systemd counts WSL as a container, but it is a whole machine to its user.
    match files::text("/run/systemd/container")?.as_str() {
        "wsl" => None,
        _ => Some(Container::System),
    }
}

/// Outside a user namespace, every id stands for itself.
fn has_own_user_ids() -> bool {
    let map = files::text("/proc/self/uid_map");
    map.is_some_and(|map| !map.ends_with(&u32::MAX.to_string()))
}

pub fn sandbox() -> Option<Sandbox> {
    if exists("/.flatpak-info") {
        Some(Sandbox::Flatpak)
    } else if is_set("SNAP") && is_set("SNAP_NAME") {
        Some(Sandbox::Snap)
    } else {
        None
    }
}

const JOB_VARIABLES: [(&str, Scheduler); 5] = [
    ("SLURM_JOB_ID", Scheduler::Slurm),
    ("PBS_JOBID", Scheduler::Pbs),
    ("LSB_JOBID", Scheduler::Lsf),
    ("SGE_TASK_ID", Scheduler::GridEngine),
    ("_CONDOR_JOB_AD", Scheduler::HtCondor),
];

fn scheduler() -> Option<Scheduler> {
    let (_, scheduler) = JOB_VARIABLES
        .into_iter()
        .find(|(variable, _)| is_set(variable))?;
    Some(scheduler)
}

/// Whether a variable belongs to the whole job or container, and so to each of its users.
pub fn is_for_all_users(name: &str) -> bool {
    let marks_a_container = [
        "KUBERNETES_SERVICE_HOST",
        "APPTAINER_CONTAINER",
        "SINGULARITY_CONTAINER",
    ];
    marks_a_container.contains(&name)
        || JOB_VARIABLES.iter().any(|(own, _)| *own == name)
        || (scheduler().is_some() && variables::is_gpu_mask(name))
}

fn has_desktop() -> bool {
    let display_files = [
        "/etc/systemd/system/display-manager.service",
        "/usr/bin/Xorg",
        "/usr/bin/Xwayland",
    ];
    let session_folders = ["/usr/share/xsessions", "/usr/share/wayland-sessions"];
    display_files.iter().any(exists)
        || session_folders
            .iter()
            .any(|folder| !files::entries(folder).is_empty())
}

pub fn user() -> User {
    let account = user::current();
    User {
        root: user::is_root(),
        held_groups: user::held_groups(),
        listed_groups: account
            .as_ref()
            .map(user::listed_groups)
            .unwrap_or_default(),
        name: account.map(|account| account.name),
        switched: None,
        can_elevate: user::is_root() || user::elevator().is_some(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derivative_gives_its_parents_codename() {
        assert_eq!(
            parse_os_release(include_str!("../../../../tests/samples/os-release/mint")),
            OsRelease {
                id: "linuxmint".into(),
                like: vec!["ubuntu".into(), "debian".into()],
                name: "Linux Mint".into(),
                version: Some("22".into()),
                codename: Some("noble".into()),
            }
        );
    }

    #[test]
    fn quoted_values_lose_their_quotes() {
        let rocky = parse_os_release(include_str!("../../../../tests/samples/os-release/rocky"));
        assert_eq!(rocky.id, "rocky");
        assert_eq!(rocky.like, ["rhel", "centos", "fedora"]);
        assert_eq!(rocky.version.as_deref(), Some("9.4"));
        assert_eq!(rocky.codename, None);
    }

    #[test]
    fn an_empty_value_counts_as_missing() {
        let release = parse_os_release("NAME='Debian GNU/Linux'\r\nID=\r\nVERSION_ID=\"\"\r\n");
        assert_eq!(release.name, "Debian");
        assert_eq!(release.id, "linux");
        assert_eq!(release.version, None);
    }
}

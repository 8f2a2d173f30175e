//! A running container, seen from its host: what to add to its flags or to its Compose file.

use itertools::Itertools;

use super::super::containers;
use super::is_about;
use crate::diagnose::Finding;
use crate::diagnose::machine::{Availability, Gpu, HiddenBy, Machine};
use crate::facts::{Code, RunningContainer, Vendor};

const OPEN_TO_ALL: u32 = 0o006;

pub fn adapted(
    machine: &Machine,
    container: &RunningContainer,
    findings: Vec<Finding>,
) -> Vec<Finding> {
    let adapt = |finding: Finding| {
        let gpu = machine
            .gpus
            .iter()
            .find(|gpu| is_about(&finding, gpu.target()));
        match gpu {
            Some(gpu) if is_cured_by_flags(machine, &finding, gpu) => {
                with_flags(finding, machine, container, gpu)
            }
            _ => for_the_image(finding),
        }
    };
    findings.into_iter().map(adapt).collect()
}

fn is_cured_by_flags(machine: &Machine, finding: &Finding, gpu: &Gpu) -> bool {
    match finding.code {
        Code::GpuNotAllotted => gpu.availability == Availability::NotAllotted(HiddenBy::Container),
        Code::DeviceNodeMissing => machine
            .facts
            .host_nodes
            .iter()
            .any(|it| it.path == finding.subject),
        Code::DeviceNodePermission => !groups_to_add(machine, gpu).is_empty(),
        Code::ConfinedProcess => {
            machine.facts.node(&finding.subject).is_some()
                && !machine.facts.system.selinux_enforcing
        }
        Code::RuntimeNotInstalled => gpu.info.vendor == Vendor::Nvidia,
        _ => false,
    }
}

fn with_flags(
    finding: Finding,
    machine: &Machine,
    container: &RunningContainer,
    gpu: &Gpu,
) -> Finding {
    let Some(entry) = machine
        .db
        .container_flags(&machine.facts.system, gpu.info.vendor)
    else {
        return finding;
    };
    let mut flags = entry.flags.clone();
    let mut compose = Vec::from_iter(entry.compose.clone());
    let groups = groups_to_add(machine, gpu);
    if !groups.is_empty() {
        flags += &groups
            .iter()
            .map(|group| format!(" --group-add {group}"))
            .join("");
        compose.push(format!("group_add: {groups:?}"));
    }
    let mut summary = message!(container_make_again, name = container.name);
    if gpu.info.vendor == Vendor::Nvidia {
        flags += " -e NVIDIA_DRIVER_CAPABILITIES=compute,utility";
        compose.push(r#"environment: ["NVIDIA_DRIVER_CAPABILITIES=compute,utility"]"#.into());
        if !container.has_toolkit {
            summary = message!(container_install_toolkit_first, summary);
        }
    }
    let mut finding = (finding.without_remedy())
        .with_all_evidence(&entry.note)
        .advise(summary)
        .command(format!("{flags} ..."));
    finding.remedy.get_or_insert_default().compose = Some(compose.join("\n"));
    finding
}

/// What `--group-add` must be given before the container's user can open the GPU's nodes.
fn groups_to_add(machine: &Machine, gpu: &Gpu) -> Vec<String> {
    let facts = machine.facts;
    let is_the_gpus = |path: &str| match gpu.info.vendor {
        Vendor::Nvidia => path.starts_with("/dev/nvidia"),
        vendor => Some(path) == gpu.own_node() || (vendor == Vendor::Amd && path == "/dev/kfd"),
    };
    let nodes = facts
        .host_nodes
        .iter()
        .filter(|node| is_the_gpus(&node.path));
    let closed = nodes.filter(|node| node.mode & OPEN_TO_ALL != OPEN_TO_ALL && node.gid != 0);
    let gids: Vec<_> = closed.map(|node| node.gid.to_string()).unique().collect();
    if containers::drops_users_groups(machine) && !gids.is_empty() {
        vec!["keep-groups".into()]
    } else if facts.user.root || facts.system.rootless {
        Vec::new()
    } else {
        gids
    }
}

/// What `fix` would do inside is lost when the container is made again.
fn for_the_image(mut finding: Finding) -> Finding {
    if let Some(remedy) = finding
        .remedy
        .as_mut()
        .filter(|remedy| !remedy.repairs.is_empty())
    {
        remedy.repairs.clear();
        remedy.commands.clear();
        remedy.summary = message!(container_change_image, summary = remedy.summary);
    }
    finding
}

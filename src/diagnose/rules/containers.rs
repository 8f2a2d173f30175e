//! How each kind of container gets a GPU, its group and NVIDIA's runtime.

use itertools::Itertools;

use super::Finding;
use crate::diagnose::machine::Machine;
use crate::facts::{Code, Container, Node, Vendor};

/// The start of a command that passes a vendor's GPUs into this kind of container.
pub fn flags(machine: &Machine, vendor: Vendor) -> String {
    let Some(entry) = machine.db.container_flags(&machine.facts.system, vendor) else {
        return String::new();
    };
    if entry.resource_limit {
        message!(containers_resource_limit, limit = entry.flags)
    } else if drops_users_groups(machine) {
        format!("{} --group-add keep-groups", entry.flags)
    } else {
        entry.flags.clone()
    }
}

/// The [`flags`] as the end of a sentence, with what else there is to know.
pub fn container_flags(machine: &Machine, vendor: Vendor) -> String {
    let entry = machine.db.container_flags(&machine.facts.system, vendor);
    match entry.and_then(|entry| entry.note.as_ref()) {
        Some(note) => format!("{} ({note})", flags(machine, vendor)),
        None => flags(machine, vendor),
    }
}

/// The host's numbers for groups mean nothing in a rootless container.
pub fn drops_users_groups(machine: &Machine) -> bool {
    let system = &machine.facts.system;
    system.rootless && system.container == Some(Container::Podman)
}

/// Adds the remedy that opens nodes to the container's user. The `shared` ones are open to a group.
pub fn grant(finding: Finding, machine: &Machine, shared: &[&Node], private: &[&Node]) -> Finding {
    let system = &machine.facts.system;
    let gids = shared.iter().map(|node| node.gid).sorted().dedup();
    if drops_users_groups(machine) {
        let finding = finding.advise(message!(containers_keep_groups));
        return finding.command("podman run --group-add keep-groups ...");
    }
    let engine = match system.container {
        Some(Container::System) => return finding.advise(message!(containers_map_group)),
        _ if system.rootless => return finding.advise(message!(containers_rootless_docker)),
        _ if !private.is_empty() => return finding.advise(message!(containers_share_on_host)),
        Some(Container::Kubernetes) => {
            let gids = Vec::from_iter(gids).iter().join(", ");
            return finding.advise(message!(containers_supplemental_groups, gids));
        }
        Some(Container::Podman) => "podman",
        _ => "docker",
    };
    let flags = gids.map(|gid| format!("--group-add {gid}")).join(" ");
    let finding = finding.advise(message!(containers_give_group));
    finding.command(format!("{engine} run {flags} ..."))
}

/// NVIDIA's runtime must match the host's kernel driver, so it comes from the host.
pub fn get_nvidias_runtime(finding: Finding, machine: &Machine) -> Finding {
    let flags = flags(machine, Vendor::Nvidia);
    match machine.facts.system.container {
        Some(Container::System) => finding.advise(message!(containers_match_hosts_nvidia)),
        Some(Container::Kubernetes) => finding.advise(message!(containers_nvidia_in_pod)),
        Some(Container::Apptainer) => finding
            .advise(message!(containers_bind_hosts_runtime))
            .command(format!("{flags} ...")),
        Some(Container::Podman) => finding
            .advise(message!(remedies_use_container_toolkit))
            .command(format!("{flags} ...")),
        Some(Container::Docker) | None => finding
            .advise(message!(remedies_use_container_toolkit))
            .command("docker run --gpus all -e NVIDIA_DRIVER_CAPABILITIES=compute,utility ..."),
    }
}

/// Apptainer brings the host's ICD into an image that cannot be written, and no ICD file for it.
pub fn checked(machine: &Machine, finding: Finding) -> Finding {
    let is_bound_in = |path: &String| path.starts_with("/.singularity.d/");
    let has_hosts_icd = machine
        .icds
        .iter()
        .any(|icd| is_bound_in(&icd.library.path));
    if finding.code != Code::IcdNotRegistered || !has_hosts_icd {
        return finding;
    }
    let finding = finding
        .without_remedy()
        .advise(message!(containers_bind_icd_files));
    finding.command("apptainer run --bind /etc/OpenCL ...")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{self, DB};

    const CONTAINER: &str = "access-a_container_is_told_the_flags_that_it_lacks-3";

    #[test]
    fn each_kind_of_container_gets_the_nodes_group_in_its_own_way() {
        let mut facts = saved_machines::facts(CONTAINER);
        let node = Node {
            gid: 992,
            ..Node::default()
        };
        for (container, rootless, advice) in [
            (Container::Podman, false, "podman run --group-add 992"),
            (
                Container::Podman,
                true,
                "podman run --group-add keep-groups",
            ),
            (Container::Kubernetes, false, "supplementalGroups: [992]"),
            (Container::System, true, "pct set"),
        ] {
            facts.system.container = Some(container);
            facts.system.rootless = rootless;
            let finding = Finding::new(
                Code::DeviceNodePermission,
                super::super::Impact::None,
                "",
                "",
            );
            let remedy = grant(finding, &Machine::new(&facts, &DB), &[&node], &[])
                .remedy
                .unwrap();
            assert!(
                (remedy.summary + &remedy.commands.concat()).contains(advice),
                "{container}"
            );
        }
    }

    #[test]
    fn each_kind_of_container_gets_its_own_flags() {
        let mut facts = saved_machines::facts(CONTAINER);
        for (container, vendor, ending) in [
            (Container::Docker, Vendor::Nvidia, "docker run --gpus all"),
            (
                Container::Podman,
                Vendor::Nvidia,
                "podman run --device nvidia.com/gpu=all",
            ),
            (
                Container::Podman,
                Vendor::Intel,
                "podman run --device /dev/dri",
            ),
            (Container::Apptainer, Vendor::Amd, "apptainer run --rocm"),
            (
                Container::Apptainer,
                Vendor::Intel,
                "apptainer run --bind /dev/dri",
            ),
            (Container::System, Vendor::Amd, "--dev1 /dev/kfd,gid=G"),
            (Container::Kubernetes, Vendor::Amd, " amd.com/gpu: 1"),
            (
                Container::Kubernetes,
                Vendor::Other,
                "docker run --device /dev/dri",
            ),
        ] {
            facts.system.container = Some(container);
            let flags = flags(&Machine::new(&facts, &DB), vendor);
            assert!(flags.ends_with(ending), "{container}: {flags}");
        }
    }

    #[test]
    fn wsl_passes_every_gpu_in_through_dxg() {
        let mut facts = saved_machines::facts(CONTAINER);
        facts.system.wsl = true;
        assert_eq!(
            container_flags(&Machine::new(&facts, &DB), Vendor::Nvidia),
            "docker run --device /dev/dxg --volume /usr/lib/wsl:/usr/lib/wsl"
        );
    }
}

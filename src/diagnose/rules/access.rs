//! Whether this user can open the GPU's device nodes.

use std::collections::BTreeSet;

use super::containers::{self, container_flags};
use super::remedies::{and_list, in_kernel_log};
use super::{Finding, Impact, Repair, nvidia, runtime};
use crate::db::{NodeKind, Runtime};
use crate::diagnose::machine::{Gpu, Machine};
use crate::facts::{Access, Code, Container, Experiment, Node, Os, Restart, bounds, shell, text};

const GROUP_RW: u32 = 0o060;
const OTHERS_RW: u32 = 0o006;
const KFD_NODE: &str = "/dev/kfd";
/// The group that `fix` gives root-only nodes to.
const RENDER_GROUP: &str = "render";

/// A node that the GPU's most likely runtime needs is missing or closed.
pub fn finding(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    for_runtime(machine, gpu, runtime::in_play(machine, gpu))
}

/// A node that `runtime` needs is missing or closed.
pub fn for_runtime(machine: &Machine, gpu: &Gpu, runtime: Option<&Runtime>) -> Option<Finding> {
    let mut denied = Vec::new();
    for path in needed_nodes(machine, gpu, runtime) {
        let Some(node) = machine.facts.node(path) else {
            // On a host NVIDIA's nodes are made on demand, and have a finding of their own.
            if nvidia::is_node(path) && !machine.is_guest() && !machine.facts.system.private_devices
            {
                continue;
            }
            return Some(missing(machine, gpu, path));
        };
        match access_to(machine, node) {
            Access::Denied if !mode_allows(machine, node) => denied.push(node),
            Access::Denied | Access::Forbidden => return Some(confined(machine, gpu, node)),
            Access::Granted | Access::Failed(_) => {}
        }
    }
    not_permitted(machine, gpu, &denied)
}

/// logind grants access to whoever sits at the machine, and to nobody over SSH.
pub fn only_in_local_login(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    let node = nodes_in_use(machine, gpu)
        .into_iter()
        .find(|node| node.access == Access::Granted && !mode_allows(machine, node))?;
    let message = message!(access_only_in_local_login, path = node.path);
    let finding = Finding::new(
        Code::DeviceNodePermission,
        Impact::Note(None),
        &node.path,
        message,
    );
    Some(grant(finding, machine, &[node]))
}

/// Those that the GPU's runtime opens, as far as they exist.
pub fn nodes_in_use<'a>(machine: &Machine<'a>, gpu: &Gpu) -> Vec<&'a Node> {
    let paths = needed_nodes(machine, gpu, runtime::in_play(machine, gpu));
    paths
        .into_iter()
        .filter_map(|path| machine.facts.node(path))
        .collect()
}

fn needed_nodes<'a>(
    machine: &Machine<'a>,
    gpu: &'a Gpu,
    runtime: Option<&Runtime>,
) -> Vec<&'a str> {
    let system = &machine.facts.system;
    if system.os != Os::Linux || system.wsl {
        return Vec::new();
    }
    let Some(runtime) = runtime else {
        return Vec::new();
    };
    let mut paths = Vec::new();
    for kind in &runtime.nodes {
        match kind {
            NodeKind::Render => paths.push(render_node(machine, gpu)),
            NodeKind::Kfd => paths.push(KFD_NODE),
            NodeKind::Mali => paths.push("/dev/mali0"),
            NodeKind::Nvidia => paths.extend(nvidia::nodes(gpu)),
        }
    }
    paths
}

/// On a board the render node can belong to the display controller, as Adreno's does.
fn render_node<'a>(machine: &Machine<'a>, gpu: &'a Gpu) -> &'a str {
    const ANY: &str = "/dev/dri/renderD*";
    if let Some(own) = &gpu.info.render_node {
        return own;
    }
    let mut paths = machine.facts.nodes.iter().map(|node| node.path.as_str());
    let of_the_board = paths.find(|path| text::glob_match(ANY, path));
    of_the_board
        .filter(|_| gpu.info.pci_address.is_none())
        .unwrap_or(ANY)
}

/// What a probe met when it opened the node, or else what was noted beforehand.
fn access_to<'a>(machine: &Machine<'a>, node: &'a Node) -> &'a Access {
    let probe = machine.facts.answer(&Experiment::Nodes);
    let probed = probe.and_then(|answer| answer.nodes.get(&node.path));
    probed.unwrap_or(&node.access)
}

/// Whether the node's owner, group and mode alone would let this process in.
fn mode_allows(machine: &Machine, node: &Node) -> bool {
    let user = &machine.facts.user;
    let by_group = node.mode & GROUP_RW == GROUP_RW && user.held_groups.contains(&node.gid);
    let by_others = node.mode & OTHERS_RW == OTHERS_RW;
    user.root || node.owned_by_user || by_group || by_others
}

fn group_of(node: &Node) -> String {
    node.group.clone().unwrap_or(node.gid.to_string())
}

fn missing(machine: &Machine, gpu: &Gpu, path: &str) -> Finding {
    let message = message!(access_node_missing, path);
    let finding = Finding::new(Code::DeviceNodeMissing, gpu.target(), path, message);
    if machine.facts.system.container.is_some() {
        let flags = container_flags(machine, gpu.info.vendor);
        return finding.advise(message!(access_pass_into_container, flags));
    }
    if machine.facts.system.private_devices {
        return finding.advise(message!(access_turn_off_private_devices));
    }
    if let Some(signature) = in_kernel_log(machine, gpu.target()) {
        return Finding::from_signature(machine, gpu.target(), signature)
            .with_evidence(message!(access_node_does_not_exist, path));
    }
    if path == KFD_NODE {
        return finding.advise(message!(access_use_kernel_with_kfd));
    }
    finding.advise(message!(access_make_dev_visible))
}

fn confined(machine: &Machine, gpu: &Gpu, node: &Node) -> Finding {
    let system = &machine.facts.system;
    let in_container = system.container.is_some();
    let message = message!(access_confined, path = node.path);
    let finding = Finding::new(Code::ConfinedProcess, gpu.target(), &node.path, message);
    if system.selinux_enforcing {
        let finding = finding.with_evidence(message!(access_selinux_enforcing));
        if in_container {
            return finding
                .advise(message!(access_let_containers_use_devices))
                .command("sudo setsebool -P container_use_devices true");
        }
        return finding
            .advise(message!(access_look_up_denial))
            .command("sudo ausearch -m avc -ts recent");
    }
    if in_container {
        let flags = container_flags(machine, gpu.info.vendor);
        return finding.advise(message!(access_pass_as_device, flags));
    }
    finding.advise(message!(access_allow_in_unit_or_profile))
}

/// One finding for all the `denied` nodes, if there are any.
fn not_permitted(machine: &Machine, gpu: &Gpu, denied: &[&Node]) -> Option<Finding> {
    let path = &denied.first()?.path;
    let message = match &machine.facts.user.name {
        Some(user) => message!(access_denied, user, path),
        None => message!(access_denied_to_nameless_user, path),
    };
    let mut finding = Finding::new(Code::DeviceNodePermission, gpu.target(), path, message);
    for node in denied {
        finding = finding.with_evidence(message!(
            access_mode_and_group,
            path = node.path,
            mode = format!("{:04o}", node.mode),
            group = group_of(node)
        ));
    }
    Some(grant(finding, machine, denied))
}

/// Adds the remedy that opens `nodes` to this user.
fn grant(finding: Finding, machine: &Machine, nodes: &[&Node]) -> Finding {
    let (shared, private): (Vec<&Node>, Vec<&Node>) = nodes
        .iter()
        .partition(|node| is_shared_with_a_group(machine, node));
    // Apptainer's user has the groups that they have on the host.
    if !matches!(
        machine.facts.system.container,
        None | Some(Container::Apptainer)
    ) {
        return containers::grant(finding, machine, &shared, &private);
    }
    if private.iter().any(|node| nvidia::is_node(&node.path)) {
        return finding.advise(message!(access_change_nvidia_options));
    }
    grant_on_host(finding, machine, &shared, &private)
}

/// Whether joining the node's group would open it, and is safe to suggest.
fn is_shared_with_a_group(machine: &Machine, node: &Node) -> bool {
    if node.mode & GROUP_RW != GROUP_RW {
        return false;
    }
    match &node.group {
        Some(group) => !bounds::POWERFUL_GROUPS.contains(&group.as_str()),
        // A guest often has no name for its host's group.
        None => machine.is_guest(),
    }
}

fn grant_on_host(
    mut finding: Finding,
    machine: &Machine,
    shared: &[&Node],
    private: &[&Node],
) -> Finding {
    let mut groups_to_join = BTreeSet::new();
    for node in shared {
        if !machine.facts.user.listed_groups.contains(&node.gid) {
            groups_to_join.insert(group_of(node));
        }
    }
    if !private.is_empty() {
        groups_to_join.insert(RENDER_GROUP.into());
        // A udev rule gives the nodes to that group.
        finding = finding.repair_by_action(RENDER_GROUP);
    }
    if groups_to_join.is_empty() {
        return finding
            .advise(message!(access_log_in_again))
            .awaits(Restart::Login);
    }
    for group in &groups_to_join {
        finding = join_group(finding, machine, group);
    }
    let groups = and_list(&groups_to_join);
    if private.is_empty() {
        finding.advise(message!(access_join_group, groups))
    } else {
        finding.advise(message!(access_share_and_join_group, groups))
    }
}

fn join_group(finding: Finding, machine: &Machine, group: &str) -> Finding {
    let usermod = |user| {
        format!(
            "sudo usermod -aG {} {}",
            shell::quote(group),
            shell::quote(user)
        )
    };
    match machine.facts.user.name.as_deref() {
        Some(user) => finding
            .command(usermod(user))
            .repair([Repair::JoinGroup(group.into())]),
        None => finding.command(usermod("USER")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{facts, finding};

    #[test]
    fn each_nodes_own_group_is_joined() {
        let facts = facts("access-the_nodes_real_group_is_used-1");
        assert_eq!(
            finding(&facts, Code::DeviceNodePermission).repairs(),
            [
                Repair::JoinGroup("gpu-users".into()),
                Repair::JoinGroup("video".into())
            ]
        );
    }

    #[test]
    fn a_user_without_a_name_gets_commands_but_no_repair() {
        let mut facts = facts("access-a_user_outside_the_nodes_group_is_added_to_it-2");
        facts.user.name = None;
        let remedy = finding(&facts, Code::DeviceNodePermission).remedy.unwrap();
        assert_eq!(remedy.commands, ["sudo usermod -aG render USER"]);
        assert_eq!(remedy.repairs, []);
    }

    #[test]
    fn a_root_only_node_is_shared_and_roots_group_is_not_joined() {
        let facts = facts("access-a_root_only_node_gets_a_udev_rule-1");
        assert_eq!(
            finding(&facts, Code::DeviceNodePermission).repairs(),
            [
                Repair::Action {
                    code: Code::DeviceNodePermission,
                    subject: "render".into()
                },
                Repair::JoinGroup("render".into())
            ]
        );
    }

    #[test]
    fn a_login_older_than_the_membership_awaits_a_new_one() {
        let facts = facts("access-a_login_that_predates_the_group_needs_only_a_new_one-1");
        let remedy = finding(&facts, Code::DeviceNodePermission).remedy.unwrap();
        assert_eq!(remedy.awaits, Some(Restart::Login));
        assert_eq!(remedy.repairs, []);
    }

    #[test]
    fn a_container_is_given_each_group_once() {
        let facts = facts("access-a_container_is_told_the_flags_that_it_lacks-1");
        let remedy = finding(&facts, Code::DeviceNodePermission).remedy.unwrap();
        assert_eq!(remedy.commands, ["docker run --group-add 999 ..."]);
    }

    #[test]
    fn a_missing_node_is_the_subject() {
        let facts = facts("access-a_container_is_told_the_flags_that_it_lacks-2");
        assert_eq!(finding(&facts, Code::DeviceNodeMissing).subject, "/dev/kfd");
    }

    #[test]
    fn under_selinux_a_denial_is_looked_up() {
        let mut facts = facts("access-a_policy_that_overrides_the_permissions_is_confinement-1");
        facts.system.selinux_enforcing = true;
        let remedy = finding(&facts, Code::ConfinedProcess).remedy.unwrap();
        assert_eq!(remedy.commands, ["sudo ausearch -m avc -ts recent"]);
    }
}

//! Finds, by trials, what about a service is in OpenCL's way, and the narrowest drop-in that helps.

use std::path::PathBuf;

use itertools::Itertools;

use super::super::missing_variables;
use crate::diagnose::machine::Machine;
use crate::facts::{Blocker, Node, ProbeResult, Relief, bounds};
use crate::gather::cure;
use crate::system::files;
use crate::system::units::{self, Directive};

const HIDE_DEVICES: &str = "PrivateDevices DeviceAllow DevicePolicy ProtectClock";
const CLOSE_FOLDERS: &str = "ProtectHome ProtectSystem ReadOnly* Inaccessible* TemporaryFileSystem";

/// Lines for a drop-in, and what they get out of the way.
#[derive(Clone)]
struct Change {
    blockers: Vec<Blocker>,
    lines: Vec<String>,
}

impl Change {
    fn new(blocker: Blocker, lines: Vec<String>) -> Self {
        let blockers = vec![blocker];
        Self { blockers, lines }
    }

    fn lifts_one_of(&self, keys: &str) -> bool {
        let mut lines = self.lines.iter().filter_map(|line| Directive::parse(line));
        lines.any(|line| line.is_restriction() && line.is_among(keys))
    }
}

pub fn find(
    machine: &Machine,
    unit: &str,
    directives: &[Directive],
    trial: impl Fn(&[String]) -> Option<ProbeResult>,
) -> Option<Relief> {
    let cache = Cache::for_service(unit, directives);
    let mut candidates = additions(machine);
    if !may_run_own_code_as_root(directives) {
        candidates.extend(liftings(directives));
    }
    // It comes last, so that a directive which closes the usual cache is named.
    candidates.push(Change::new(Blocker::NoCache, cache.lines.clone()));

    let trial = |changes: &[Change]| trial(&lines_of(changes));
    let (mut changes, mut answer) = cure::least_change(&candidates, machine.baseline, trial)?;
    let blockers = changes.iter().flat_map(|it| it.blockers.clone()).collect();

    let mut substitutes = vec![
        (
            HIDE_DEVICES,
            passing_in(&machine.facts.host_nodes, &changes),
        ),
        (CLOSE_FOLDERS, cache.lines.clone()),
        (CLOSE_FOLDERS, vec!["ReadWritePaths=/tmp".into()]),
    ];
    substitutes.extend(denied_calls(directives).map(|line| ("SystemCallFilter", vec![line])));
    for (keys, lines) in substitutes {
        let (lifting, mut narrower): (Vec<_>, Vec<_>) = changes
            .iter()
            .cloned()
            .partition(|it| it.lifts_one_of(keys));
        narrower.push(Change {
            blockers: Vec::new(),
            lines,
        });
        if !lifting.is_empty()
            && let Some(with_less) = trial(&narrower)
            && with_less.progress() >= answer.progress()
        {
            (changes, answer) = (narrower, with_less);
        }
    }
    Some(Relief {
        blockers,
        changes: lines_of(&changes),
        answer,
    })
}

/// Its variables can lead a probe to libraries that the service itself wrote. Those must never get
/// to be root outside its sandbox.
fn may_run_own_code_as_root(directives: &[Directive]) -> bool {
    let names_libraries = |directive: &Directive| {
        let variables = match directive.key.as_str() {
            "Environment" => directive.value.clone(),
            "EnvironmentFile" => {
                files::text(directive.value.trim_start_matches('-')).unwrap_or_default()
            }
            _ => return false,
        };
        ["LD_", "OCL_ICD_", "OPENCL_"]
            .iter()
            .any(|start| variables.contains(start))
    };
    let is_root =
        units::value_of(directives, "User").is_none_or(|name| name == "root" || name == "0");
    is_root && directives.iter().any(names_libraries)
}

fn lines_of(changes: &[Change]) -> Vec<String> {
    changes
        .iter()
        .flat_map(|it| it.lines.clone())
        .unique()
        .collect()
}

/// The groups and variables that a login would have.
fn additions(machine: &Machine) -> Vec<Change> {
    let facts = machine.facts;
    let nodes = facts.host_nodes.iter();
    let groups = nodes
        .filter(|node| !facts.user.held_groups.contains(&node.gid))
        .filter_map(|node| node.group.clone())
        .filter(|group| !bounds::POWERFUL_GROUPS.contains(&group.as_str()));
    let mut changes = Vec::new();
    for group in groups.unique() {
        let line = format!("SupplementaryGroups={group}");
        changes.push(Change::new(Blocker::MissingGroup(group), vec![line]));
    }
    for assignment in missing_variables(machine) {
        let line = format!("Environment={assignment}");
        changes.push(Change::new(
            Blocker::MissingVariable(assignment),
            vec![line],
        ));
    }
    changes
}

/// One for each restriction, however many lines it has. Those with a narrow remedy come first.
fn liftings(directives: &[Directive]) -> Vec<Change> {
    let mut restrictions: Vec<_> = directives.iter().filter(|it| it.is_restriction()).collect();
    restrictions.retain(|it| it.line() != it.lifted());
    restrictions.sort_by_key(|it| {
        (
            !it.is_among(HIDE_DEVICES),
            !it.is_among(CLOSE_FOLDERS),
            &it.key,
        )
    });
    let lifting = |of_one_key: &[&Directive]| Change {
        blockers: of_one_key
            .iter()
            .map(|it| Blocker::Directive(it.line()))
            .collect(),
        lines: vec![of_one_key[0].lifted()],
    };
    restrictions
        .chunk_by(|a, b| a.key == b.key)
        .map(lifting)
        .collect()
}

/// Lets the GPUs' nodes in, and no others.
fn passing_in(nodes: &[Node], changes: &[Change]) -> Vec<String> {
    let mut lines = Vec::new();
    if changes.iter().any(|it| it.lifts_one_of("PrivateDevices")) {
        // With the dash, the service still starts on a day when a node is missing.
        let mut paths = nodes.iter().map(|node| format!("-{}", node.path));
        lines.push(format!("BindPaths={}", paths.join(" ")));
    }
    lines.extend(
        nodes
            .iter()
            .map(|node| format!("DeviceAllow={} rw", node.path)),
    );
    lines
}

/// A line that allows each of the system calls, or sets of them, that a filter names as denied.
fn denied_calls(directives: &[Directive]) -> impl Iterator<Item = String> {
    let filters = directives.iter().filter(|it| it.key == "SystemCallFilter");
    let denied = filters.filter_map(|filter| filter.value.strip_prefix('~'));
    let calls = denied.flat_map(str::split_whitespace);
    calls.map(|call| format!("SystemCallFilter={call}"))
}

/// A folder for PoCL, the one runtime that cannot do without a cache.
struct Cache {
    lines: Vec<String>,
    /// What systemd will make for the trials, and was not there before.
    leftovers: Vec<PathBuf>,
}

impl Cache {
    fn for_service(unit: &str, directives: &[Directive]) -> Self {
        // A second one would change the service's own $CACHE_DIRECTORY.
        let own = units::value_of(directives, "CacheDirectory")
            .and_then(|names| names.split([' ', ':']).next());
        let plain_name = unit
            .trim_end_matches(".service")
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let name = own.map_or(format!("{plain_name}-opencl"), String::from);

        let mut lines = vec![format!("Environment=POCL_CACHE_DIR=/var/cache/{name}/pocl")];
        let mut leftovers = Vec::new();
        if own.is_none() {
            lines.push(format!("CacheDirectory={name}"));
            leftovers.extend(
                ["/var/cache", "/var/cache/private"].map(|it| PathBuf::from(it).join(&name)),
            );
            leftovers.retain(|path| files::entry(path).is_err());
        }
        // systemd mounts a dynamic user's folders noexec, and PoCL runs what it has cached.
        if units::is_on(directives, "DynamicUser") {
            lines.push(format!("ExecPaths=/var/cache/{name}"));
        }
        Self { lines, leftovers }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        for path in &self.leftovers {
            let _ = std::fs::remove_dir_all(path);
        }
    }
}

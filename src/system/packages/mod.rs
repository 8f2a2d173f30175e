//! Package managers: the commands that change a machine, and the queries that do not.

pub mod apt;
pub mod apt_sources;
pub mod damage;
pub mod dnf;
pub mod dpkg;
mod locks;
pub mod pacman;
pub mod rpm;
mod sizes;
pub mod tally;
pub mod zypper;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use damage::{AlteredFile, Relations};
use itertools::Itertools;

use crate::facts::{
    Effects, Inventory, Offer, Package, PackageManager, PackageStates, Transaction, Version, text,
};
use crate::system::process::{self, Output};

const QUERY_LIMIT: Duration = Duration::from_secs(300);

/// What the guard inside apt prints before the name of a package that it has saved.
pub const REMOVAL_REFUSED: &str = "cldoctor-removal-refused:";

/// A program and its arguments. No shell ever sees them.
pub type Argv = Vec<String>;

/// A command that is ready to run.
#[derive(Default)]
pub struct Invocation {
    /// As plans and the log show it.
    pub argv: Argv,
    /// Further arguments, which only hold the package manager to what `argv` was meant to do.
    pub guards: Argv,
    /// Exit statuses beside 0 that mean success.
    pub harmless_statuses: &'static [i32],
    /// How many packages it is known to go through, for showing progress.
    pub package_count: usize,
    /// What the command works on, kept for as long as this value lives.
    pub _scratch: Option<Scratch>,
}

/// A file or folder of the package manager's that is deleted on drop.
pub struct Scratch(PathBuf);

impl Drop for Scratch {
    fn drop(&mut self) {
        if std::fs::remove_file(&self.0).is_err() {
            let _ = std::fs::remove_dir_all(&self.0);
        }
    }
}

impl From<Argv> for Invocation {
    fn from(argv: Argv) -> Self {
        Self {
            argv,
            ..Self::default()
        }
    }
}

/// A source of packages that the package manager uses.
#[derive(Debug, Default, PartialEq)]
pub struct EnabledRepository {
    /// apt's have none.
    pub id: Option<String>,
    /// One that is found through a list of mirrors has none.
    pub url: Option<String>,
}

/// What a package manager notes about an installed package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Manual,
    Automatic,
    Held,
}

/// The commands and queries of one package manager.
///
/// No command waits for the lock: after the wait it would work out a new transaction, which
/// nobody has agreed to.
pub trait Backend {
    /// The command that fetches the package lists, where that is a step of its own.
    fn refresh(&self) -> Option<Argv>;
    /// The same for one source alone, which is the file at `path` with the repository `id`.
    fn refresh_only(&self, path: &str, id: &str) -> Option<Argv>;
    /// Only downloads. With `displacing`, it does so even for packages that conflict with installed ones.
    fn fetch(&self, transaction: &Transaction, displacing: bool) -> Result<Invocation>;
    /// Installs, and removes at most `may_remove` to that end.
    fn install(&self, transaction: &Transaction, may_remove: &[String]) -> Invocation;
    /// Removes exactly these packages, and with `purge` their configuration.
    fn remove(&self, names: &[String], purge: bool) -> Argv;
    /// The same, ready to run.
    fn guarded_remove(&self, names: &[String], purge: bool) -> Invocation {
        self.remove(names, purge).into()
    }
    /// `None` for a mark that no transaction of this package manager changes.
    fn mark(&self, mark: Mark, names: &[String]) -> Option<Argv>;
    /// The commands that finish a transaction that was killed.
    fn recover(&self) -> Vec<Argv>;
    /// The commands for packages that were cut off with half their files in place, which `recover` does not mend.
    fn finish_half_packages(&self) -> Result<Vec<Argv>> {
        Ok(Vec::new())
    }

    /// The packages that count as manual only because a kill kept it from saving their marks.
    fn unmarked(&self) -> Result<BTreeSet<String>> {
        Ok(BTreeSet::new())
    }
    /// Whether it drops the automatic marks of packages before it removes them, so that a kill leaves them manual.
    fn unmarks_before_removing(&self) -> bool {
        false
    }
    /// Whether what an installation removes made way for it, rather than being replaced by a system upgrade.
    fn removes_to_make_way(&self) -> bool {
        true
    }

    /// Every package that it knows of on this machine. `manual` is left to [`Backend::requested`].
    fn records(&self) -> Result<PackageStates>;
    /// The packages that somebody asked for by name.
    fn requested(&self) -> Result<BTreeSet<String>>;
    /// Whether another program holds its lock. Only root can always tell.
    fn is_busy(&self) -> bool;
    /// What is wrong with the package database.
    fn broken(&self) -> Option<String>;
    /// When the package database was last written, where a kill can leave it broken.
    fn written_at(&self) -> Option<jiff::Timestamp> {
        None
    }
    /// Whether a simulation can be made now, by this user, without a download.
    fn can_simulate(&self) -> bool;
    fn enabled_repositories(&self) -> Vec<EnabledRepository>;
    /// What the lists that are here offer of the packages that match these glob patterns.
    fn offers(&self, patterns: &[String]) -> Result<BTreeMap<String, Offer>>;
    /// Whether some configured source has this package, by the lists that are here.
    fn is_available(&self, name: &str) -> Result<bool>;
    /// The package that holds `file`, which is a path, or a glob pattern of a file name.
    fn owner(&self, file: &str) -> Option<Package>;
    /// What each installed package provides and needs.
    fn relations(&self) -> Result<Vec<Relations>>;
    /// The files of these packages that have changed or are gone.
    fn altered_files(&self, names: &[String]) -> Result<Vec<AlteredFile>>;
    /// What the transaction would do. With `fresh`, which needs root, it may fetch lists first,
    /// and an interrupt stops it.
    fn simulate(&self, transaction: &Transaction, fresh: bool) -> Result<Effects>;
    /// Those of `candidates` that can go without taking or breaking anything else.
    fn removable(&self, candidates: BTreeSet<String>) -> Result<BTreeSet<String>>;
}

impl dyn Backend {
    /// The version of each installed package, by its name.
    pub fn installed(&self) -> Result<BTreeMap<String, String>> {
        let present = self
            .records()?
            .into_iter()
            .filter(|(_, state)| state.is_present());
        Ok(present.map(|(name, state)| (name, state.version)).collect())
    }

    /// [`Backend::records`], with `manual` filled in.
    pub fn states(&self) -> Result<PackageStates> {
        // The slow query comes first, so that the list of packages is as recent as it can be.
        let requested = self.requested()?;
        let mut states = self.records()?;
        for (name, state) in &mut states {
            state.manual = state.is_present() && requested.contains(name);
        }
        Ok(states)
    }

    /// A simulation that also tells which of its removals could not be undone.
    pub fn effects(&self, transaction: &Transaction, fresh: bool) -> Result<Effects> {
        let effects = self.simulate(transaction, fresh)?;
        Ok(Effects {
            lost: self.unavailable(&effects.removes),
            ..effects
        })
    }

    /// Those of `names` that are known to be in no configured source.
    pub fn unavailable(&self, names: &[String]) -> Vec<String> {
        if !self.can_simulate() {
            return Vec::new();
        }
        names
            .iter()
            .filter(|name| matches!(self.is_available(name), Ok(false)))
            .cloned()
            .collect()
    }
}

pub fn backend(manager: PackageManager) -> &'static dyn Backend {
    match manager {
        PackageManager::Apt => &apt::Apt,
        PackageManager::Dnf => &dnf::Dnf,
        PackageManager::Pacman => &pacman::Pacman,
        PackageManager::Zypper => &zypper::Zypper,
    }
}

/// What is installed, and whether the package manager is fit to change it.
pub fn inventory(manager: PackageManager, codename: Option<&str>) -> Result<Inventory> {
    let backend = backend(manager);
    let mut held = BTreeSet::new();
    let mut installed = BTreeMap::new();
    for (name, state) in backend.records()? {
        if !state.is_present() {
            continue;
        }
        if state.held {
            held.insert(name.clone());
        }
        installed.insert(name, state.version);
    }
    // While another program is at work the database only looks broken, and the helper waits.
    let broken = if backend.is_busy() {
        None
    } else {
        backend.broken()
    };
    let has_lists = backend.can_simulate();
    let repositories = backend.enabled_repositories();
    let mut inventory = Inventory {
        held,
        installed,
        broken,
        has_lists,
        repository_urls: repositories
            .iter()
            .filter_map(|entry| entry.url.clone())
            .collect(),
        repository_ids: repositories
            .iter()
            .filter_map(|entry| entry.id.clone())
            .collect(),
        ..Inventory::default()
    };
    if manager == PackageManager::Apt {
        inventory.archives = apt_sources::archives(codename);
        inventory.backports = apt_sources::backports(codename);
        inventory.takes_i386 = dpkg::takes_i386();
        inventory.has_unreadable_sources = apt_sources::any_is_unreadable();
    }
    Ok(inventory)
}

/// Of several versions of a package, the newest is the one on offer.
fn newest_offers(versions: impl IntoIterator<Item = (String, String)>) -> BTreeMap<String, Offer> {
    let mut offers = BTreeMap::<String, Offer>::new();
    for (name, version) in versions {
        let offer = offers.entry(name).or_default();
        if Version::find(&version) > Version::find(&offer.version) {
            offer.version = version;
        }
    }
    offers
}

/// `fixed` is split at its spaces, and each of `more` stays one word.
pub fn argv(fixed: &str, more: &[&str]) -> Argv {
    fixed
        .split(' ')
        .chain(more.iter().copied())
        .map(String::from)
        .collect()
}

/// The same with a list of packages.
fn argv_for(fixed: &str, names: &[String]) -> Argv {
    [argv(fixed, &[]), names.into()].concat()
}

fn query(command: &[String]) -> Result<Output> {
    process::query(command, QUERY_LIMIT)
}

/// For a simulation, which with `fresh` may wait for a server.
fn query_to_simulate(command: &[String], fresh: bool) -> Result<Output> {
    if fresh {
        process::stoppable_query(command, QUERY_LIMIT)
    } else {
        query(command)
    }
}

/// The standard output of a query that must succeed.
fn query_stdout(command: &[String]) -> Result<String> {
    stdout_of(query(command)?)
}

fn stdout_of(output: Output) -> Result<String> {
    if !output.succeeded() {
        bail!(error_summary(&output));
    }
    Ok(output.stdout)
}

/// The last lines of a failed program's output, without passwords.
fn error_summary(output: &Output) -> String {
    let details: String = if output.stderr.trim().is_empty() {
        output.stdout.clone()
    } else {
        // Details such as an unmet dependency are indented lines of the standard output.
        let lines = output.stdout.split_inclusive('\n');
        lines.filter(|line| line.starts_with(' ')).collect()
    };
    let mut lines = text::last_lines(&text::without_passwords(&details), 3);
    lines.extend(text::last_lines(
        &text::without_passwords(&output.stderr),
        3,
    ));
    lines.join(" ")
}

/// The fields of a line that has exactly `N` of them.
fn fields<const N: usize>(line: &str, separator: char) -> Option<[&str; N]> {
    line.split(separator).collect_array()
}

/// A time that is written as the seconds since 1970.
fn parse_timestamp(seconds: &str) -> Option<jiff::Timestamp> {
    jiff::Timestamp::from_second(seconds.parse().ok()?).ok()
}

/// Reads lines of a name, a space and a version.
pub fn versions(listing: &str) -> BTreeMap<String, String> {
    listing
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(name, version)| (name.into(), version.into()))
        .collect()
}

/// Drops candidates that `needed` finds a use for, until it finds none.
fn until_unneeded(
    mut candidates: BTreeSet<String>,
    needed: impl Fn(&[String]) -> Result<Vec<String>>,
) -> Result<BTreeSet<String>> {
    while !candidates.is_empty() {
        let going = candidates.iter().cloned().collect_vec();
        let keep = needed(&going)?;
        if keep.is_empty() {
            break;
        }
        let before = candidates.len();
        candidates.retain(|name| !keep.contains(name));
        if candidates.len() == before {
            bail!(message!(
                packages_removal_breaks_dependents,
                names = keep.join(", ")
            ));
        }
    }
    Ok(candidates)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(stdout: &str, stderr: &str) -> Output {
        Output {
            status: Some(100),
            stdout: stdout.into(),
            stderr: stderr.into(),
        }
    }

    #[test]
    fn an_error_keeps_indented_details_and_hides_passwords() {
        let output = failure(
            "Reading lists\n a : Depends: b\n",
            "E: http://me:pw@host/x\n",
        );
        assert_eq!(
            error_summary(&output),
            "a : Depends: b E: http://***@host/x"
        );
        assert_eq!(error_summary(&failure("1\n2\n3\n4\n", "\n")), "2 3 4");
    }

    #[test]
    fn what_a_kept_package_needs_is_kept_too() {
        let candidates = ["a", "b", "c"].map(String::from).into();
        // Something that stays needs a, and a needs b.
        let going = until_unneeded(candidates, |going| {
            let first = going.iter().find(|name| *name != "c");
            Ok(first.into_iter().cloned().collect())
        });
        assert_eq!(Vec::from_iter(going.unwrap()), ["c"]);
    }

    #[test]
    fn a_need_that_no_candidate_explains_is_an_error() {
        let candidates = ["a".to_owned()].into();
        assert!(until_unneeded(candidates, |_| Ok(vec!["other".into()])).is_err());
    }
}

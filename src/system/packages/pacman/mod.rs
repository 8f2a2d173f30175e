//! pacman. Arch supports no partial upgrade, so every installation upgrades the whole system.

mod database;
mod upgrade;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};
use database::Description;
pub use upgrade::parse_targets;

use super::damage::{AlteredFile, Relations};
use super::{
    Argv, Backend, EnabledRepository, Invocation, Mark, Scratch, argv, argv_for, error_summary,
    locks, parse_timestamp, query, query_stdout, query_to_simulate, stdout_of, until_unneeded,
};
use crate::facts::{
    Effects, FileFault, InstallSize, Offer, Package, PackageState, PackageStates, Transaction, text,
};
use crate::system::files;

const DATABASE: &str = "/var/lib/pacman";
const LOCK: &str = "/var/lib/pacman/db.lck";
const SCRATCH_DATABASE: &str = "/var/lib/pacman/cldoctor";
/// Turns the answer to "replace this package with that one?" into a no.
const NO_REPLACING: &str = "--ask=2";
/// What stands between a name and a version, as in `glibc>=2.40`.
const COMPARISONS: [char; 3] = ['<', '=', '>'];

/// The [`Backend`] for pacman.
pub struct Pacman;

fn needed_option(transaction: &Transaction) -> &'static str {
    if transaction.reinstall {
        ""
    } else {
        " --needed"
    }
}

/// A database to fetch fresh lists into. Syncing the real one and then stopping would set the
/// user up for a partial upgrade.
fn scratch_database() -> Result<Scratch> {
    // One that a kill has left holds a stale lock.
    drop(Scratch(SCRATCH_DATABASE.into()));
    std::fs::create_dir(SCRATCH_DATABASE)?;
    let scratch = Scratch(SCRATCH_DATABASE.into());
    #[cfg(unix)]
    std::os::unix::fs::symlink(
        format!("{DATABASE}/local"),
        format!("{SCRATCH_DATABASE}/local"),
    )?;
    Ok(scratch)
}

/// Patterns of the packages that `IgnorePkg` holds.
fn held() -> Result<Vec<String>> {
    Ok(query_stdout(&argv("pacman-conf IgnorePkg", &[]))?
        .split_whitespace()
        .map(String::from)
        .collect())
}

impl Backend for Pacman {
    fn refresh(&self) -> Option<Argv> {
        None
    }

    fn refresh_only(&self, _: &str, _: &str) -> Option<Argv> {
        None
    }

    fn fetch(&self, transaction: &Transaction, _: bool) -> Result<Invocation> {
        let options = format!(
            "--noconfirm{} --logfile /dev/null --dbpath {SCRATCH_DATABASE}",
            needed_option(transaction)
        );
        let command = argv_for(&format!("pacman -Syuw {options}"), &transaction.packages);
        Ok(Invocation {
            _scratch: Some(scratch_database()?),
            ..command.into()
        })
    }

    /// With `--noconfirm` it removes nothing over a conflict, but only what the upgrade replaces.
    fn install(&self, transaction: &Transaction, may_remove: &[String]) -> Invocation {
        let command = argv_for(
            &format!("pacman -Syu --noconfirm{}", needed_option(transaction)),
            &transaction.packages,
        );
        let guards = if may_remove.is_empty() {
            argv(NO_REPLACING, &[])
        } else {
            Vec::new()
        };
        Invocation {
            guards,
            ..command.into()
        }
    }

    fn remove(&self, names: &[String], _: bool) -> Argv {
        argv_for("pacman -Rn --noconfirm", names)
    }

    fn mark(&self, mark: Mark, names: &[String]) -> Option<Argv> {
        match mark {
            Mark::Manual => Some(argv_for("pacman -D --asexplicit", names)),
            Mark::Automatic => Some(argv_for("pacman -D --asdeps", names)),
            Mark::Held => None,
        }
    }

    fn recover(&self) -> Vec<Argv> {
        vec![argv("rm -f", &[LOCK]), argv("pacman -Dk", &[])]
    }

    fn removes_to_make_way(&self) -> bool {
        false
    }

    fn records(&self) -> Result<PackageStates> {
        let held = held()?;
        let mut states = PackageStates::new();
        for package in Description::all()? {
            let name = package.value("%NAME%");
            let state = PackageState {
                version: package.value("%VERSION%").into(),
                held: text::glob_match_any(&held, name),
                installed_at: parse_timestamp(package.value("%INSTALLDATE%")),
                ..PackageState::default()
            };
            states.insert(name.into(), state);
        }
        Ok(states)
    }

    fn requested(&self) -> Result<BTreeSet<String>> {
        const AS_DEPENDENCY: &str = "1";
        let explicit = Description::all()?
            .into_iter()
            .filter(|package| package.value("%REASON%") != AS_DEPENDENCY);
        Ok(explicit
            .map(|package| package.value("%NAME%").into())
            .collect())
    }

    fn is_busy(&self) -> bool {
        locks::is_open(LOCK)
    }

    fn broken(&self) -> Option<String> {
        if !files::exists(LOCK) {
            return None;
        }
        Some(message!(pacman_lock_exists, path = LOCK))
    }

    fn written_at(&self) -> Option<jiff::Timestamp> {
        files::modified(LOCK)
    }

    fn can_simulate(&self) -> bool {
        !files::matching(&format!("{DATABASE}/sync/*.db")).is_empty()
    }

    fn enabled_repositories(&self) -> Vec<EnabledRepository> {
        Vec::new()
    }

    fn offers(&self, patterns: &[String]) -> Result<BTreeMap<String, Offer>> {
        let mut offers = BTreeMap::new();
        for line in query_stdout(&argv("pacman -Sl", &[]))?.lines() {
            if let [_repository, name, version, ..] = line.split(' ').collect::<Vec<_>>()[..]
                && text::glob_match_any(patterns, name)
            {
                // The first repository that has a package wins.
                offers.entry(name.into()).or_insert(Offer {
                    version: version.into(),
                    ..Offer::default()
                });
            }
        }
        Ok(offers)
    }

    /// What an upgrade replaces has left the repositories.
    fn is_available(&self, _: &str) -> Result<bool> {
        Ok(false)
    }

    fn owner(&self, file: &str) -> Option<Package> {
        let listing = query_stdout(&argv("pacman -Ql", &[])).ok()?;
        let mut owned = listing.lines().filter_map(|line| line.split_once(' '));
        let (name, _) = owned
            .find(|(_, path)| *path == file || text::glob_match(file, text::file_name(path)))?;
        Some(Package {
            name: name.into(),
            version: self.records().ok()?.remove(name)?.version,
        })
    }

    fn relations(&self) -> Result<Vec<Relations>> {
        let relations = |package: Description| Relations {
            name: package.value("%NAME%").into(),
            provides: package.names("%PROVIDES%"),
            needs: package.names("%DEPENDS%"),
        };
        Ok(Description::all()?.into_iter().map(relations).collect())
    }

    fn altered_files(&self, names: &[String]) -> Result<Vec<AlteredFile>> {
        let output = query(&argv_for("pacman -Qkk", names))?;
        Ok(parse_check(&(output.stdout + &output.stderr)))
    }

    fn simulate(&self, transaction: &Transaction, fresh: bool) -> Result<Effects> {
        ensure_none_is_held(&transaction.packages)?;
        if !fresh {
            let effects = simulate_on(DATABASE, transaction)?;
            let size = size_of(transaction, &effects.installs).ok();
            return Ok(Effects { size, ..effects });
        }
        let _scratch = scratch_database()?;
        let sync = argv(
            "pacman -Sy --logfile /dev/null --dbpath",
            &[SCRATCH_DATABASE],
        );
        stdout_of(query_to_simulate(&sync, fresh)?)?;
        simulate_on(SCRATCH_DATABASE, transaction)
    }

    fn removable(&self, candidates: BTreeSet<String>) -> Result<BTreeSet<String>> {
        until_unneeded(candidates, needed_by_the_rest)
    }
}

/// With `--noconfirm`, naming a package would override `IgnorePkg`.
fn ensure_none_is_held(names: &[String]) -> Result<()> {
    let held = held()?;
    for name in names {
        if text::glob_match_any(&held, name) {
            bail!(message!(pacman_package_held, name));
        }
    }
    Ok(())
}

fn simulate_on(database: &str, transaction: &Transaction) -> Result<Effects> {
    let command = format!(
        "pacman -Sup --noconfirm{} --dbpath {database} --print-format %n|%R|%H|%v",
        needed_option(transaction)
    );
    let all = parse_targets(&query_stdout(&argv_for(&command, &transaction.packages))?);
    let upgrade_alone = parse_targets(&query_stdout(&argv_for(&command, &[]))?);
    upgrade::effects(&all, &upgrade_alone, &Pacman.records()?)
}

/// The download includes the system's upgrade, and the disk space only the new packages.
fn size_of(transaction: &Transaction, new_packages: &[String]) -> Result<InstallSize> {
    let command = format!(
        "pacman -Sup --noconfirm{} --print-format %s",
        needed_option(transaction)
    );
    let downloads = query_stdout(&argv_for(&command, &transaction.packages))?;
    let mut records = String::new();
    if !new_packages.is_empty() {
        records = query_stdout(&argv_for("pacman -Si", new_packages))?;
    }
    Ok(super::sizes::of_pacman(&downloads, &records))
}

/// Those of `going` that a package which stays cannot do without.
fn needed_by_the_rest(going: &[String]) -> Result<Vec<String>> {
    let trial = query(&argv_for("pacman -Rp", going))?;
    let lines = trial.stdout.lines().chain(trial.stderr.lines());
    let needed: Vec<_> = lines.filter_map(parse_refused_removal).collect();
    ensure!(
        trial.succeeded() || !needed.is_empty(),
        error_summary(&trial)
    );
    Ok(needed)
}

/// The package in a line such as ":: removing a breaks dependency 'a' required by b".
fn parse_refused_removal(line: &str) -> Option<String> {
    let (name, _) = line.strip_prefix(":: removing ")?.split_once(" breaks ")?;
    Some(name.into())
}

/// The output of `pacman -Qkk`, whose lines end in a path and its fault in brackets.
pub fn parse_check(output: &str) -> Vec<AlteredFile> {
    const CHANGES: [&str; 4] = [
        "Size mismatch)",
        "SHA256 checksum mismatch)",
        "MD5 checksum mismatch)",
        "Symlink path mismatch)",
    ];
    let mut files = Vec::new();
    for line in output.lines() {
        let Some(start) = line.find(" /") else {
            continue;
        };
        let Some((path, fault)) = line[start + 1..].rsplit_once(" (") else {
            continue;
        };
        let fault = match fault {
            "No such file or directory)" => FileFault::Missing,
            "Permission denied)" => FileFault::Closed,
            _ if fault.starts_with("failed to calculate") => FileFault::Closed,
            _ if CHANGES.contains(&fault) => FileFault::Altered,
            _ => continue,
        };
        files.push(AlteredFile {
            path: path.into(),
            fault,
        });
    }
    files.dedup();
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_lists_each_changed_or_missing_file_once() {
        let output = "warning: pocl: /usr/lib/a.so (Size mismatch)\n\
            warning: pocl: /usr/lib/a.so (SHA256 checksum mismatch)\n\
            warning: pocl: /usr/lib/b.so (Modification time mismatch)\n\
            warning: pocl: /usr/lib/c (1).so (No such file or directory)\n\
            pocl: 90 total files, 3 altered files\n";
        let file = |path: &str, fault| AlteredFile {
            path: path.into(),
            fault,
        };
        assert_eq!(
            parse_check(output),
            [
                file("/usr/lib/a.so", FileFault::Altered),
                file("/usr/lib/c (1).so", FileFault::Missing)
            ]
        );
    }

    #[test]
    fn a_refused_removal_names_the_needed_package() {
        let line = ":: removing ocl-icd breaks dependency 'opencl-icd-loader' required by clinfo";
        assert_eq!(parse_refused_removal(line).as_deref(), Some("ocl-icd"));
        assert_eq!(parse_refused_removal("ocl-icd-2.3-1"), None);
    }
}

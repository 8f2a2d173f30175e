//! dnf 4 and dnf 5.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::damage::{AlteredFile, Relations};
use super::{
    Argv, Backend, EnabledRepository, Invocation, Mark, argv, argv_for, error_summary, fields,
    locks, newest_offers, query_stdout, query_to_simulate, rpm, versions,
};
use crate::facts::{Effects, Offer, Package, PackageStates, Transaction};
use crate::system::process::{self, Output};
use crate::system::{files, user};

const DNF4_LOCKS: [&str; 3] = [
    "/var/lib/dnf/rpmdb_lock.pid",
    "/var/cache/dnf/metadata_lock.pid",
    "/var/cache/dnf/download_lock.pid",
];
const DNF5_LOCK: &str = "/run/dnf/rpmtransaction.lock";
const END_OF_TABLE: &str = "Transaction Summary";

/// The [`Backend`] for dnf.
pub struct Dnf;

/// With `obsoletes` on, asking for a package gets its successor, so undo could not bring it back.
/// Without `best`, asking for an installed package does not upgrade it. A dead source that has
/// nothing to do with the transaction would stop it, unless it may be skipped.
fn install_arguments(transaction: &Transaction) -> String {
    let verb = if transaction.reinstall {
        "reinstall"
    } else {
        "install"
    };
    format!(
        "--setopt=install_weak_deps=False --setopt=obsoletes=False --setopt=best=True \
        --setopt=*.skip_if_unavailable=True {verb}"
    )
}

fn is_dnf5() -> bool {
    process::system_program("dnf").is_some_and(|path| files::real_path(path).ends_with("dnf5"))
}

fn without_waiting(command: Argv) -> Invocation {
    Invocation {
        guards: argv("--setopt=exit_on_lock=True", &[]),
        ..command.into()
    }
}

/// Patterns of the packages that `dnf versionlock` holds, or that dnf's configuration excludes.
fn held() -> Vec<String> {
    let read = |path| files::edited_text(path).unwrap_or_default();
    let settings = read("/etc/dnf/dnf.conf") + "\n" + &read("/etc/dnf/versionlock.toml");
    parse_held(&read("/etc/dnf/plugins/versionlock.list"), &settings)
}

fn parse_held(dnf4_locks: &str, settings: &str) -> Vec<String> {
    let mut patterns = Vec::new();
    for line in dnf4_locks.lines() {
        if line.starts_with(['#', '!']) {
            continue;
        }
        // "name-0:1.2-3.*", or a bare pattern.
        let lock = line.trim();
        let name = lock.rsplitn(3, '-').nth(2).unwrap_or(lock);
        patterns.push(name.to_owned());
    }
    for (key, value) in settings.lines().filter_map(|line| line.split_once('=')) {
        if ["name", "exclude", "excludepkgs"].contains(&key.trim()) {
            patterns.extend(value.split([' ', ',', '"']).map(String::from));
        }
    }
    patterns.retain(|pattern| !pattern.is_empty());
    patterns
}

impl Backend for Dnf {
    fn refresh(&self) -> Option<Argv> {
        Some(argv("dnf -y makecache", &[]))
    }

    fn refresh_only(&self, _: &str, id: &str) -> Option<Argv> {
        Some(argv(
            "dnf -y --setopt=*.skip_if_unavailable=False makecache --repo",
            &[id],
        ))
    }

    fn fetch(&self, transaction: &Transaction, displacing: bool) -> Result<Invocation> {
        let erasing = if displacing { " --allowerasing" } else { "" };
        let command = format!(
            "dnf -y {} --downloadonly{erasing}",
            install_arguments(transaction)
        );
        Ok(argv_for(&command, &transaction.packages).into())
    }

    /// Without `--allowerasing` it removes only what the new packages declare obsolete.
    fn install(&self, transaction: &Transaction, _: &[String]) -> Invocation {
        let command = format!("dnf -y {}", install_arguments(transaction));
        without_waiting(argv_for(&command, &transaction.packages))
    }

    fn remove(&self, names: &[String], _: bool) -> Argv {
        argv_for(
            "dnf -y --setopt=clean_requirements_on_remove=False --disablerepo=* remove",
            names,
        )
    }

    fn guarded_remove(&self, names: &[String], purge: bool) -> Invocation {
        without_waiting(self.remove(names, purge))
    }

    fn mark(&self, mark: Mark, names: &[String]) -> Option<Argv> {
        let reason = match (mark, is_dnf5()) {
            (Mark::Held, _) => return None,
            (Mark::Manual, false) => "install",
            (Mark::Manual, true) => "user",
            (Mark::Automatic, false) => "remove",
            (Mark::Automatic, true) => "dependency",
        };
        Some(argv_for(
            &format!("dnf -y --disablerepo=* mark {reason}"),
            names,
        ))
    }

    fn recover(&self) -> Vec<Argv> {
        vec![argv("rpm --rebuilddb", &[])]
    }

    /// dnf saves the marks only after a transaction, so a kill leaves packages with none.
    fn unmarked(&self) -> Result<BTreeSet<String>> {
        let listing = query_stdout(&argv(
            "dnf -q --disablerepo=* repoquery --installed --qf",
            &["%{name} %{reason}\n"],
        ))?;
        let is_unknown = |reason: &str| ["unknown", "None", "External User"].contains(&reason);
        Ok(versions(&listing)
            .into_iter()
            .filter(|(_, reason)| is_unknown(reason))
            .map(|(name, _)| name)
            .collect())
    }

    fn records(&self) -> Result<PackageStates> {
        rpm::records(&held())
    }

    fn requested(&self) -> Result<BTreeSet<String>> {
        let listing = query_stdout(&argv(
            "dnf -q --disablerepo=* repoquery --userinstalled --qf %{name}\n",
            &[],
        ))?;
        Ok(listing.split_whitespace().map(Into::into).collect())
    }

    fn is_busy(&self) -> bool {
        rpm::is_busy()
            || locks::is_locked(DNF5_LOCK)
            || DNF4_LOCKS.into_iter().any(locks::names_a_process)
    }

    fn broken(&self) -> Option<String> {
        rpm::broken()
    }

    fn can_simulate(&self) -> bool {
        user::is_root()
    }

    fn enabled_repositories(&self) -> Vec<EnabledRepository> {
        rpm::enabled_repositories("/etc/yum.repos.d")
    }

    fn offers(&self, patterns: &[String]) -> Result<BTreeMap<String, Offer>> {
        let command = "dnf -q --cacheonly --setopt=*.skip_if_unavailable=True \
            repoquery --available --qf %{name}|%{version}\n";
        let listing = query_stdout(&argv_for(command, patterns))?;
        let rows = listing.lines().filter_map(|line| fields(line, '|'));
        Ok(newest_offers(
            rows.map(|[name, version]| (name.into(), version.into())),
        ))
    }

    fn is_available(&self, name: &str) -> Result<bool> {
        let listing = query_stdout(&argv("dnf -q --cacheonly repoquery --available", &[name]))?;
        Ok(!listing.trim().is_empty())
    }

    fn relations(&self) -> Result<Vec<Relations>> {
        rpm::relations()
    }

    fn altered_files(&self, names: &[String]) -> Result<Vec<AlteredFile>> {
        rpm::altered_files(names)
    }

    fn owner(&self, file: &str) -> Option<Package> {
        rpm::owner(file)
    }

    fn simulate(&self, transaction: &Transaction, fresh: bool) -> Result<Effects> {
        let offline = if fresh { "" } else { " --cacheonly" };
        let command = format!("dnf --assumeno{offline} {}", install_arguments(transaction));
        let output = query_to_simulate(&argv_for(&command, &transaction.packages), fresh)?;
        // Answering no is an error to dnf, so the summary is the sign of success.
        let is_solved = output.succeeded() || output.stdout.contains(END_OF_TABLE);
        ensure!(is_solved, error_without_advice(&output));
        Ok(Effects {
            size: super::sizes::of_dnf(&format!("{}{}", output.stdout, output.stderr)),
            ..parse_table(&output.stdout)
        })
    }

    fn removable(&self, candidates: BTreeSet<String>) -> Result<BTreeSet<String>> {
        rpm::removable(candidates)
    }
}

/// dnf ends with options to try, which are no use to somebody who did not type the command.
fn error_without_advice(output: &Output) -> String {
    let mut lines = output
        .stderr
        .lines()
        .take_while(|line| !line.to_lowercase().contains("try to add"));
    error_summary(&Output {
        status: output.status,
        stdout: String::new(),
        stderr: lines.join("\n"),
    })
}

/// Reads the table of a transaction. A heading is not indented, a row is by one space, and what
/// belongs to the row above is by more.
pub fn parse_table(output: &str) -> Effects {
    let mut effects = Effects::default();
    let mut section = "";
    let mut package = "";
    for line in output.lines() {
        if line.starts_with(END_OF_TABLE) {
            break;
        }
        let columns = line.split_whitespace().collect_vec();
        let Some(&first) = columns.first() else {
            continue;
        };
        if !line.starts_with(' ') {
            section = first.trim_end_matches(':');
        } else if !line.starts_with("  ") {
            package = first;
            match section {
                "Installing" => effects.installs.push(package.into()),
                "Upgrading" | "Downgrading" | "Reinstalling" => {
                    effects.upgrades.push(package.into())
                }
                "Removing" => effects.removes.push(package.into()),
                _ => {}
            }
            note_version(&mut effects, package, &columns[1..]);
        } else if let Some(replaced) = replaced_package(&columns) {
            // dnf 5 lists a package's own old version too.
            if replaced != package {
                effects.removes.push(replaced.into());
            }
        } else {
            // After a long name, dnf 4 goes on in the next line.
            note_version(&mut effects, package, &columns);
        }
    }
    effects
}

/// `columns` follow a package's name: its architecture, its version and the rest.
fn note_version(effects: &mut Effects, package: &str, columns: &[&str]) {
    let mut arriving = effects.installs.iter().chain(&effects.upgrades);
    if let [_arch, version, ..] = columns
        && arriving.any(|name| name == package)
    {
        let without_epoch = version.rsplit(':').next().unwrap_or(version);
        effects
            .versions
            .entry(package.into())
            .or_insert(without_epoch.into());
    }
}

/// dnf 4 writes "replacing name.arch version", and dnf 5 "replacing name arch version ...".
fn replaced_package<'a>(columns: &[&'a str]) -> Option<&'a str> {
    let ["replacing", old, details @ ..] = columns else {
        return None;
    };
    if details.len() > 1 {
        return Some(old);
    }
    let (name, _arch) = old.rsplit_once('.').unwrap_or((old, ""));
    Some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dnf_4s_table_is_read() {
        let effects = parse_table(include_str!("../../../tests/samples/packages/dnf"));
        assert_eq!(effects.installs, ["pocl"]);
        assert_eq!(effects.upgrades, ["glibc"]);
        assert_eq!(effects.removes, ["old", "other"]);
    }

    #[test]
    fn dnf_5s_own_old_version_is_no_removal() {
        let table = [
            "Upgrading:",
            " glibc x86_64 2.40 updates 2 MiB",
            "   replacing glibc x86_64 2.39 fedora 2 MiB",
            "   replacing python3.9 x86_64 1 fedora 1 MiB",
            "Transaction Summary:",
            "Installing:",
            " late noarch 1",
        ];
        let effects = parse_table(&table.join("\n"));
        assert!(effects.installs.is_empty());
        assert_eq!(effects.upgrades, ["glibc"]);
        assert_eq!(effects.removes, ["python3.9"]);
    }

    #[test]
    fn an_error_ends_before_the_options_to_try() {
        let output = Output {
            status: Some(1),
            stdout: " progress\n".into(),
            stderr: "No match: x\nYou can try to add to command line:\n  --skip-broken\n".into(),
        };
        assert_eq!(error_without_advice(&output), "No match: x");
    }

    #[test]
    fn locks_and_exclusions_are_holds() {
        let dnf4 =
            "\n# Added lock on Fri\nmesa-libOpenCL-0:25.1-2.fc44.*\n!pocl-0:7.0-1.*\nrocm*\n";
        let settings = "[main]\nexcludepkgs=kernel*, nvidia\n[[packages]]\nname = \"ocl-icd\"\n";
        assert_eq!(
            parse_held(dnf4, settings),
            ["mesa-libOpenCL", "rocm*", "kernel*", "nvidia", "ocl-icd"]
        );
    }
}

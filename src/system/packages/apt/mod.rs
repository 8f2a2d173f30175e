//! apt, on Debian, Ubuntu and their derivatives.

mod offers;
mod removable;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::REMOVAL_REFUSED;
use super::damage::{self, AlteredFile, Relations};
use super::dpkg::{self, Half, Record};
use super::{
    Argv, Backend, EnabledRepository, Invocation, Mark, Scratch, apt_sources, argv, argv_for,
    locks, query, query_stdout, sizes,
};
use crate::facts::{
    Effects, Offer, Package, PackageStates, PackageStatus, Transaction, is_package_name,
};
use crate::system::files;

/// The start of a command that changes packages. It never asks about a changed configuration file.
const CHANGE: &str = "apt-get -y -o Dpkg::Options::=--force-confold";
/// Holds even where the machine is set up to autoremove.
const NO_AUTOREMOVE: &str = "--no-auto-remove";
const LOCKS: [&str; 3] = [
    "/var/lib/dpkg/lock-frontend",
    "/var/lib/dpkg/lock",
    "/var/cache/apt/archives/lock",
];
/// Where apt notes which packages are automatic.
const MARKS: &str = "/var/lib/apt/extended_states";

/// The [`Backend`] for apt.
pub struct Apt;

fn install_arguments(transaction: &Transaction) -> String {
    // A deleted ICD file is a conffile, which a plain reinstall leaves deleted.
    let again = if transaction.reinstall {
        " --reinstall -o Dpkg::Options::=--force-confmiss"
    } else {
        ""
    };
    let suite = match &transaction.suite {
        Some(suite) => format!(" -t {suite}"),
        None => String::new(),
    };
    format!("install --no-install-recommends {NO_AUTOREMOVE}{again}{suite}")
}

/// Options that make apt give up, with its lock held and before dpkg starts, if it would remove any other package.
fn removing_at_most(granted: &[String]) -> Argv {
    let mut guards = argv("-o DPkg::Lock::Timeout=0", &[]);
    if granted.is_empty() {
        return guards;
    }
    // This version of the hook's protocol leaves out the architecture.
    let names: Vec<_> = granted
        .iter()
        .filter(|name| is_package_name(name))
        .map(|name| without_architecture(name))
        .collect();
    let program = format!(
        r#"$NF == "**REMOVE**" && !index(granted, " " $1 " ") {{
        print "E: {REMOVAL_REFUSED} " $1; refused = 1 }} END {{ exit refused }}"#
    );
    let hook = format!(
        "DPkg::Pre-Install-Pkgs::=awk -v granted=' {} ' '{}'",
        names.join(" "),
        program.replace('\n', "")
    );
    guards.extend(argv("-o DPkg::Tools::Options::awk::Version=2 -o", &[&hook]));
    guards
}

impl Backend for Apt {
    fn refresh(&self) -> Option<Argv> {
        // Otherwise a server that cannot be reached is only a warning.
        Some(argv("apt-get update -o APT::Update::Error-Mode=any", &[]))
    }

    fn refresh_only(&self, path: &str, _: &str) -> Option<Argv> {
        let only = format!("Dir::Etc::SourceList={path}");
        let others_stay = "-o Dir::Etc::SourceParts=- -o APT::Get::List-Cleanup=0 -o";
        Some([self.refresh()?, argv(others_stay, &[&only])].concat())
    }

    fn fetch(&self, transaction: &Transaction, _: bool) -> Result<Invocation> {
        let command = format!(
            "apt-get --download-only -y {}",
            install_arguments(transaction)
        );
        Ok(argv_for(&command, &transaction.packages).into())
    }

    fn install(&self, transaction: &Transaction, may_remove: &[String]) -> Invocation {
        let no_remove = if may_remove.is_empty() {
            " --no-remove"
        } else {
            ""
        };
        let command = format!("{CHANGE} {}{no_remove}", install_arguments(transaction));
        Invocation {
            guards: removing_at_most(may_remove),
            ..argv_for(&command, &transaction.packages).into()
        }
    }

    fn remove(&self, names: &[String], purge: bool) -> Argv {
        // apt would first try to finish any half-installed package, and give up if that fails.
        if purge && let Some(leftovers) = dpkg::names_if_only_leftovers(names) {
            return argv_for("dpkg --purge", &leftovers);
        }
        let verb = if purge { "purge" } else { "remove" };
        // apt protects the 32-bit twin of a basic library as if the system needed that too.
        let has_twin = names.iter().any(|name| name.ends_with(":i386"));
        let permission = if has_twin {
            " --allow-remove-essential"
        } else {
            ""
        };
        argv_for(
            &format!("{CHANGE} {verb} {NO_AUTOREMOVE}{permission}"),
            names,
        )
    }

    /// apt marks packages as manual before it removes them, which after a kill would look like the user's wish.
    /// So it works on a copy of its marks until dpkg has finished.
    fn guarded_remove(&self, names: &[String], purge: bool) -> Invocation {
        let command = self.remove(names, purge);
        if command[0] == "dpkg" {
            return command.into();
        }
        let mut guards = removing_at_most(names);
        let copy = format!("{MARKS}.cldoctor");
        let copied = std::fs::copy(MARKS, &copy);
        if copied.is_ok() {
            let redirect = format!("Dir::State::extended_states={copy}");
            let finish = format!("DPkg::Post-Invoke::=mv -f {copy} {MARKS}");
            guards.extend(argv("-o", &[&redirect, "-o", &finish]));
        }
        Invocation {
            argv: command,
            guards,
            _scratch: Some(Scratch(copy.into())),
            ..Invocation::default()
        }
    }

    fn mark(&self, mark: Mark, names: &[String]) -> Option<Argv> {
        let command = match mark {
            Mark::Manual => "apt-mark manual",
            Mark::Automatic => "apt-mark auto",
            Mark::Held => "apt-mark hold",
        };
        Some(argv_for(command, names))
    }

    fn recover(&self) -> Vec<Argv> {
        let fix_broken =
            format!("{CHANGE} install --fix-broken --no-remove --no-install-recommends");
        vec![
            argv("dpkg --force-confold --configure -a", &[]),
            argv(&fix_broken, &[]),
        ]
    }

    fn finish_half_packages(&self) -> Result<Vec<Argv>> {
        let records = dpkg::records()?;
        // A hold cannot mean that a package should stay half installed. The ledger puts it back.
        let reinstall = format!(
            "{CHANGE} install --reinstall --fix-broken --no-remove --no-install-recommends \
            --allow-change-held-packages"
        );
        let mut commands = Vec::new();
        for (half, command) in [
            (Half::Removed, "dpkg --remove"),
            (Half::Unpacked, &reinstall),
        ] {
            let chosen = records.iter().filter(|record| record.half == Some(half));
            let names: Vec<_> = chosen.map(|record| record.dpkg_name.clone()).collect();
            if !names.is_empty() {
                commands.push(argv_for(command, &names));
            }
        }
        Ok(commands)
    }

    fn records(&self) -> Result<PackageStates> {
        Ok(dpkg::records()?
            .into_iter()
            .map(|record| (record.name, record.state))
            .collect())
    }

    fn requested(&self) -> Result<BTreeSet<String>> {
        let listing = query_stdout(&argv("apt-mark showmanual", &[]))?;
        let mut requested: BTreeSet<_> = listing.lines().map(String::from).collect();
        // After a kill, apt does not see the packages that are only in dpkg's journal, but has saved their marks.
        if dpkg::has_a_journal() {
            let marks = files::text(MARKS).unwrap_or_default();
            let names = dpkg::records()?.into_iter().map(|record| record.name);
            requested.extend(names.filter(|name| !is_marked_automatic(&marks, name)));
        }
        Ok(requested)
    }

    fn is_busy(&self) -> bool {
        LOCKS.into_iter().any(locks::is_locked)
    }

    fn broken(&self) -> Option<String> {
        if dpkg::has_a_journal() {
            return Some(message!(dpkg_interrupted));
        }
        let records = dpkg::records().ok()?;
        let unfinished = records
            .iter()
            .find(|record| record.state.status == PackageStatus::Unfinished)?;
        Some(message!(dpkg_half_installed, name = unfinished.name))
    }

    fn written_at(&self) -> Option<jiff::Timestamp> {
        ["/var/lib/dpkg/status", "/var/lib/dpkg/updates"]
            .into_iter()
            .filter_map(files::modified)
            .max()
    }

    fn can_simulate(&self) -> bool {
        files::entries("/var/lib/apt/lists")
            .iter()
            .any(|list| files::name(list).contains("_Packages"))
    }

    fn enabled_repositories(&self) -> Vec<EnabledRepository> {
        let at_address = |source: crate::facts::AptSource| EnabledRepository {
            id: None,
            url: Some(source.uri),
        };
        apt_sources::all().into_iter().map(at_address).collect()
    }

    fn offers(&self, patterns: &[String]) -> Result<BTreeMap<String, Offer>> {
        // It fails only to say that it knows none of them.
        let output = query(&argv_for("apt-cache --no-all-versions show", patterns))?;
        Ok(offers::parse(&output.stdout))
    }

    fn is_available(&self, name: &str) -> Result<bool> {
        let versions = query_stdout(&argv("apt-cache madison", &[name]))?;
        Ok(versions.lines().any(|line| line.ends_with("Packages")))
    }

    fn owner(&self, file: &str) -> Option<Package> {
        // With /usr merged, dpkg may know the file under either spelling.
        let pattern = if file.starts_with('/') {
            format!("*{}", file.trim_start_matches("/usr"))
        } else {
            format!("*/{file}")
        };
        let listing = query_stdout(&argv("dpkg-query --search", &[&pattern])).ok()?;
        let owner = parse_first_owner(&listing)?;
        let installed = <dyn Backend>::installed(self).ok()?;
        let (name, version) = installed
            .get_key_value(owner)
            .or(installed.get_key_value(without_architecture(owner)))?;
        Some(Package {
            name: name.clone(),
            version: version.clone(),
        })
    }

    fn relations(&self) -> Result<Vec<Relations>> {
        let relations = |record: Record| Relations {
            name: record.name,
            provides: record.provides,
            needs: record.depends.concat(),
        };
        Ok(dpkg::present_records()?
            .into_iter()
            .map(relations)
            .collect())
    }

    fn altered_files(&self, names: &[String]) -> Result<Vec<AlteredFile>> {
        // dpkg wants the architecture of a package that is installed for several.
        let records = dpkg::records()?;
        let chosen = records.iter().filter(|record| names.contains(&record.name));
        let names: Vec<_> = chosen.map(|record| record.dpkg_name.clone()).collect();
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let output = query(&argv_for("dpkg --verify", &names))?;
        Ok(damage::parse_verification(&output.stdout))
    }

    fn simulate(&self, transaction: &Transaction, fresh: bool) -> Result<Effects> {
        let arguments = install_arguments(transaction);
        let mut effects = simulation(&arguments, &transaction.packages)?;
        if !fresh {
            // A simulation leaves the sizes out. This changes nothing either.
            let command = format!("apt-get --print-uris {arguments}");
            let summary = query(&argv_for(&command, &transaction.packages))?;
            effects.size = sizes::of_apt(&summary.stdout);
        }
        Ok(effects)
    }

    fn removable(&self, candidates: BTreeSet<String>) -> Result<BTreeSet<String>> {
        removable::among(candidates)
    }
}

/// `marks` is the text of apt's file, with a paragraph for each package.
fn is_marked_automatic(marks: &str, package: &str) -> bool {
    let heading = format!("Package: {}\n", without_architecture(package));
    marks
        .split("\n\n")
        .any(|paragraph| paragraph.starts_with(&heading) && paragraph.contains("Auto-Installed: 1"))
}

fn without_architecture(package: &str) -> &str {
    package.split(':').next().unwrap_or(package)
}

/// Reads the output of `dpkg-query --search`, whose lines are `a, b: /path`.
fn parse_first_owner(listing: &str) -> Option<&str> {
    let line = listing.lines().find(|line| !line.contains("diversion"))?;
    let (owners, _path) = line.split_once(": ")?;
    owners.split(", ").next()
}

fn simulation(arguments: &str, packages: &[String]) -> Result<Effects> {
    let command = argv_for(&format!("apt-get --simulate {arguments}"), packages);
    Ok(parse_simulation(&query_stdout(&command)?))
}

/// Reads the output of `apt-get --simulate`.
pub fn parse_simulation(output: &str) -> Effects {
    let mut effects = Effects::default();
    for line in output.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            // The version that is there now stands in square brackets.
            ["Inst", name, old, ..] if old.starts_with('[') => effects.upgrades.push(name.into()),
            ["Inst", name, ..] => effects.installs.push(name.into()),
            ["Remv" | "Purg", name, ..] => effects.removes.push(name.into()),
            _ => {}
        }
        if let Some((name, version, origins)) = parse_arrival(line) {
            effects.versions.insert(name.into(), version.into());
            effects.origins.insert(name.into(), origins);
        }
    }
    effects
}

/// The name, version and origins in `Inst a [1] (2 Debian:13/stable, NVIDIA CUDA:host [amd64])`.
fn parse_arrival(line: &str) -> Option<(&str, &str, Vec<String>)> {
    let (name, rest) = line.strip_prefix("Inst ")?.split_once(' ')?;
    let (version, archives) = rest.split_once('(')?.1.split_once(' ')?;
    let archives = archives.split_once('[')?.0.split(", ");
    let origins =
        archives.map(|archive| archive.split(':').next().unwrap_or(archive).trim().into());
    Some((name, version, origins.collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_simulation_lists_installs_upgrades_and_removals() {
        let effects = parse_simulation(include_str!("../../../../tests/samples/packages/apt"));
        assert_eq!(effects.installs, ["clinfo"]);
        assert_eq!(effects.upgrades, ["libc6"]);
        assert_eq!(effects.removes, ["pocl-opencl-icd"]);
        assert_eq!(effects.versions["libc6"], "2.36-10");
        assert_eq!(effects.origins["clinfo"], ["Debian"]);
        assert_eq!(parse_simulation("Purg a [1]\nConf b (1)\n").removes, ["a"]);
    }

    #[test]
    fn a_diversion_is_no_owner() {
        let listing = "diversion by x from: /usr/lib/a.so\nliba:amd64, libb: /usr/lib/a.so\n";
        assert_eq!(parse_first_owner(listing), Some("liba:amd64"));
    }

    #[test]
    fn marks_are_read_by_whole_names() {
        let marks = "Package: libc6\nAuto-Installed: 1\n\nPackage: clang\nAuto-Installed: 0\n";
        assert!(is_marked_automatic(marks, "libc6:i386"));
        assert!(!is_marked_automatic(marks, "libc"));
        assert!(!is_marked_automatic(marks, "clang"));
    }

    #[test]
    fn an_installation_removes_only_what_was_granted() {
        let transaction = Transaction {
            packages: vec!["pocl".into()],
            ..Transaction::default()
        };
        let strict = Apt.install(&transaction, &[]);
        assert!(strict.argv.ends_with(&argv("--no-remove pocl", &[])));

        let granted = Apt.install(&transaction, &["old:i386".into(), "it's".into()]);
        assert!(!granted.argv.contains(&"--no-remove".into()));
        let hook = granted.guards.last().unwrap();
        assert!(hook.starts_with("DPkg::Pre-Install-Pkgs::=awk -v granted=' old ' "));
    }
}

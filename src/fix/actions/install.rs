//! One package transaction: simulated again, held to the consent, downloaded, run and recorded.
//!
//! Its way back is in `revert_packages.rs`.

use std::fs;
use std::io::{self, Read};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Act, ActionContext, claimed_files};
use crate::db::{Db, Derivative, Distribution, Download, OsTarget, Recipe, package_pattern};
use crate::facts::{Effects, PackageStates, Transaction, is_package_name, text};
use crate::fix::consent::Consent;
use crate::fix::helper::message::{Event, emit};
use crate::fix::helper::{Helper, runner};
use crate::fix::operations::{Fetch, Operations, Pin};
use crate::fix::receipt::PackageChange;
use crate::fix::way_back::listed;
use crate::fix::{nvidia_packages, pins};
use crate::gather::os;
use crate::system::files::{self, Rights};
use crate::system::packages::{argv, damage};

/// Where checked package files wait for the package manager.
pub const DOWNLOADS: &str = "/var/lib/cldoctor/downloads";

/// Installs or reinstalls packages, and package files that are downloaded, in one transaction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
pub struct Install {
    pub transaction: Transaction,
    /// Those of its packages that are left out if the archive no longer has them.
    pub optional: Vec<String>,
    pub downloads: Vec<Download>,
    /// What the plan shows that it removes.
    pub removes: Vec<String>,
    /// Its packages set a repository up.
    pub adds_a_source: bool,
}

impl Install {
    /// The transaction with the downloaded files added to it.
    pub fn whole(&self) -> Transaction {
        let mut transaction = self.transaction.clone();
        transaction
            .packages
            .extend(self.downloads.iter().map(staged_path));
        transaction
    }

    pub fn without_optional(&self) -> Self {
        let mut required = self.clone();
        required.optional.clear();
        required
            .transaction
            .packages
            .retain(|name| !self.optional.contains(name));
        required
    }

    /// Headers can pull in the core of a newer kernel, which would then boot without most of its
    /// modules. This adds those of the kernel's other parts that the machine has for its present one.
    pub fn with_whole_kernel(
        &self,
        effects: &Effects,
        target: &OsTarget,
        is_installed: impl Fn(&str) -> bool,
    ) -> Option<Self> {
        let (core, others) = target.distribution?.kernel_parts.split_first()?;
        let version = effects.versions.get(core)?;
        let mut whole = self.clone();
        for part in others {
            let name = format!("{part}-{version}");
            let is_coming =
                effects.versions.contains_key(part) || self.transaction.packages.contains(&name);
            if is_installed(part) && !is_coming {
                whole.transaction.packages.push(name);
            }
        }
        (whole != *self).then_some(whole)
    }

    pub fn ensure_holds_kept(effects: &Effects, is_held: impl Fn(&str) -> bool) -> Result<()> {
        for name in effects.upgrades.iter().chain(&effects.removes) {
            ensure!(!is_held(name), message!(install_changes_held_package, name));
        }
        Ok(())
    }

    /// The transaction that can be made with the lists as they are now, and what it would do.
    fn simulate(
        &self,
        context: &ActionContext,
        now: &PackageStates,
    ) -> Result<(Transaction, Effects)> {
        let effects = match context.backend()?.effects(&self.whole(), true) {
            Ok(effects) => effects,
            Err(error) if self.optional.is_empty() || runner::was_stopped(&error) => {
                return Err(error.context(message!(install_simulation_failed)));
            }
            Err(_) => return self.without_optional().simulate(context, now),
        };
        match self.with_whole_kernel(&effects, &context.os_target, |name| now.contains_key(name)) {
            Some(with_kernel) => with_kernel.simulate(context, now),
            None => Ok((self.whole(), effects)),
        }
    }

    fn run_transaction(&self, helper: &mut Helper) -> Result<()> {
        let context = helper.context();
        let granted = helper.granted.clone();
        helper.record::<Self>(PackageChange::new(context.manager()?))?;
        let mut ledger = helper.ledger()?;
        let (before, (transaction, effects)) = ledger.when_stable(|now| {
            if let Some(reason) = ledger.backend.broken() {
                bail!(message!(install_database_broken, reason));
            }
            let (transaction, effects) = self.simulate(&context, now)?;
            granted.ensure_covers(&effects, &context.os_target)?;
            ensure_allowed_here(&effects, now, &context)?;
            let mut download = ledger.backend.fetch(&transaction, false)?;
            download.package_count = effects.installs.len() + effects.upgrades.len();
            emit(Event::Phase(message!(install_phase_downloading)));
            ledger.runner.fetch(&download)?;
            ledger.keep_edited_files(&overwritten_or_removed(&transaction, &effects), now)?;
            Ok((transaction, effects))
        })?;
        ledger.runner.check_interrupt()?;
        self.note_surprises(&effects);
        ledger.change.stays.extend(effects.upgrades.clone());
        let mut command = ledger.backend.install(&transaction, &effects.removes);
        command.package_count = effects.installs.len() + effects.upgrades.len();
        emit(Event::Phase(message!(install_phase_installing)));
        ledger.run(&before, &effects, &transaction.packages, &command)
    }

    /// Tells the user of removals that the plan did not show, and of those that cannot be undone.
    fn note_surprises(&self, effects: &Effects) {
        let mut unforeseen = effects.removes.clone();
        unforeseen.retain(|name| !self.removes.contains(name));
        if !unforeseen.is_empty() {
            let packages = listed(&unforeseen);
            emit(Event::Note(message!(install_also_removes, packages)));
        }
        if !effects.lost.is_empty() {
            let packages = listed(&effects.lost);
            emit(Event::Note(message!(install_removal_is_final, packages)));
        }
    }
}

impl Act for Install {
    type Change = PackageChange;

    fn describe(&self, _: &Db) -> String {
        let mut names = self.transaction.packages.clone();
        names.extend(self.downloads.iter().map(Download::file_name));
        let packages = names.join(", ");
        if self.transaction.reinstall {
            message!(install_again_step, packages)
        } else {
            message!(install_step, packages)
        }
    }

    fn consent(&self) -> Option<Consent> {
        let is_new_source = self.adds_a_source || !self.downloads.is_empty();
        is_new_source.then_some(Consent::NewSource)
    }

    fn operations(&self, context: &ActionContext) -> Result<Operations> {
        let installation = context.backend()?.install(&self.whole(), &self.removes);
        let mut operations = Operations::running([installation.argv]);
        for download in &self.downloads {
            operations.fetches.push(Fetch {
                url: download.url.clone(),
                pin: Pin::Sha256(download.sha256.to_lowercase()),
                path: staged_path(download),
            });
        }
        // Vendors' own files go to /usr/local, and not all of them tell the linker.
        if !self.downloads.is_empty() {
            operations.commands.push(argv("ldconfig", &[]));
        }
        Ok(operations)
    }

    fn validate(&self, context: &ActionContext) -> Result<()> {
        let backend = context.backend()?;
        let installed = backend.installed()?;
        if let Some(suite) = &self.transaction.suite {
            ensure!(
                context.os_target.backports_suite().as_ref() == Some(suite),
                message!(install_unknown_suite, suite = format!("{suite:?}"))
            );
        }
        for name in &self.transaction.packages {
            ensure!(
                is_package_name(name),
                message!(install_invalid_package_name, name = format!("{name:?}"))
            );
            // The 32-bit twin of a package is as good as the package.
            let native_name = name.strip_suffix(":i386").unwrap_or(name);
            ensure!(
                installed.contains_key(name)
                    || installed.contains_key(native_name)
                    || is_in_database(native_name, context),
                message!(install_package_in_no_recipe, name)
            );
            ensure!(
                !(name.contains("nvidia") && os::run_installer()),
                message!(install_over_run_installer)
            );
            if self.transaction.reinstall {
                let is_damaged = damage::is_damaged(backend, std::slice::from_ref(name))?;
                ensure!(is_damaged, message!(install_files_intact, name));
            }
        }
        for download in &self.downloads {
            let is_known = context
                .db
                .recipe
                .iter()
                .any(|recipe| recipe.downloads.contains(download));
            ensure!(
                is_known,
                message!(
                    install_download_in_no_recipe,
                    url = text::without_passwords(&download.url)
                )
            );
        }
        Ok(())
    }

    fn apply(&self, operations: &Operations, helper: &mut Helper) -> Result<()> {
        for fetch in &operations.fetches {
            stage_download(helper, fetch)?;
        }
        let backend = helper.context().backend()?;
        let candidates = claimed_files::record_candidates(helper, backend)?;
        let result = self.run_transaction(helper);
        claimed_files::strike_out_unclaimed(helper, backend, &candidates);
        result?;
        // The first command is the transaction itself.
        helper.runner.run_all(&operations.commands[1..])
    }
}

fn staged_path(download: &Download) -> String {
    format!("{DOWNLOADS}/{}", download.file_name())
}

/// The packages whose edited files would be lost.
fn overwritten_or_removed(transaction: &Transaction, effects: &Effects) -> Vec<String> {
    let mut names = Vec::new();
    if transaction.reinstall {
        names.extend_from_slice(&transaction.packages);
    }
    names.extend_from_slice(&effects.removes);
    names
}

fn is_in_database(name: &str, context: &ActionContext) -> bool {
    let target = &context.os_target;
    let of_recipes = context.db.recipe.iter().flat_map(Recipe::all_packages);
    let of_repositories = context
        .db
        .repository
        .iter()
        .flat_map(|entry| &entry.release_package);
    let of_distribution = target
        .distribution
        .into_iter()
        .flat_map(Distribution::all_packages);
    let of_derivative = target
        .derivative
        .into_iter()
        .flat_map(Derivative::all_packages);
    let mut known = of_recipes
        .chain(of_repositories)
        .chain(of_distribution)
        .chain(of_derivative);
    let mut kernel_parts = target
        .distribution
        .iter()
        .flat_map(|entry| &entry.kernel_parts);
    known.any(|template| text::glob_match(&package_pattern(template), name))
        || kernel_parts.any(|part| text::glob_match(&format!("{part}-[0-9]*"), name))
}

/// Refuses what no consent can allow.
fn ensure_allowed_here(
    effects: &Effects,
    now: &PackageStates,
    context: &ActionContext,
) -> Result<()> {
    Install::ensure_holds_kept(effects, |name| {
        now.get(name).is_some_and(|state| state.held)
    })?;
    nvidia_packages::ensure_sound(effects, context)?;
    if Consent::for_effects(effects, &context.os_target).contains(&Consent::KernelDriver) {
        let system = os::system();
        let is_a_whole_machine = system.container.is_none() && !system.wsl;
        ensure!(is_a_whole_machine, message!(install_kernel_driver_in_guest));
    }
    Ok(())
}

/// Copies a downloaded file to where only root can write, and checks the copy.
fn stage_download(helper: &Helper, fetch: &Fetch) -> Result<()> {
    let source = files::open(helper.downloaded(fetch)?)?;
    fs::create_dir_all(DOWNLOADS)?;
    let mut copy = tempfile::NamedTempFile::new_in(DOWNLOADS)?;
    io::copy(&mut source.take(pins::size_limit(&fetch.pin)), &mut copy)
        .with_context(|| message!(write_files_cannot_write, path = fetch.path))?;
    // The usual error shows the checksum, and a link may have led to a file only root can read.
    ensure!(
        pins::verify(copy.path(), fetch).is_ok(),
        message!(install_copy_lacks_checksum, url = fetch.shown_url())
    );
    Rights::PUBLIC.give_to(copy.path())?;
    copy.persist(&fetch.path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fix::actions::test_support::{commands, debian, macos};

    const APT_INSTALL: &str = "apt-get -y -o Dpkg::Options::=--force-confold \
        install --no-install-recommends --no-auto-remove";

    fn install_pocl() -> Install {
        let mut install = Install::default();
        install.transaction.packages.push("pocl-opencl-icd".into());
        install
    }

    #[test]
    fn apt_may_remove_only_if_the_plan_shows_a_removal() {
        let mut install = install_pocl();
        assert_eq!(
            commands(&install, &debian()),
            [format!("{APT_INSTALL} --no-remove pocl-opencl-icd")]
        );
        install.removes.push("other".into());
        assert_eq!(
            commands(&install, &debian()),
            [format!("{APT_INSTALL} pocl-opencl-icd")]
        );
    }

    #[test]
    fn a_download_is_pinned_needs_consent_and_is_followed_by_ldconfig() {
        let download = Download {
            url: "https://vendor.invalid/a.deb".into(),
            sha256: "AB12".into(),
        };
        let install = Install {
            downloads: vec![download],
            ..Install::default()
        };
        assert_eq!(
            commands(&install, &debian()),
            [
                format!("{APT_INSTALL} --no-remove {DOWNLOADS}/a.deb"),
                "ldconfig".into()
            ]
        );
        let fetches = install.operations(&debian()).unwrap().fetches;
        assert_eq!(fetches[0].pin, Pin::Sha256("ab12".into()));
        assert_eq!(install.consent(), Some(Consent::NewSource));
    }

    #[test]
    fn refuses_a_system_without_a_package_manager() {
        assert!(install_pocl().validate(&macos()).is_err());
    }

    #[test]
    fn only_the_databases_packages_are_known() {
        assert!(is_in_database("pocl-opencl-icd", &debian()));
        assert!(is_in_database("linux-headers-6.1.0-28-amd64", &debian()));
        assert!(!is_in_database("openssh-server", &debian()));
    }

    #[test]
    fn a_held_package_is_neither_upgraded_nor_removed() {
        let effects = Effects {
            upgrades: vec!["upgraded".into()],
            removes: vec!["removed".into()],
            ..Effects::default()
        };
        for (held, is_allowed) in [("upgraded", false), ("removed", false), ("other", true)] {
            let result = Install::ensure_holds_kept(&effects, |name| name == held);
            assert_eq!(result.is_ok(), is_allowed, "{held}");
        }
    }
}

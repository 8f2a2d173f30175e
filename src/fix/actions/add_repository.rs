//! Adds one of the database's repositories with its pinned key.

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::{Act, ActionContext, Reversal, Revert, write_files};
use crate::db::{Db, Repository};
use crate::facts::{AptSource, PackageManager};
use crate::fix::consent::Consent;
use crate::fix::helper::Helper;
use crate::fix::openpgp::Keyring;
use crate::fix::operations::{Fetch, Operations, Pin, Write};
use crate::fix::pins;
use crate::fix::receipt::RpmKeyImported;
use crate::fix::undo::UndoContext;
use crate::system::packages::{apt_sources, argv, rpm};

/// Adds the repository that has this id in the database.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct AddRepository(pub String);

impl AddRepository {
    fn repository<'a>(&self, context: &ActionContext<'a>) -> Result<&'a Repository> {
        let id = format!("{:?}", self.0);
        context
            .db
            .repository(&self.0)
            .with_context(|| message!(add_repository_unknown, id))
    }

    /// The file that lists it, and the id that it has there.
    pub(super) fn source(&self, context: &ActionContext) -> Result<(String, String)> {
        let path = self.operations(context)?.writes.swap_remove(0).path;
        Ok((path, format!("cldoctor-{}", self.0)))
    }
}

impl Act for AddRepository {
    type Change = RpmKeyImported;

    fn describe(&self, db: &Db) -> String {
        let repository = match db.repository(&self.0) {
            Some(repository) => repository.name.to_string(),
            None => self.0.clone(),
        };
        message!(add_repository_step, repository)
    }

    fn consent(&self) -> Option<Consent> {
        Some(Consent::NewSource)
    }

    fn operations(&self, context: &ActionContext) -> Result<Operations> {
        let repository = self.repository(context)?;
        match context.manager()? {
            PackageManager::Apt => Ok(for_apt(repository)),
            PackageManager::Dnf => Ok(for_rpm(repository, "/etc/yum.repos.d")),
            PackageManager::Zypper => Ok(for_rpm(repository, "/etc/zypp/repos.d")),
            PackageManager::Pacman => bail!(message!(add_repository_not_for_pacman)),
        }
    }

    fn validate(&self, context: &ActionContext) -> Result<()> {
        self.operations(context).map(drop)
    }

    fn apply(&self, operations: &Operations, helper: &mut Helper) -> Result<()> {
        let is_for_apt = helper.context().manager()? == PackageManager::Apt;
        for fetch in &operations.fetches {
            let keyring = pins::keyring(&helper.downloaded(fetch)?, fetch)?;
            if is_for_apt {
                write_apt_key(helper, fetch, &keyring)?;
                continue;
            }
            // rpm reads only armoured keys, and then trusts each for every package.
            write_files::write(helper, &fetch.path, keyring.armoured().as_bytes(), false)?;
            for fingerprint in keyring.fingerprints() {
                if rpm::key_package(&fingerprint)?.is_none() {
                    helper.record::<Self>(RpmKeyImported { fingerprint })?;
                }
            }
        }
        write_files::write_all(helper, &operations.writes)?;
        helper.runner.run_all(&operations.commands)
    }
}

/// The vendor's own set-up may have left the file, and other sources may rely on what is in it.
fn write_apt_key(helper: &mut Helper, fetch: &Fetch, keyring: &Keyring) -> Result<()> {
    let present = Keyring::read(fetch.path.as_ref()).ok();
    let Some(present) = present else {
        return write_files::write(helper, &fetch.path, &keyring.packets(), false);
    };
    let has_all = keyring
        .fingerprints()
        .iter()
        .all(|key| present.fingerprints().contains(key));
    if has_all {
        return Ok(());
    }
    write_files::write(
        helper,
        &fetch.path,
        &[present.packets(), keyring.packets()].concat(),
        false,
    )
}

impl Revert for RpmKeyImported {
    fn reversal(&self, _: &UndoContext) -> Result<Reversal> {
        let Some(package) = rpm::key_package(&self.fingerprint)? else {
            return Ok(Reversal::default());
        };
        let description = message!(add_repository_key_undo, fingerprint = self.fingerprint);
        Ok(Reversal::doing(
            description,
            [argv("rpm --erase --allmatches", &[&package])],
        ))
    }
}

fn fetch_key(repository: &Repository, path: String) -> Fetch {
    Fetch {
        url: repository.key_url.clone(),
        pin: Pin::Keys(repository.fingerprints.clone()),
        path,
    }
}

fn for_apt(repository: &Repository) -> Operations {
    let Repository { id, url, .. } = repository;
    let keyring = repository
        .keyring
        .clone()
        .unwrap_or(format!("/etc/apt/keyrings/cldoctor-{id}.gpg"));
    let file = repository
        .file
        .clone()
        .unwrap_or(format!("cldoctor-{id}.sources"));
    let key = fetch_key(repository, keyring);
    let source = AptSource {
        uri: url.clone(),
        suite: repository.suite.clone().unwrap_or("/".into()),
        components: repository.components.clone(),
        signed_by: Some(key.path.clone()),
        ..AptSource::default()
    };
    let mut writes = vec![Write::new(
        format!("/etc/apt/sources.list.d/{file}"),
        apt_sources::stanza(&source),
    )];
    if let Some(priority) = repository.priority {
        let pin = format!(
            "Package: *\nPin: origin \"{}\"\nPin-Priority: {priority}\n",
            host_of(url)
        );
        writes.push(Write::new(
            format!("/etc/apt/preferences.d/cldoctor-{id}.pref"),
            pin,
        ));
    }
    Operations {
        fetches: vec![key],
        writes,
        commands: Vec::new(),
    }
}

fn host_of(url: &str) -> &str {
    let authority = url.split('/').nth(2).unwrap_or_default();
    let host_and_port = authority.rsplit('@').next().unwrap_or_default();
    host_and_port.split(':').next().unwrap_or_default()
}

/// dnf would import the key unasked; doing it here puts it in the plan and in the receipt.
fn for_rpm(repository: &Repository, folder: &str) -> Operations {
    let Repository { id, url, .. } = repository;
    let name = repository.name.english();
    let path = format!("/etc/pki/rpm-gpg/cldoctor-{id}.asc");
    let mut content = format!(
        "[cldoctor-{id}]\nname={name}\nbaseurl={url}\nenabled=1\ngpgcheck=1\ngpgkey=file://{path}\n"
    );
    if let Some(package) = &repository.release_package {
        content += &format!("includepkgs={package}\nskip_if_unavailable=True\n");
    }
    Operations {
        writes: vec![Write::new(format!("{folder}/cldoctor-{id}.repo"), content)],
        commands: vec![argv("rpm --import", &[&path])],
        fetches: vec![fetch_key(repository, path)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fix::actions::test_support::{assert_writes, commands, context_for, debian};

    #[test]
    fn apt_gets_a_source_that_only_the_pinned_key_may_sign() {
        let action = AddRepository("intel-oneapi-apt".into());
        let key = "/usr/share/keyrings/oneapi-archive-keyring.gpg";
        let path = "/etc/apt/sources.list.d/cldoctor-intel-oneapi-apt.sources";
        let content = format!(
            "Types: deb\nURIs: https://apt.repos.intel.com/oneapi\nSuites: all\n\
            Components: main\nSigned-By: {key}\n"
        );
        assert_writes(&action, &debian(), &[(path, &content)]);
        let fetch = &action.operations(&debian()).unwrap().fetches[0];
        assert_eq!(fetch.path, key);
        assert!(matches!(&fetch.pin, Pin::Keys(keys) if !keys.is_empty()));
    }

    #[test]
    fn rpm_imports_the_key() {
        let action = AddRepository("intel-oneapi-rpm".into());
        assert_eq!(
            commands(&action, &context_for("fedora")),
            ["rpm --import /etc/pki/rpm-gpg/cldoctor-intel-oneapi-rpm.asc"]
        );
    }

    #[test]
    fn its_files_are_the_same_in_every_language() {
        for context in [debian(), context_for("fedora")] {
            for repository in &context.db.repository {
                let contents = || {
                    let writes = AddRepository(repository.id.clone())
                        .operations(&context)
                        .unwrap()
                        .writes;
                    Vec::from_iter(writes.into_iter().map(|write| write.content))
                };
                for language in crate::messages::Language::all() {
                    assert_eq!(language.during(contents), contents());
                }
            }
        }
    }

    #[test]
    fn refuses_an_unknown_repository_and_any_for_pacman() {
        assert!(
            AddRepository("nonsense".into())
                .validate(&debian())
                .is_err()
        );
        let known = AddRepository("intel-oneapi-apt".into());
        assert!(known.validate(&debian()).is_ok());
        assert!(known.validate(&context_for("arch")).is_err());
    }

    #[test]
    fn a_host_has_no_user_port_or_path() {
        assert_eq!(
            host_of("https://me:pw@repo.invalid:8443/a/b"),
            "repo.invalid"
        );
    }
}

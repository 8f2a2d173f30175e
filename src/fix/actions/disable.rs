//! Takes an ICD file out of use, by giving it a name that the loader passes over.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Act, ActionContext, Reversal, Revert, write_files};
use crate::db::Db;
use crate::facts::{IcdFault, Library, text};
use crate::fix::helper::Helper;
use crate::fix::helper::message::{Event, emit};
use crate::fix::operations::Operations;
use crate::fix::receipt::FileMoved;
use crate::fix::undo::UndoContext;
use crate::gather::{os, probe};
use crate::system::files;
use crate::system::packages::argv;

/// Renames the ICD file at `path`, unless root finds that it lacks the `fault`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Disable {
    pub path: String,
    /// A free name in the same folder.
    pub to: String,
    pub fault: IcdFault,
}

impl Act for Disable {
    type Change = FileMoved;

    fn describe(&self, _: &Db) -> String {
        message!(disable_step, path = self.path)
    }

    fn operations(&self, _: &ActionContext) -> Result<Operations> {
        Ok(Operations::running([argv(
            "mv -T --no-clobber",
            &[&self.path, &self.to],
        )]))
    }

    fn validate(&self, _: &ActionContext) -> Result<()> {
        let Self { path, to, .. } = self;
        write_files::ensure_opencl_path(path)?;
        ensure!(
            path.ends_with(".icd"),
            message!(action_not_an_icd_file, path = format!("{path:?}"))
        );
        let suffix = to.strip_prefix(path).unwrap_or_default();
        ensure!(
            suffix.ends_with(".disabled") && !suffix.contains('/'),
            message!(disable_invalid_name, new_path = format!("{to:?}"))
        );
        Ok(())
    }

    fn apply(&self, operations: &Operations, helper: &mut Helper) -> Result<()> {
        let Self { path, to, .. } = self;
        ensure!(
            files::entry(path).is_ok(),
            message!(disable_file_gone, path)
        );
        ensure!(
            files::entry(to).is_err(),
            message!(disable_name_taken, new_path = to)
        );
        if self.works_for_root(helper.timeout) {
            emit(Event::Reminder(message!(disable_works_for_root, path)));
            return Ok(());
        }
        helper.record::<Self>(FileMoved {
            from: path.clone(),
            to: to.clone(),
            made_backup: false,
        })?;
        helper.runner.run_all(&operations.commands)
    }
}

impl Disable {
    /// The fault was seen by one user, who may lack rights and be unable to lift limits.
    fn works_for_root(&self, timeout: Duration) -> bool {
        let Some(icd) = os::icd_named_by(&self.path) else {
            return false;
        };
        match self.fault {
            IcdFault::NamesNoIcd => true,
            IcdFault::Crashes => lists_devices(vec![icd], timeout),
            IcdFault::CrashesBesideOthers => {
                lists_devices(icds_registered_in(text::folder_of(&self.path)), timeout)
            }
            IcdFault::Superfluous => false,
        }
    }
}

fn icds_registered_in(folder: &str) -> Vec<Library> {
    files::entries(folder)
        .into_iter()
        .map(files::show)
        .filter(|path| path.ends_with(".icd"))
        .filter_map(|path| os::icd_named_by(&path))
        .collect()
}

/// Only lists, since root does not know which devices the user's masks hide.
fn lists_devices(icds: Vec<Library>, timeout: Duration) -> bool {
    // Root must not load a library that another user controls.
    if icds.iter().any(|icd| !icd.trusted) {
        return false;
    }
    let only = Some(icds.into_iter().map(|icd| icd.path).collect());
    let setup = probe::Setup {
        only,
        without: probe::differences(),
        ..probe::Setup::default()
    };
    let patience = probe::Patience {
        clock: &probe::Clock::start(),
        silence: timeout,
        deadline: timeout * 2,
    };
    probe::run(&setup, patience).survived()
}

impl Revert for FileMoved {
    fn reversal(&self, _: &UndoContext) -> Result<Reversal> {
        let Self { from, to, .. } = self;
        if let Some(reversal) = write_files::out_of_reach(to) {
            return Ok(reversal);
        }
        if files::entry(from).is_ok() {
            return Ok(Reversal::limited(message!(
                disable_exists_again,
                path = from,
                new_path = to
            )));
        }
        let mut commands = vec![argv("mv -T", &[to, from])];
        if self.made_backup
            && let Some(backup) = newest_backup(to)
        {
            commands.push(argv("mv -T", &[&backup, to]));
        }
        Ok(Reversal::doing(
            message!(disable_undo, path = from),
            commands,
        ))
    }
}

/// The last of the numbered backups that `mv` has made of `path`.
fn newest_backup(path: &str) -> Option<String> {
    (1..)
        .map(|number| format!("{path}.~{number}~"))
        .take_while(|name| files::entry(name).is_ok())
        .last()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fix::actions::test_support::{commands, debian};

    fn disable(path: &str, to: &str) -> Disable {
        Disable {
            path: path.into(),
            to: to.into(),
            fault: IcdFault::Crashes,
        }
    }

    #[test]
    fn renames_without_overwriting() {
        let action = disable("/etc/OpenCL/a.icd", "/etc/OpenCL/a.icd.disabled");
        assert_eq!(
            commands(&action, &debian()),
            ["mv -T --no-clobber /etc/OpenCL/a.icd /etc/OpenCL/a.icd.disabled"]
        );
    }

    #[test]
    fn refuses_any_other_file_or_new_name() {
        for (path, to) in [
            ("/etc/a.icd", "/etc/a.icd.disabled"),
            ("/etc/OpenCL/a.txt", "/etc/OpenCL/a.txt.disabled"),
            ("/etc/OpenCL/a.icd", "/etc/OpenCL/b.icd.disabled"),
            ("/etc/OpenCL/a.icd", "/etc/OpenCL/a.icd/b.disabled"),
        ] {
            assert!(disable(path, to).validate(&debian()).is_err(), "{to}");
        }
    }
}

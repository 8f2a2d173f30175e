//! What every command shares: the database, and the way to the facts.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::args::{GlobalArgs, ScopeArgs, ViewArgs};
use super::terminal;
use crate::db::{Db, Overlay};
use crate::diagnose::diagnose;
use crate::diagnose::machine::Machine;
use crate::diagnose::verdict::{self, Requirements, Verdict};
use crate::facts::{Facts, Observed, VendorOrCpu, capture};
use crate::fix::cut_off;
use crate::fix::plan::{self, Plan, RuntimeOverrides};
use crate::gather::launcher::{Launcher, Viewpoint};
use crate::gather::{self, Options, Task};
use crate::system::{files, process};

/// The database and the common options of one run of cldoctor.
pub struct Session {
    pub db: Db,
    /// What `--db` adds to the built-in database.
    pub overlay: Option<Overlay>,
    pub verbose: bool,
    pub timeout: Duration,
}

impl Session {
    pub fn open(global: &GlobalArgs) -> Result<Self> {
        let overlay = global.db.as_deref().map(Overlay::read).transpose()?;
        Ok(Self {
            db: Db::load(overlay.as_ref())?,
            overlay,
            verbose: global.verbose,
            timeout: global.timeout,
        })
    }

    /// Looks at this machine, with a spinner meanwhile.
    pub fn examine(&self, view: &ViewArgs, image: &[VendorOrCpu], task: Task) -> Result<Facts> {
        let _spinner = terminal::spinner(&message!(cli_session_checking));
        let options = Options {
            app: view.app.clone(),
            image: image.into(),
            ..Options::new(self.timeout, task)
        };
        let viewpoint = Viewpoint {
            user: view.user.as_deref(),
            service: view.service.as_deref(),
            container: view.container.as_deref(),
        };
        let launcher = Launcher::new(&options, &self.db, self.overlay.as_ref());
        Ok(Facts {
            own_path: process::own_path_off_the_system_path(),
            ..launcher.examine(&viewpoint)?
        })
    }

    /// From a capture, or from a full check of this machine.
    pub fn facts(&self, scope: &ScopeArgs) -> Result<Facts> {
        if let Some(path) = &scope.from {
            return read_capture(path)
                .with_context(|| message!(cli_session_cannot_replay, path = path.display()));
        }
        let image: &[VendorOrCpu] = if scope.image { &scope.vendor } else { &[] };
        self.examine(&scope.view, image, Task::check(scope.dev))
    }

    pub fn judge<'a>(
        &'a self,
        facts: &'a Facts,
        wanted: &Requirements,
    ) -> Result<(Machine<'a>, Verdict)> {
        let machine = Machine::new(facts, &self.db);
        let verdict = verdict::judge(&machine, diagnose(&machine), wanted)?;
        Ok((machine, verdict))
    }

    /// Adds what is installed and on offer, unless that is known already.
    pub fn take_inventory(&self, facts: &mut Facts) {
        if facts.packages.inventory.is_some() {
            return;
        }
        gather::packages::take_inventory(facts, &self.db);
        if let Some(Observed::Known(inventory)) = &mut facts.packages.inventory {
            cut_off::note_interruption(inventory);
        }
    }

    /// Adds what the package manager has to say about the plan, until it has no more questions.
    pub fn ask_packages(
        &self,
        facts: &mut Facts,
        wanted: &Requirements,
        overrides: &RuntimeOverrides,
    ) -> Result<()> {
        let _spinner = terminal::spinner(&message!(cli_session_asking_packages));
        self.take_inventory(facts);
        loop {
            let (machine, verdict) = self.judge(facts, wanted)?;
            let Plan {
                unverified,
                unsimulated,
                ..
            } = plan::plan(&machine, &verdict, overrides)?;
            if !unverified.is_empty() {
                gather::packages::verify(facts, &self.db, unverified);
            } else if !unsimulated.is_empty() {
                gather::packages::simulate(facts, &self.db, unsimulated);
            } else {
                return Ok(());
            }
        }
    }
}

fn read_capture(path: &Path) -> Result<Facts> {
    capture::read(&files::read_input(path, capture::SIZE_LIMIT)?)
}

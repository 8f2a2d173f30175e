//! The one process that runs as root. [`client`] is the user's side of it.

pub mod client;
mod failed_build;
pub mod failure;
pub mod message;
mod output;
mod round;
pub mod runner;
#[cfg(windows)]
pub mod windows;

use std::io::{self, BufRead, Read};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use message::{Event, FixRequest, HelperRequest, HelperResult, UndoRequest, emit};
use runner::Runner;

use super::actions::{Act, ActionContext};
use super::consent::Granted;
use super::cut_off;
use super::ledger::Ledger;
use super::operations::Fetch;
use super::receipt::{self, Change, Receipt};
use super::undo::{self, UndoContext};
use crate::db::{Db, Overlay};
use crate::facts::text;
use crate::system::files::{self, MIB};
use crate::system::{interrupt, user};

pub const COMMAND: &str = "__apply";

/// What an action works with while it is applied or reverted.
pub struct Helper<'a> {
    pub db: &'a Db,
    pub runner: Runner,
    pub receipt: Receipt,
    /// The index in the receipt of the change that is being made or taken back.
    pub current: usize,
    pub granted: Granted,
    /// For each stage of a probe.
    pub timeout: Duration,
    downloaded: Option<String>,
}

impl<'a> Helper<'a> {
    fn new(db: &'a Db, runner: Runner, receipt: Receipt) -> Self {
        Self {
            db,
            runner,
            receipt,
            current: 0,
            granted: Granted::default(),
            timeout: Duration::ZERO,
            downloaded: None,
        }
    }

    /// Found anew each time, since a step can add a source or a kernel.
    pub fn context(&self) -> ActionContext<'a> {
        ActionContext::of_this_machine(self.db)
    }

    /// Saves the change that action `A` is about to make.
    pub fn record<A: Act<Change: Into<Change>>>(&mut self, change: A::Change) -> Result<()> {
        self.current = self.receipt.record(change.into())?;
        Ok(())
    }

    /// Saves how the change that was last recorded has turned out.
    pub fn amend<A: Act<Change: Into<Change>>>(&mut self, change: A::Change) -> Result<()> {
        self.receipt.changes[self.current].change = change.into();
        self.receipt.save()
    }

    /// For the current change, which must be about packages.
    pub fn ledger(&mut self) -> Result<Ledger<'_>> {
        Ledger::open(&mut self.receipt, self.current, &self.runner)
    }

    /// Where the user's process has put a download. It can still change there.
    pub fn downloaded(&self, fetch: &Fetch) -> Result<PathBuf> {
        let folder = self
            .downloaded
            .as_ref()
            .with_context(|| message!(helper_nothing_downloaded))?;
        Ok(files::native(folder).join(text::file_name(&fetch.path)))
    }
}

pub fn main() -> Result<()> {
    let _deferral = interrupt::defer();
    let result = match serve() {
        Ok(result) => result,
        Err(error) if runner::was_stopped(&error) => HelperResult::Cancelled,
        Err(error) => HelperResult::Failed(failure::explain(&error)),
    };
    emit(Event::Ended(result));
    Ok(())
}

fn serve() -> Result<HelperResult> {
    ensure!(user::is_root(), message!(helper_needs_root));
    #[cfg(unix)]
    nix::sys::stat::umask(nix::sys::stat::Mode::from_bits_truncate(0o022));
    // The caller's limits must not cut a package manager short.
    crate::system::limits::lift();
    let mut line = String::new();
    io::stdin().lock().take(4 * MIB).read_line(&mut line)?;
    let request: HelperRequest =
        serde_json::from_str(&line).with_context(|| message!(helper_unreadable_request))?;
    request.language().adopt();
    // The user's process closes the pipe when it is interrupted, or dies.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        interrupt::request();
    });
    let runner = Runner::start()?;
    match request {
        HelperRequest::Fix(request) => fix(request, runner),
        HelperRequest::Undo(request) => undo(request, runner),
    }
}

/// Brings the receipts of killed runs up to date, while the traces of those runs are still the latest.
fn settle_receipts(runner: &Runner) -> Result<()> {
    for mut receipt in cut_off::unfinished() {
        wait_for_package_managers(&receipt, runner)?;
        cut_off::settle(&mut receipt)?;
        receipt.save()?;
    }
    Ok(())
}

fn wait_for_package_managers(receipt: &Receipt, runner: &Runner) -> Result<()> {
    for backend in cut_off::backends(receipt) {
        runner.wait_for(backend)?;
    }
    Ok(())
}

/// The database, with the overlay in `folder` if only root can write to that.
fn load_trusted_db(folder: Option<String>) -> Result<Db> {
    let Some(folder) = folder else {
        return Db::load(None);
    };
    let overlay = Overlay::read(&files::native(folder))?;
    ensure!(overlay.trusted, message!(helper_untrusted_overlay));
    Db::load(Some(&overlay))
}

fn fix(request: FixRequest, runner: Runner) -> Result<HelperResult> {
    let db = load_trusted_db(request.overlay)?;
    settle_receipts(&runner)?;
    let receipt = match request.receipt {
        // Another fix in between keeps its place in the order of undoing.
        Some(number) if receipt::numbers().last() == Some(&number) => Receipt::load(number)?,
        _ => Receipt::begin(),
    };
    let helper = Helper {
        granted: request.granted,
        timeout: request.timeout,
        downloaded: request.downloaded,
        ..Helper::new(&db, runner, receipt)
    };
    round::run(helper, &request.actions, request.build_line.as_deref())
}

fn undo(request: UndoRequest, runner: Runner) -> Result<HelperResult> {
    wait_for_package_managers(&Receipt::load(request.receipt)?, &runner)?;
    // On a full disk this cannot be saved, and an undo must go on all the same.
    let _ = settle_receipts(&runner);
    let receipt = undo::load(request.receipt)?;
    let context = UndoContext {
        winget_failure: request.winget_failure,
        ..UndoContext::of(&receipt)
    };
    let db = Db::load(None)?;
    let mut helper = Helper::new(&db, runner, receipt);
    let outcome = undo::take_back(&mut helper, 0, context)?;
    if outcome.was_stopped {
        return Ok(HelperResult::Interrupted);
    }
    if outcome.failures.is_empty() {
        return Ok(HelperResult::Done);
    }
    helper.receipt.failed_undos += 1;
    helper.receipt.save()?;
    let lines = [outcome.failures, failure::dangers(&helper)].concat();
    Ok(HelperResult::Failed(lines.join("\n")))
}

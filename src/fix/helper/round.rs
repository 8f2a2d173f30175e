//! One round of a `fix` in the helper: each step in turn, and the way back if one fails.

use anyhow::{Context, Result, bail, ensure};

use super::message::{Event, HelperResult, emit};
use super::{Helper, failed_build, failure, runner};
use crate::fix::actions::{Action, ActionContext, DOWNLOADS};
use crate::fix::consent::Consent;
use crate::fix::receipt::{Change, Entry, Receipt};
use crate::fix::undo::{self, UndoContext};
use crate::messages;

pub fn run(
    mut helper: Helper,
    actions: &[Action],
    build_line: Option<&str>,
) -> Result<HelperResult> {
    let started = jiff::Timestamp::now();
    let first_change = helper.receipt.changes.len();
    let had_kernel_driver = helper.receipt.kernel_driver;
    let has_kernel_driver = actions
        .iter()
        .any(|action| matches!(action, Action::VerifyModule(_)));
    helper.receipt.kernel_driver |= has_kernel_driver;

    let applied = validate_and_apply(&mut helper, actions);
    drop_void_changes(&mut helper.receipt, first_change);
    let has_changed = helper.receipt.changes.len() > first_change;
    let result = match applied {
        Ok(()) => HelperResult::Done,
        Err(error) if runner::was_stopped(&error) => {
            if has_changed {
                HelperResult::Interrupted
            } else {
                HelperResult::Cancelled
            }
        }
        Err(error) => {
            let mut lines = vec![failure::explain(&error)];
            if let Some(build_line) = build_line {
                lines.extend(failed_build::keep(started, build_line));
            }
            lines.extend(roll_back(&mut helper, first_change, has_kernel_driver));
            HelperResult::Failed(lines.join("\n"))
        }
    };

    let _ = std::fs::remove_dir_all(DOWNLOADS);
    close_receipt(&mut helper.receipt, first_change, had_kernel_driver);
    Ok(result)
}

/// Changes are recorded before they are made, and some of this round's have come to nothing.
fn drop_void_changes(receipt: &mut Receipt, first_change: usize) {
    let mut this_round = receipt.changes.split_off(first_change);
    this_round.retain(|entry| !is_void(entry));
    receipt.changes.extend(this_round);
}

fn is_void(entry: &Entry) -> bool {
    entry.reverted || matches!(&entry.change, Change::Packages(change) if change.is_empty())
}

/// Saves the receipt for the last time, or discards an empty one.
fn close_receipt(receipt: &mut Receipt, first_change: usize, had_kernel_driver: bool) {
    if receipt.changes.is_empty() {
        receipt.discard();
        return;
    }
    let round_left_nothing = receipt
        .not_reverted()
        .all(|(index, _)| index < first_change);
    if round_left_nothing {
        receipt.kernel_driver = had_kernel_driver;
    }
    // Every change was saved as it was made, so only tidying is lost if this fails.
    let _ = receipt.save();
    emit(Event::Recorded(receipt.number));
}

fn validate_and_apply(helper: &mut Helper, actions: &[Action]) -> Result<()> {
    validate(helper, actions)?;
    for action in actions {
        if !action.completes_kernel_driver() {
            helper.runner.check_interrupt()?;
        }
        let step = action.describe(helper.db);
        emit(Event::Began(step.clone()));
        let recorded = messages::in_english(|| action.describe(helper.db));
        helper.receipt.steps.push(recorded);
        apply_step(helper, action).with_context(|| message!(helper_step_failed, step))?;
    }
    Ok(())
}

fn apply_step(helper: &mut Helper, action: &Action) -> Result<()> {
    helper.receipt.save()?;
    let operations = action.operations(&helper.context())?;
    action.apply(&operations, helper)
}

/// Refuses the whole round if any step of it may not run.
fn validate(helper: &Helper, actions: &[Action]) -> Result<()> {
    let context = helper.context();
    ensure!(
        context.os_target.is_repairable(),
        message!(
            helper_system_not_repairable,
            system = context.os_target.name
        )
    );
    for action in actions {
        validate_step(helper, action, &context)
            .with_context(|| message!(helper_step_refused, step = action.describe(helper.db)))?;
    }
    let installs = actions
        .iter()
        .any(|action| matches!(action, Action::Install(_)));
    let recovers = actions
        .iter()
        .any(|action| matches!(action, Action::Recover(_)));
    if installs && !recovers {
        let backend = context.backend()?;
        helper.runner.wait_for(backend)?;
        if let Some(why) = backend.broken() {
            bail!(message!(install_database_broken, reason = why));
        }
    }
    Ok(())
}

fn validate_step(helper: &Helper, action: &Action, context: &ActionContext) -> Result<()> {
    if let Some(kind) = action.consent() {
        ensure!(
            helper.granted.consent.contains(&kind),
            message!(helper_step_needs_flag, flag = Consent::flag([&kind]))
        );
    }
    action.validate(context)
}

/// Takes back this round, and returns the lines that tell the user how things stand. Earlier rounds succeeded, and stay.
fn roll_back(helper: &mut Helper, first_change: usize, kernel_driver: bool) -> Vec<String> {
    let has_changed = helper.receipt.changes.len() > first_change;
    let mut failures = Vec::new();
    if has_changed {
        failures = take_back_round(helper, first_change, kernel_driver);
    }
    let try_again = message!(fix_try_again);
    let mut lines = Vec::new();
    if !failures.is_empty() {
        lines.push(message!(
            helper_rollback_failed,
            failures = failures.join("\n")
        ));
        lines.push(message!(helper_fix_or_undo_once_mended));
    } else if has_changed {
        lines.push(format!("{} {try_again}", message!(helper_rolled_back)));
    } else if first_change > 0 {
        lines.push(format!(
            "{} {try_again}",
            message!(fix_nothing_more_changed)
        ));
    } else {
        lines.push(format!("{} {try_again}", message!(fix_nothing_changed)));
    }
    lines.extend(failure::dangers(helper));
    lines
}

/// Returns why changes could not be taken back.
fn take_back_round(helper: &mut Helper, first_change: usize, kernel_driver: bool) -> Vec<String> {
    emit(Event::Note(message!(helper_rolling_back)));
    helper.runner.insist();
    let context = UndoContext {
        kernel_driver,
        winget_failure: Some(message!(helper_rollback_cannot_run_winget)),
        ..UndoContext::default()
    };
    match undo::take_back(helper, first_change, context) {
        Ok(outcome) => outcome.failures,
        Err(error) => vec![failure::explain(&error)],
    }
}

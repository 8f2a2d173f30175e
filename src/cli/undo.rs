//! `cldoctor undo`: show what taking a fix back means, ask, and do it.

use std::time::Instant;

use anyhow::{Result, ensure};

use super::args::UndoArgs;
use super::elevated::{self, Heard};
use super::{Status, consent, terminal};
use crate::fix::actions::Reversal;
use crate::fix::helper::message::{HelperRequest, HelperResult, UndoRequest};
use crate::fix::helper::runner::LOCK_WAIT;
use crate::fix::receipt::{self, Receipt};
use crate::fix::{cut_off, undo};
use crate::messages::Language;
use crate::report::{self, Page, Tone};
use crate::system::interrupt;

pub fn run(args: &UndoArgs) -> Result<Status> {
    if args.list {
        terminal::print_page(list)?;
        return Ok(Status::Done);
    }
    await_running_transaction();
    if let Some(number) = args.fix {
        ensure!(
            receipt::numbers().contains(&number),
            message!(undo_no_such_fix, number)
        );
        let receipt = undo::load(number)?;
        return if receipt.is_undone() {
            nothing_to_undo()
        } else {
            take_back(args, &receipt)
        };
    }
    match undo::latest()? {
        Some(receipt) => take_back(args, &receipt),
        None => nothing_to_undo(),
    }
}

/// A package manager outlives a cldoctor that was killed, and until it ends no preview would be true.
fn await_running_transaction() {
    let backends: Vec<_> = cut_off::unfinished()
        .iter()
        .flat_map(cut_off::backends)
        .collect();
    let is_busy = || backends.iter().any(|backend| backend.is_busy());
    if !is_busy() {
        return;
    }
    let note = message!(
        undo_waiting_for_package_manager,
        seconds = LOCK_WAIT.as_secs()
    );
    terminal::say(&message!(fix_label_note), Tone::Caution, &note);
    let started = Instant::now();
    while is_busy() && started.elapsed() < LOCK_WAIT {
        std::thread::sleep(interrupt::PULSE);
    }
}

fn nothing_to_undo() -> Result<Status> {
    let set_aside: Vec<_> = receipt::all().filter(Receipt::is_set_aside).collect();
    terminal::print_page(|page| {
        if set_aside.is_empty() {
            page.line(0, &message!(undo_nothing_to_undo));
        } else {
            page.line(0, &message!(undo_nothing_else_to_undo));
        }
        for receipt in set_aside {
            page.line(0, &message!(undo_fix_is_set_aside, number = receipt.number));
        }
    })?;
    Ok(Status::Done)
}

fn take_back(args: &UndoArgs, receipt: &Receipt) -> Result<Status> {
    let spinner = terminal::spinner(&message!(undo_asking_package_manager));
    let reversals = undo::preview(receipt);
    drop(spinner);
    terminal::print_page(|page| preview(page, receipt, &reversals))?;
    if args.dry_run {
        terminal::print(&format!("{}\n", message!(fix_dry_run_done)))?;
        return Ok(Status::Done);
    }
    let unchanged = message!(fix_nothing_changed);
    if !args.yes {
        let refusal = consent::ask_to_go_ahead(&message!(undo_question), None)?;
        if let Some(refusal) = refusal {
            refusal.say(&unchanged);
            return Ok(Status::NotReady);
        }
    }
    let request = UndoRequest {
        language: Language::current(),
        receipt: receipt.number,
        winget_failure: None,
    };
    let heard = elevated::run(HelperRequest::Undo(request))?;
    let stopped = elevated::stopped(&heard.result, &unchanged, &message!(undo_carries_on));
    terminal::print_page(|page| render_outcome(page, args, receipt, &heard))?;
    Ok(stopped.unwrap_or(Status::Done))
}

fn render_outcome(page: &mut Page, args: &UndoArgs, receipt: &Receipt, heard: &Heard) {
    for limit in &heard.not_restored {
        page.labelled(0, &message!(fix_label_not_restored), Tone::Caution, limit);
    }
    for reminder in &heard.reminders {
        page.labelled(0, &message!(fix_label_remember), Tone::Caution, reminder);
    }
    match heard.result {
        HelperResult::Done => page.line(0, &after_success(args, receipt, heard)),
        HelperResult::Failed(_) => page.line(0, &after_failure(receipt)),
        HelperResult::Interrupted | HelperResult::Cancelled | HelperResult::Refused(_) => {}
    }
}

fn after_success(args: &UndoArgs, receipt: &Receipt, heard: &Heard) -> String {
    let mut sentences = Vec::new();
    if heard.not_restored.is_empty() {
        sentences.push(message!(undo_done));
    } else {
        sentences.push(message!(undo_done_with_exceptions));
    }
    if receipt.kernel_driver {
        sentences.push(message!(undo_reboot));
    }
    match undo::latest() {
        Ok(None) => {}
        Ok(Some(next)) if next.number > receipt.number => {
            sentences.push(message!(undo_later_fixes_stand))
        }
        Ok(Some(_)) | Err(_) => {
            if args.fix.is_some() {
                sentences.push(message!(undo_plain_takes_back_earlier));
            } else {
                sentences.push(message!(undo_run_again));
            }
        }
    }
    sentences.join(" ")
}

fn after_failure(before: &Receipt) -> String {
    let number = before.number;
    match Receipt::load(number) {
        Ok(now) if now.is_set_aside() => message!(undo_failed_and_set_aside, number),
        Ok(now) if now.failed_undos > before.failed_undos => message!(undo_failed_in_part),
        _ => message!(undo_carries_on_once_mended),
    }
}

fn preview(page: &mut Page, receipt: &Receipt, reversals: &[Result<Reversal>]) {
    let heading = message!(
        undo_preview_heading,
        number = receipt.number,
        date = date_of(receipt)
    );
    page.labelled(0, &heading, Tone::Strong, "");
    if let Ok(Some(later)) = undo::latest()
        && later.number > receipt.number
    {
        let note = message!(undo_preview_later_fix_stands, number = later.number);
        page.labelled(2, &message!(fix_label_note), Tone::Caution, &note);
    }
    if reversals.iter().all(does_nothing) {
        page.line(2, &message!(undo_preview_nothing_to_take_back));
    }
    for reversal in reversals.iter().flatten() {
        for limit in &reversal.limits {
            page.labelled(2, &message!(fix_label_note), Tone::Caution, limit);
        }
    }
    for reversal in reversals {
        match reversal {
            Ok(reversal) => render_reversal(page, reversal),
            Err(error) => {
                let step = message!(undo_preview_failed, error = format!("{error:#}"));
                page.labelled(2, "- ", Tone::Strong, &step);
            }
        }
    }
    page.blank();
}

fn does_nothing(reversal: &Result<Reversal>) -> bool {
    reversal
        .as_ref()
        .is_ok_and(|reversal| reversal.description.is_none())
}

fn render_reversal(page: &mut Page, reversal: &Reversal) {
    let Some(description) = &reversal.description else {
        return;
    };
    page.labelled(2, "- ", Tone::Strong, description);
    for command in &reversal.commands {
        report::plan::command(page, 4, command);
    }
}

fn date_of(receipt: &Receipt) -> String {
    receipt.started.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

/// Every fix, the latest first.
fn list(page: &mut Page) {
    let numbers = receipt::numbers();
    if numbers.is_empty() {
        page.line(0, &message!(undo_list_empty));
    }
    for number in numbers.into_iter().rev() {
        let receipt = undo::load(number);
        page.blank();
        match receipt {
            Ok(receipt) => list_fix(page, &receipt),
            Err(error) => page.line(0, &format!("{error:#}")),
        }
    }
}

fn list_fix(page: &mut Page, receipt: &Receipt) {
    let heading = message!(
        undo_list_heading,
        number = receipt.number,
        date = date_of(receipt)
    );
    let state = if receipt.is_undone() {
        format!(" {}", message!(undo_list_undone))
    } else if receipt.failed_undos > 0 {
        format!(" {}", message!(undo_list_partly_undone))
    } else {
        String::new()
    };
    page.labelled(0, &heading, Tone::Strong, &state);
    for step in &receipt.steps {
        page.labelled(2, "- ", Tone::Strong, step);
    }
}

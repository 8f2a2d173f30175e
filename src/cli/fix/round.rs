//! One plan of a `fix`: the consent, the downloads, and the helper.

use anyhow::Result;

use super::{Manner, Postponed, Progress, actions_of};
use crate::cli::args::FixArgs;
use crate::cli::consent::{ConsentAnswer, Refusal};
use crate::cli::elevated::{self, Heard};
use crate::cli::{Session, Status, consent, fetch, terminal, without_root};
use crate::diagnose::enrolment_steps;
use crate::diagnose::machine::Machine;
use crate::facts::Restart;
use crate::fix::actions::Action;
use crate::fix::consent::Granted;
use crate::fix::helper::message::{FixRequest, HelperRequest, HelperResult};
use crate::fix::plan::Plan;
use crate::messages::Language;
use crate::report::{Tone, guided};
use crate::system::{files, interrupt};

/// Returns the status to end with, unless the whole plan was applied.
pub fn carry_out(
    session: &Session,
    args: &FixArgs,
    machine: &Machine,
    plan: &Plan,
    progress: &mut Progress,
) -> Result<Option<Status>> {
    let had_changed = progress.receipt.is_some();
    let unchanged = if had_changed {
        message!(fix_nothing_more_changed)
    } else {
        message!(fix_nothing_changed)
    };
    let status = ask_and_apply(session, args, machine, plan, progress, &unchanged)?;
    if status.is_some() && had_changed {
        terminal::say("", Tone::Plain, &message!(fix_earlier_steps_stand));
        remind_of_restart(progress);
    }
    Ok(status)
}

fn remind_of_restart(progress: &Progress) {
    if let Some(restart) = progress.restart {
        let reminder = match restart {
            Restart::Reboot => message!(fix_earlier_steps_await_reboot),
            Restart::Login => message!(fix_earlier_steps_await_login),
        };
        terminal::say("", Tone::Caution, &reminder);
    }
    let has_queued_key = progress
        .applied
        .iter()
        .any(|action| matches!(action, Action::QueueKey(_)));
    if has_queued_key {
        let enrolment = message!(fix_enrolment, instructions = enrolment_steps());
        terminal::say(&message!(fix_label_secure_boot), Tone::Strong, &enrolment);
    }
}

/// `unchanged` is the sentence for a plan of which nothing was applied.
fn ask_and_apply(
    session: &Session,
    args: &FixArgs,
    machine: &Machine,
    plan: &Plan,
    progress: &mut Progress,
    unchanged: &str,
) -> Result<Option<Status>> {
    if let Some(overlay) = &session.overlay
        && !overlay.trusted
    {
        let why = message!(fix_untrusted_overlay, folder = overlay.folder.display());
        terminal::say(
            &message!(fix_label_error),
            Tone::Bad,
            &format!("{why} {unchanged}"),
        );
        return Ok(Some(Status::NotReady));
    }
    let result = if machine.facts.user.can_elevate {
        let answer = match progress.consent_given_for(plan) {
            Some(granted) => ConsentAnswer::Given(granted.clone()),
            None => consent::to_plan(args, plan, progress.manner)?,
        };
        match answer {
            ConsentAnswer::Given(granted) => {
                progress.postponed = Postponed::of(plan, &granted);
                apply(session, plan, granted, progress, unchanged)?
            }
            ConsentAnswer::Refused(refusal) => {
                progress.was_declined = matches!(refusal, Refusal::Declined);
                refusal.say(unchanged);
                return Ok(Some(Status::NotReady));
            }
        }
    } else {
        if progress.manner == Manner::Guided {
            terminal::print_section(|page| guided::plan::steps(page, plan))?;
        }
        HelperResult::no_way_to_root()
    };
    let stopped = elevated::stopped(&result, unchanged, &message!(fix_carry_on_or_undo));
    if matches!(result, HelperResult::Refused(_)) && !machine.on_windows() {
        without_root::advise(session, machine, plan, args)?;
    }
    Ok(stopped)
}

fn apply(
    session: &Session,
    plan: &Plan,
    granted: Granted,
    progress: &mut Progress,
    unchanged: &str,
) -> Result<HelperResult> {
    // So that an interrupt still cleans the downloads away.
    let _deferral = interrupt::defer();
    let downloaded = fetch::all(plan.settled_steps());
    if interrupt::requested() {
        return Ok(HelperResult::Cancelled);
    }
    let downloaded = match downloaded {
        Ok(folder) => folder,
        Err(error) => {
            let way_on = message!(fix_try_again);
            return Ok(HelperResult::Failed(format!(
                "{error:#}\n{unchanged} {way_on}"
            )));
        }
    };
    let request = FixRequest {
        actions: actions_of(plan.settled_steps()),
        build_line: plan.build_line.clone(),
        granted,
        overlay: session
            .overlay
            .as_ref()
            .map(|overlay| files::show(&overlay.folder)),
        downloaded: downloaded.as_ref().map(files::show),
        receipt: progress.receipt,
        timeout: session.timeout,
        language: Language::current(),
    };
    let Heard {
        result,
        reminders,
        not_restored,
        receipt,
    } = elevated::run(HelperRequest::Fix(request))?;
    for limit in &not_restored {
        terminal::say(&message!(fix_label_not_restored), Tone::Caution, limit);
    }
    progress.reminders.extend(reminders);
    progress.receipt = receipt.or(progress.receipt);
    // The interrupt came during the last step, and is meant for the rounds to come as well.
    if matches!(result, HelperResult::Done) && interrupt::requested() {
        return Ok(HelperResult::Interrupted);
    }
    Ok(result)
}

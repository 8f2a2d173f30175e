//! How a `fix` ends. Success is a fresh check as the user, never a package manager's exit status.

use anyhow::Result;

use super::{Manner, Progress, show};
use crate::cli::args::{FixArgs, FixFormat};
use crate::cli::{Session, Status, terminal};
use crate::diagnose::machine::{ComputeTarget, Machine};
use crate::diagnose::verdict::Verdict;
use crate::diagnose::{Finding, Repair, enrolment_steps};
use crate::facts::{Code, Restart, Switch, shell};
use crate::fix::actions::Action;
use crate::fix::plan::Plan;
use crate::report::check::Detail;
use crate::report::{self, Page, Tone, wire};

/// Ends a run that found nothing that it could do.
pub fn without_change(
    session: &Session,
    args: &FixArgs,
    machine: &Machine,
    verdict: &Verdict,
    plan: &Plan,
    manner: Manner,
) -> Result<Status> {
    // What is left to the user needs the remedies, which the guided run has not shown.
    if manner == Manner::Command || !verdict.ready {
        report(session, args, machine, verdict)?;
    }
    let is_fine = verdict.ready && plan.obstacles.is_empty();
    let closing = if is_fine {
        message!(fix_nothing_to_do)
    } else {
        message!(fix_nothing_changed)
    };
    show(args, true, |page| {
        report::plan::obstacles(page, plan);
        page.blank();
        page.line(0, &closing);
    })?;
    if !plan.obstacles.is_empty() {
        return Ok(Status::NotReady);
    }
    Ok(exit_status(args, status(verdict)))
}

/// Ends a run whose steps all succeeded. `plan` is for what is left, and says why that cannot be done.
pub fn after_change(
    session: &Session,
    args: &FixArgs,
    machine: &Machine,
    verdict: &Verdict,
    plan: &Plan,
    progress: &Progress,
) -> Result<Status> {
    let (status, next) = status_and_next_step(machine, verdict, progress);
    terminal::say("", Tone::Plain, "");
    let only_awaits_restart = status == Status::Restart && !verdict.ready;
    if only_awaits_restart && args.format == FixFormat::Text && !session.verbose {
        let restart = verdict.awaits().or(progress.restart);
        terminal::print_page(|page| render_pending(page, verdict, restart))?;
        return Ok(exit_status(args, status));
    }
    if progress.manner == Manner::Guided && verdict.ready && status != Status::NotReady {
        terminal::print_page(|page| {
            report::guided::state::render(page, machine, verdict);
            report::guided::ready(page, machine, verdict);
        })?;
    } else {
        report(session, args, machine, verdict)?;
    }
    if !plan.obstacles.is_empty() {
        show(args, true, |page| report::plan::obstacles(page, plan))?;
    }
    if let Some(next) = next {
        terminal::say("", Tone::Plain, "");
        terminal::say(&message!(fix_label_next), Tone::Strong, &next);
    }
    Ok(exit_status(args, status))
}

/// The verdict's status, corrected by what this run has done, and what the user must then do.
fn status_and_next_step(
    machine: &Machine,
    verdict: &Verdict,
    progress: &Progress,
) -> (Status, Option<String>) {
    let gpu_still_fails = progress
        .worked_on
        .iter()
        .any(|target| matches!(target, ComputeTarget::Gpu(_)) && !machine.works(*target));
    let changed_login_settings = progress
        .applied
        .iter()
        .any(|action| matches!(action, Action::JoinGroup(_) | Action::SetVariables(_)));
    // Under sudo the check had the new group or variable, but the user's own shell does not.
    let awaits_login = changed_login_settings && machine.facts.user.switched == Some(Switch::Sudo);
    let awaits_boot =
        progress.restart == Some(Restart::Reboot) && verdict.errors().all(may_end_at_boot);
    match status(verdict) {
        Status::Done if gpu_still_fails => {
            (Status::NotReady, Some(message!(fix_next_gpu_still_fails)))
        }
        Status::Done if awaits_login => {
            (Status::Restart, Some(message!(fix_next_login_for_settings)))
        }
        Status::NotReady if awaits_boot => (Status::Restart, Some(message!(fix_next_reboot))),
        Status::Done => (Status::Done, restart_of_service(machine)),
        status => (status, None),
    }
}

/// cldoctor leaves it to the user when a service is to be interrupted.
fn restart_of_service(machine: &Machine) -> Option<String> {
    let unit = shell::quote(&machine.facts.service()?.unit);
    Some(message!(fix_next_restart_service, unit))
}

/// Stands in for the full report, which would list as errors what has just been repaired.
fn render_pending(page: &mut Page, verdict: &Verdict, restart: Option<Restart>) {
    let (state, next) = match restart {
        Some(Restart::Login) => (message!(fix_awaits_login), message!(fix_next_login)),
        Some(Restart::Reboot) | None => (message!(fix_awaits_reboot), message!(fix_next_reboot)),
    };
    page.labelled(0, &message!(fix_label_not_ready_yet), Tone::Caution, &state);
    page.labelled(0, &message!(fix_label_next), Tone::Strong, &next);
    if verdict
        .errors()
        .any(|finding| finding.code == Code::SecureBootBlocksModule)
    {
        let enrolment = message!(fix_enrolment, instructions = enrolment_steps());
        page.labelled(
            0,
            &message!(fix_label_secure_boot),
            Tone::Strong,
            &enrolment,
        );
    }
}

fn may_end_at_boot(finding: &Finding) -> bool {
    let lacks_firmware = finding
        .repairs()
        .iter()
        .any(|repair| matches!(repair, Repair::Firmware(_)));
    // Firmware is read when a kernel driver starts, so until then the fault looks the same.
    if finding.code == Code::KernelDriverNotBound && lacks_firmware {
        return true;
    }
    finding
        .remedy
        .as_ref()
        .is_some_and(|remedy| remedy.awaits.is_some())
}

/// It does not suggest `fix`, which has just done all that it can.
fn report(session: &Session, args: &FixArgs, machine: &Machine, verdict: &Verdict) -> Result<()> {
    if args.format == FixFormat::Json {
        return terminal::print_json(&wire::check(machine, verdict));
    }
    let detail = Detail {
        verbose: session.verbose,
        suggest_fix: false,
    };
    terminal::print_page(|page| report::check::render(page, machine, verdict, detail))
}

pub fn status(verdict: &Verdict) -> Status {
    if verdict.awaits().is_some() {
        Status::Restart
    } else {
        Status::of(verdict.ready)
    }
}

/// An image is never rebooted.
fn exit_status(args: &FixArgs, status: Status) -> Status {
    if args.scope.image && status == Status::Restart {
        Status::NotReady
    } else {
        status
    }
}

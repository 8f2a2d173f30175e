//! The last lines of the report, which say what to do next.

use super::Detail;
use crate::diagnose::machine::{ComputeTarget, Machine};
use crate::diagnose::verdict::{Require, Requirements, Verdict};
use crate::facts::{Restart, Switch, shell};
use crate::report::{Page, Tone};

pub fn render(page: &mut Page, machine: &Machine, verdict: &Verdict, detail: Detail) {
    run_time_flags(page, machine, verdict);
    if verdict.ready {
        if machine.facts.image.is_empty() && machine.profile().is_none() {
            tips_for_programmers(page, machine, verdict, detail.verbose);
        }
    } else if let Some(restart) = verdict.awaits() {
        let advice = match restart {
            Restart::Reboot => message!(report_next_reboot),
            Restart::Login => message!(report_next_login),
        };
        next(page, &advice);
    } else if detail.suggest_fix && can_fix(machine, verdict) {
        suggest_fix(page, &fix_command(machine, &verdict.wanted));
    }
}

/// An image gets its GPUs only when it is run.
fn run_time_flags(page: &mut Page, machine: &Machine, verdict: &Verdict) {
    for target in &verdict.targets {
        if let ComputeTarget::Image(vendor) = *target {
            page.blank();
            page.line(
                0,
                &message!(report_next_run_time_flags, vendor = vendor.name()),
            );
            page.verbatim(2, machine.db.image_flags(vendor));
        }
    }
}

fn tips_for_programmers(page: &mut Page, machine: &Machine, verdict: &Verdict, verbose: bool) {
    if !verdict.findings.is_empty() || machine.facts.app.is_some() {
        page.blank();
    }
    if machine.facts.development.is_some() {
        return page.line(0, &message!(report_next_example));
    }
    page.line(0, &message!(report_next_build));
    if verbose {
        page.line(0, &message!(report_next_check_dev));
    }
}

fn can_fix(machine: &Machine, verdict: &Verdict) -> bool {
    machine.os_target.is_repairable() && verdict.errors().any(|error| !error.repairs().is_empty())
}

fn suggest_fix(page: &mut Page, command: &str) {
    if command == "cldoctor fix" {
        next(page, &message!(report_next_fix));
    } else {
        // In a sentence a longer command could be wrapped, and then not be pasted.
        next(page, &message!(report_next_fix_below));
        page.command(6, command);
    }
}

fn next(page: &mut Page, advice: &str) {
    page.blank();
    page.tagged(0, &message!(report_label_next), Tone::Strong, advice);
}

fn fix_command(machine: &Machine, wanted: &Requirements) -> String {
    let facts = machine.facts;
    let mut argv = fix_arguments(machine, wanted);
    let is_for_another =
        facts.service().is_some() || facts.user.switched == Some(Switch::Requested);
    if is_for_another {
        argv.splice(..0, ["sudo".into(), facts.own_program().into()]);
    } else {
        argv.insert(0, "cldoctor".into());
    }
    if machine.on_windows() {
        shell::for_windows(&argv)
    } else {
        shell::command_line(&argv)
    }
}

/// "fix" with the flags of this check, since they decide which faults it repairs.
pub fn fix_arguments(machine: &Machine, wanted: &Requirements) -> Vec<String> {
    let facts = machine.facts;
    let mut argv = vec!["fix".into()];
    if !facts.image.is_empty() {
        argv.push("--image".into());
    }
    if facts.development.is_some() {
        argv.push("--dev".into());
    }
    if wanted.require != Require::Auto {
        argv.extend(["--require".into(), wanted.require.to_string()]);
    }
    if let Some(gpu) = &wanted.gpu {
        argv.extend(["--gpu".into(), gpu.clone()]);
    }
    if let Some(app) = &facts.app {
        argv.extend(["--app".into(), app.program.clone()]);
    }
    if let Some(service) = facts.service() {
        argv.extend(["--service".into(), service.unit.clone()]);
    }
    if facts.user.switched == Some(Switch::Requested)
        && let Some(user) = &facts.user.name
    {
        argv.extend(["--user".into(), user.clone()]);
    }
    for vendor in &wanted.vendors {
        argv.extend(["--vendor".into(), vendor.to_string()]);
    }
    argv
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{self, DB};

    fn command(switched: Option<Switch>, wanted: &Requirements) -> String {
        let mut facts = saved_machines::facts("runtimes-a_deleted_driver_is_reinstalled-1");
        facts.user.name = Some("render".into());
        facts.user.switched = switched;
        fix_command(&Machine::new(&facts, &DB), wanted)
    }

    #[test]
    fn the_fix_command_repeats_the_requirements() {
        let wanted = Requirements {
            require: Require::Any,
            gpu: Some("gtx 1060".into()),
            ..Requirements::default()
        };
        assert_eq!(
            command(None, &wanted),
            "cldoctor fix --require any --gpu 'gtx 1060'"
        );
    }

    #[test]
    fn the_fix_command_names_only_a_user_who_was_asked_for() {
        let wanted = Requirements::default();
        assert_eq!(command(Some(Switch::Sudo), &wanted), "cldoctor fix");
        assert_eq!(
            command(Some(Switch::Requested), &wanted),
            "sudo cldoctor fix --user render"
        );
    }
}

//! A systemd service: the directive that is in the way, and the drop-in that helps.

use super::super::remedies::and_list;
use super::{Relieved, take_relieved};
use crate::diagnose::machine::Machine;
use crate::diagnose::{Finding, Impact, Repair};
use crate::facts::{Blocker, Code, Restart, Service, shell};

pub fn adapted(machine: &Machine, service: &Service, mut findings: Vec<Finding>) -> Vec<Finding> {
    let relieved = take_relieved(machine, &mut findings);
    let mut findings: Vec<_> = findings
        .into_iter()
        .map(|it| without_login(service, it))
        .collect();
    findings.extend(relieved.map(|relieved| blocked(service, relieved)));
    if service.runs_old_settings {
        let unit = &service.unit;
        let message = message!(service_runs_old_settings, unit);
        let finding = Finding::new(Code::ServiceNotRestarted, Impact::None, unit, message);
        let restart = shell::command_line(&["sudo", "systemctl", "restart", unit]);
        findings.push(finding.advise(message!(service_restart)).command(restart));
    }
    findings
}

fn blocked(service: &Service, relieved: Relieved) -> Finding {
    let Relieved {
        relief,
        impact,
        symptoms,
    } = relieved;
    let unit = &service.unit;
    let code = match relief.blockers[..] {
        [Blocker::MissingGroup(_)] => Code::DeviceNodePermission,
        [Blocker::MissingVariable(ref it)] if it.starts_with("RUSTICL_") => Code::RusticlNotEnabled,
        [Blocker::NoCache] => Code::CacheDirUnusable,
        _ => Code::ConfinedProcess,
    };
    let message = message!(
        service_blocked,
        unit,
        reasons = and_list(relief.blockers.iter().map(describe))
    );
    let lines = relief.changes.clone();
    let print = [
        vec!["printf".into(), r"%s\n".into(), "[Service]".into()],
        lines.clone(),
    ]
    .concat();
    let file = shell::quote(&Service::drop_in_file(unit, service.earlier_drop_ins));
    Finding::new(code, impact, unit, message)
        .with_all_evidence(symptoms)
        .with_evidence(message!(
            service_works_without,
            count = relief.blockers.len()
        ))
        .advise(message!(service_add_drop_in))
        .command(format!(
            "{} | sudo install -D -m 644 /dev/stdin {file}",
            shell::command_line(&print)
        ))
        .command(format!(
            "sudo systemctl daemon-reload && sudo systemctl restart {}",
            shell::quote(unit)
        ))
        .repair([Repair::DropIn {
            unit: unit.clone(),
            earlier: service.earlier_drop_ins,
            lines,
        }])
}

fn describe(blocker: &Blocker) -> String {
    match blocker {
        Blocker::Directive(directive) => message!(service_has_directive, directive),
        Blocker::MissingGroup(group) => message!(service_lacks_group, group),
        Blocker::MissingVariable(assignment) => message!(service_lacks_variable, assignment),
        Blocker::NoCache => message!(service_lacks_cache),
    }
}

/// A service has no shell, and never logs in.
fn without_login(service: &Service, mut finding: Finding) -> Finding {
    let Some(remedy) = &mut finding.remedy else {
        return finding;
    };
    let is_for_a_login =
        |repair: &mut Repair| matches!(repair, Repair::JoinGroup(_) | Repair::SetVariables(_));
    let needed_a_login = remedy.repairs.extract_if(.., is_for_a_login).count() > 0
        || remedy
            .awaits
            .take_if(|restart| *restart == Restart::Login)
            .is_some();
    let is_about_the_shell = matches!(
        finding.code,
        Code::EnvVarInterferes | Code::SessionInterferes | Code::CacheDirUnusable
    );
    if needed_a_login || is_about_the_shell {
        remedy.summary = message!(service_edit_unit);
        remedy.commands = vec![shell::command_line(&[
            "sudo",
            "systemctl",
            "edit",
            &service.unit,
        ])];
    }
    finding
}

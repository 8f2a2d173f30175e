//! What a user who cannot become root can still do.

use anyhow::Result;
use itertools::Itertools;

use super::args::{FixArgs, ViewArgs};
use super::{Session, terminal};
use crate::diagnose::machine::{Icd, Machine};
use crate::facts::{Experiment, shell};
use crate::fix::actions::Action;
use crate::fix::plan::Plan;
use crate::gather::Task;
use crate::report::check::next_steps;
use crate::report::{Page, Tone};
use crate::system::process;

const FOLDER: &str = "~/.local/share/OpenCL/vendors";

pub fn advise(session: &Session, machine: &Machine, plan: &Plan, args: &FixArgs) -> Result<()> {
    let is_users_own = |action: &Action| {
        matches!(
            action,
            Action::ChangeSetting(_) | Action::OverrideFlatpak(_)
        )
    };
    if !plan.has(|action| !is_users_own(action)) {
        terminal::say(
            &message!(without_root_label),
            Tone::Strong,
            &message!(without_root_own_setting),
        );
        return Ok(());
    }
    let icds = icds_to_register(session, machine, &args.scope.view)?;
    terminal::say("", Tone::Plain, "");
    terminal::say_page(|page| {
        if process::system_program("su").is_some() {
            let advice = message!(without_root_su);
            page.labelled(0, &message!(without_root_label_su), Tone::Strong, &advice);
            page.command(2, &su_line(machine, plan, args));
            page.blank();
        }
        let for_administrator = message!(without_root_administrator);
        page.labelled(
            0,
            &message!(without_root_label_administrator),
            Tone::Strong,
            &for_administrator,
        );
        page.blank();
        if icds.is_empty() {
            render_conda(page);
        } else {
            render_private_folder(page, &icds);
        }
    });
    Ok(())
}

/// The same fix, for the same user and with the runtime that they chose.
fn su_line(machine: &Machine, plan: &Plan, args: &FixArgs) -> String {
    let mut argv = next_steps::fix_arguments(machine, &args.scope.requirements());
    argv.insert(0, machine.facts.own_program().into());
    if let Some(user) = &machine.facts.user.name
        && !args.scope.image
    {
        argv.extend(["--user".into(), user.clone()]);
    }
    if let Ok(choice) = plan.choices().exactly_one() {
        argv.extend(["--runtime".into(), choice.runtime.id.clone()]);
    }
    shell::command_line(&["su", "-c", &shell::command_line(&argv)])
}

fn render_conda(page: &mut Page) {
    let advice = message!(without_root_conda);
    page.labelled(0, &message!(without_root_label), Tone::Strong, &advice);
    page.command(2, "conda install -c conda-forge pocl");
}

fn render_private_folder(page: &mut Page, icds: &[&Icd]) {
    let advice = message!(without_root_private_folder);
    page.labelled(0, &message!(without_root_label), Tone::Strong, &advice);
    page.command(2, &format!("mkdir -p {FOLDER}"));
    for (number, icd) in icds.iter().enumerate() {
        let icd_file = match icd.runtime {
            Some(runtime) => runtime.icd_file.clone(),
            None => format!("driver{number}.icd"),
        };
        let print_path = shell::print_line(&icd.library.path);
        page.command(2, &format!("{print_path} > {FOLDER}/{icd_file}"));
    }
    page.command(2, &format!("export OCL_ICD_VENDORS={FOLDER}/"));
}

/// The ICDs that, registered by themselves, make something work that does not now. There may be none.
fn icds_to_register<'s>(
    session: &Session,
    machine: &'s Machine,
    view: &ViewArgs,
) -> Result<Vec<&'s Icd<'s>>> {
    let icds: Vec<_> = machine
        .icds
        .iter()
        .filter(|icd| is_usable(machine, icd))
        .collect();
    if icds.is_empty() {
        return Ok(icds);
    }
    let libraries = icds.iter().map(|icd| icd.library.path.clone()).collect();
    let experiment = Experiment::Only(libraries);
    let tried = session.examine(view, &[], Task::Try(experiment.clone()))?;
    let trial = Machine::new(&tried, &session.db);
    let Some(answer) = tried.answer(&experiment) else {
        return Ok(Vec::new());
    };
    let helps = trial
        .devices_in(answer)
        .iter()
        .any(|device| device.passed() && !machine.works(device.target()));
    Ok(if helps { icds } else { Vec::new() })
}

/// An ICD that was tried alone must have survived the listing. Any other must be registered.
fn is_usable(machine: &Machine, icd: &Icd) -> bool {
    match machine.facts.answer(&icd.alone()) {
        Some(answer) => answer.listed,
        None => icd.is_registered(),
    }
}

//! `cldoctor` on a terminal: check, choose, confirm, apply, verify; then the same for applications.

use std::collections::BTreeMap;

use anyhow::Result;

use super::args::FixArgs;
use super::{Session, Status, fix, terminal};
use crate::diagnose::machine::{ComputeTarget, Machine};
use crate::diagnose::recommend::{Advice, Choice};
use crate::fix::plan::{self, Plan, RuntimeOverrides};
use crate::gather;
use crate::report::check::Detail;
use crate::report::{self, Tone};

/// The exit status is the machine's, whatever its applications make of it.
pub fn run(session: &Session) -> Result<Status> {
    let status = check_and_mend(session, FixArgs::default())?;
    if status == Status::Done {
        offer_applications(session)?;
    }
    Ok(status)
}

fn offer_applications(session: &Session) -> Result<()> {
    let mut installed = gather::os::installed_applications(&session.db);
    while !installed.is_empty() {
        let mut items = vec![message!(cli_guided_no_application)];
        items.extend(installed.iter().map(|profile| profile.name.clone()));
        terminal::print("\n")?;
        let Some(picked @ 1..) = terminal::select(&message!(cli_guided_which_application), &items)?
        else {
            break;
        };
        let mut args = FixArgs::default();
        args.scope.view.app = Some(installed.remove(picked - 1).id.clone());
        check_and_mend(session, args)?;
    }
    Ok(())
}

fn check_and_mend(session: &Session, args: FixArgs) -> Result<Status> {
    let wanted = args.scope.requirements();
    let mut facts = session.facts(&args.scope)?;
    let (machine, verdict) = session.judge(&facts, &wanted)?;
    let detail = Detail {
        verbose: session.verbose,
        suggest_fix: false,
    };
    terminal::print_page(|page| report::check::render(page, &machine, &verdict, detail))?;
    if verdict.ready || verdict.repairs().next().is_none() {
        #[cfg(windows)]
        {
            let check_again = super::windows::offer_download(&verdict)?;
            if check_again {
                return check_and_mend(session, args);
            }
        }
        return Ok(fix::status(&verdict));
    }

    gather::packages::take_inventory(&mut facts, &session.db);
    let (machine, verdict) = session.judge(&facts, &wanted)?;
    let plan = plan::plan(&machine, &verdict, &RuntimeOverrides::default())?;
    let Some(overrides) = pick_runtimes(&machine, &plan)? else {
        terminal::say(&message!(cli_guided_nothing_changed), Tone::Caution, "");
        return Ok(Status::NotReady);
    };
    fix::mend(session, &args, facts, overrides, true)
}

/// `None` if the user backs out.
fn pick_runtimes(machine: &Machine, plan: &Plan) -> Result<Option<RuntimeOverrides>> {
    let mut overrides = RuntimeOverrides::default();
    // Equal GPUs get one question.
    let mut answers = BTreeMap::new();
    for advice in plan.advice.iter().filter(|advice| advice.choices.len() > 1) {
        let gpu_name = machine.gpu(advice.target).map(|gpu| &gpu.name);
        let items = menu_items(advice);
        let question = (gpu_name, items.clone());
        let answer = match answers.get(&question) {
            Some(earlier_answer) => Some(*earlier_answer),
            None => ask_which(advice, &items)?,
        };
        let Some(picked) = answer else {
            return Ok(None);
        };
        answers.insert(question, picked);
        let runtime = advice.choices[picked].runtime;
        overrides.picked.insert(advice.target, runtime.id.clone());
    }
    Ok(Some(overrides))
}

fn ask_which(advice: &Advice, items: &[String]) -> Result<Option<usize>> {
    terminal::print("\n")?;
    terminal::select(
        &message!(cli_guided_which_runtime, subject = advice.subject),
        items,
    )
}

fn menu_items(advice: &Advice) -> Vec<String> {
    advice
        .choices
        .iter()
        .enumerate()
        .map(|(position, choice)| menu_item(advice, position, choice))
        .collect()
}

fn menu_item(advice: &Advice, position: usize, choice: &Choice) -> String {
    let name = choice.name();
    let why = &choice.why;
    if choice.runtime.is_cpu() && advice.target != ComputeTarget::Cpu {
        message!(cli_guided_choice_cpu_only, name, why)
    } else if position == 0 {
        message!(cli_guided_choice_recommended, name, why)
    } else {
        format!("{name}: {why}")
    }
}

//! `cldoctor` on a terminal: check, choose, confirm, apply, verify; then the same for applications.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;

use super::args::FixArgs;
use super::fix::{self, Ending, Manner};
use super::{Session, Status, prompts, terminal};
use crate::diagnose::machine::Machine;
use crate::diagnose::recommend::Advice;
use crate::diagnose::verdict::Verdict;
use crate::facts::Facts;
use crate::fix::plan::{self, Plan, RuntimeOverrides};
use crate::gather;
use crate::report::check::{Detail, next_steps};
use crate::report::{self, Page, Tone, guided};

/// The exit status is the machine's, whatever its applications make of it.
pub fn run(session: &Session) -> Result<Status> {
    let args = FixArgs::default();
    let facts = session.facts(&args.scope)?;
    let (machine, verdict) = session.judge(&facts, &args.scope.requirements())?;
    terminal::print_page(|page| opening(page, session, &machine, &verdict))?;
    #[cfg(windows)]
    if verdict.repairs().next().is_none() && super::windows::offer_download(&verdict)? {
        return run(session);
    }

    let can_mend = !verdict.ready && verdict.repairs().next().is_some();
    let first = if can_mend {
        choose_and_mend(session, &args, facts.clone())?
    } else {
        Ending::unchanged(fix::status(&verdict))
    };
    let is_stuck = first.was_declined || (!can_mend && first.status == Status::NotReady);
    let mut endings = vec![first];
    if is_stuck && !first.has_changed {
        endings.extend(offer_other_gpus(session, &machine, &verdict)?);
    }
    let last_status = endings.last().unwrap_or(&first).status;
    if last_status == Status::Done {
        endings.extend(offer_applications(session)?);
        terminal::print_section(|page| guided::next_step(page, &machine))?;
    }
    let fixes = endings.iter().filter(|ending| ending.has_changed).count();
    if fixes > 0 {
        terminal::print_section(|page| guided::way_back(page, &machine, fixes))?;
    }
    // Another GPU that works now does not make up for the one that `check` asks about.
    Ok(if last_status == Status::Interrupted {
        last_status
    } else {
        first.status
    })
}

fn opening(page: &mut Page, session: &Session, machine: &Machine, verdict: &Verdict) {
    // Whoever must mend a fault by hand needs its evidence and its remedy.
    let is_left_to_user =
        !verdict.ready && verdict.awaits().is_none() && verdict.repairs().next().is_none();
    let detail = Detail {
        verbose: session.verbose,
        suggest_fix: false,
    };
    if session.verbose || is_left_to_user {
        return report::check::render(page, machine, verdict, detail);
    }
    guided::state::render(page, machine, verdict);
    if verdict.ready {
        guided::ready(page, machine, verdict);
    } else if verdict.awaits().is_some() {
        next_steps::render(page, machine, verdict, detail);
    }
}

fn choose_and_mend(session: &Session, args: &FixArgs, mut facts: Facts) -> Result<Ending> {
    let wanted = args.scope.requirements();
    let recommended = RuntimeOverrides::default();
    session.ask_packages(&mut facts, &wanted, &recommended)?;
    let (machine, verdict) = session.judge(&facts, &wanted)?;
    let plan = plan::plan(&machine, &verdict, &recommended)?;
    terminal::print_section(|page| guided::plan::recommendation(page, &plan))?;
    let Some(overrides) = pick_runtimes(&machine, &plan)? else {
        terminal::say(&message!(fix_nothing_changed), Tone::Caution, "");
        return Ok(Ending {
            was_declined: true,
            ..Ending::unchanged(Status::NotReady)
        });
    };
    fix::mend(session, args, facts, overrides, Manner::Guided)
}

/// Whoever does not get one GPU's driver may well want another's, which can need much less.
fn offer_other_gpus(
    session: &Session,
    machine: &Machine,
    first: &Verdict,
) -> Result<Option<Ending>> {
    let asked_about = first
        .targets
        .iter()
        .filter_map(|target| machine.gpu(*target));
    // One maker's GPUs share a driver. Where the question was about several makers', each is offered alone.
    let settled = asked_about
        .map(|gpu| gpu.info.vendor)
        .all_equal_value()
        .ok();
    for gpu in machine.expected_gpus() {
        let mut args = FixArgs::default();
        args.scope.gpu = Some(gpu.info.id.clone());
        let (_, alone) = session.judge(machine.facts, &args.scope.requirements())?;
        if settled == Some(gpu.info.vendor) || alone.ready || alone.repairs().next().is_none() {
            continue;
        }
        terminal::print("\n")?;
        if prompts::confirm(&message!(guided_other_gpu, gpu = gpu.name), true, None)? {
            let ending = choose_and_mend(session, &args, machine.facts.clone())?;
            if ending.has_changed || !ending.was_declined {
                return Ok(Some(ending));
            }
        }
    }
    Ok(None)
}

fn offer_applications(session: &Session) -> Result<Vec<Ending>> {
    let mut endings = Vec::new();
    let mut installed = gather::os::installed_applications(&session.db);
    while !installed.is_empty() {
        let mut items = vec![message!(guided_no_application)];
        items.extend(installed.iter().map(|profile| profile.name.clone()));
        terminal::print("\n")?;
        let question = message!(guided_which_application);
        let Some(picked @ 1..) = prompts::select(&question, &items, None)? else {
            break;
        };
        let mut args = FixArgs::default();
        args.scope.view.app = Some(installed.remove(picked - 1).id.clone());
        let facts = session.facts(&args.scope)?;
        endings.push(fix::mend(
            session,
            &args,
            facts,
            RuntimeOverrides::default(),
            Manner::Command,
        )?);
    }
    Ok(endings)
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
            None => ask_which(plan, gpu_name, &items)?,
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

fn ask_which(plan: &Plan, gpu_name: Option<&String>, items: &[String]) -> Result<Option<usize>> {
    let question = match gpu_name {
        Some(gpu) => message!(guided_which_driver, gpu),
        None => message!(guided_which_driver_for_cpu),
    };
    terminal::print("\n")?;
    prompts::select(
        &question,
        items,
        Some(&|page| report::plan::render(page, plan)),
    )
}

fn menu_items(advice: &Advice) -> Vec<String> {
    let choices = advice.choices.iter().enumerate();
    choices
        .map(|(position, choice)| guided::plan::choice(advice, position, choice))
        .collect()
}

//! `cldoctor` on a terminal: check, choose, confirm, apply, verify; then the same for other GPUs and applications.

use std::collections::BTreeMap;

use anyhow::Result;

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

/// The exit status is that of the last GPU that was worked on, whatever applications make of it.
pub fn run(session: &Session) -> Result<Status> {
    let args = FixArgs::default();
    let facts = session.facts(&args.scope)?;
    let (machine, verdict) = session.judge(&facts, &args.scope.requirements())?;
    terminal::print_page(|page| opening(page, session, &machine, &verdict))?;
    #[cfg(windows)]
    if verdict.repairs().next().is_none() && super::windows::offer_download(&verdict)? {
        return run(session);
    }

    let mut ending = if verdict.ready || verdict.repairs().next().is_none() {
        Ending::unchanged(fix::status(&verdict))
    } else {
        choose_and_mend(session, &args, facts.clone())?
    };
    if ending.was_declined && !ending.has_changed {
        ending = offer_other_gpus(session, &machine, &verdict, ending)?;
    }
    if ending.status == Status::Done {
        offer_applications(session)?;
        terminal::print("\n")?;
        terminal::print_page(|page| guided::next_step(page, &machine))?;
    }
    if ending.has_changed && matches!(ending.status, Status::Done | Status::Restart) {
        terminal::print_page(|page| guided::way_back(page, &machine))?;
    }
    Ok(ending.status)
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

/// Whoever declines one GPU's driver may well want another's, which can need much less.
fn offer_other_gpus(
    session: &Session,
    machine: &Machine,
    declined: &Verdict,
    mut ending: Ending,
) -> Result<Ending> {
    let all_are_one_makers = |vendor| {
        let mut gpus = declined
            .targets
            .iter()
            .filter_map(|target| machine.gpu(*target));
        gpus.all(|gpu| gpu.info.vendor == vendor)
    };
    for gpu in machine.expected_gpus() {
        let was_the_question =
            declined.targets.contains(&gpu.target()) && all_are_one_makers(gpu.info.vendor);
        let mut args = FixArgs::default();
        args.scope.gpu = Some(gpu.info.id.clone());
        let (_, alone) = session.judge(machine.facts, &args.scope.requirements())?;
        if was_the_question || alone.ready || alone.repairs().next().is_none() {
            continue;
        }
        terminal::print("\n")?;
        if prompts::confirm(&message!(guided_other_gpu, gpu = gpu.name), true, None)? {
            ending = choose_and_mend(session, &args, machine.facts.clone())?;
        }
        if ending.has_changed || !ending.was_declined {
            break;
        }
    }
    Ok(ending)
}

fn offer_applications(session: &Session) -> Result<()> {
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
        fix::run(session, &args)?;
    }
    Ok(())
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

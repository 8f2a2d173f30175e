//! `cldoctor fix`: plan, ask, apply and check again, until the machine is ready or nothing is left to try.

mod dry_run;
mod outcome;
mod round;

use anyhow::{Result, ensure};
pub use outcome::status;

use super::args::{FixArgs, FixFormat};
use super::{Session, Status, terminal};
use crate::db::Runtime;
use crate::diagnose::machine::{ComputeTarget, Machine};
use crate::diagnose::recommend::advise;
use crate::diagnose::verdict::{Require, Requirements, Verdict};
use crate::facts::{Facts, Observed, Restart};
use crate::fix::actions::Action;
use crate::fix::consent::Granted;
use crate::fix::plan::{self, Plan, RuntimeOverrides, Step, rounds};
use crate::report::{self, Page, Tone, wire};

/// No action is applied twice, so a run ends by itself. This is only a second line of defence.
const MAX_ROUNDS: usize = 10;

/// How much a run says.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Manner {
    /// `cldoctor fix`: the findings and the whole plan.
    #[default]
    Command,
    /// The user has seen the state of the machine, and gets the plan in brief.
    Guided,
}

/// How a run ended.
#[derive(Clone, Copy)]
pub struct Ending {
    pub status: Status,
    pub has_changed: bool,
    /// The user said no to a question.
    pub was_declined: bool,
}

impl Ending {
    pub fn unchanged(status: Status) -> Self {
        Self {
            status,
            has_changed: false,
            was_declined: false,
        }
    }
}

/// What the rounds of one run have done so far.
#[derive(Default)]
struct Progress {
    manner: Manner,
    was_declined: bool,
    rounds: usize,
    applied: Vec<Action>,
    /// The number of the one receipt that all rounds share.
    receipt: Option<u32>,
    /// What the applied steps need before they take effect.
    restart: Option<Restart>,
    /// The targets that got a runtime.
    worked_on: Vec<ComputeTarget>,
    /// What must be said again at the very end.
    reminders: Vec<String>,
    postponed: Option<Postponed>,
}

/// The steps that were agreed to, and that wait for what the fresh package lists say.
struct Postponed {
    actions: Vec<Action>,
    granted: Granted,
}

impl Postponed {
    fn of(plan: &Plan, granted: &Granted) -> Option<Self> {
        let actions = actions_of(&plan.steps[plan.settled_steps().len()..]);
        let granted = granted.clone();
        (!actions.is_empty()).then_some(Self { actions, granted })
    }
}

fn actions_of(steps: &[Step]) -> Vec<Action> {
    steps.iter().map(|step| step.action.clone()).collect()
}

impl Progress {
    /// For a plan that the fresh lists have left just as it was agreed to.
    fn consent_given_for(&self, plan: &Plan) -> Option<&Granted> {
        let postponed = self.postponed.as_ref()?;
        let is_covered = plan.consent().is_subset(&postponed.granted.consent);
        (is_covered && postponed.actions == actions_of(&plan.steps)).then_some(&postponed.granted)
    }

    fn add(&mut self, plan: &Plan) {
        self.rounds += 1;
        self.applied.extend(actions_of(plan.settled_steps()));
        if self.postponed.is_some() {
            return;
        }
        self.restart = self.restart.max(plan.restart);
        for advice in &plan.advice {
            if advice.best().is_some() {
                self.worked_on.push(advice.target);
            }
        }
    }
}

pub fn run(session: &Session, args: &FixArgs) -> Result<Status> {
    ensure!(
        args.dry_run || args.scope.from.is_none(),
        message!(fix_capture_needs_dry_run)
    );
    ensure!(
        args.dry_run || args.format != FixFormat::Sh,
        message!(fix_script_needs_dry_run)
    );
    ensure!(
        args.scope.view.container.is_none(),
        message!(fix_leaves_containers_alone)
    );
    let overrides = RuntimeOverrides {
        runtime: args.runtime.clone(),
        ..RuntimeOverrides::default()
    };
    let mut facts = session.facts(&args.scope)?;
    if !args.dry_run {
        return Ok(mend(session, args, facts, overrides, Manner::Command)?.status);
    }
    let wanted = requirements(session, args, &overrides);
    if args.scope.from.is_none() {
        session.ask_packages(&mut facts, &wanted, &overrides)?;
    }
    let (machine, verdict) = session.judge(&facts, &wanted)?;
    let plan = plan::plan(&machine, &verdict, &overrides)?;
    dry_run::print(args.format, &machine, &verdict, &plan)?;
    Ok(Status::Done)
}

/// Whoever chooses a CPU runtime or Microsoft's pack is content with it, unless they say otherwise.
fn requirements(session: &Session, args: &FixArgs, overrides: &RuntimeOverrides) -> Requirements {
    let chosen: Vec<_> = overrides
        .runtime
        .iter()
        .chain(overrides.picked.values())
        .collect();
    let is_cpu_runtime = |id: &str| {
        session
            .db
            .runtime(id)
            .is_some_and(|runtime| runtime.is_cpu())
    };
    let on_cpu = !chosen.is_empty() && chosen.iter().all(|id| is_cpu_runtime(id));
    let with_pack = chosen.iter().any(|id| *id == Runtime::COMPATIBILITY_PACK);
    let mut wanted = args.scope.requirements();
    if args.scope.require.is_none() {
        if on_cpu {
            wanted.require = Require::Any;
        } else if with_pack {
            wanted.require = Require::Gpu;
        }
    }
    wanted
}

pub fn mend(
    session: &Session,
    args: &FixArgs,
    facts: Facts,
    overrides: RuntimeOverrides,
    manner: Manner,
) -> Result<Ending> {
    let mut progress = Progress {
        manner,
        ..Progress::default()
    };
    let status = mend_in_rounds(session, args, facts, overrides, &mut progress);
    for reminder in &progress.reminders {
        terminal::say(&message!(fix_label_remember), Tone::Caution, reminder);
    }
    Ok(Ending {
        status: status?,
        has_changed: progress.receipt.is_some(),
        was_declined: progress.was_declined,
    })
}

fn mend_in_rounds(
    session: &Session,
    args: &FixArgs,
    mut facts: Facts,
    mut overrides: RuntimeOverrides,
    progress: &mut Progress,
) -> Result<Status> {
    let manner = progress.manner;
    let wanted = requirements(session, args, &overrides);
    loop {
        let is_first = progress.rounds == 0;
        let is_replanning = progress.postponed.is_some();
        if is_replanning {
            note_fresh_lists(session, &mut facts);
        }
        if is_first || is_replanning || has_repairs(session, &facts, &wanted)? {
            session.ask_packages(&mut facts, &wanted, &overrides)?;
        }
        let (machine, mut verdict) = session.judge(&facts, &wanted)?;
        if !is_first && !is_replanning {
            rounds::withdraw_failed_repairs(&machine, &mut verdict, &overrides, &progress.applied)?;
        }
        let plan = plan::plan(&machine, &verdict, &overrides)?;
        if is_first && plan.steps.is_empty() {
            return outcome::without_change(session, args, &machine, &verdict, &plan, manner);
        }
        if plan.steps.is_empty() || progress.rounds == MAX_ROUNDS {
            return outcome::after_change(session, args, &machine, &verdict, &plan, progress);
        }
        if !is_replanning {
            introduce(args, &verdict, &plan, is_first, manner)?;
        } else if progress.consent_given_for(&plan).is_none() {
            show(args, true, |page| {
                page.heading(&message!(fix_lists_change_plan));
                show_plan(page, &plan, manner);
            })?;
        }
        if let Some(status) = round::carry_out(session, args, &machine, &plan, progress)? {
            if plan.build_line.is_some() && status == Status::NotReady {
                offer_next_recipe(session, args, &plan)?;
            }
            if args.format == FixFormat::Json {
                terminal::print_json(&wire::check(&machine, &verdict))?;
            }
            return Ok(status);
        }
        progress.add(&plan);
        if progress.postponed.is_none() {
            overrides = overrides.once_installed(&plan);
        }
        facts = session.facts(&args.scope)?;
    }
}

fn note_fresh_lists(session: &Session, facts: &mut Facts) {
    session.take_inventory(facts);
    if let Some(Observed::Known(inventory)) = &mut facts.packages.inventory {
        inventory.index.is_fresh = true;
    }
}

/// After a kernel driver has failed to compile, names the one that the next run will offer.
fn offer_next_recipe(session: &Session, args: &FixArgs, failed: &Plan) -> Result<()> {
    let mut facts = session.facts(&args.scope)?;
    let failed_builds = &facts.kernel.nvidia.failed_builds;
    if !failed_builds
        .iter()
        .any(|line| Some(line) == failed.build_line.as_ref())
    {
        return Ok(());
    }
    session.take_inventory(&mut facts);
    let machine = Machine::new(&facts, &session.db);
    for tried in &failed.advice {
        let advice = advise(&machine, tried.target);
        if let Some(next) = advice.best()
            && let Some(driver) = &next.recipe.kernel
            && Some(next.recipe.build_line(facts.boot_kernel())) != failed.build_line
        {
            let package = driver.packages.first().unwrap_or(&next.recipe.id);
            let offer = message!(fix_next_other_recipe, runtime = next.name(), package);
            terminal::say(&message!(fix_label_next), Tone::Strong, &offer);
            break;
        }
    }
    Ok(())
}

fn has_repairs(session: &Session, facts: &Facts, wanted: &Requirements) -> Result<bool> {
    let (_, verdict) = session.judge(facts, wanted)?;
    Ok(verdict.repairs().next().is_some())
}

/// Shows a round's plan, below the errors that the user has not seen yet.
fn introduce(
    args: &FixArgs,
    verdict: &Verdict,
    plan: &Plan,
    is_first: bool,
    manner: Manner,
) -> Result<()> {
    if is_first && manner == Manner::Guided {
        return terminal::print_section(|page| show_plan(page, plan, manner));
    }
    show(args, !is_first, |page| {
        if !is_first {
            page.heading(&message!(fix_uncovered_more));
        }
        for finding in verdict.errors() {
            let label = match manner {
                Manner::Command => message!(report_finding_error, code = finding.code),
                Manner::Guided => page.mark(Tone::Bad).into(),
            };
            page.tagged(0, &label, Tone::Bad, &finding.message);
        }
        show_plan(page, plan, manner);
    })
}

/// In the guided run, the rest of the plan comes with the questions.
fn show_plan(page: &mut Page, plan: &Plan, manner: Manner) {
    match manner {
        Manner::Command => {
            report::plan::render(page, plan);
            page.blank();
        }
        Manner::Guided => report::guided::plan::warnings(page, plan),
    }
}

/// With JSON, standard output is kept for the one document.
fn show(args: &FixArgs, below_other_text: bool, fill: impl FnOnce(&mut Page)) -> Result<()> {
    if args.format == FixFormat::Json {
        terminal::say_page(fill);
        return Ok(());
    }
    terminal::print(if below_other_text { "\n" } else { "" })?;
    terminal::print_page(fill)
}

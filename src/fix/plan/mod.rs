//! From a verdict to the steps that mend the machine. Pure.

mod builder;
mod kernel;
mod nvidia;
mod overrides;
pub mod rounds;
mod sources;
#[cfg(test)]
mod tests;
mod transactions;
mod windows;

use std::collections::BTreeSet;

use anyhow::Result;
use builder::PlanBuilder;
use itertools::Itertools;
pub use overrides::RuntimeOverrides;

use super::actions::{Action, ActionContext, SetVariables};
use super::consent::Consent;
use super::operations::Operations;
use crate::diagnose::Repair;
use crate::diagnose::machine::{ComputeTarget, Gpu, Machine};
use crate::diagnose::recommend::{Advice, Choice};
use crate::diagnose::verdict::Verdict;
use crate::facts::{Effects, Restart, Transaction};

/// The steps that `fix` would take, and what it cannot do.
#[derive(Default)]
pub struct Plan<'a> {
    /// For each target that gets a runtime, with the chosen one first.
    pub advice: Vec<Advice<'a>>,
    pub steps: Vec<Step>,
    /// Why something that is needed is not in the plan.
    pub obstacles: Vec<String>,
    /// What the user must know before agreeing.
    pub cautions: Vec<String>,
    pub restart: Option<Restart>,
    /// It installs NVIDIA's kernel driver where nouveau has a GPU.
    pub replaces_nouveau: bool,
    /// How the way back names cldoctor.
    pub own_program: String,
    /// Some of its names come from package lists that it is about to refresh.
    pub follows_lists: bool,
    /// What to note if its kernel driver does not compile.
    pub build_line: Option<String>,
    /// The plan stays provisional until the package manager has been asked about these.
    pub unsimulated: Vec<Transaction>,
    /// Packages to reinstall only if the package manager, not asked yet, finds them damaged.
    pub unverified: Vec<String>,
}

/// One action of a plan, with all that is shown about it before the user agrees.
pub struct Step {
    pub description: String,
    pub action: Action,
    pub operations: Operations,
    pub effects: Effects,
    pub consent: BTreeSet<Consent>,
    /// What it really installs is known only once the lists are there.
    pub provisional: bool,
}

impl Plan<'_> {
    pub fn consent(&self) -> BTreeSet<Consent> {
        self.steps
            .iter()
            .flat_map(|step| &step.consent)
            .copied()
            .collect()
    }

    /// The steps to take now. Where fresh lists may change the rest, they end with the refresh, and
    /// the rest is planned again.
    pub fn settled_steps(&self) -> &[Step] {
        let mut steps = self.steps.iter();
        match steps.position(|step| matches!(step.action, Action::Refresh(_))) {
            Some(refresh) if self.follows_lists => &self.steps[..=refresh],
            _ => &self.steps,
        }
    }

    pub fn has(&self, is_wanted: impl Fn(&Action) -> bool) -> bool {
        self.steps.iter().any(|step| is_wanted(&step.action))
    }

    pub fn installs_nvidia_module(&self) -> bool {
        self.has(|action| matches!(action, Action::VerifyModule(_)))
    }

    /// The runtimes that it installs, each once.
    pub fn choices(&self) -> impl Iterator<Item = &Choice<'_>> {
        let chosen = self
            .advice
            .iter()
            .filter_map(|advice| advice.choices.first());
        chosen.unique_by(|choice| &choice.recipe.id)
    }

    fn push(&mut self, context: &ActionContext, action: Action) -> Result<&mut Step> {
        Ok(self.steps.push_mut(Step {
            description: action.describe(context.db),
            consent: action.consent().into_iter().collect(),
            operations: action.operations(context)?,
            action,
            effects: Effects::default(),
            provisional: false,
        }))
    }
}

/// The plan that makes every repair of the verdict.
pub fn plan<'a>(
    machine: &Machine<'a>,
    verdict: &Verdict,
    overrides: &RuntimeOverrides,
) -> Result<Plan<'a>> {
    let repairs = Vec::from_iter(verdict.repairs());
    for_repairs(machine, &repairs, &verdict.targets, overrides)
}

/// `required` are the targets that the requirement is about.
fn for_repairs<'a>(
    machine: &Machine<'a>,
    repairs: &[&Repair],
    required: &[ComputeTarget],
    overrides: &RuntimeOverrides,
) -> Result<Plan<'a>> {
    let advice = overrides::choose(machine, repairs, required, overrides)?;
    assemble(machine, advice, repairs)
}

/// The steps that install the first choice of each piece of advice, and make these repairs.
pub fn assemble<'a>(
    machine: &Machine<'a>,
    advice: Vec<Advice<'a>>,
    repairs: &[&Repair],
) -> Result<Plan<'a>> {
    let mut plan = Plan {
        advice,
        own_program: machine.facts.own_program().into(),
        ..Plan::default()
    };
    if machine.on_windows() {
        windows::add_steps(&mut plan, machine, repairs)?;
    } else if machine.os_target.manager().is_some() {
        add_linux_steps(&mut plan, machine, repairs)?;
    } else if !repairs.is_empty() || !plan.advice.is_empty() {
        let system = &machine.os_target.name;
        plan.obstacles.push(message!(plan_only_advises, system));
    }
    Ok(plan)
}

fn add_linux_steps(plan: &mut Plan, machine: &Machine, repairs: &[&Repair]) -> Result<()> {
    let builder = PlanBuilder::new(machine, &plan.advice, repairs);
    plan.restart = builder.restart;
    plan.obstacles = builder.all_obstacles(machine);
    plan.unverified = builder.unverified.clone();
    plan.follows_lists = builder.follows_lists;

    let context = linux_context(machine);
    for action in &builder.before_packages {
        plan.push(&context, action.clone())?;
    }
    let steps_before_packages = plan.steps.len();
    if let Err(obstacle) = transactions::add_steps(plan, machine, &context, &builder) {
        // What follows may rest on the packages, so nothing is begun.
        plan.steps.truncate(steps_before_packages);
        plan.obstacles.push(format!("{obstacle:#}"));
        plan.restart = None;
        return Ok(());
    }
    let uses_nouveau = |gpu: &Gpu| gpu.info.kernel_driver.as_deref() == Some("nouveau");
    plan.replaces_nouveau = plan.installs_nvidia_module() && machine.gpus.iter().any(uses_nouveau);
    for action in builder.after_packages {
        plan.push(&context, action)?;
    }
    if !builder.variables.is_empty() && builder.variables != machine.facts.login_env {
        plan.push(&context, SetVariables(builder.variables).into())?;
    }
    Ok(())
}

fn linux_context<'a>(machine: &Machine<'a>) -> ActionContext<'a> {
    let mut context = ActionContext::new(machine.db, machine.os_target.clone(), machine.facts);
    if let Some(inventory) = machine.facts.packages.inventory() {
        context.archives = inventory.archives.clone();
        context.backports = inventory.backports.clone();
    }
    context
}

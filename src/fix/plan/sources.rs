//! The steps that add what a plan takes its packages from.

use anyhow::Result;

use super::Plan;
use super::builder::{PlanBuilder, missing_packages};
use crate::db::Repository;
use crate::diagnose::machine::Machine;
use crate::facts::{PackageManager, Transaction};
use crate::fix::actions::{
    Act, Action, ActionContext, AddBackports, AddComponents, AddI386, AddRepository, EnableStream,
    Install, Refresh,
};

/// Adds a step for each missing source, and the refresh. Returns whether any source was missing.
pub fn add_steps(
    plan: &mut Plan,
    machine: &Machine,
    context: &ActionContext,
    builder: &PlanBuilder,
) -> Result<bool> {
    let steps_before = plan.steps.len();
    if context.manager()? == PackageManager::Apt {
        let inventory = machine.facts.packages.inventory();
        if builder.needs_i386 && !inventory.is_some_and(|inventory| inventory.takes_i386) {
            plan.push(context, AddI386.into())?;
        }
        if !builder.components.is_empty() {
            add_unless_present(
                plan,
                machine,
                context,
                AddComponents(builder.components.clone()),
            )?;
        }
        if !builder.backported.is_empty() {
            let components = [vec!["main".into()], builder.components.clone()].concat();
            add_unless_present(plan, machine, context, AddBackports(components))?;
        }
    }
    let repositories = missing_repositories(machine, builder);
    let added: Vec<_> = repositories
        .iter()
        .map(|repository| repository.id.clone())
        .collect();
    for id in &added {
        plan.push(context, AddRepository(id.clone()).into())?;
    }
    let has_new_source = plan.steps.len() > steps_before;
    let are_lists_fresh = machine
        .facts
        .packages
        .index()
        .is_some_and(|index| index.is_fresh);
    if context.backend()?.refresh().is_some() && (has_new_source || !are_lists_fresh) {
        plan.push(context, Refresh { added }.into())?;
    }

    let mut release_packages = missing_packages(machine, &builder.release_packages);
    release_packages.extend(
        repositories
            .iter()
            .filter_map(|entry| entry.release_package.clone()),
    );
    let needs_more = !release_packages.is_empty() || !builder.streams.is_empty();
    if !release_packages.is_empty() {
        add_release_packages(plan, context, release_packages)?;
    }
    for stream in &builder.streams {
        plan.push(context, EnableStream(stream.clone()).into())?;
    }
    Ok(has_new_source || needs_more)
}

/// Where the sources are not known here, the helper looks at them.
fn add_unless_present(
    plan: &mut Plan,
    machine: &Machine,
    context: &ActionContext,
    action: impl Act + Into<Action>,
) -> Result<()> {
    let inventory = machine.facts.packages.inventory();
    let knows_sources = inventory.is_some_and(|inventory| !inventory.has_unreadable_sources);
    if !knows_sources || !action.operations(context)?.writes.is_empty() {
        plan.push(context, action.into())?;
    }
    Ok(())
}

fn missing_repositories<'a>(machine: &Machine<'a>, builder: &PlanBuilder) -> Vec<&'a Repository> {
    let inventory = machine.facts.packages.inventory();
    let mut missing = Vec::new();
    for repository in builder
        .repositories
        .iter()
        .filter_map(|id| machine.db.repository(id))
    {
        if !inventory.is_some_and(|inventory| repository.is_among(inventory)) {
            missing.push(repository);
        }
    }
    missing
}

fn add_release_packages(
    plan: &mut Plan,
    context: &ActionContext,
    packages: Vec<String>,
) -> Result<()> {
    let installation = Install {
        transaction: Transaction {
            packages: packages.clone(),
            ..Transaction::default()
        },
        adds_a_source: true,
        ..Install::default()
    };
    let step = plan.push(context, installation.into())?;
    step.effects.installs = packages;
    step.provisional = true;
    Ok(())
}

//! Picks the recipe that installs one runtime for one GPU.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::fitting::{drives, fitting};
use super::offers::offered;
use super::{Choice, nvidia};
use crate::db::{Family, KnownBad, Recipe, Runtime, Support};
use crate::diagnose::machine::{Gpu, Machine};
use crate::facts::Version;

/// The error says why the runtime cannot be had.
pub fn choose<'a>(
    machine: &Machine<'a>,
    gpu: &Gpu,
    family: &Family,
    support: &Support,
    runtime: &'a Runtime,
) -> Result<Choice<'a>, String> {
    if let Some(module) = gpu.kernel_driver_unsuited_to(runtime) {
        return Err(message!(
            runtime_wrong_kernel_driver,
            runtime = runtime.name,
            module
        ));
    }
    let mut recipes = fitting(
        machine.db,
        &machine.os_target,
        machine.facts,
        (gpu, family),
        support,
    );
    let mut warnings = Vec::new();
    if support.runtime == Runtime::NVIDIA && !recipes.is_empty() {
        recipes = nvidia::narrow_down(machine, gpu, support, recipes, &mut warnings)?;
    }
    // A version with a known fault is the last resort.
    recipes.sort_by_key(|recipe| known_fault(machine, gpu, recipe).is_some_and(depends_on_version));
    let Some(recipe) = recipes.into_iter().next() else {
        return Err(why_none(machine, support));
    };

    let mut is_flawed = false;
    let mut workaround = BTreeMap::new();
    if let Some(fault) = known_fault(machine, gpu, &recipe) {
        warnings.insert(0, format!("{}: {}", fault.problem, fault.remedy));
        if depends_on_version(fault) && fault.kernel_min.is_some() {
            workaround = machine.db.workaround_variables(runtime);
        } else {
            is_flawed = depends_on_version(fault);
        }
    }
    if !drives(&recipe, gpu, support) {
        let requirement = support.requirement();
        warnings.push(message!(recommend_newest_may_not_do, requirement));
    }
    Ok(Choice {
        is_flawed,
        workaround,
        variables: support.env.clone(),
        ..Choice::new(runtime, recipe, support.why.to_string(), warnings)
    })
}

fn known_fault<'a>(machine: &Machine<'a>, gpu: &Gpu, recipe: &Recipe) -> Option<&'a KnownBad> {
    let kernel = Version::find(&machine.facts.system.kernel);
    machine.db.known_bad(
        &recipe.runtime,
        recipe.version.as_ref(),
        gpu.family?,
        kernel.as_ref(),
        gpu.info.kernel_driver.as_deref(),
    )
}

/// Other versions of the runtime are free of the fault.
fn depends_on_version(fault: &KnownBad) -> bool {
    fault.min.is_some() || fault.below.is_some()
}

fn why_none(machine: &Machine, support: &Support) -> String {
    let os = &machine.os_target;
    let recipes = offered(machine.db, os, machine.facts, &support.runtime);
    let versions: BTreeSet<_> = recipes
        .iter()
        .filter_map(|recipe| recipe.version.as_ref())
        .collect();
    let are_lists_fresh = machine
        .facts
        .packages
        .index()
        .is_some_and(|index| index.is_fresh);
    if versions.is_empty() && are_lists_fresh {
        return message!(recommend_not_in_lists, system = os.name);
    }
    if versions.is_empty() {
        return message!(recommend_no_recipe, system = os.name, arch = os.arch);
    }
    message!(
        recommend_no_fitting_version,
        requirement = support.requirement(),
        system = os.name,
        versions = versions.iter().join(", ")
    )
}

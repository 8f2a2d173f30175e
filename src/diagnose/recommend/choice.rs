//! One runtime on offer, and how a person installs it.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::offers::offered;
use crate::db::{OsTarget, Recipe, Runtime, Verified};
use crate::diagnose::machine::Machine;

/// A runtime that can be had on this system, with the recipe that installs it.
#[derive(Clone)]
pub struct Choice<'a> {
    pub runtime: &'a Runtime,
    pub recipe: Recipe,
    pub why: String,
    pub warnings: Vec<String>,
    /// Its version is known to fail here, and the first warning says how.
    pub is_flawed: bool,
    /// Without them the runtime hides the GPU.
    pub(super) variables: BTreeMap<String, String>,
    /// Where a person downloads it.
    pub page: Option<String>,
    /// Variables that keep its version working on this machine's kernel.
    pub workaround: BTreeMap<String, String>,
}

impl<'a> Choice<'a> {
    /// The recipe's own warnings are added after `warnings`.
    pub(super) fn new(
        runtime: &'a Runtime,
        recipe: Recipe,
        why: String,
        mut warnings: Vec<String>,
    ) -> Self {
        warnings.extend(warnings_of(&recipe));
        Self {
            runtime,
            page: recipe.page.clone(),
            recipe,
            why,
            warnings,
            is_flawed: false,
            variables: BTreeMap::new(),
            workaround: BTreeMap::new(),
        }
    }

    /// "ROCm 5.7.1".
    pub fn name(&self) -> String {
        match &self.recipe.version {
            Some(version) => format!("{} {version}", self.runtime.name),
            None => self.runtime.name.clone(),
        }
    }

    pub fn is_automatic(&self, system: &OsTarget) -> bool {
        system.runs(&self.recipe)
    }

    /// Without the packages that it conflicts with, since removing one gets a question of its own.
    pub fn warnings_for_a_newcomer(&self) -> impl Iterator<Item = &String> {
        let conflicts = conflicts_of(&self.recipe);
        self.warnings
            .iter()
            .filter(move |warning| Some(*warning) != conflicts.as_ref())
    }

    /// What a person must do where cldoctor changes nothing.
    pub fn instructions(&self, system: &OsTarget) -> Vec<String> {
        if let Some(page) = &self.page {
            return self.download_instructions(page);
        }
        if self.is_automatic(system) {
            return Vec::new();
        }
        let mut lines = Vec::from_iter(self.recipe.instructions.iter().map(String::from));
        if lines.is_empty() {
            lines.push(self.install_hint(system));
        }
        for (name, value) in &self.variables {
            lines.push(message!(recommend_set_variable, name, value));
        }
        lines
    }

    fn download_instructions(&self, page: &str) -> Vec<String> {
        if let Some(id) = &self.recipe.winget {
            let command = format!("winget install --exact --id {id}");
            return vec![message!(recommend_run_command, command)];
        }
        vec![
            message!(recommend_download_from, page),
            message!(recommend_run_installer),
        ]
    }

    fn install_hint(&self, system: &OsTarget) -> String {
        let distribution = system.distribution;
        let loader = distribution
            .iter()
            .flat_map(|distribution| &distribution.loader);
        let kernel_driver = self
            .recipe
            .kernel
            .iter()
            .flat_map(|kernel| &kernel.packages);
        let packages = kernel_driver
            .chain(&self.recipe.packages)
            .chain(loader)
            .join(" ");
        let hint = distribution.and_then(|it| it.hint_to_install(&packages));
        hint.unwrap_or(message!(recommend_install_packages, packages))
    }
}

/// The first recipe for a runtime, where no particular GPU limits its version.
pub fn any_version<'a>(machine: &Machine<'a>, runtime: &'a Runtime) -> Option<Choice<'a>> {
    let recipes = offered(machine.db, &machine.os_target, machine.facts, &runtime.id);
    let recipe = recipes.into_iter().next()?;
    let why = if let Some(why) = &runtime.why {
        why.into()
    } else if runtime.vendors.len() == 1 {
        message!(recommend_usual_runtime)
    } else {
        message!(recommend_mesa_runtime)
    };
    Some(Choice::new(runtime, recipe, why, Vec::new()))
}

fn conflicts_of(recipe: &Recipe) -> Option<String> {
    let conflicts = recipe.conflicts.iter().cloned();
    let packages =
        conflicts.reduce(|list, next| message!(recommend_list_of_conflicts, list, next))?;
    Some(message!(recommend_conflicts, packages))
}

fn warnings_of(recipe: &Recipe) -> Vec<String> {
    let mut warnings = Vec::from_iter(conflicts_of(recipe));
    warnings.extend(recipe.note.iter().map(String::from));
    match recipe.verified {
        Verified::Lab => {}
        Verified::Index => warnings.push(message!(recommend_recipe_from_index)),
        Verified::Documentation => warnings.push(message!(recommend_recipe_from_documentation)),
    }
    warnings
}

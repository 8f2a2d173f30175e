//! Causes that an experiment proves: a variable, another loader, a program's own libraries.

use itertools::Itertools;

use super::remedies::and_list;
use super::{Finding, Impact, dependencies, registration};
use crate::db::variables::is_mask;
use crate::diagnose::machine::{DEFAULT_FOLDER, Machine};
use crate::facts::{Code, Experiment, LoaderKind, Probe, ProbeResult, shell, text};

const MAX_VALUE_LENGTH: usize = 200;
const MAX_BUNDLED_LIBRARIES: usize = 8;

/// What an experiment changed. Where several work, the earliest in this order explains the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum ChangeRank {
    OneVariable,
    /// Without the library path another loader may come first, which proves less.
    OneLinkerVariable,
    OutsideTheProgram,
    SeveralVariables,
    OtherLoader,
}

impl ChangeRank {
    /// `None` for an experiment that leaves the environment as it is.
    fn of(experiment: &Experiment) -> Option<Self> {
        match experiment {
            Experiment::Without(names) => match names.as_slice() {
                [name] if is_linker_variable(name) => Some(Self::OneLinkerVariable),
                [_] => Some(Self::OneVariable),
                _ => Some(Self::SeveralVariables),
            },
            Experiment::WithoutApp => Some(Self::OutsideTheProgram),
            Experiment::OtherLoader(_) => Some(Self::OtherLoader),
            _ => None,
        }
    }
}

fn is_linker_variable(name: &str) -> bool {
    name.starts_with("LD_")
}

fn is_loader_variable(name: &str) -> bool {
    name.starts_with("OCL_ICD_") || name.starts_with("OPENCL_")
}

/// The finding for the smallest change of environment under which `works` holds.
pub fn cause<'a>(
    machine: &Machine<'a>,
    impact: Impact,
    works: &dyn Fn(&'a ProbeResult) -> bool,
) -> Option<Finding> {
    if machine.passed_again(works) {
        return None;
    }
    let probe = machine
        .facts
        .probes
        .iter()
        .filter(|probe| ChangeRank::of(&probe.experiment).is_some() && works(&probe.answer))
        .min_by_key(|probe| ChangeRank::of(&probe.experiment))?;
    let proof = match &probe.experiment {
        Experiment::Without(names) => message!(environment_works_unset, names = and_list(names)),
        Experiment::OtherLoader(path) => message!(environment_works_through_loader, path),
        _ => message!(environment_works_outside_program),
    };
    Some(explain(machine, impact, probe).with_evidence(proof))
}

/// What the `working` probe was spared, as exactly as it can be named.
fn explain(machine: &Machine, impact: Impact, working: &Probe) -> Finding {
    let unset_names = match &working.experiment {
        Experiment::Without(names) => names.as_slice(),
        _ => &[],
    };
    let changes_libraries =
        unset_names.is_empty() || unset_names.iter().any(|name| is_linker_variable(name));
    if changes_libraries && let Some(finding) = dependencies::shadowed(machine, impact.clone()) {
        return finding;
    }
    if !has_programs_loader(machine, &working.answer) {
        return wrong_loader(machine, impact, &working.answer);
    }
    if unset_names.is_empty() {
        return own_libraries(machine, impact);
    }
    variables(machine, impact, unset_names)
}

fn has_programs_loader(machine: &Machine, answer: &ProbeResult) -> bool {
    let path = answer.loader.as_ref().map(|loader| loader.path.as_ref());
    // A runtime can kill a probe before that has said which loader it got.
    if machine.baseline.loader.is_none() && machine.baseline.died_listing() {
        let expected = machine
            .facts
            .loader()
            .map(|loader| &loader.library.real_path);
        return path.flatten() == expected;
    }
    path == machine
        .baseline
        .loader
        .as_ref()
        .map(|loader| loader.path.as_ref())
}

/// It works once the variables `names` are unset.
fn variables(machine: &Machine, impact: Impact, names: &[String]) -> Finding {
    let settings = names.iter().map(|name| setting(machine, name)).join(" ");
    let message = match names {
        [name] if is_mask(name) => message!(environment_setting_hides_device, settings),
        [name] if is_loader_variable(name) => message!(environment_setting_changes_icds, settings),
        _ => message!(environment_setting_breaks_runtime, settings),
    };
    let mut finding = Finding::new(Code::EnvVarInterferes, impact, names.join(", "), message);
    if names == ["POCL_CACHE_DIR"] {
        finding.code = Code::CacheDirUnusable;
        if let Some(cache) = &machine.facts.pocl_cache {
            finding = finding.with_all_evidence(cache.problem.clone());
        }
    }
    if names == ["OCL_ICD_VENDORS"] && vendor_folder_lacks_slash(machine) {
        finding = finding.with_evidence(message!(environment_folder_lacks_slash));
    }
    unset(finding, machine, names)
}

/// `NAME=value`, as it would be typed.
fn setting(machine: &Machine, name: &str) -> String {
    let value = machine.facts.var(name).unwrap_or_default();
    format!(
        "{name}={}",
        shell::quote(&text::shorten(value, MAX_VALUE_LENGTH))
    )
}

/// Whether `OCL_ICD_VENDORS` names a good folder, in a way that this loader does not understand.
fn vendor_folder_lacks_slash(machine: &Machine) -> bool {
    let Some(folder) = machine.facts.var("OCL_ICD_VENDORS") else {
        return false;
    };
    !folder.ends_with('/')
        && machine
            .registered()
            .any(|icd| icd.registered_by[0].starts_with(folder))
        && machine.facts.loader_kind() != LoaderKind::OclIcd
        && machine.baseline.platforms.is_empty()
}

/// The remedy is to unset the variables `names`.
fn unset(finding: Finding, machine: &Machine, names: &[String]) -> Finding {
    if machine.on_windows() {
        let command = names
            .iter()
            .map(|name| shell::command_line(&["Remove-Item", &format!("Env:{name}")]))
            .join("; ");
        return finding
            .advise(message!(environment_unset_on_windows))
            .command(command);
    }
    for name in names {
        if let Some(script) = script_that_sets(machine, name) {
            return finding
                .with_evidence(message!(environment_set_by_script, script, name))
                .advise(message!(environment_edit_script, script));
        }
    }
    let quoted_names = names.iter().map(|name| shell::quote(name)).join(" ");
    finding
        .advise(message!(environment_unset))
        .command(format!("unset {quoted_names}"))
}

pub fn script_that_sets<'a>(machine: &Machine<'a>, variable: &str) -> Option<&'a String> {
    let app = machine.facts.app.as_ref()?;
    let sets_it = app.set_by_script.iter().any(|name| name == variable);
    app.script.as_ref().filter(|_| sets_it)
}

/// It works outside the program, through the same loader.
fn own_libraries(machine: &Machine, impact: Impact) -> Finding {
    let app = machine.facts.app.clone().unwrap_or_default();
    if let Some(script) = &app.script
        && app.bundled.is_empty()
        && !app.set_by_script.is_empty()
    {
        let names = and_list(&app.set_by_script);
        let message = message!(environment_script_breaks_runtime, script, names);
        let finding = Finding::new(Code::EnvVarInterferes, impact, script, message);
        return finding.advise(message!(environment_edit_script, script));
    }
    let message = message!(environment_own_libraries, program = app.program);
    let bundled = app.bundled.iter().take(MAX_BUNDLED_LIBRARIES);
    Finding::new(Code::ShadowedDependency, impact, &app.program, message)
        .with_all_evidence(bundled.map(|path| message!(environment_program_brings, path)))
        .advise(message!(environment_update_program))
}

/// The `working` probe went through another loader than programs get.
fn wrong_loader(machine: &Machine, impact: Impact, working: &ProbeResult) -> Finding {
    let working_path = working
        .loader
        .as_ref()
        .and_then(|loader| loader.path.as_deref());
    if let Some(finding) = reads_another_folder(machine, &impact, working_path) {
        return finding;
    }
    let loader = match machine.facts.loader() {
        Some(loader) => loader.library.path.clone(),
        None => message!(environment_unknown_loader),
    };
    let named_only_by_variable = machine
        .icds
        .iter()
        .find(|icd| !icd.is_registered() && registration::is_named_by_variable(machine, icd));
    if let Some(icd) = named_only_by_variable
        && machine.facts.loader_kind() == LoaderKind::OclIcd
    {
        let message = message!(
            environment_loader_ignores_variable,
            name = icd.name(),
            loader
        );
        let finding = Finding::new(Code::LoaderShadowed, impact, &loader, message);
        return registration::register(finding, machine, icd, None);
    }
    let message = match working_path {
        Some(hidden) => message!(environment_loader_hides, loader, hidden),
        None => message!(environment_loader_hides_unknown, loader),
    };
    let finding = Finding::new(Code::LoaderShadowed, impact, &loader, message);
    dependencies::remove_copy(finding, machine, &loader)
}

/// The loader in use is sound, but looks for ICD files elsewhere than the one at `working_path`.
fn reads_another_folder(
    machine: &Machine,
    impact: &Impact,
    working_path: Option<&str>,
) -> Option<Finding> {
    let facts = machine.facts;
    let loader = facts.loader()?;
    let folder = loader.folder.as_deref()?;
    let right_folder = facts
        .loaders
        .iter()
        .find(|other| Some(other.library.real_path.as_str()) == working_path)
        .and_then(|other| other.folder.as_deref())
        .unwrap_or(DEFAULT_FOLDER);
    if folder == right_folder || !machine.baseline.listed {
        return None;
    }
    let path = &loader.library.path;
    let message = message!(
        environment_loader_reads_another_folder,
        loader = path,
        folder,
        right_folder
    );
    let finding = Finding::new(Code::VendorDirMismatch, impact.clone(), path, message);
    if facts
        .app
        .as_ref()
        .is_some_and(|app| app.conda_prefix.is_some())
    {
        return Some(link_conda(finding));
    }
    let command = format!("export OCL_ICD_VENDORS={}/", shell::quote(right_folder));
    Some(
        finding
            .advise(message!(environment_point_at_folder))
            .command(command),
    )
}

/// The remedy is to let a conda environment's loader read the system's ICD files.
pub fn link_conda(finding: Finding) -> Finding {
    finding
        .advise(message!(environment_link_conda))
        .command("conda install -c conda-forge ocl-icd-system")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{codes, facts, finding};

    const ONE_VARIABLE: &str = "surroundings-a_variable_is_blamed_only_after_a_trial_without_it-1";

    #[test]
    fn a_smaller_change_ranks_before_a_larger_one() {
        let ranks = [
            Experiment::Without(vec!["POCL_DEVICES".into()]),
            Experiment::Without(vec!["LD_PRELOAD".into()]),
            Experiment::WithoutApp,
            Experiment::Without(vec!["LD_PRELOAD".into(), "POCL_DEVICES".into()]),
            Experiment::OtherLoader("/lib/libOpenCL.so.1".into()),
        ]
        .map(|experiment| ChangeRank::of(&experiment).unwrap());
        assert!(ranks.is_sorted_by(|a, b| a < b), "{ranks:?}");
        assert_eq!(ChangeRank::of(&Experiment::Again), None);
    }

    #[test]
    fn a_variable_is_blamed_only_after_a_trial_without_it() {
        let mut facts = facts(ONE_VARIABLE);
        assert_eq!(
            finding(&facts, Code::EnvVarInterferes).subject,
            "OCL_ICD_VENDORS"
        );
        facts
            .probes
            .retain(|probe| !matches!(probe.experiment, Experiment::Without(_)));
        assert!(!codes(&facts).contains(&Code::EnvVarInterferes));
    }

    #[test]
    fn two_variables_are_unset_together() {
        let facts = facts("surroundings-two_variables_that_each_suffice_are_both_named-1");
        let remedy = finding(&facts, Code::EnvVarInterferes).remedy.unwrap();
        assert_eq!(
            remedy.commands,
            ["unset CUDA_VISIBLE_DEVICES OCL_ICD_VENDORS"]
        );
    }

    #[test]
    fn a_loader_on_the_library_path_is_blamed_and_not_the_variable() {
        let facts = facts("surroundings-a_useless_loader_that_comes_first_is_named-1");
        let finding = finding(&facts, Code::LoaderShadowed);
        assert_eq!(finding.subject, "/opt/folder/libOpenCL.so.1");
        assert_eq!(finding.remedy.unwrap().commands, ["unset LD_LIBRARY_PATH"]);
    }
}

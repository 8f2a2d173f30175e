//! Which further probes could tell one cause from another.

use itertools::Itertools;

use super::MAX_SUSPECTS;
use super::symptoms::Symptoms;
use crate::db::variables::{is_gpu_mask, is_list, is_suspect};
use crate::diagnose::machine::{ComputeTarget, Icd, Machine};
use crate::facts::{Experiment, ProbeExit, ProbeResult};

/// Past this, trying each pair would cost more than it tells.
const MAX_PAIRED: usize = 12;

pub fn experiments(machine: &Machine, symptoms: &Symptoms, suspects: &[&Icd]) -> Vec<Experiment> {
    let facts = machine.facts;
    let loader_opens = machine.baseline.loader_error.is_none();
    let mut experiments = Vec::new();
    if facts.python.is_some() {
        experiments.push(Experiment::Python);
    }
    if facts.user.root && !facts.image.is_empty() && machine.works(ComputeTarget::Cpu) {
        experiments.push(Experiment::OrdinaryUser);
    }
    if symptoms.died_at_exit {
        experiments.push(Experiment::Tidy);
    }
    if symptoms.any() {
        experiments.extend(without_variables(machine));
        experiments.extend(other_loaders(machine));
        if facts.app.is_some() {
            experiments.push(Experiment::WithoutApp);
        }
    }
    experiments.extend(suspects.iter().map(|icd| icd.opening()));
    if loader_opens {
        experiments.extend(each_alone(machine, suspects));
        experiments.extend(pairs(machine));
        for &target in &symptoms.unlisted {
            experiments.extend(with_variables(machine, target));
        }
    }
    if symptoms.show_a_fault() {
        if loader_opens && experiments.iter().any(needs_control) {
            experiments.push(Experiment::Again);
        }
        if !suspects.is_empty() || !facts.loaders.is_empty() {
            experiments.extend(pristine(machine, suspects));
            experiments.push(Experiment::NewCode);
        }
    }
    if symptoms.concern_a_gpu() && !facts.nodes.is_empty() {
        experiments.push(Experiment::Nodes);
    }
    experiments
}

/// Whether a fault that passes by itself could be put down to this experiment.
fn needs_control(experiment: &Experiment) -> bool {
    !matches!(
        experiment,
        Experiment::Python | Experiment::Libraries(_) | Experiment::OrdinaryUser
    )
}

/// Without each suspect variable, and without all of them.
fn without_variables(machine: &Machine) -> Vec<Experiment> {
    // A job's GPU mask is the scheduler's to set.
    let in_job = machine.facts.system.scheduler.is_some();
    // Switching a runtime off ends its crash too, and says nothing of the cause.
    let has_died = machine.baseline.died_listing() || machine.baseline.at_exit.is_some();
    let names: Vec<_> = machine
        .facts
        .env
        .keys()
        .filter(|name| !(has_died && is_list(name)))
        .filter(|name| is_suspect(name) && !(in_job && is_gpu_mask(name)))
        .cloned()
        .collect();
    let mut experiments = Vec::new();
    for name in names.iter().take(MAX_SUSPECTS) {
        experiments.push(Experiment::Without(vec![name.clone()]));
    }
    if names.len() > 1 {
        experiments.push(Experiment::Without(names));
    }
    experiments
}

fn other_loaders(machine: &Machine) -> Vec<Experiment> {
    let facts = machine.facts;
    facts
        .loaders
        .iter()
        .filter(|loader| !loader.in_use && loader.library.bits == Some(facts.bits()))
        .take(MAX_SUSPECTS)
        .map(|loader| Experiment::OtherLoader(loader.library.path.clone()))
        .collect()
}

/// The only registered ICD was alone in the first probe, so it is tried again only if that died.
fn each_alone(machine: &Machine, suspects: &[&Icd]) -> Vec<Experiment> {
    let try_registered = machine.registered().count() > 1 || machine.baseline.died_listing();
    suspects
        .iter()
        .filter(|icd| try_registered || !icd.is_registered())
        .map(|icd| icd.alone())
        .collect()
}

fn answer_alone<'m>(machine: &'m Machine, icd: &Icd) -> Option<&'m ProbeResult> {
    machine.facts.answer(&icd.alone())
}

/// Once every ICD is known to survive alone, the crash takes two.
fn pairs(machine: &Machine) -> Vec<Experiment> {
    let paths: Vec<_> = machine.registered().map(|icd| &icd.library.path).collect();
    if !machine.baseline.died_listing() || !(3..=MAX_PAIRED).contains(&paths.len()) {
        return Vec::new();
    }
    let survives_alone = |icd: &Icd| answer_alone(machine, icd).is_some_and(|answer| answer.listed);
    if !machine.registered().all(survives_alone) {
        return Vec::new();
    }
    paths
        .into_iter()
        .cloned()
        .combinations(2)
        .map(Experiment::Only)
        .collect()
}

/// With the variables that might make a registered runtime list `target`.
fn with_variables(machine: &Machine, target: ComputeTarget) -> Vec<Experiment> {
    let runtimes = machine
        .icds_for(target)
        .filter(|icd| icd.is_registered())
        .filter_map(|icd| icd.runtime);
    let mut experiments = Vec::new();
    for runtime in runtimes {
        for variables in [
            machine.missing_variables(runtime, target),
            machine.db.workaround_variables(runtime),
        ] {
            if !variables.is_empty() {
                experiments.push(Experiment::With(variables));
            }
        }
    }
    experiments
}

/// Nothing is disabled or reinstalled for a fault that does not show in pristine surroundings too.
fn pristine(machine: &Machine, suspects: &[&Icd]) -> Vec<Experiment> {
    let mut experiments = vec![Experiment::Application.pristine()];
    if !machine.baseline.died_listing() && machine.baseline.at_exit.is_none() {
        return experiments;
    }
    // A few ICDs are all tried at once, so that a hang costs no further time-out.
    let try_all = suspects.len() <= MAX_SUSPECTS;
    for icd in suspects {
        let died_alone = answer_alone(machine, icd).is_some_and(ProbeResult::died_listing);
        if icd.is_registered() && (try_all || died_alone) {
            experiments.push(icd.alone().pristine());
        }
    }
    experiments
}

/// A probe that died with several devices at work does not tell which one is to blame.
pub fn each_unfinished_device(machine: &Machine, symptoms: &Symptoms) -> Vec<Experiment> {
    let baseline = machine.baseline;
    if !baseline.listed || !baseline.ending.is_fatal() {
        return Vec::new();
    }
    let unfinished: Vec<_> = baseline
        .devices()
        .filter(|(.., device)| device.outcome.is_none())
        .map(|(index, ..)| Experiment::OneDevice(index))
        .collect();
    // With one device at work and its failure known, there is nothing to tell apart.
    if unfinished.len() > 1 || symptoms.failed.is_empty() {
        unfinished
    } else {
        Vec::new()
    }
}

/// After a hang each ICD is tried only briefly. If several stay silent, some may just be slow to start.
pub fn each_silent_icd(machine: &Machine) -> Vec<Experiment> {
    let was_cut_short = |icd: &&Icd| {
        answer_alone(machine, icd).is_some_and(|answer| {
            !answer.listed
                && matches!(answer.ending, ProbeExit::Hung(_))
                && answer.ending != machine.baseline.ending
        })
    };
    let silent: Vec<_> = machine.registered().filter(was_cut_short).collect();
    if silent.len() < 2 || !machine.baseline.died_listing() {
        return Vec::new();
    }
    silent.into_iter().map(Icd::alone).collect()
}

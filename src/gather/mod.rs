//! Gathers the facts: collect, then ask and answer until no question or no time is left.

mod cure;
mod development;
mod index;
pub mod launcher;
pub mod os;
pub mod packages;
pub mod probe;
mod questions;
mod replies;
mod setup;

use std::thread;
use std::time::Duration;

use anyhow::Result;
use probe::{Clock, Patience};
use questions::Question;
use serde::{Deserialize, Serialize};

use crate::db::Db;
use crate::diagnose::health::DeviceChoice;
use crate::diagnose::machine::Machine;
use crate::facts::{DeviceIndex, Experiment, Facts, Probe, VendorOrCpu};
use crate::messages::Language;
use crate::system::process;

/// A check ends within five time-outs; the rest of that is for ending the last probes.
const TIME_OUTS_FOR_ALL: f32 = 4.7;
/// A slow first probe must leave the time to find out which runtime is the slow one.
const SHARE_OF_FIRST: f32 = 0.85;

/// What to examine, and how long to wait for it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Options {
    /// For each stage of a probe.
    pub timeout: Duration,
    /// For all the probes together.
    pub time_limit: Duration,
    pub app: Option<String>,
    /// The id of the application that `app` is, where its name does not tell.
    pub profile: Option<String>,
    pub image: Vec<VendorOrCpu>,
    pub task: Task,
    /// For a second cldoctor, whose environment may name another.
    pub language: Language,
}

impl Options {
    pub fn new(timeout: Duration, task: Task) -> Self {
        Self {
            timeout,
            time_limit: timeout.mul_f32(TIME_OUTS_FOR_ALL),
            app: None,
            profile: None,
            image: Vec::new(),
            task,
            language: Language::current(),
        }
    }
}

/// What the facts are wanted for, which decides the probes that run.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum Task {
    /// Runs the smoke kernel, and follows up every fault.
    Check,
    /// A check, and then trials of the tools that build a C program.
    Develop,
    /// A check, and then the long tests on the devices that passed.
    Health {
        choice: DeviceChoice,
        duration: Duration,
    },
    /// Runs the smoke kernel, and follows nothing up.
    Smoke,
    /// Only lists the devices.
    List,
    /// Compiles the user's kernel on one device, or on all.
    Build {
        source: String,
        options: String,
        device: Option<DeviceIndex>,
    },
    /// One experiment, beside the list.
    Try(Experiment),
}

impl Task {
    /// What `check` does, with `--dev` or without.
    pub fn check(dev: bool) -> Self {
        if dev { Self::Develop } else { Self::Check }
    }
}

/// Examines the machine as the user who runs this process.
pub fn examine(options: &Options, db: &Db) -> Result<Facts> {
    process::share_one_heap();
    #[cfg(unix)]
    crate::system::limits::set_aside();
    let clock = Clock::start();
    let patience_until = |deadline| Patience {
        clock: &clock,
        silence: options.timeout,
        deadline,
    };
    let mut facts = Facts {
        env: os::environment(),
        image: options.image.clone(),
        ..Facts::default()
    };
    os::before_probing(&mut facts, options, db)?;
    let first_patience = patience_until(options.time_limit.mul_f32(SHARE_OF_FIRST));
    probe_while_collecting(&mut facts, options, db, first_patience);
    os::after_probing(&mut facts);
    let patience = patience_until(options.time_limit);
    follow_up(&mut facts, options, db, patience);
    if patience.is_used_up() {
        note_what_was_not_reproduced(&mut facts, db, &options.task);
    }
    if let Task::Health { choice, duration } = &options.task {
        test_health(&mut facts, options, db, choice, *duration);
    }
    if matches!(options.task, Task::Develop) {
        facts.development = Some(development::examine(options.timeout)?);
    }
    Ok(facts)
}

/// One device after the other, since they would take from each other's bus and power.
fn test_health(
    facts: &mut Facts,
    options: &Options,
    db: &Db,
    choice: &DeviceChoice,
    duration: Duration,
) {
    let machine = Machine::new(facts, db);
    let mut probes = Vec::new();
    for device in choice
        .devices(&machine)
        .into_iter()
        .filter(|it| it.passed())
    {
        let patience = Patience {
            clock: &Clock::start(),
            silence: options.timeout,
            deadline: duration + options.time_limit,
        };
        let experiment = Experiment::Health(device.index);
        let answer = probe::run(&setup::of(&experiment, &machine, options), patience);
        probes.push(Probe { experiment, answer });
    }
    facts.probes.extend(probes);
}

/// Runs the first probe, and collects the other facts in the meantime.
fn probe_while_collecting(facts: &mut Facts, options: &Options, db: &Db, patience: Patience) {
    let untestable = facts.app.as_ref().and_then(|app| app.untestable.clone());
    let setup = setup::application(facts, options);
    let first_probe = || match &untestable {
        Some(why) => probe::not_run(why.clone()),
        None => probe::run(&setup, patience),
    };
    let answer = thread::scope(|scope| {
        let spawned = thread::Builder::new().spawn_scoped(scope, first_probe);
        os::while_probing(facts, db);
        match spawned {
            Ok(running) => running.join().unwrap_or_else(|_| first_probe()),
            // Where no thread can be had, this one does the work.
            Err(_) => first_probe(),
        }
    });
    facts.probes.push(Probe {
        experiment: Experiment::Application,
        answer,
    });
}

/// Asks in rounds, since each round's answers can raise new questions.
fn follow_up(facts: &mut Facts, options: &Options, db: &Db, patience: Patience) {
    let mut asked = Vec::new();
    while !patience.is_used_up() {
        let machine = Machine::new(facts, db);
        let asked_before = asked.len();
        for question in next_questions(&machine, &options.task) {
            if !asked.contains(&question) {
                asked.push(question);
            }
        }
        let new_questions = &asked[asked_before..];
        if new_questions.is_empty() {
            break;
        }
        let replies = replies::side_by_side(new_questions, |question| {
            replies::reply(question, &machine, options, patience)
        });
        for reply in replies {
            reply.record(facts);
        }
    }
}

/// A pristine probe that is missing altogether would count as one that a capture is too old to have.
fn note_what_was_not_reproduced(facts: &mut Facts, db: &Db, task: &Task) {
    for question in next_questions(&Machine::new(facts, db), task) {
        if let Question::Probe(experiment @ Experiment::Pristine(_)) = question
            && facts.answer(&experiment).is_none()
        {
            let answer = probe::not_run(message!(gather_out_of_time));
            facts.probes.push(Probe { experiment, answer });
        }
    }
}

fn next_questions(machine: &Machine, task: &Task) -> Vec<Question> {
    match task {
        Task::Check | Task::Develop | Task::Health { .. } => questions::questions(machine),
        Task::Smoke | Task::List => Vec::new(),
        Task::Try(experiment) => vec![Question::Probe(experiment.clone())],
        Task::Build { device, .. } => builds(machine, *device),
    }
}

/// A build on the chosen device, or on each one if none is chosen.
fn builds(machine: &Machine, chosen: Option<DeviceIndex>) -> Vec<Question> {
    if !machine.baseline.listed {
        return Vec::new();
    }
    machine
        .devices
        .iter()
        .filter(|device| chosen.is_none_or(|index| index == device.index))
        .map(|device| Question::Probe(Experiment::Build(device.index)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{self, DB};
    use crate::facts::ProbeExit;

    #[test]
    fn a_pristine_probe_that_found_no_time_is_recorded_as_not_run() {
        let mut facts =
            saved_machines::facts("runtimes-a_deleted_dependency_of_pocl_is_reinstalled-1");
        facts.probes.truncate(1);
        note_what_was_not_reproduced(&mut facts, &DB, &Task::Check);
        assert_eq!(facts.probes.len(), 2);
        let answer = facts.answer(&Experiment::Application.pristine()).unwrap();
        assert!(matches!(answer.ending, ProbeExit::NotRun(_)));
    }
}

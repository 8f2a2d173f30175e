//! Answers the questions that a round of gathering asks.

use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use super::probe::{self, Patience};
use super::questions::Question;
use super::{Options, cure, os, packages, setup};
use crate::diagnose::machine::Machine;
use crate::facts::{
    Difference, Experiment, Facts, LostLibrary, Observed, Package, Probe, ProbeExit, WrongSupplier,
};
use crate::system::packages::damage::Damage;

/// Hung ICDs are waited for side by side, so that many cost little more than one.
const MAX_AT_ONCE: usize = 48;
/// Once a time-out has been spent on a hang, an experiment gets one part in so many of it.
const BRIEF_SHARE: u32 = 6;
const SHORTEST_WAIT: Duration = Duration::from_secs(1);

/// The answer to one [`Question`].
pub enum Reply {
    Probe(Box<Probe>),
    Cure(Vec<Difference>),
    KernelLog(Observed<Vec<String>>),
    Partitioned(Vec<String>),
    Whereabouts(LostLibrary),
    Supplier(Option<WrongSupplier>),
    Owner(String, Option<Package>),
    Damage(String, Result<Damage, String>),
}

impl Reply {
    pub fn record(self, facts: &mut Facts) {
        match self {
            Self::Probe(probe) => {
                // A patient try takes the place of a brief one.
                facts
                    .probes
                    .retain(|earlier| earlier.experiment != probe.experiment);
                facts.probes.push(*probe);
            }
            Self::Cure(cure) => facts.cure = cure,
            Self::KernelLog(log) => facts.kernel.log = log,
            Self::Partitioned(addresses) => facts.kernel.nvidia.partitioned = addresses,
            Self::Whereabouts(lost) => facts.lost_libraries.push(lost),
            Self::Supplier(supplier) => facts.wrong_suppliers.extend(supplier),
            Self::Owner(file, package) => {
                facts.packages.owners.insert(file, package);
            }
            Self::Damage(name, damage) => packages::record_damage(facts, name, damage),
        }
    }
}

pub fn reply(question: &Question, machine: &Machine, options: &Options, full: Patience) -> Reply {
    let run = |experiment: &Experiment, patience| {
        let answer = probe::run(&setup::of(experiment, machine, options), patience);
        let experiment = experiment.clone();
        Reply::Probe(Box::new(Probe { experiment, answer }))
    };
    match question {
        Question::Probe(experiment) => run(experiment, after_any_hang(machine, full)),
        Question::PatientProbe(experiment) => run(experiment, full),
        Question::Cure => Reply::Cure(find_cure(machine, options, after_any_hang(machine, full))),
        Question::KernelLog => Reply::KernelLog(os::kernel_log(machine.db)),
        Question::Partitioned => {
            Reply::Partitioned(os::partitioned_gpus(after_any_hang(machine, full).silence))
        }
        Question::Whereabouts { file, near } => Reply::Whereabouts(os::look_for(file, near)),
        Question::Supplier { victim, symbol } => {
            Reply::Supplier(os::wrong_supplier(machine.facts, victim, symbol))
        }
        Question::Owner(file) => {
            Reply::Owner(file.clone(), packages::owner_of(&machine.os_target, file))
        }
        Question::Damage(name) => {
            Reply::Damage(name.clone(), packages::damage_of(&machine.os_target, name))
        }
    }
}

/// What is free of the hang soon answers, or is seen to use the CPU.
fn after_any_hang<'a>(machine: &Machine, full: Patience<'a>) -> Patience<'a> {
    let baseline = machine.baseline;
    let ending = baseline.at_exit.as_ref().unwrap_or(&baseline.ending);
    if !matches!(ending, ProbeExit::Hung(_) | ProbeExit::Busy(_)) {
        return full;
    }
    let brief = (full.silence / BRIEF_SHARE).max(SHORTEST_WAIT);
    Patience {
        silence: brief.min(full.silence),
        ..full
    }
}

fn find_cure(machine: &Machine, options: &Options, patience: Patience) -> Vec<Difference> {
    let Some(pristine) = machine.facts.answer(&Experiment::Application.pristine()) else {
        return Vec::new();
    };
    let setup = setup::application(machine.facts, options);
    cure::find(&setup, &pristine.progress(), patience)
}

/// Replies come back in the order of their questions.
pub fn side_by_side(
    questions: &[Question],
    answer: impl Fn(&Question) -> Reply + Sync,
) -> Vec<Reply> {
    let queue = Mutex::new(questions.iter().enumerate());
    let replies = Mutex::new(Vec::new());
    // The queue is locked only for this call, not while the question is answered.
    let take_question = || queue.lock().ok()?.next();
    let work = || {
        while let Some((position, question)) = take_question() {
            let reply = answer(question);
            if let Ok(mut replies) = replies.lock() {
                replies.push((position, reply));
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..questions.len().min(MAX_AT_ONCE) {
            // Where no thread can be had, this one does the work.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    let mut replies = replies.into_inner().unwrap_or_default();
    replies.sort_by_key(|(position, _)| *position);
    replies.into_iter().map(|(_, reply)| reply).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn questions_are_answered_at_once_and_replies_keep_their_order() {
        let names = ["a", "b", "c", "d"];
        let questions = names.map(|name| Question::Owner(name.into()));
        let all_began = Barrier::new(names.len());
        let replies = side_by_side(&questions, |question| {
            all_began.wait();
            let Question::Owner(name) = question else {
                unreachable!()
            };
            Reply::Owner(name.clone(), None)
        });
        assert_eq!(replies.len(), names.len());
        for (reply, name) in replies.iter().zip(names) {
            assert!(matches!(reply, Reply::Owner(file, _) if file == name));
        }
    }
}

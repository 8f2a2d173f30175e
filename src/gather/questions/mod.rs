//! What to ask next, given the facts so far. Pure.

mod experiments;
mod files;
mod program;
mod symptoms;

use experiments::{each_silent_icd, each_unfinished_device, experiments};
use files::{files_in_doubt, lost_libraries};
use symptoms::Symptoms;

use crate::diagnose::diagnose;
use crate::diagnose::machine::{Icd, Machine};
use crate::facts::{Code, Experiment, ProbeExit};

/// Past this, trying each one would cost more than it tells.
const MAX_SUSPECTS: usize = 16;

/// Something more to find out, which costs a process or a system call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    Probe(Experiment),
    /// With the whole time-out even after a hang, since its silence will be held against a runtime.
    PatientProbe(Experiment),
    /// Which of the differences from pristine surroundings are to blame.
    Cure,
    KernelLog,
    /// Which GPUs MIG has split up.
    Partitioned,
    /// Where a library lies that the linker could not open. `near` is the file that asks for it.
    Whereabouts {
        file: String,
        near: String,
    },
    /// Which library should have had a symbol that the linker missed in `victim`.
    Supplier {
        victim: String,
        symbol: String,
    },
    /// Which package a path, or a file name, belongs to.
    Owner(String),
    /// Whether a package, or one that it needs, has files missing or altered.
    Damage(String),
}

/// A healthy machine raises none, but for an active Python environment, an image or a leftover ICD file.
pub fn questions(machine: &Machine) -> Vec<Question> {
    match machine.baseline.ending {
        ProbeExit::NotRun(_) => return program::while_untested(machine),
        ProbeExit::Busy(_) => return which_is_slow(machine),
        _ => {}
    }
    let symptoms = Symptoms::of(machine);
    let suspects: Vec<_> = machine
        .icds
        .iter()
        .filter(|icd| symptoms.point_to(machine, icd) && is_safe_to_load(machine, icd))
        .collect();

    let experiments = experiments(machine, &symptoms, &suspects);
    let mut questions: Vec<_> = experiments.into_iter().map(Question::Probe).collect();
    let devices = each_unfinished_device(machine, &symptoms);
    let patient = devices.into_iter().chain(each_silent_icd(machine));
    questions.extend(patient.map(Question::PatientProbe));
    if symptoms.concern_a_gpu() {
        questions.push(Question::KernelLog);
    }
    if symptoms.concern_a_bound_nvidia_gpu(machine) {
        questions.push(Question::Partitioned);
    }
    questions.extend(lost_libraries(machine, &suspects));
    questions.extend(program::questions(machine));
    if suspects.len() <= MAX_SUSPECTS {
        let files = files_in_doubt(machine, &symptoms, &suspects);
        questions.extend(files.into_iter().map(Question::Owner));
    }
    // Verifying takes seconds, so it waits until the probes have had their say on what to reinstall.
    if machine
        .facts
        .answer(&Experiment::Application.pristine())
        .is_some()
    {
        questions.extend(about_findings(machine));
    }
    questions
}

/// Little time is left, and a busy machine has no CPU to spare.
fn which_is_slow(machine: &Machine) -> Vec<Question> {
    if machine.baseline.listed || machine.registered().count() < 2 {
        return Vec::new();
    }
    machine
        .registered()
        .map(|icd| Question::Probe(icd.alone()))
        .collect()
}

/// Root must not load a library that another user controls, unless the loader would anyway.
fn is_safe_to_load(machine: &Machine, icd: &Icd) -> bool {
    icd.is_registered() || icd.library.trusted || !machine.facts.user.root
}

/// The packages that the findings suspect, and what exactly is wrong with a session that is at fault.
fn about_findings(machine: &Machine) -> Vec<Question> {
    let pristine = machine.facts.answer(&Experiment::Application.pristine());
    let is_curable = pristine.is_some_and(|it| it.progress() > machine.baseline.progress());
    let mut questions = Vec::new();
    for finding in diagnose(machine) {
        if finding.code == Code::SessionInterferes && is_curable {
            questions.push(Question::Cure);
        }
        questions.extend(finding.suspects.into_iter().map(Question::Damage));
    }
    questions
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{self, DB};
    use crate::facts::Facts;

    const CLASH: &str = "misbehaving-two_drivers_that_clash_are_found_among_four-1";
    const LOST_DEPENDENCY: &str = "runtimes-a_deleted_dependency_of_pocl_is_reinstalled-1";

    fn ask(facts: &Facts) -> Vec<Question> {
        questions(&Machine::new(facts, &DB))
    }

    /// The saved machine as it was after its first probe.
    fn at_first(name: &str) -> Facts {
        let mut facts = saved_machines::facts(name);
        facts.probes.truncate(1);
        facts.packages = Default::default();
        facts
    }

    /// Asks in rounds as a check does, and answers each probe from the saved machine.
    fn replayed_experiments(name: &str) -> Vec<Experiment> {
        let saved = saved_machines::facts(name);
        let mut facts = at_first(name);
        loop {
            let known = facts.probes.len();
            for question in ask(&facts) {
                // These machines were saved without the trial of new code.
                if let Question::Probe(experiment) | Question::PatientProbe(experiment) = question
                    && facts.answer(&experiment).is_none()
                    && experiment != Experiment::NewCode
                {
                    let Some(answer) = saved.answer(&experiment).cloned() else {
                        panic!("{name} was never asked {experiment:?}");
                    };
                    facts
                        .probes
                        .push(crate::facts::Probe { experiment, answer });
                }
            }
            if facts.probes.len() == known {
                return facts
                    .probes
                    .into_iter()
                    .map(|probe| probe.experiment)
                    .collect();
            }
        }
    }

    #[test]
    fn saved_machines_are_asked_the_same_experiments_in_the_same_order() {
        for name in [
            CLASH,
            LOST_DEPENDENCY,
            "access-a_root_only_node_gets_a_udev_rule-1",
            "misbehaving-a_device_that_dies_later_does_not_take_its_neighbour_with_-1",
            "misbehaving-a_driver_that_dies_while_listing_is_named_and_disabled-1",
            "runtimes-rusticl_is_switched_on-1",
            "surroundings-a_useless_loader_that_comes_first_is_named-1",
            "surroundings-two_variables_that_each_suffice_are_both_named-1",
            "untidy-a_slurm_job_with_one_of_eight_gpus_is_ready-2",
        ] {
            let probes = saved_machines::facts(name).probes;
            let saved: Vec<_> = probes.into_iter().map(|probe| probe.experiment).collect();
            assert_eq!(replayed_experiments(name), saved, "{name}");
        }
    }

    #[test]
    fn a_healthy_machine_is_asked_only_about_its_python() {
        let mut facts = at_first("misbehaving-a_flood_of_output_harms_nothing-1");
        assert_eq!(ask(&facts), []);
        facts.python = Some(Default::default());
        assert_eq!(ask(&facts), [Question::Probe(Experiment::Python)]);
    }

    #[test]
    fn nothing_follows_a_probe_that_did_not_run() {
        let mut facts = at_first(CLASH);
        facts.probes[0].answer.ending = ProbeExit::NotRun(String::new());
        assert_eq!(ask(&facts), []);
    }

    #[test]
    fn the_kernel_log_is_read_only_for_a_gpu() {
        let closed_gpu = at_first("access-a_root_only_node_gets_a_udev_rule-1");
        assert!(ask(&closed_gpu).contains(&Question::KernelLog));
        assert!(!ask(&at_first(LOST_DEPENDENCY)).contains(&Question::KernelLog));
    }

    #[test]
    fn a_package_is_verified_only_after_the_pristine_probe() {
        let mut facts = saved_machines::facts(LOST_DEPENDENCY);
        facts.packages.damaged.clear();
        let damage = Question::Damage("libhwloc15".into());
        assert!(ask(&facts).contains(&Question::Owner("libhwloc.so.15".into())));
        assert!(ask(&facts).contains(&damage));
        facts
            .probes
            .retain(|probe| probe.experiment != Experiment::Application.pristine());
        assert!(!ask(&facts).contains(&damage));
    }

    #[test]
    fn root_loads_no_unregistered_icd_that_a_user_controls() {
        let mut facts = at_first(LOST_DEPENDENCY);
        facts.vendor_folders.clear();
        for library in &mut facts.libraries {
            library.trusted = false;
        }
        let opens_an_icd = |facts: &Facts| {
            ask(facts)
                .iter()
                .any(|question| matches!(question, Question::Probe(Experiment::Libraries(_))))
        };
        facts.user.root = false;
        assert!(opens_an_icd(&facts));
        facts.user.root = true;
        assert!(!opens_an_icd(&facts));
    }
}

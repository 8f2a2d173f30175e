//! What to ask next, given the facts so far. Pure.

mod program;

use itertools::Itertools;

use crate::db::Runtime;
use crate::db::variables::{is_gpu_mask, is_list, is_suspect};
use crate::diagnose::machine::{ClDevice, ComputeTarget, Defect, Icd, Machine};
use crate::diagnose::{LINKER_FILES, diagnose, missing_file};
use crate::facts::{Code, Experiment, ProbeExit, ProbeResult, text};

/// Past these, trying each one or each pair would cost more than it tells.
const MAX_SUSPECTS: usize = 16;
const MAX_PAIRED: usize = 12;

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

/// What the first probe showed to be wrong.
struct Symptoms<'m> {
    /// The targets that should have a device and have none.
    unlisted: Vec<ComputeTarget>,
    /// The devices on which the smoke kernel failed.
    failed: Vec<&'m ClDevice<'m>>,
    /// The first probe ended before its list of devices was complete.
    list_incomplete: bool,
    /// It did its work, and then crashed or hung.
    died_at_exit: bool,
}

impl<'m> Symptoms<'m> {
    fn of(machine: &'m Machine<'m>) -> Self {
        Self {
            unlisted: machine.unlisted(),
            failed: machine
                .devices
                .iter()
                .filter(|device| device.failed())
                .collect(),
            list_incomplete: !machine.baseline.listed,
            died_at_exit: machine.baseline.at_exit.is_some(),
        }
    }

    fn any(&self) -> bool {
        self.show_a_fault() || !self.unlisted.is_empty()
    }

    /// While an image is built, the absence of its GPU is no fault.
    fn show_a_fault(&self) -> bool {
        let lacks_device = self
            .unlisted
            .iter()
            .any(|target| !matches!(target, ComputeTarget::Image(_)));
        self.list_incomplete || self.died_at_exit || !self.failed.is_empty() || lacks_device
    }

    fn concern_a_gpu(&self) -> bool {
        let lacks_gpu = self
            .unlisted
            .iter()
            .any(|target| matches!(target, ComputeTarget::Gpu(_)));
        lacks_gpu || self.failed.iter().any(|device| device.is_gpu())
    }

    fn concern_a_bound_nvidia_gpu(&self, machine: &Machine) -> bool {
        let mut gpus = self
            .unlisted
            .iter()
            .filter_map(|&target| machine.gpu(target));
        gpus.any(|gpu| gpu.info.nvidia_node.is_some())
    }

    fn could_serve_unlisted(&self, machine: &Machine, runtime: Option<&Runtime>) -> bool {
        self.unlisted
            .iter()
            .any(|&target| machine.can_serve(runtime, target))
    }

    fn point_to(&self, machine: &Machine, icd: &Icd) -> bool {
        self.could_serve_unlisted(machine, icd.runtime)
            || self
                .failed
                .iter()
                .any(|device| icd.provides(device.platform))
            || (icd.is_registered() && (machine.baseline.died_listing() || self.died_at_exit))
    }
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

/// After a hang each ICD is tried only briefly. If several stay silent, some may just be slow to start.
fn each_silent_icd(machine: &Machine) -> Vec<Experiment> {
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

/// The libraries that an ICD file or an ICD asks for, and that the linker could not open.
fn lost_libraries(machine: &Machine, suspects: &[&Icd]) -> Vec<Question> {
    let mut lost = Vec::new();
    for entry in &machine.registrations {
        if entry.defect == Some(Defect::Unresolved)
            && let Some(name) = entry.file.and_then(|file| file.named.as_deref())
        {
            lost.push((text::file_name(name).to_owned(), entry.origin));
        }
    }
    for icd in suspects {
        let near = icd.library.real_path.as_str();
        lost.extend(
            lost_files(machine, icd)
                .into_iter()
                .map(|file| (file, near)),
        );
    }
    let whereabouts = |(file, near): (String, &str)| Question::Whereabouts {
        file,
        near: near.into(),
    };
    lost.into_iter()
        .take(MAX_SUSPECTS)
        .map(whereabouts)
        .collect()
}

/// The names of what keeps `icd`, or a library that it opens late, from loading.
fn lost_files(machine: &Machine, icd: &Icd) -> Vec<String> {
    let mut errors = Vec::from_iter(machine.load_error(icd));
    let mut files = Vec::new();
    for (_, name, errors_of_part) in machine.unloadable_parts(icd) {
        files.push(name);
        errors.extend(errors_of_part);
    }
    files.extend(
        errors
            .into_iter()
            .filter_map(missing_file)
            .map(String::from),
    );
    files
}

/// Root must not load a library that another user controls, unless the loader would anyway.
fn is_safe_to_load(machine: &Machine, icd: &Icd) -> bool {
    icd.is_registered() || icd.library.trusted || !machine.facts.user.root
}

fn experiments(machine: &Machine, symptoms: &Symptoms, suspects: &[&Icd]) -> Vec<Experiment> {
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
fn each_unfinished_device(machine: &Machine, symptoms: &Symptoms) -> Vec<Experiment> {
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

/// Files whose package would tell a runtime's version, or is the one to reinstall.
fn files_in_doubt(machine: &Machine, symptoms: &Symptoms, suspects: &[&Icd]) -> Vec<String> {
    let mut files = Vec::new();
    for icd in suspects {
        files.push(icd.library.real_path.clone());
        files.extend(lost_files(machine, icd));
    }
    files.extend(lost_icds(machine, symptoms));
    let cpu_failed = symptoms
        .failed
        .iter()
        .any(|device| device.runtime.is_some_and(|runtime| runtime.is_cpu()));
    if cpu_failed {
        files.extend(LINKER_FILES.map(String::from));
    }
    files
}

/// The names of ICDs that an unlisted target needs, and that are registered but gone or damaged.
fn lost_icds(machine: &Machine, symptoms: &Symptoms) -> Vec<String> {
    machine
        .registrations
        .iter()
        .filter(|entry| symptoms.could_serve_unlisted(machine, entry.runtime))
        .filter(|entry| matches!(entry.defect, Some(Defect::Unresolved | Defect::NotALibrary)))
        .filter_map(|entry| entry.file?.named.as_deref())
        .map(|name| text::file_name(name).into())
        .take(MAX_SUSPECTS)
        .collect()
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

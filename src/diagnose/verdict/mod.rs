//! Ready or not, and which findings are the reason. Pure.

mod demand;
mod evaluation;
mod merging;
mod requirements;
mod severity;
mod shortfalls;
mod summary;

use anyhow::Result;
use demand::Demand;
use evaluation::Evaluation;
use itertools::Itertools;
pub use requirements::{Require, Requirements, parse_size};
pub use severity::Severity;

use crate::diagnose::application::{self, Judgement, Usage};
use crate::diagnose::machine::{ComputeTarget, Machine};
use crate::diagnose::{Finding, Impact, Repair, development};
use crate::facts::{Code, Restart, shell};

/// The answer to `check`.
pub struct Verdict {
    pub ready: bool,
    /// One sentence, to follow "Ready:" or "Not ready:".
    pub summary: String,
    /// The errors first.
    pub findings: Vec<(Severity, Finding)>,
    /// What the requirement is about, working or not.
    pub targets: Vec<ComputeTarget>,
    pub wanted: Requirements,
    /// Set where the application of `--app` has a device to use.
    pub usage: Option<Usage>,
}

impl Verdict {
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        with_severity(&self.findings, Severity::Error)
    }

    /// Whether `fix` makes this finding's repairs.
    pub fn is_repaired(severity: Severity, finding: &Finding) -> bool {
        let matters = severity == Severity::Error || finding.code.is_repaired_as_a_warning();
        matters && !finding.repairs().is_empty()
    }

    pub fn repairs(&self) -> impl Iterator<Item = &Repair> {
        self.findings
            .iter()
            .filter(|(severity, finding)| Self::is_repaired(*severity, finding))
            .flat_map(|(_, finding)| finding.repairs())
    }

    /// The restart that is all that the machine still needs.
    pub fn awaits(&self) -> Option<Restart> {
        let mut greatest = None;
        for error in self.errors() {
            let restart = error.remedy.as_ref()?.awaits?;
            greatest = greatest.max(Some(restart));
        }
        greatest
    }
}

/// Fails only if `--gpu` names no GPU of this machine.
pub fn judge(machine: &Machine, findings: Vec<Finding>, wanted: &Requirements) -> Result<Verdict> {
    let demand = Demand::of(machine, wanted)?;
    let evaluation = Evaluation::of(machine, &demand, wanted, &findings);
    let mut findings = severity::weigh(findings, &demand, &evaluation);
    let judgement = judge_application(machine, &demand, &evaluation, wanted);
    let objection = with_severity(&judgement.findings, Severity::Error).next();
    let objection = objection.map(|error| error.message.clone());
    findings.extend(judgement.findings);
    let mut findings = merging::merged(machine, findings);

    let mut summary = summary::of(machine, &demand, &evaluation);
    let mut unmet = unmet_requirements(&demand, &evaluation, &findings, &summary);
    let of_development = development::findings(machine);
    let cannot_build = with_severity(&of_development, Severity::Error).next();
    let objection = objection.or(cannot_build.map(|_| message!(verdict_cannot_build)));
    findings.extend(of_development);
    if wanted.deny_warnings {
        unmet.extend(denied_warnings(&findings));
    }
    let opencl_works = evaluation.targets_work && !evaluation.is_blocked;
    let ready = opencl_works && unmet.is_empty() && objection.is_none();
    if opencl_works {
        let usage = judgement.usage.as_ref();
        summary = objection.unwrap_or(summary::for_program(machine, usage, summary));
    }
    // Where no device is at fault, the requirement is the headline.
    let no_device_fails = evaluation.targets_work || demand.targets.is_empty();
    if no_device_fails
        && !evaluation.is_blocked
        && evaluation.wanted_inside.is_empty()
        && let Some(first) = unmet.first()
    {
        summary = first.message.clone();
    }

    findings.extend(unmet.into_iter().map(|finding| (Severity::Error, finding)));
    for (severity, finding) in &mut findings {
        if *severity == Severity::Warning {
            say_how_to_ask_for_it(machine, finding);
        }
    }
    findings.sort_by_key(|(severity, finding)| (*severity, finding.code));
    Ok(Verdict {
        ready,
        summary,
        findings,
        targets: demand.targets,
        wanted: wanted.clone(),
        usage: judgement.usage,
    })
}

/// An application's own wishes matter only once OpenCL works.
fn judge_application(
    machine: &Machine,
    demand: &Demand,
    evaluation: &Evaluation,
    wanted: &Requirements,
) -> Judgement {
    if !evaluation.targets_work || evaluation.is_blocked {
        return Judgement::default();
    }
    let mut working = evaluation.working.clone();
    working.retain(|device| shortfalls::suffices(device, wanted));
    working.sort_by_key(|device| {
        let is_demanded = demand.targets.contains(&device.target());
        (!is_demanded, machine.rank_of(device))
    });
    application::judge(machine, &working, wanted)
}

fn with_severity(
    findings: &[(Severity, Finding)],
    wanted: Severity,
) -> impl Iterator<Item = &Finding> {
    findings
        .iter()
        .filter(move |(severity, _)| *severity == wanted)
        .map(|(_, finding)| finding)
}

fn requirement_unmet(message: String) -> Finding {
    Finding::new(
        Code::RequirementUnmet,
        Impact::Machine,
        message!(verdict_subject),
        message,
    )
}

/// The `requirement-unmet` findings. With them, a machine that is not ready always has an error.
fn unmet_requirements(
    demand: &Demand,
    evaluation: &Evaluation,
    findings: &[(Severity, Finding)],
    summary: &str,
) -> Vec<Finding> {
    if evaluation.targets_work {
        return evaluation.shortfalls.clone();
    }
    let has_an_error = with_severity(findings, Severity::Error).next().is_some();
    if has_an_error && !demand.targets.is_empty() {
        // That error is the cause, and any shortfall only follows from it.
        return Vec::new();
    }
    if !evaluation.shortfalls.is_empty() {
        return evaluation.shortfalls.clone();
    }
    if evaluation.wanted_inside.is_empty() {
        return vec![requirement_unmet(summary.into())];
    }
    vec![requirement_unmet(message!(verdict_no_usable_gpu))]
}

fn denied_warnings(findings: &[(Severity, Finding)]) -> Option<Finding> {
    let codes = with_severity(findings, Severity::Warning)
        .map(|warning| warning.code)
        .join(", ");
    if codes.is_empty() {
        return None;
    }
    Some(requirement_unmet(message!(
        verdict_wanted_no_warnings,
        codes
    )))
}

/// `fix` leaves alone a GPU that the requirement does not need, unless it is named.
fn say_how_to_ask_for_it(machine: &Machine, warning: &mut Finding) {
    let Some(remedy) = &mut warning.remedy else {
        return;
    };
    let is_for_a_program = machine.facts.app.is_some() || machine.facts.place.is_some();
    if machine.on_windows()
        || is_for_a_program
        || remedy.repairs.is_empty()
        || !remedy.commands.is_empty()
    {
        return;
    }
    for gpu in &machine.gpus {
        if warning.impact.covers(gpu.target()) && !machine.works(gpu.target()) {
            remedy
                .commands
                .push(format!("cldoctor fix --gpu {}", shell::quote(&gpu.info.id)));
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{self, DB};

    pub const NOTHING: &str = "detection-a_bare_machine_lacks_the_loader_and_a_driver-1";
    pub const ONE_GPU: &str =
        "gate-requirements-each_is_met_at_its_limit_and_otherwise_says_what_was-1";
    pub const CPU_BESIDE_BROKEN_GPU: &str =
        "detection-a_working_cpu_runtime_does_not_hide_a_broken_gpu-2";
    pub const INTEGRATED_BESIDE_BROKEN_DISCRETE: &str =
        "detection-a_working_integrated_gpu_does_not_hide_a_discrete_one-1";

    pub fn requiring(require: Require) -> Requirements {
        Requirements {
            require,
            ..Requirements::default()
        }
    }

    fn verdict(name: &str, wanted: &Requirements) -> Verdict {
        let facts = saved_machines::facts(name);
        judge(
            &Machine::new(&facts, &DB),
            saved_machines::findings(&facts),
            wanted,
        )
        .unwrap()
    }

    #[test]
    fn each_requirement_is_met_by_the_right_machines() {
        // Ready with: auto, gpu, all-gpus, any.
        for (name, expected) in [
            (NOTHING, [false, false, false, false]),
            (ONE_GPU, [true, true, true, true]),
            (CPU_BESIDE_BROKEN_GPU, [false, false, false, true]),
            (
                INTEGRATED_BESIDE_BROKEN_DISCRETE,
                [false, true, false, true],
            ),
        ] {
            let ready =
                [Require::Auto, Require::Gpu, Require::AllGpus, Require::Any].map(|require| {
                    let verdict = verdict(name, &requiring(require));
                    assert_eq!(
                        verdict.errors().next().is_none(),
                        verdict.ready,
                        "{name} {require}"
                    );
                    verdict.ready
                });
            assert_eq!(ready, expected, "{name}");
        }
    }

    #[test]
    fn a_shortfall_is_an_error_only_where_no_fault_explains_it() {
        let wanted = Requirements {
            min_memory: Some(1 << 40),
            ..Requirements::default()
        };
        for (name, expected) in [(ONE_GPU, true), (CPU_BESIDE_BROKEN_GPU, false)] {
            let verdict = verdict(name, &wanted);
            let is_unmet = verdict
                .errors()
                .any(|error| error.code == Code::RequirementUnmet);
            assert_eq!((verdict.ready, is_unmet), (false, expected), "{name}");
        }
    }

    #[test]
    fn denied_warnings_fail_only_a_machine_that_has_some() {
        let wanted = Requirements {
            deny_warnings: true,
            ..requiring(Require::Any)
        };
        assert!(verdict(ONE_GPU, &wanted).ready);
        assert!(!verdict(CPU_BESIDE_BROKEN_GPU, &wanted).ready);
    }
}

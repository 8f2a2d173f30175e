//! What the guided run has found: a line for each GPU, and one for each other cause.

use itertools::Itertools;

use crate::diagnose::machine::{Availability, ComputeTarget, Gpu, Machine};
use crate::diagnose::verdict::{Severity, Verdict};
use crate::diagnose::{Finding, Repair};
use crate::facts::{Code, Observed};
use crate::report::{Page, Tone};

type Line = (Tone, String);

pub fn render(page: &mut Page, machine: &Machine, verdict: &Verdict) {
    page.blank();
    page.heading(&message!(guided_found, system = machine.os_target.name));
    let mut lines = hardware(machine, verdict);
    for (severity, finding) in &verdict.findings {
        lines.extend(other_cause(*severity, finding, machine, verdict));
    }
    for (count, (tone, text)) in lines.into_iter().dedup_by_with_count(|a, b| a.1 == b.1) {
        let text = if count > 1 {
            format!("{count} x {text}")
        } else {
            text
        };
        page.tagged(2, page.mark(tone), tone, &text);
    }
}

fn hardware(machine: &Machine, verdict: &Verdict) -> Vec<Line> {
    let mut lines = Vec::new();
    for gpu in &machine.gpus {
        let (tone, state) = match &gpu.availability {
            Availability::Expected => state_of(gpu.target(), machine, verdict),
            Availability::Unsupported(why) => (Tone::Faint, why.clone()),
            Availability::NotAllotted(hidden_by) => (Tone::Faint, hidden_by.describe(machine)),
        };
        lines.push((tone, message!(guided_state, subject = gpu.name, state)));
    }
    if let Observed::Unreadable(why) = &machine.facts.gpus {
        lines.push((Tone::Caution, message!(report_heading_gpus_unreadable, why)));
    } else if machine.gpus.is_empty() {
        lines.push((Tone::Faint, message!(guided_no_gpu)));
    }
    let cpu_stands_in = machine.works(ComputeTarget::Cpu) && !has_working_gpu(machine);
    if verdict.targets.contains(&ComputeTarget::Cpu) || cpu_stands_in {
        let (tone, state) = state_of(ComputeTarget::Cpu, machine, verdict);
        let subject = message!(guided_cpu);
        lines.push((tone, message!(guided_state, subject, state)));
    }
    lines
}

/// `None` for a finding that a GPU's own line covers, or that can wait.
fn other_cause(
    severity: Severity,
    finding: &Finding,
    machine: &Machine,
    verdict: &Verdict,
) -> Option<Line> {
    if is_part_of_a_missing_driver(finding, verdict) {
        return None;
    }
    let is_concerned = |gpu: &&Gpu| finding.impact.covers(gpu.target());
    let gpu = machine.gpus.iter().filter(is_concerned).exactly_one().ok();
    let text = match gpu {
        Some(gpu) if !finding.message.contains(&gpu.name) => {
            message!(guided_state, subject = gpu.name, state = finding.message)
        }
        _ => format!("{}.", finding.message),
    };
    let can_wait = gpu.is_some_and(|gpu| is_without_driver(gpu.target(), verdict));
    match severity {
        Severity::Error => Some((Tone::Bad, with_remedy_by_hand(text, finding))),
        Severity::Warning if !can_wait => Some((Tone::Caution, text)),
        _ => None,
    }
}

pub fn has_working_gpu(machine: &Machine) -> bool {
    machine.gpus.iter().any(|gpu| machine.works(gpu.target()))
}

fn state_of(target: ComputeTarget, machine: &Machine, verdict: &Verdict) -> (Tone, String) {
    if machine.works(target) {
        return (Tone::Good, message!(guided_works));
    }
    let tone = if !verdict.ready && verdict.targets.contains(&target) {
        Tone::Bad
    } else {
        Tone::Caution
    };
    if is_without_driver(target, verdict) {
        (tone, message!(guided_lacks_driver))
    } else {
        (tone, message!(guided_does_not_work))
    }
}

/// The plan will not mend it, which the user must know before they agree to the rest.
fn with_remedy_by_hand(text: String, error: &Finding) -> String {
    match &error.remedy {
        Some(remedy) if remedy.repairs.is_empty() && remedy.awaits.is_none() => {
            format!(
                "{text} {}",
                message!(guided_by_hand, remedy = remedy.summary)
            )
        }
        _ => text,
    }
}

fn is_without_driver(target: ComputeTarget, verdict: &Verdict) -> bool {
    let mut findings = verdict.findings.iter();
    findings.any(|(_, finding)| finding.impact.covers(target) && lacks_driver(finding))
}

/// To a newcomer the kernel driver, the runtime and the loader are one driver, installed in one go.
fn is_part_of_a_missing_driver(finding: &Finding, verdict: &Verdict) -> bool {
    let comes_with_one = finding.code == Code::LoaderMissing && verdict.errors().any(lacks_driver);
    lacks_driver(finding) || comes_with_one
}

fn lacks_driver(finding: &Finding) -> bool {
    let installs_one = finding
        .repairs()
        .iter()
        .any(|repair| matches!(repair, Repair::Runtime(_)));
    installs_one
        && matches!(
            finding.code,
            Code::RuntimeNotInstalled | Code::KernelDriverNotBound
        )
}

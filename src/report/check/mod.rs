//! The text report of `check`: a heading, each GPU, the verdict, the findings, and what to do next.

mod development;
mod gpus;
mod heading;
pub mod next_steps;
mod program;

use super::{Page, Tone, padded, widest};
use crate::diagnose::machine::Machine;
use crate::diagnose::verdict::{Severity, Verdict};
use crate::diagnose::{Finding, Impact};
use crate::facts::Code;

/// What the report holds beyond the essentials.
#[derive(Clone, Copy, Default)]
pub struct Detail {
    pub verbose: bool,
    /// The reader is not in the middle of a `fix`, so may be pointed to it.
    pub suggest_fix: bool,
}

pub fn render(page: &mut Page, machine: &Machine, verdict: &Verdict, detail: Detail) {
    heading::render(page, machine);
    gpus::render(page, machine, verdict, detail.verbose);
    if let Some(development) = &machine.facts.development {
        development::render(page, development);
    }
    readiness(page, verdict);
    findings(page, verdict, detail.verbose);
    program::render(page, machine, verdict);
    next_steps::render(page, machine, verdict, detail);
}

fn readiness(page: &mut Page, verdict: &Verdict) {
    let summary = format!("{}.", verdict.summary);
    page.blank();
    if verdict.ready {
        page.tagged(0, &message!(report_check_ready), Tone::Good, &summary);
    } else {
        page.tagged(0, &message!(report_check_not_ready), Tone::Bad, &summary);
    }
}

fn findings(page: &mut Page, verdict: &Verdict, verbose: bool) {
    for (severity, finding) in &verdict.findings {
        let is_in_a_gpus_row =
            *severity == Severity::Note && matches!(finding.impact, Impact::Note(Some(_)));
        if verbose || !is_in_a_gpus_row {
            self::finding(page, *severity, finding);
        }
    }
}

/// One finding, with its evidence and its remedy.
pub fn finding(page: &mut Page, severity: Severity, finding: &Finding) {
    let code = finding.code;
    let (tone, label) = match severity {
        Severity::Error => (Tone::Bad, message!(report_finding_error, code)),
        Severity::Warning => (Tone::Caution, message!(report_finding_warning, code)),
        Severity::Note => (Tone::Strong, message!(report_finding_note, code)),
    };
    let under_text = width_of_labels() + 3;
    page.blank();
    page.tagged(0, &label, tone, &finding.message);
    for evidence in &finding.evidence {
        part(page, &message!(report_finding_seen), Tone::Faint, evidence);
    }
    if let Some(remedy) = &finding.remedy {
        part(
            page,
            &message!(report_finding_fix),
            Tone::Strong,
            &remedy.summary,
        );
        for command in &remedy.commands {
            page.command(under_text, command);
        }
        if let Some(compose) = &remedy.compose {
            page.line(under_text, &message!(report_finding_compose));
            compose
                .lines()
                .for_each(|line| page.verbatim(under_text, line));
        }
    }
    if severity == Severity::Error && code != Code::RequirementUnmet {
        let command = format!("cldoctor explain {code}");
        part(page, &message!(report_finding_more), Tone::Faint, &command);
    }
}

/// The labels of a finding's parts are padded, so that their texts line up.
fn part(page: &mut Page, label: &str, tone: Tone, text: &str) {
    page.tagged(2, &padded(label, width_of_labels()), tone, text);
}

fn width_of_labels() -> usize {
    widest([
        message!(report_finding_seen),
        message!(report_finding_fix),
        message!(report_finding_more),
    ])
}

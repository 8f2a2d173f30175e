//! Inside a service, a sandbox or a container, faults have other causes and other remedies.

mod container;
mod sandbox;
mod service;

use itertools::Itertools;

use super::{Finding, Impact};
use crate::diagnose::machine::{ComputeTarget, Machine};
use crate::facts::{Code, Place, Relief};

/// `findings` were made as if for the machine itself.
pub fn adapted(machine: &Machine, mut findings: Vec<Finding>) -> Vec<Finding> {
    let Some(place) = &machine.facts.place else {
        return findings;
    };
    if machine.is_untested() {
        findings.retain(|finding| finding.code == Code::NotTested);
        return findings;
    }
    match place {
        Place::Service(service) => service::adapted(machine, service, findings),
        Place::Flatpak(flatpak) => sandbox::for_flatpak(machine, flatpak, findings),
        Place::Snap(snap) => sandbox::for_snap(machine, snap, findings),
        Place::Container(container) => container::adapted(machine, container, findings),
    }
}

/// What a trial has shown to work once the place is changed.
struct Relieved<'a> {
    relief: &'a Relief,
    impact: Impact,
    /// What the findings said that it explains.
    symptoms: Vec<String>,
}

/// Takes the findings that a trial explains out of `findings`.
fn take_relieved<'a>(machine: &Machine<'a>, findings: &mut Vec<Finding>) -> Option<Relieved<'a>> {
    let relief = machine.facts.relief.as_ref()?;
    let devices = machine.devices_in(&relief.answer);
    let passed = devices
        .iter()
        .filter(|device| device.passed())
        .map(|device| device.target());
    let targets: Vec<_> = passed
        .filter(|target| !machine.works(*target))
        .unique()
        .collect();
    let ends_a_crash = relief.answer.survived() && !machine.baseline.survived();
    if targets.is_empty() && !ends_a_crash {
        return None;
    }
    let is_explained = |finding: &mut Finding| {
        targets.iter().any(|target| is_about(finding, *target))
            || (ends_a_crash && finding.impact == Impact::Machine)
    };
    let explained: Vec<_> = findings.extract_if(.., is_explained).collect();
    // Other findings take what the place hides for missing.
    let seen = explained
        .into_iter()
        .filter(|it| it.code.is_symptom() || it.code == Code::CacheDirUnusable);
    Some(Relieved {
        relief,
        symptoms: seen.map(|finding| finding.message).collect(),
        impact: if ends_a_crash {
            Impact::Machine
        } else {
            Impact::Targets(targets)
        },
    })
}

fn is_about(finding: &Finding, target: ComputeTarget) -> bool {
    finding.impact.covers(target) || finding.impact == Impact::Note(Some(target))
}

//! Healthy or not: what the long tests' results mean. Pure.

mod counters;
mod faults;
mod speed;
#[cfg(test)]
mod tests;

use anyhow::{Result, bail};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::machine::{ClDevice, Machine};
use super::verdict::{Require, Requirements, Severity, Verdict};
use super::{Finding, Impact};
use crate::db::Runtime;
use crate::facts::{Code, DeviceIndex, Experiment, Health, HealthTest, ProbeExit, Speed};

/// Which devices to test.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum DeviceChoice {
    /// Each GPU once. Only a machine that expects none has its CPU tested.
    Usual,
    /// As typed after `--gpu`.
    Gpu(String),
    One(DeviceIndex),
}

impl DeviceChoice {
    pub fn devices<'m>(&self, machine: &'m Machine) -> Vec<&'m ClDevice<'m>> {
        let devices = machine.devices.iter();
        let typed = match self {
            Self::One(index) => return devices.filter(|it| it.index == *index).collect(),
            Self::Usual if machine.expected_gpus().next().is_none() => {
                return devices.filter(|it| it.passed()).collect();
            }
            Self::Usual => None,
            Self::Gpu(typed) => Some(typed),
        };
        let gpus = machine
            .gpus
            .iter()
            .filter(|gpu| typed.is_none_or(|it| gpu.answers_to(it)));
        gpus.flat_map(|gpu| {
            // One runtime is enough, but it may list a card as several devices.
            let mut working = machine
                .devices_of(gpu.target())
                .filter(|it| it.passed())
                .collect_vec();
            let best = working
                .iter()
                .min_by_key(|it| !it.runtime.is_some_and(Runtime::is_vendors_own));
            let platform = best.map(|it| it.index.platform);
            working.retain(|it| Some(it.index.platform) == platform);
            working
        })
        .collect()
    }

    /// What the check that comes first must find.
    pub fn requirements(&self) -> Requirements {
        let mut wanted = Requirements::default();
        match self {
            Self::Usual => {}
            Self::Gpu(typed) => wanted.gpu = Some(typed.clone()),
            Self::One(_) => wanted.require = Require::Any,
        }
        wanted
    }
}

/// What the caller demands beyond right results.
#[derive(Default)]
pub struct Floors {
    pub speed: Speed,
    pub deny_warnings: bool,
}

/// One device, and what its tests gave.
pub struct Tested<'m> {
    pub device: &'m ClDevice<'m>,
    /// With the GPU's address, where it has one.
    pub label: String,
    pub health: Health,
    pub ending: ProbeExit,
    /// The tight limits that the tests ran under, such as "ulimit -t 2".
    limits: Vec<String>,
    /// The end of what the runtime printed.
    output: String,
    pub is_healthy: bool,
}

/// The answer to `health`.
pub struct HealthVerdict<'m> {
    pub healthy: bool,
    /// One sentence, to follow "Healthy:" or "Unhealthy:".
    pub summary: String,
    /// The errors first.
    pub findings: Vec<(Severity, Finding)>,
    pub devices: Vec<Tested<'m>>,
}

/// `check` is the verdict on [`DeviceChoice::requirements`]. Fails only if `--device` names no device.
pub fn judge<'m>(
    machine: &'m Machine,
    check: &Verdict,
    choice: &DeviceChoice,
    floors: &Floors,
) -> Result<HealthVerdict<'m>> {
    let chosen = choice.devices(machine);
    if let DeviceChoice::One(index) = choice
        && chosen.is_empty()
        && check.ready
    {
        bail!(message!(cli_build_no_such_device, index));
    }
    let mut findings: Vec<_> = check
        .errors()
        .map(|error| (Severity::Error, error.clone()))
        .collect();
    let mut devices = Vec::new();
    for device in chosen {
        let mut tested = Tested::of(machine, device);
        let own = tested.findings(floors);
        tested.is_healthy = own.iter().all(|(severity, _)| *severity != Severity::Error);
        findings.extend(own);
        devices.push(tested);
    }
    findings.sort_by_key(|(severity, finding)| (*severity, finding.code));
    let first_error = findings
        .first()
        .filter(|(severity, _)| *severity == Severity::Error);
    let summary = match (first_error, &devices[..]) {
        (Some((_, error)), _) => error.message.clone(),
        (None, []) => message!(verdict_no_device_ran),
        (None, [first, ..]) => message!(
            health_passed,
            count = devices.len(),
            name = first.device.name()
        ),
    };
    Ok(HealthVerdict {
        healthy: first_error.is_none() && !devices.is_empty(),
        summary,
        findings,
        devices,
    })
}

impl<'m> Tested<'m> {
    fn of(machine: &Machine, device: &'m ClDevice<'m>) -> Self {
        let answer = machine.facts.answer(&Experiment::Health(device.index));
        let not_run = || {
            ProbeExit::NotRun(super::failure(device).unwrap_or(message!(machine_probe_not_tried)))
        };
        Self {
            device,
            label: machine
                .gpu(device.target())
                .map_or(device.name().into(), |gpu| gpu.label()),
            health: answer
                .and_then(|it| it.health.as_deref())
                .cloned()
                .unwrap_or_default(),
            ending: answer.map_or_else(not_run, |answer| answer.ending.clone()),
            limits: answer.map(|it| it.limits.clone()).unwrap_or_default(),
            output: answer.map(|it| it.output.clone()).unwrap_or_default(),
            is_healthy: false,
        }
    }

    pub fn broke_off_in(&self, test: HealthTest) -> bool {
        let broke_off = self.health.failure.is_some() || self.ending != ProbeExit::Finished;
        broke_off && self.health.test == test
    }

    fn findings(&self, floors: &Floors) -> Vec<(Severity, Finding)> {
        let mut findings = faults::findings(self);
        // The speed of wrong results is of no interest.
        if findings
            .iter()
            .all(|(severity, _)| *severity != Severity::Error)
        {
            findings.extend(speed::findings(self, &floors.speed));
        }
        findings.extend(counters::findings(self));
        let warnings = findings
            .iter()
            .filter(|(severity, _)| *severity == Severity::Warning);
        let codes = warnings.map(|(_, warning)| warning.code).join(", ");
        if floors.deny_warnings && !codes.is_empty() {
            let message = message!(verdict_wanted_no_warnings, codes);
            findings.push((
                Severity::Error,
                self.finding(Code::RequirementUnmet, message),
            ));
        }
        findings
    }

    fn finding(&self, code: Code, message: String) -> Finding {
        Finding::new(
            code,
            Impact::from(self.device.target()),
            &self.label,
            message,
        )
    }
}

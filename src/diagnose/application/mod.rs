//! Whether the application that `--app` names will use one of the devices that work.

mod acceptance;
mod obstacles;
mod picks;
mod scope;

use acceptance::Candidate;
pub use acceptance::{could_use, version_of_application};
use itertools::Itertools;
use picks::Pick;
pub use scope::Scope;

use super::machine::{ClDevice, ComputeTarget, Gpu, Machine};
use super::verdict::{Require, Requirements, Severity};
use super::{Finding, Impact};
use crate::db::{Application, Runtime};
use crate::facts::{App, Code, DeviceIndex};

/// What an application makes of the working devices.
#[derive(Default)]
pub struct Judgement {
    /// Any error among them means that it will use none.
    pub findings: Vec<(Severity, Finding)>,
    pub usage: Option<Usage>,
}

/// The device that an application should use, and how it is told so.
pub struct Usage {
    pub device: DeviceIndex,
    pub device_name: String,
    pub is_gpu: bool,
    pub line: Option<String>,
}

/// `working` ran the smoke kernel and count, the most wanted first.
pub fn judge(machine: &Machine, working: &[&ClDevice], wanted: &Requirements) -> Judgement {
    let (Some(profile), Some(app)) = (machine.profile(), &machine.facts.app) else {
        return Judgement::default();
    };
    if let Some(finding) = obstacles::to_all_devices(profile, app) {
        return Judgement {
            findings: vec![(Severity::Error, finding)],
            usage: None,
        };
    }
    let mut usable = working.to_vec();
    usable.retain(|device| is_usable(machine, profile, device));

    let usable_count = usable.iter().map(|device| device.target()).unique().count();
    let needs_more = usable_count < wanted.min_devices.map_or(1, usize::from)
        || wanted.require == Require::AllGpus
        || wanted.vendors.len() > 1;
    let severity = if needs_more {
        Severity::Error
    } else {
        Severity::Warning
    };
    let mut findings = Vec::new();
    for target in working.iter().map(|device| device.target()).unique() {
        // Beside a GPU, nobody misses the CPU.
        let is_served =
            |device: &&ClDevice| device.target() == target || target == ComputeTarget::Cpu;
        if !usable.iter().any(is_served) {
            let devices: Vec<_> = working
                .iter()
                .copied()
                .filter(|it| it.target() == target)
                .collect();
            let reasons = why_passed_over(machine, (profile, app), &devices);
            findings.extend(reasons.into_iter().map(|finding| (severity, finding)));
        }
    }
    let Some(&best) = usable.first() else {
        return Judgement {
            findings,
            usage: None,
        };
    };

    let pick = picks::pick(machine, profile, app);
    let is_told = picks::choice_made(profile, app).is_some();
    let device = match pick {
        Pick::Device(picked) if is_told && usable.iter().any(|it| it.index == picked.index) => {
            picked
        }
        _ => best,
    };
    let names_a_gpu =
        wanted.gpu.is_some() || !wanted.vendors.is_empty() || wanted.require == Require::Gpu;
    findings.extend(wrong_pick(
        machine,
        (profile, app),
        &pick,
        device,
        names_a_gpu,
    ));
    let usage = Usage {
        device: device.index,
        device_name: device.name().into(),
        is_gpu: device.is_gpu(),
        line: picks::line(machine, profile, app, device),
    };
    Judgement {
        findings,
        usage: Some(usage),
    }
}

fn is_usable(machine: &Machine, profile: &Application, device: &ClDevice) -> bool {
    device.passed()
        && Candidate::listed(machine, device)
            .refusal(machine, profile)
            .is_none()
        && acceptance::switched_off(machine, profile, device).is_empty()
}

/// For the devices of one target. A switch is easier to change than a runtime.
fn why_passed_over(
    machine: &Machine,
    (profile, app): (&Application, &App),
    devices: &[&ClDevice],
) -> Vec<Finding> {
    let mut refusals = Vec::new();
    for device in devices {
        if let Some(why) = Candidate::listed(machine, device).refusal(machine, profile) {
            refusals.push(obstacles::refused(
                machine,
                profile,
                device,
                &why.to_string(),
            ));
            continue;
        }
        let switches = acceptance::switched_off(machine, profile, device).into_iter();
        let finding = |switch| obstacles::switched_off(machine, (profile, app), device, switch);
        return switches.filter_map(finding).collect();
    }
    refusals
}

fn wrong_pick(
    machine: &Machine,
    (profile, app): (&Application, &App),
    pick: &Pick,
    wanted: &ClDevice,
    insists_on_it: bool,
) -> Option<(Severity, Finding)> {
    let name = &profile.name;
    let circumstance = match picks::choice_made(profile, app) {
        Some(choice) => message!(app_as_told_by, choice),
        None => message!(app_left_to_itself),
    };
    let (severity, message) = match pick {
        Pick::Suitable => return None,
        Pick::Undecided => (Severity::Warning, message!(app_is_undecided, name)),
        Pick::Nothing => (
            Severity::Error,
            message!(app_picks_nothing, circumstance, name),
        ),
        Pick::Device(picked) if !is_usable(machine, profile, picked) => {
            let device = picked.name();
            (
                Severity::Error,
                message!(app_picks_unusable, circumstance, name, device),
            )
        }
        Pick::Device(picked) if picked.target() == wanted.target() => return None,
        Pick::Device(picked) => {
            let severity = if insists_on_it {
                Severity::Error
            } else {
                Severity::Warning
            };
            let (device, wanted) = (picked.name(), wanted.name());
            (
                severity,
                message!(app_picks_another, circumstance, name, device, wanted),
            )
        }
    };
    let finding = Finding::new(Code::AppNeedsDeviceChoice, Impact::None, name, message);
    let line = picks::line(machine, profile, app, wanted);
    let finding = match (&profile.usage, line) {
        (Some(usage), Some(line)) => finding.advise(usage).command(line),
        _ => finding,
    };
    Some((severity, finding))
}

/// Why the application would not use what `runtime` offers for `gpu`, or for the CPU.
pub fn refusal_of_runtime(
    machine: &Machine,
    runtime: &Runtime,
    gpu: Option<&Gpu>,
) -> Option<String> {
    let profile = machine.profile()?;
    let why = Candidate::offered_by(runtime, gpu).refusal(machine, profile)?;
    Some(message!(app_refuses_runtime, name = profile.name, why))
}

/// For each switch that the application would need for that runtime, and that it ships turned off.
pub fn cautions_on_runtime(machine: &Machine, runtime: &Runtime, gpu: Option<&Gpu>) -> Vec<String> {
    let Some(profile) = machine.profile() else {
        return Vec::new();
    };
    let candidate = Candidate::offered_by(runtime, gpu);
    let switches = profile.switches().iter();
    switches
        .filter(|it| !it.starts_on && !it.lists_ignored && candidate.fits(&it.when, &it.unless))
        .map(|it| {
            message!(
                app_ships_switched_off,
                name = profile.name,
                key = it.key,
                id = profile.id
            )
        })
        .collect()
}

//! Finds the odd ones out among many machines' reports. Pure.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::facts::{DeviceKind, Figure, Speed, Version};

/// A device below this part of its group's median is slower than its like.
const LEAST_SHARE: f64 = 0.85;
/// Transfers also depend on the machine that a card is in.
const LEAST_SHARE_OF_TRANSFERS: f64 = 0.7;

/// As much of the JSON of `check` or `health` as is compared. Later releases' fields are passed over.
#[derive(Deserialize)]
pub struct Report {
    #[serde(rename = "schema_version")]
    _schema_version: u32,
    verdict: Outcome,
    summary: String,
    pub label: Option<String>,
    devices: Vec<ReportedDevice>,
    findings: Vec<ReportedFinding>,
}

impl Report {
    pub fn has_impossible_speed(&self) -> bool {
        let of_devices = self.devices.iter().cartesian_product(Figure::VARIANTS);
        let mut figures = of_devices.filter_map(|(device, figure)| figure.of(&device.speed));
        figures.any(|figure| !(0.0..1e9).contains(&figure))
    }

    fn has_gpu(&self) -> bool {
        self.devices.iter().any(|it| it.r#type == DeviceKind::Gpu)
    }

    /// One for each code.
    fn warnings(&self) -> impl Iterator<Item = &ReportedFinding> {
        let warnings = self.findings.iter().filter(|it| it.severity == "warning");
        warnings.unique_by(|it| &it.code)
    }
}

#[derive(Deserialize)]
struct ReportedFinding {
    code: String,
    severity: String,
    message: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Outcome {
    Ready,
    NotReady,
    Healthy,
    Unhealthy,
}

#[derive(Deserialize)]
struct ReportedDevice {
    name: String,
    r#type: DeviceKind,
    platform: String,
    driver_version: String,
    #[serde(default)]
    speed: Speed,
}

/// One file, under the name that people know its machine by.
pub struct Member {
    pub name: String,
    pub file: String,
    pub report: Result<Report, String>,
}

/// The devices of one model, under one version of one runtime.
#[derive(Serialize)]
pub struct Group {
    pub model: String,
    pub platform: String,
    pub driver_version: String,
    pub devices: usize,
    pub median: Speed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Oddity {
    Damaged,
    NotReady,
    Unhealthy,
    FewerDevices,
    Warning,
    Slower,
    OtherVersion,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct OddOne {
    pub name: String,
    pub file: String,
    pub reason: Oddity,
    pub message: String,
}

#[derive(Serialize)]
pub struct Comparison {
    pub reports: usize,
    pub groups: Vec<Group>,
    pub odd_ones: Vec<OddOne>,
}

type Devices<'a> = Vec<(&'a Member, &'a ReportedDevice)>;

impl Member {
    fn odd(&self, reason: Oddity, message: String) -> OddOne {
        OddOne {
            name: self.name.clone(),
            file: self.file.clone(),
            reason,
            message,
        }
    }

    fn own_fault(&self) -> Option<OddOne> {
        let report = match &self.report {
            Ok(report) => report,
            Err(why) => return Some(self.odd(Oddity::Damaged, message!(fleet_unreadable, why))),
        };
        let summary = &report.summary;
        match report.verdict {
            Outcome::Ready | Outcome::Healthy => None,
            Outcome::NotReady => {
                Some(self.odd(Oddity::NotReady, message!(fleet_not_ready, summary)))
            }
            Outcome::Unhealthy => {
                Some(self.odd(Oddity::Unhealthy, message!(fleet_unhealthy, summary)))
            }
        }
    }

    /// Beside a GPU, nobody compares CPUs.
    fn devices(&self) -> impl Iterator<Item = &ReportedDevice> {
        let all = self.report.iter().flat_map(|report| &report.devices);
        let has_gpu = self.report.as_ref().is_ok_and(Report::has_gpu);
        all.filter(move |device| !has_gpu || device.r#type != DeviceKind::Cpu)
    }
}

pub fn compare(members: &[Member]) -> Comparison {
    let mut odd_ones: Vec<_> = members.iter().filter_map(Member::own_fault).collect();
    odd_ones.extend(unlike_most(members));
    let mut by_model = BTreeMap::<_, BTreeMap<_, Devices>>::new();
    for member in members {
        for device in member.devices() {
            let by_version = by_model
                .entry((&device.name, &device.platform))
                .or_default();
            by_version
                .entry(&device.driver_version)
                .or_default()
                .push((member, device));
        }
    }
    let mut groups = Vec::new();
    for ((model, platform), by_version) in by_model {
        odd_ones.extend(with_fewer_devices(model, by_version.values().flatten()));
        // Of two that are as common, the newer is taken for the intended one.
        let usual = by_version
            .iter()
            .max_by_key(|(version, devices)| (devices.len(), Version::find(version)));
        for (version, devices) in &by_version {
            let median = median_speed(devices);
            odd_ones.extend(slower_than(&median, devices));
            if let Some((usual, _)) = usual.filter(|(usual, _)| *usual != version) {
                let message = message!(fleet_other_version, model, version, usual);
                odd_ones.extend(
                    devices
                        .iter()
                        .map(|(member, _)| member.odd(Oddity::OtherVersion, message.clone())),
                );
            }
            groups.push(Group {
                model: model.clone(),
                platform: platform.clone(),
                driver_version: (*version).clone(),
                devices: devices.len(),
                median,
            });
        }
    }
    odd_ones.sort();
    odd_ones.dedup();
    Comparison {
        reports: members.len(),
        groups,
        odd_ones,
    }
}

/// The machines that passed, yet lack a GPU or have a warning, unlike most.
fn unlike_most(members: &[Member]) -> Vec<OddOne> {
    let reports = || {
        members
            .iter()
            .filter_map(|it| Some((it, it.report.as_ref().ok()?)))
    };
    let count = reports().count();
    let with_gpu = reports().filter(|(_, report)| report.has_gpu()).count();
    let warnings = reports().flat_map(|(_, report)| report.warnings());
    let warned_of = warnings.counts_by(|warning| &warning.code);

    let mut odd_ones = Vec::new();
    for (member, report) in reports().filter(|(member, _)| member.own_fault().is_none()) {
        if !report.has_gpu() && with_gpu * 2 > count {
            odd_ones.push(member.odd(Oddity::FewerDevices, message!(fleet_no_gpu)));
        }
        for warning in report
            .warnings()
            .filter(|it| warned_of[&it.code] * 2 <= count)
        {
            let message = message!(fleet_warning, warning = warning.message);
            odd_ones.push(member.odd(Oddity::Warning, message));
        }
    }
    odd_ones
}

/// A card that has fallen off the bus leaves no finding, only a smaller count.
fn with_fewer_devices<'a>(
    model: &str,
    devices: impl Iterator<Item = &'a (&'a Member, &'a ReportedDevice)>,
) -> Vec<OddOne> {
    let by_file = devices
        .map(|(member, _)| *member)
        .into_group_map_by(|member| &member.file);
    let frequencies = by_file.values().counts_by(Vec::len);
    let commonest = frequencies
        .into_iter()
        .max_by_key(|&(count, frequency)| (frequency, count));
    let usual = commonest.map_or(0, |(count, _)| count);
    let short = by_file.values().filter(|own| own.len() < usual);
    short
        .map(|own| {
            let message = message!(fleet_fewer_devices, model, count = own.len(), usual);
            own[0].odd(Oddity::FewerDevices, message)
        })
        .collect()
}

/// Of an even number the upper middle one, so that of two devices the slower can stand out.
fn median_speed(devices: &Devices) -> Speed {
    let median = |figure: fn(&Speed) -> Option<f64>| {
        let values = devices
            .iter()
            .filter_map(|(_, device)| figure(&device.speed));
        let values = values.sorted_by(f64::total_cmp).collect_vec();
        values.get(values.len() / 2).copied()
    };
    Speed {
        memory_gbps: median(|speed| speed.memory_gbps),
        fp32_gflops: median(|speed| speed.fp32_gflops),
        fp64_gflops: median(|speed| speed.fp64_gflops),
        to_device_gbps: median(|speed| speed.to_device_gbps),
        from_device_gbps: median(|speed| speed.from_device_gbps),
        pageable_to_device_gbps: median(|speed| speed.pageable_to_device_gbps),
        pageable_from_device_gbps: median(|speed| speed.pageable_from_device_gbps),
        launch_latency_us: median(|speed| speed.launch_latency_us),
    }
}

fn slower_than(median: &Speed, devices: &Devices) -> Vec<OddOne> {
    let mut odd_ones = Vec::new();
    for ((member, device), &figure) in devices.iter().cartesian_product(Figure::VARIANTS) {
        let share = if figure.is_transfer() {
            LEAST_SHARE_OF_TRANSFERS
        } else {
            LEAST_SHARE
        };
        if let (Some(measured), Some(usual)) = (figure.of(&device.speed), figure.of(median))
            && measured < usual * share
        {
            let (measured, usual) = (figure.with_unit(measured), figure.with_unit(usual));
            let message = message!(
                fleet_slower,
                model = device.name,
                what = figure.name(),
                measured,
                usual
            );
            odd_ones.push(member.odd(Oddity::Slower, message));
        }
    }
    odd_ones
}

//! A device that is slower than it should be, and the likely reason.

use strum::VariantArray;

use super::Tested;
use crate::diagnose::Finding;
use crate::diagnose::verdict::Severity;
use crate::facts::{Code, Figure, Health, Speed};

/// A sound device reaches well over this part of its nominal speed, and of the speed that it began with.
const LEAST_SHARE: f64 = 0.6;
/// A link also carries its own protocol, and the host's memory can be the limit.
const LEAST_SHARE_OF_LINK: f64 = 0.4;
/// NVML's bits for a lowered clock.
const TOO_HOT: u64 = 0x20 | 0x40;
const POWER_FAULT: u64 = 0x8 | 0x80;
const POWER_CAP: u64 = 0x4;
const CLOCKS_SET: u64 = 0x2;

pub fn findings(tested: &Tested, floors: &Speed) -> Vec<(Severity, Finding)> {
    let mut findings = Vec::new();
    for &figure in Figure::VARIANTS {
        if let Some(finding) = below_floor(tested, figure, floors) {
            findings.push((Severity::Error, finding));
        } else if let Some(finding) = below_nominal(tested, figure) {
            findings.push((Severity::Warning, finding));
        }
    }
    let has_shortfall = !findings.is_empty();
    let others = [
        slowed_down(tested),
        throttled(tested).filter(|_| !has_shortfall),
        degraded_link(tested),
    ];
    findings.extend(
        others
            .into_iter()
            .flatten()
            .map(|finding| (Severity::Warning, finding)),
    );
    findings
}

fn below_floor(tested: &Tested, figure: Figure, floors: &Speed) -> Option<Finding> {
    let floor = figure.of(floors)?;
    let (name, what, wanted) = (&tested.label, figure.name(), figure.with_unit(floor));
    let Some(measured) = figure.of(&tested.health.speed) else {
        return Some(tested.finding(
            Code::RequirementUnmet,
            message!(health_not_offered, name, what, wanted),
        ));
    };
    let message = message!(
        health_below_floor,
        name,
        what,
        wanted,
        measured = figure.with_unit(measured)
    );
    (measured < floor).then(|| {
        with_cause(
            tested.finding(Code::RequirementUnmet, message),
            &tested.health,
            figure,
        )
    })
}

fn below_nominal(tested: &Tested, figure: Figure) -> Option<Finding> {
    let (measured, nominal) = (
        figure.of(&tested.health.speed)?,
        figure.of(&tested.health.nominal)?,
    );
    let share = if figure.is_transfer() {
        LEAST_SHARE_OF_LINK
    } else {
        LEAST_SHARE
    };
    let message = message!(
        health_below_nominal,
        name = tested.label,
        what = figure.name(),
        measured = figure.with_unit(measured),
        nominal = figure.with_unit(nominal)
    );
    (measured < nominal * share).then(|| {
        with_cause(
            tested.finding(Code::SlowerThanExpected, message),
            &tested.health,
            figure,
        )
    })
}

fn slowed_down(tested: &Tested) -> Option<Finding> {
    let (first, last) = (
        tested.health.first_fp32_gflops?,
        tested.health.speed.fp32_gflops?,
    );
    let figure = Figure::Fp32;
    let message = message!(
        health_slowed_down,
        name = tested.label,
        first = figure.with_unit(first),
        last = figure.with_unit(last)
    );
    (last < first * LEAST_SHARE).then(|| {
        with_cause(
            tested.finding(Code::SlowerThanExpected, message),
            &tested.health,
            figure,
        )
    })
}

/// Reaching the power cap under full load is no fault.
fn throttled(tested: &Tested) -> Option<Finding> {
    let is_a_fault = tested.health.throttle_reasons? & (TOO_HOT | POWER_FAULT) != 0;
    let finding = tested.finding(
        Code::SlowerThanExpected,
        message!(health_throttled, name = tested.label),
    );
    is_a_fault.then(|| with_cause(finding, &tested.health, Figure::Fp32))
}

fn degraded_link(tested: &Tested) -> Option<Finding> {
    let link = tested.health.link.filter(|link| link.is_degraded())?;
    let message = message!(
        health_link_degraded,
        name = tested.label,
        link,
        best = link.at_its_best()
    );
    Some(
        tested
            .finding(Code::LinkDegraded, message)
            .advise(message!(health_reseat)),
    )
}

fn with_cause(finding: Finding, health: &Health, figure: Figure) -> Finding {
    let reasons = health.throttle_reasons.unwrap_or(0);
    let narrow_link = health
        .link
        .filter(|link| figure.is_transfer() && (link.is_degraded() || link.width < 8));
    let (cause, advice) = if let Some(link) = narrow_link {
        (message!(health_cause_link, link), message!(health_reseat))
    } else if reasons & TOO_HOT != 0 {
        (
            message!(health_cause_heat),
            message!(health_look_at_cooling),
        )
    } else if reasons & POWER_FAULT != 0 {
        (
            message!(health_cause_hardware),
            message!(health_look_at_cooling),
        )
    } else if health.has_other_users {
        (
            message!(health_cause_other_user),
            message!(health_test_when_idle),
        )
    } else if reasons & (POWER_CAP | CLOCKS_SET) != 0 {
        (
            message!(health_cause_limit),
            message!(health_look_at_limits),
        )
    } else {
        (
            message!(health_cause_unknown),
            message!(health_test_when_idle),
        )
    };
    finding.with_evidence(cause).advise(advice)
}

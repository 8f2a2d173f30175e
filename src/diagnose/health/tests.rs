//! What no wrapper round PoCL can bring about: counters, links and throttling.

use super::*;
use crate::diagnose::saved_machines::{self, DB};
use crate::facts::{Counter, PcieLink, Probe, ProbeResult};

/// Each finding of an H100 that is sound but for `change`, as "severity code: first evidence".
fn findings_with(change: impl FnOnce(&mut Health), floors: &Floors) -> (bool, Vec<String>) {
    let mut health = Health {
        rounds: 1,
        speed: Speed {
            fp32_gflops: Some(64e3),
            to_device_gbps: Some(55.0),
            ..Speed::default()
        },
        nominal: Speed {
            fp32_gflops: Some(67e3),
            to_device_gbps: Some(63.0),
            ..Speed::default()
        },
        throttle_reasons: Some(0x4),
        ..Health::default()
    };
    change(&mut health);
    let mut facts = saved_machines::facts("real-hashcat_on_an_h100");
    facts.app = None;
    facts.probes.push(Probe {
        experiment: Experiment::Health(DeviceIndex {
            platform: 1,
            device: 0,
        }),
        answer: ProbeResult {
            health: Some(health.into()),
            ..ProbeResult::default()
        },
    });
    let machine = Machine::new(&facts, &DB);
    let check =
        crate::diagnose::verdict::judge(&machine, Vec::new(), &Requirements::default()).unwrap();
    let verdict = judge(&machine, &check, &DeviceChoice::Usual, floors).unwrap();
    let describe = |(severity, it): &(Severity, Finding)| {
        format!("{severity} {}: {}", it.code, it.evidence.concat())
    };
    (
        verdict.healthy,
        verdict.findings.iter().map(describe).collect(),
    )
}

#[track_caller]
fn assert_finds(change: impl FnOnce(&mut Health), start: &str, cause: &str) {
    let (healthy, findings) = findings_with(change, &Floors::default());
    assert!(
        findings
            .iter()
            .any(|it| it.starts_with(start) && it.contains(cause)),
        "{findings:?}"
    );
    assert_eq!(healthy, start.starts_with("warning"));
}

fn counting(counter: Counter, before: u64, after: u64) -> impl FnOnce(&mut Health) {
    move |health| {
        health.counters_before.insert(counter, before);
        health.counters_after.insert(counter, after);
    }
}

#[test]
fn a_sound_card_at_its_power_cap_with_old_corrected_errors_has_no_finding() {
    let findings = findings_with(counting(Counter::EccCorrected, 9, 9), &Floors::default());
    assert_eq!(findings, (true, Vec::new()));
}

#[test]
fn new_corrected_errors_warn_and_uncorrected_ones_fail() {
    assert_finds(
        counting(Counter::AerCorrectable, 1, 2),
        "warning hardware-errors",
        "",
    );
    assert_finds(
        counting(Counter::EccUncorrected, 1, 1),
        "warning hardware-errors",
        "",
    );
    assert_finds(
        counting(Counter::RasUncorrected, 0, 1),
        "error hardware-errors",
        "",
    );
    assert_finds(
        counting(Counter::RemapPending, 1, 1),
        "error hardware-errors",
        "",
    );
}

#[test]
fn a_shortfall_names_its_likely_cause() {
    let at_half_speed = |reasons, has_other_users| {
        move |health: &mut Health| {
            health.speed.fp32_gflops = Some(32e3);
            health.throttle_reasons = Some(reasons);
            health.has_other_users = has_other_users;
        }
    };
    for (reasons, has_other_users, cause) in [
        (0x20, true, "too hot"),
        (0x4, true, "another program"),
        (0x4, false, "limit"),
    ] {
        assert_finds(
            at_half_speed(reasons, has_other_users),
            "warning slower-than-expected",
            cause,
        );
    }
    let link = PcieLink {
        generation: 5,
        width: 4,
        max_generation: 5,
        max_width: 16,
    };
    assert_finds(
        |health| health.link = Some(link),
        "warning link-degraded",
        "",
    );
}

#[test]
fn a_floor_fails_a_device_that_is_below_it_or_lacks_the_figure() {
    let is_healthy = |speed| {
        findings_with(
            |_| {},
            &Floors {
                speed,
                deny_warnings: false,
            },
        )
        .0
    };
    assert!(is_healthy(Speed {
        fp32_gflops: Some(60e3),
        ..Speed::default()
    }));
    assert!(!is_healthy(Speed {
        fp32_gflops: Some(65e3),
        ..Speed::default()
    }));
    assert!(!is_healthy(Speed {
        fp64_gflops: Some(1.0),
        ..Speed::default()
    }));
}

#[test]
fn tests_that_never_ran_are_not_healthy() {
    assert_finds(|health| health.rounds = 0, "error health-test-failed", "");
}

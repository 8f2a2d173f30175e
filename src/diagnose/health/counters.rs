//! What the hardware's own error counters say, before and after the load.

use super::Tested;
use crate::diagnose::Finding;
use crate::diagnose::verdict::Severity;
use crate::facts::{Code, Counter};

pub fn findings(tested: &Tested) -> Vec<(Severity, Finding)> {
    let health = &tested.health;
    let mut findings = Vec::new();
    for (&counter, &before) in &health.counters_before {
        let after = health
            .counters_after
            .get(&counter)
            .copied()
            .unwrap_or(before);
        let Some(severity) = severity_of(counter, before, after, health.rounds) else {
            continue;
        };
        let name = &tested.label;
        let message = if after > before {
            message!(health_counter_rose, name, counter, before, after)
        } else {
            message!(health_counter_stands, name, counter, after)
        };
        let advice = match counter {
            Counter::AerCorrectable
            | Counter::AerNonfatal
            | Counter::AerFatal
            | Counter::PcieReplays => message!(health_reseat),
            Counter::RemapFailed => message!(health_out_of_spare_rows),
            _ => message!(health_reset),
        };
        findings.push((
            severity,
            tested.finding(Code::HardwareErrors, message).advise(advice),
        ));
    }
    findings
}

fn severity_of(counter: Counter, before: u64, after: u64, rounds: u64) -> Option<Severity> {
    /// A sound link has to send a packet again now and then: this often in one round.
    const HARMLESS_REPLAYS: u64 = 80;
    let rise = after.saturating_sub(before);
    match counter {
        Counter::RemapPending | Counter::RemapFailed => (after > 0).then_some(Severity::Error),
        Counter::AerNonfatal
        | Counter::AerFatal
        | Counter::RasUncorrected
        | Counter::EccUncorrected
            if rise > 0 =>
        {
            Some(Severity::Error)
        }
        // Data was lost earlier, though not in this test.
        Counter::RasUncorrected | Counter::EccUncorrected => {
            (after > 0).then_some(Severity::Warning)
        }
        Counter::PcieReplays => {
            (rise > HARMLESS_REPLAYS * rounds.max(1)).then_some(Severity::Warning)
        }
        _ => (rise > 0).then_some(Severity::Warning),
    }
}

//! Wrong results, and tests that did not come to their end.

use itertools::Itertools;

use super::Tested;
use crate::db::explain::error_name;
use crate::diagnose::Finding;
use crate::diagnose::verdict::Severity;
use crate::facts::{Code, MemoryUse, Mismatch, MismatchKind, Outcome, ProbeExit, text};

const MAX_EVIDENCE: usize = 6;

pub fn findings(tested: &Tested) -> Vec<(Severity, Finding)> {
    // Bad memory spoils transfers, and both spoil every result that is read back.
    let root_cause = bad_memory(tested).or_else(|| mismatches(tested, MismatchKind::Transfer));
    let mut errors = Vec::from_iter(root_cause);
    if errors.is_empty() {
        errors.extend(mismatches(tested, MismatchKind::Computation));
        errors.extend(mismatches(tested, MismatchKind::Function));
    }
    errors.extend(unfinished(tested));
    let mut findings: Vec<_> = errors
        .into_iter()
        .map(|error| (Severity::Error, error))
        .collect();
    findings.extend(shrunk(tested).map(|finding| (Severity::Warning, finding)));
    findings
}

fn bad_memory(tested: &Tested) -> Option<Finding> {
    let (memory, name) = (&tested.health.memory, &tested.label);
    if memory.errors == 0 {
        return None;
    }
    let bits = (0..32)
        .filter(|bit| memory.wrong_bits >> bit & 1 == 1)
        .join(", ");
    let (count, bit_count) = (memory.errors, memory.wrong_bits.count_ones());
    let message = if memory.is_aliased {
        message!(health_memory_aliased, name)
    } else {
        message!(health_memory_wrong, name, count)
    };
    let places = memory
        .places
        .iter()
        .map(|place| format!("{place:#x}"))
        .join(", ");
    let advice = match memory.usage {
        MemoryUse::Shared => message!(health_test_main_memory),
        MemoryUse::Own | MemoryUse::Display => message!(health_replace_card),
    };
    let finding = tested.finding(Code::MemoryErrors, message);
    Some(
        finding
            .with_evidence(message!(health_memory_places, count, places))
            .with_evidence(message!(health_memory_bits, bit_count, bits))
            .advise(advice),
    )
}

fn mismatches(tested: &Tested, kind: MismatchKind) -> Option<Finding> {
    let all = tested.health.mismatches.iter().filter(|it| it.kind == kind);
    let all: Vec<_> = all.unique_by(|it| &it.subject).collect();
    let (name, subject) = (&tested.label, &all.first()?.subject);
    let (code, message, advice) = match kind {
        MismatchKind::Transfer => (
            Code::TransferCorrupt,
            message!(health_transfer_corrupt, name),
            match tested.health.memory.usage {
                MemoryUse::Shared => message!(health_test_main_memory),
                MemoryUse::Own | MemoryUse::Display => message!(health_reseat),
            },
        ),
        MismatchKind::Computation => (
            Code::WrongResult,
            message!(health_wrong_result, name, subject),
            message!(health_replace_card),
        ),
        MismatchKind::Function => (
            Code::InexactFunction,
            message!(health_inexact, name, subject),
            message!(health_update_runtime),
        ),
    };
    let evidence = all.into_iter().take(MAX_EVIDENCE).map(describe);
    Some(
        tested
            .finding(code, message)
            .with_all_evidence(evidence)
            .advise(advice),
    )
}

fn describe(mismatch: &Mismatch) -> String {
    let Mismatch {
        subject,
        wrong,
        total,
        ..
    } = mismatch;
    match mismatch.ulps {
        Some((worst, bound)) => message!(
            health_off_by,
            subject,
            wrong,
            total,
            worst = format!("{worst:.1}"),
            bound
        ),
        None => message!(health_wrong_of, subject, wrong, total),
    }
}

fn unfinished(tested: &Tested) -> Option<Finding> {
    let (name, activity) = (&tested.label, tested.health.test.activity());
    let mut printed = &tested.output;
    let why = match (&tested.health.failure, &tested.ending) {
        (Some(Outcome::Failed { call, code, log }), _) => {
            printed = log;
            message!(smoke_call_failed, call, error = error_name(*code))
        }
        (_, ProbeExit::Finished) if tested.health.rounds > 0 => return None,
        // The tests end early where a wrong result makes the rest meaningless.
        (_, ProbeExit::Finished) if !tested.health.mismatches.is_empty() => return None,
        (_, ProbeExit::Finished) => message!(program_device_is_gone),
        (_, ProbeExit::NotRun(why)) => why.clone(),
        (_, ending) => ending.to_string(),
    };
    let advice = if tested.limits.is_empty() {
        message!(health_read_kernel_log)
    } else {
        message!(health_lift_limits, limits = tested.limits.join(", "))
    };
    let message = message!(health_unfinished, name, activity, why);
    Some(
        tested
            .finding(Code::HealthTestFailed, message)
            .with_all_evidence(text::last_lines(printed, MAX_EVIDENCE))
            .advise(advice),
    )
}

fn shrunk(tested: &Tested) -> Option<Finding> {
    let memory = &tested.health.memory;
    // Of a card that another program has nearly filled, even all that is free proves little.
    let total = tested.device.device.global_memory.unwrap_or(0);
    let wanted = match memory.usage {
        MemoryUse::Shared => memory.wanted_bytes,
        MemoryUse::Own | MemoryUse::Display => memory.wanted_bytes.max(total / 10),
    };
    if memory.tested_bytes == 0 || memory.tested_bytes >= wanted / 20 * 19 {
        return None;
    }
    let (size, wanted) = (text::size(memory.tested_bytes), text::size(wanted));
    let message = message!(health_memory_shrunk, name = tested.label, size, wanted);
    Some(
        tested
            .finding(Code::MemoryPartlyTested, message)
            .advise(message!(health_test_when_idle)),
    )
}

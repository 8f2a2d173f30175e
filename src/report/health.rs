//! The text report of `health`.

use itertools::Itertools;

use super::wire::JsonRun;
use super::{Page, Tone, check};
use crate::diagnose::health::{HealthVerdict, Tested};
use crate::facts::{Figure, Health, HealthTest, MemoryUse, MismatchKind, text};

pub fn render(page: &mut Page, verdict: &HealthVerdict, run: &JsonRun) {
    for tested in &verdict.devices {
        device(page, tested);
    }
    page.blank();
    let summary = format!("{}.", verdict.summary);
    if verdict.healthy {
        page.tagged(0, &message!(report_health_healthy), Tone::Good, &summary);
    } else {
        page.tagged(0, &message!(report_health_unhealthy), Tone::Bad, &summary);
    }
    if let Some(count @ 1..) = verdict.devices.iter().map(|it| it.health.rounds).min() {
        let seconds = format!("{:.1}", run.duration_seconds);
        page.line(0, &message!(report_health_time, seconds, count));
    }
    for (severity, finding) in &verdict.findings {
        check::finding(page, *severity, finding);
    }
}

fn device(page: &mut Page, tested: &Tested) {
    let (device, health) = (tested.device, &tested.health);
    let (platform, version) = (&device.platform.name, &device.device.driver_version);
    page.blank();
    let details = message!(
        report_health_device,
        index = device.index,
        platform,
        version
    );
    page.labelled(0, &tested.label, Tone::Strong, &format!("  ({details})"));

    let tone = |test, is_wrong| {
        if is_wrong || tested.broke_off_in(test) {
            Tone::Bad
        } else {
            Tone::Good
        }
    };
    let mut kinds = health.mismatches.iter().map(|it| it.kind);
    let transfers_tone = tone(
        HealthTest::Transfers,
        kinds.clone().contains(&MismatchKind::Transfer),
    );
    let arithmetic_tone = tone(
        HealthTest::Arithmetic,
        kinds.any(|kind| kind != MismatchKind::Transfer),
    );
    let compared = Some(health.compared.join(", ")).filter(|all| !all.is_empty());
    let memory_tone = tone(HealthTest::Memory, health.memory.errors > 0);
    row(
        page,
        &message!(report_health_row_memory),
        memory_tone,
        memory(tested),
    );
    row(
        page,
        &message!(report_health_row_arithmetic),
        arithmetic_tone,
        compared,
    );
    row(
        page,
        &message!(report_health_row_transfers),
        transfers_tone,
        transfers(health),
    );
    row(
        page,
        &message!(report_health_row_speed),
        Tone::Plain,
        speed(health),
    );
    row(
        page,
        &message!(report_health_row_counters),
        Tone::Plain,
        Some(counters(health)),
    );
}

fn row(page: &mut Page, label: &str, tone: Tone, text: Option<String>) {
    let (tone, text) = match text {
        Some(text) => (tone, text),
        None => (Tone::Faint, message!(report_health_not_reached)),
    };
    page.tagged(
        2,
        &format!("{} {}", page.mark(tone), super::padded(label, 11)),
        tone,
        &text,
    );
}

fn memory(tested: &Tested) -> Option<String> {
    let memory = Some(&tested.health.memory).filter(|it| it.tested_bytes > 0)?;
    let share = match (memory.usage, memory.free_bytes) {
        (MemoryUse::Shared, _) => message!(report_health_share_main_memory),
        (MemoryUse::Display, _) => message!(report_health_share_display),
        (MemoryUse::Own, None) => message!(report_health_share_unknown),
        (MemoryUse::Own, Some(free)) => {
            message!(
                report_health_share_of_free,
                percent = percent(memory.tested_bytes as f64, free as f64)
            )
        }
    };
    let total = text::size(tested.device.device.global_memory.unwrap_or(0));
    Some(message!(
        report_health_memory,
        size = text::size(memory.tested_bytes),
        total,
        share,
        count = memory.errors
    ))
}

fn percent(part: f64, whole: f64) -> String {
    format!("{:.0}", 100.0 * part / whole)
}

fn transfers(health: &Health) -> Option<String> {
    let speed = &health.speed;
    let rate = |gbps: Option<f64>| Some(Figure::ToDevice.with_unit(gbps?));
    let rates = message!(
        report_health_transfers,
        to = rate(speed.to_device_gbps)?,
        from = rate(speed.from_device_gbps)?,
        pageable_to = rate(speed.pageable_to_device_gbps)?,
        pageable_from = rate(speed.pageable_from_device_gbps)?
    );
    let link = match health.link {
        Some(link) => link.to_string(),
        None if health.memory.usage == MemoryUse::Shared => return Some(rates),
        None => message!(report_health_link_unavailable),
    };
    Some(format!("{rates}; {link}"))
}

fn speed(health: &Health) -> Option<String> {
    let describe = |figure: Figure| {
        let value = figure.of(&health.speed)?;
        let (what, measured) = (figure.name(), figure.with_unit(value));
        Some(match figure.of(&health.nominal) {
            Some(nominal) => message!(
                report_health_figure_of_nominal,
                what,
                measured,
                percent = percent(value, nominal)
            ),
            None => message!(report_health_figure, what, measured),
        })
    };
    let microseconds = format!("{:.1}", health.speed.launch_latency_us?);
    let figures = [Figure::Memory, Figure::Fp32, Figure::Fp64]
        .into_iter()
        .filter_map(describe);
    Some(
        figures
            .chain([message!(report_health_latency, microseconds)])
            .join(", "),
    )
}

fn counters(health: &Health) -> String {
    let describe = |(counter, before)| match health.counters_after.get(counter) {
        Some(after) if after != before => format!("{counter} {before} -> {after}"),
        _ => format!("{counter} {before}"),
    };
    match health.counters_before.iter().map(describe).join(", ") {
        read if read.is_empty() => message!(report_health_counters_unavailable),
        read => message!(report_health_counters, read),
    }
}

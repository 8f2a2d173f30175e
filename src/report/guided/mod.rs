//! The text of the guided run: a few plain lines where `check` and `fix` give every detail.

pub mod plan;
pub mod state;

use itertools::Itertools;

use super::{Page, Tone};
use crate::diagnose::machine::Machine;
use crate::diagnose::verdict::{Severity, Verdict};
use crate::facts::shell;

/// The sentence for a machine that is ready.
pub fn ready(page: &mut Page, machine: &Machine, verdict: &Verdict) {
    let devices = machine
        .devices
        .iter()
        .filter(|device| device.passed() && (device.is_gpu() || !state::has_working_gpu(machine)))
        .map(|device| {
            machine
                .gpu(device.target())
                .map_or(device.name(), |gpu| &gpu.name)
        })
        .unique()
        .join(", ");
    page.blank();
    page.tagged(
        0,
        &message!(report_check_ready),
        Tone::Good,
        &message!(guided_ready, devices),
    );
    if verdict
        .findings
        .iter()
        .any(|(severity, _)| *severity == Severity::Warning)
    {
        page.line(0, &message!(guided_more));
        command(page, machine, &["check"]);
    }
}

pub fn next_step(page: &mut Page, machine: &Machine) {
    page.tagged(
        0,
        &message!(report_label_next),
        Tone::Strong,
        &message!(guided_next),
    );
    command(page, machine, &["example", "hello"]);
}

/// Each `undo` takes back one of the run's fixes.
pub fn way_back(page: &mut Page, machine: &Machine, fixes: usize) {
    page.tagged(
        0,
        &message!(guided_label_way_back),
        Tone::Strong,
        &message!(guided_way_back, count = fixes),
    );
    command(page, machine, &["undo"]);
}

fn command(page: &mut Page, machine: &Machine, words: &[&str]) {
    page.command(
        2,
        &shell::command_line(&[&[machine.facts.own_program()], words].concat()),
    );
}

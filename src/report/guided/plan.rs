//! A plan in brief, in the pieces that stand beside each question.

use itertools::Itertools;

use crate::diagnose::machine::ComputeTarget;
use crate::diagnose::recommend::{Advice, Choice};
use crate::facts::InstallSize;
use crate::fix::actions::Action;
use crate::fix::consent::Consent;
use crate::fix::plan::{Plan, Step};
use crate::report::plan::size_in_words;
use crate::report::{self, Page, Tone};

/// The drivers that a plan installs, and their size. A plan that only repairs has nothing to say here.
pub fn recommendation(page: &mut Page, plan: &Plan) {
    let drivers = plan.choices().map(Choice::name).join(", ");
    if drivers.is_empty() || plan.steps.is_empty() {
        return;
    }
    let mut sentences = vec![message!(guided_install, drivers)];
    sentences.extend(size(plan));
    page.blank();
    page.tagged(
        0,
        &message!(guided_label_recommended),
        Tone::Strong,
        &sentences.join(" "),
    );
}

/// One item of the menu of drivers.
pub fn choice(advice: &Advice, position: usize, choice: &Choice) -> String {
    let mut marks = Vec::new();
    if choice.runtime.is_cpu() && advice.target != ComputeTarget::Cpu {
        marks.push(message!(guided_mark_cpu_only));
    } else if position == 0 {
        marks.push(message!(guided_mark_recommended));
    }
    if choice.runtime.proprietary {
        marks.push(message!(guided_mark_proprietary));
    }
    let name = choice.name();
    let purpose = choice
        .runtime
        .good_for
        .as_ref()
        .map_or(choice.why.clone(), String::from);
    if marks.is_empty() {
        message!(guided_choice, name, purpose)
    } else {
        message!(
            guided_choice_with_marks,
            name,
            marks = marks.join(", "),
            purpose
        )
    }
}

/// What comes before the first question, which is the one about a kernel driver if there is any.
pub fn warnings(page: &mut Page, plan: &Plan) {
    for choice in plan.choices() {
        for warning in choice.warnings_for_a_newcomer() {
            page.note(0, &format!("{}: {warning}", choice.name()));
        }
    }
    for note in plan.advice.iter().flat_map(|advice| &advice.notes).unique() {
        page.note(0, note);
    }
    report::plan::obstacles(page, plan);
    for (label, text) in report::plan::warnings(plan) {
        page.tagged(0, &label, Tone::Caution, &text);
    }
}

pub fn new_sources(page: &mut Page, plan: &Plan) {
    page.line(0, &message!(guided_new_source));
    for step in &plan.steps {
        if step.consent.contains(&Consent::NewSource) {
            page.tagged(2, "-", Tone::Plain, &with_hosts(step));
        }
    }
}

fn with_hosts(step: &Step) -> String {
    let addresses: Vec<_> = step
        .operations
        .fetches
        .iter()
        .map(|fetch| fetch.shown_url())
        .collect();
    let hosts = addresses
        .iter()
        .filter_map(|url| url.split('/').nth(2))
        .unique()
        .join(", ");
    if hosts.is_empty() {
        return step.description.clone();
    }
    message!(guided_step_from, step = step.description, hosts)
}

/// What stands before the last question.
pub fn steps(page: &mut Page, plan: &Plan) {
    page.heading(&message!(guided_steps));
    for (number, step) in (1..).zip(&plan.steps) {
        page.numbered(number, &step.description);
        report::plan::lasting_effects(page, step);
    }
    if let Some(size) = size(plan) {
        page.line(0, &size);
    }
    report::plan::restart(page, plan);
}

/// `None` for a plan that installs no package.
fn size(plan: &Plan) -> Option<String> {
    let is_installation = |step: &&Step| matches!(step.action, Action::Install(_));
    let installations: Vec<_> = plan.steps.iter().filter(is_installation).collect();
    if installations.is_empty() {
        return None;
    }
    if let Some(simulated) = total(installations.iter().map(|step| step.effects.size)) {
        return Some(message!(report_step_size, size = size_in_words(simulated)));
    }
    if let Some(measured) = total(plan.choices().map(|choice| choice.recipe.install_size())) {
        return Some(message!(
            guided_size_estimated,
            size = size_in_words(measured)
        ));
    }
    Some(message!(guided_size_unknown))
}

/// `None` if there is no size, or if any is unknown.
fn total(sizes: impl Iterator<Item = Option<InstallSize>>) -> Option<InstallSize> {
    let sizes: Vec<_> = sizes.collect::<Option<_>>()?;
    sizes.into_iter().reduce(|sum, size| InstallSize {
        download: sum.download.saturating_add(size.download),
        disk: sum.disk.zip(size.disk).map(|(a, b)| a.saturating_add(b)),
    })
}

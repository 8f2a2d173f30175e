//! The text of a plan and of advice.

use super::{Page, Tone, padded, widest};
use crate::db::OsTarget;
use crate::diagnose::enrolment_steps;
use crate::diagnose::recommend::{Advice, Choice};
use crate::facts::{InstallSize, Restart, shell, text};
use crate::fix::actions::Action;
use crate::fix::consent::Consent;
use crate::fix::operations::{Fetch, Pin, Write};
use crate::fix::plan::{Plan, Step};

/// The indent of what stands under an item of a numbered list.
const UNDER_ITEM: usize = 5;
const LONGEST_LIST_OF_UPGRADES: usize = 300;

/// All runtimes for one GPU or the CPU, best first.
pub fn advice(page: &mut Page, advice: &Advice, target: &OsTarget) {
    page.blank();
    page.heading(&message!(
        report_advice_heading,
        subject = advice.subject,
        system = target.name
    ));
    for (rank, choice) in (1..).zip(&advice.choices) {
        let is_recommended = rank == 1 && advice.best().is_some();
        page.numbered(rank, &describe_choice(choice, is_recommended));
        if rank == 1 {
            for warning in &choice.warnings {
                page.note(UNDER_ITEM, warning);
            }
        } else if choice.is_flawed
            && let Some(flaw) = choice.warnings.first()
        {
            page.note(UNDER_ITEM, flaw);
        }
    }
    for (runtime, why) in &advice.ruled_out {
        let text = message!(report_advice_ruled_out, runtime = runtime.name, why);
        page.labelled(2, "-  ", Tone::Faint, &text);
    }
    for note in &advice.notes {
        page.note(2, note);
    }
}

fn describe_choice(choice: &Choice, is_recommended: bool) -> String {
    let name = choice.name();
    let id = &choice.runtime.id;
    let why = &choice.why;
    match (is_recommended, choice.runtime.is_cpu()) {
        (true, true) => message!(report_advice_choice_recommended_cpu_only, name, id, why),
        (true, false) => message!(report_advice_choice_recommended, name, id, why),
        (false, true) => message!(report_advice_choice_cpu_only, name, id, why),
        (false, false) => message!(report_advice_choice, name, id, why),
    }
}

/// The whole plan: what it chose and why, its steps, and what to expect afterwards.
pub fn render(page: &mut Page, plan: &Plan) {
    chosen_runtimes(page, plan);
    plan_heading(page, plan);
    steps(page, plan);
    for (label, text) in warnings(plan) {
        page.blank();
        page.tagged(0, &label, Tone::Caution, &text);
    }
    restart(page, plan);
    obstacles(page, plan);
}

/// A piece of advice, with the one of its choices that the plan installs.
struct ChosenRuntime<'a> {
    advice: &'a Advice<'a>,
    choice: &'a Choice<'a>,
}

impl ChosenRuntime<'_> {
    fn reads_like(&self, other: &Self) -> bool {
        self.choice.recipe.id == other.choice.recipe.id
            && self.choice.why == other.choice.why
            && self.choice.warnings == other.choice.warnings
            && self.advice.notes == other.advice.notes
    }
}

/// GPUs that get the same runtime for the same reasons share a section.
fn chosen_runtimes(page: &mut Page, plan: &Plan) {
    let mut chosen = Vec::new();
    for advice in &plan.advice {
        if let Some(choice) = advice.choices.first() {
            chosen.push(ChosenRuntime { advice, choice });
        }
    }
    for alike in chosen.chunk_by(ChosenRuntime::reads_like) {
        let ChosenRuntime { advice, choice } = alike[0];
        let runtime = choice.name();
        let gpu = &advice.subject;
        let heading = if choice.runtime.is_cpu() {
            message!(report_plan_runtime_for_cpu, runtime)
        } else if alike.len() == 1 {
            message!(report_plan_runtime_for_gpu, runtime, gpu)
        } else {
            message!(
                report_plan_runtime_for_gpus,
                runtime,
                gpu,
                count = alike.len() - 1
            )
        };
        page.blank();
        page.heading(&heading);
        let label = padded(
            &message!(report_plan_why),
            widest([message!(report_label_note)]),
        );
        page.tagged(2, &label, Tone::Faint, &choice.why);
        for note in choice.warnings.iter().chain(&advice.notes) {
            page.note(2, note);
        }
    }
}

fn plan_heading(page: &mut Page, plan: &Plan) {
    let Some(last_step) = plan.steps.last() else {
        return;
    };
    let rights = match last_step.action {
        Action::Winget(_) => message!(report_plan_rights_for_receipt),
        Action::EditRegistry(_) => message!(report_plan_rights_for_registry),
        _ => message!(report_plan_rights_of_root),
    };
    page.blank();
    page.labelled(
        0,
        &message!(report_plan_heading),
        Tone::Strong,
        &format!(" {rights}"),
    );
}

/// What the user must know before they agree, each as a label and the text after it.
pub fn warnings(plan: &Plan) -> Vec<(String, String)> {
    let mut warnings = Vec::new();
    let proprietary = plan.choices().filter(|choice| choice.runtime.proprietary);
    let mut about_drivers: Vec<_> = proprietary
        .map(|choice| message!(report_plan_proprietary, name = choice.runtime.name))
        .collect();
    if plan.replaces_nouveau {
        about_drivers.push(message!(report_plan_replaces));
    }
    if !about_drivers.is_empty() && !plan.steps.is_empty() {
        warnings.push((message!(report_label_note), about_drivers.join(" ")));
    }
    for caution in &plan.cautions {
        warnings.push((message!(report_plan_caution), caution.clone()));
    }
    if plan.has(|action| matches!(action, Action::MakeKey(_) | Action::QueueKey(_))) {
        let why = message!(report_plan_secure_boot_why, enrolment = enrolment_steps());
        warnings.push((message!(report_plan_secure_boot), why));
    }
    if plan.installs_nvidia_module() {
        let program = shell::quote(&plan.own_program);
        let remedy = message!(report_plan_black_screen_remedy, program);
        warnings.push((message!(report_plan_black_screen), remedy));
    }
    warnings
}

pub fn restart(page: &mut Page, plan: &Plan) {
    if plan.steps.is_empty() {
        return;
    }
    let text = match plan.restart {
        Some(Restart::Reboot) => message!(report_plan_needs_reboot),
        Some(Restart::Login) => message!(report_plan_needs_login),
        None => return,
    };
    page.blank();
    page.line(0, &text);
}

pub fn obstacles(page: &mut Page, plan: &Plan) {
    for obstacle in &plan.obstacles {
        page.blank();
        page.tagged(
            0,
            &message!(report_plan_not_planned),
            Tone::Caution,
            obstacle,
        );
    }
}

pub fn steps(page: &mut Page, plan: &Plan) {
    for (number, step) in (1..).zip(&plan.steps) {
        page.numbered(number, &step.description);
        if !step.consent.is_empty() {
            let label = message!(report_step_needs_consent);
            page.tagged(
                UNDER_ITEM,
                &label,
                Tone::Caution,
                &Consent::flag(&step.consent),
            );
        }
        for fetch in &step.operations.fetches {
            download(page, fetch);
        }
        for file in &step.operations.writes {
            written_file(page, file);
        }
        for argv in &step.operations.commands {
            command(page, UNDER_ITEM, argv);
        }
        package_effects(page, step);
    }
}

fn download(page: &mut Page, fetch: &Fetch) {
    let pin = match &fetch.pin {
        Pin::Sha256(sum) => format!("sha256 {sum}"),
        Pin::Keys(keys) => message!(report_step_key, fingerprints = either_of(keys)),
    };
    page.verbatim(
        UNDER_ITEM,
        &message!(report_step_download, url = fetch.shown_url()),
    );
    page.verbatim(UNDER_ITEM + 2, &pin);
}

/// "A or B or C".
fn either_of(fingerprints: &[String]) -> String {
    fingerprints
        .iter()
        .cloned()
        .reduce(|earlier, last| message!(report_step_either_key, earlier, last))
        .unwrap_or_default()
}

fn written_file(page: &mut Page, file: &Write) {
    let heading = if file.is_private() {
        message!(report_step_write_private, path = file.path)
    } else {
        message!(report_step_write, path = file.path)
    };
    page.verbatim(UNDER_ITEM, &heading);
    for line in file.shown.lines() {
        page.verbatim(UNDER_ITEM + 2, format!("| {line}").trim_end());
    }
}

fn package_effects(page: &mut Page, step: &Step) {
    let effects = &step.effects;
    if step.provisional {
        page.line(UNDER_ITEM, &message!(report_step_provisional));
    } else if !effects.installs.is_empty() {
        page.line(
            UNDER_ITEM,
            &message!(report_step_installs, count = effects.installs.len()),
        );
    }
    if let Some(size) = effects.size {
        let size = size_in_words(size);
        page.line(UNDER_ITEM, &message!(report_step_size, size));
    }
    lasting_effects(page, step);
}

/// "98 MB to download, and 497 MB on disk", in the units that package managers and shops use.
pub fn size_in_words(size: InstallSize) -> String {
    let rounded = |bytes: u64| match bytes.div_ceil(1_000_000) {
        megabytes @ ..1000 => format!("{megabytes} MB"),
        megabytes => format!("{:.1} GB", megabytes as f64 / 1000.0),
    };
    let download = rounded(size.download);
    match size.disk.map(rounded) {
        Some(disk) => message!(report_size, download, disk),
        None => message!(report_size_of_download, download),
    }
}

/// The packages that a step upgrades or removes.
pub fn lasting_effects(page: &mut Page, step: &Step) {
    let effects = &step.effects;
    let reinstalls =
        matches!(&step.action, Action::Install(install) if install.transaction.reinstall);
    if !effects.upgrades.is_empty() && !reinstalls {
        let packages = text::shorten(&effects.upgrades.join(", "), LONGEST_LIST_OF_UPGRADES);
        page.line(UNDER_ITEM, &message!(report_step_upgrades, packages));
    }
    if !effects.removes.is_empty() {
        let packages = effects.removes.join(", ");
        page.tagged(
            UNDER_ITEM,
            &message!(report_step_removes),
            Tone::Bad,
            &packages,
        );
    }
    if !effects.lost.is_empty() {
        let why = message!(
            report_step_irreversible_why,
            packages = effects.lost.join(", ")
        );
        page.tagged(
            UNDER_ITEM,
            &message!(report_step_irreversible),
            Tone::Bad,
            &why,
        );
    }
}

/// On a terminal a long command is broken as a POSIX shell would take it. Windows' shells share no
/// way to do that.
pub fn command(page: &mut Page, indent: usize, argv: &[String]) {
    const PROMPT: &str = "$";
    const CONTINUATION: &str = " \\";
    if shell::is_for_windows(argv) {
        page.command(indent, &format!("{PROMPT} {}", shell::for_windows(argv)));
        return;
    }
    let room = match page.style.width {
        Some(width) => width.saturating_sub(indent + CONTINUATION.len()),
        None => usize::MAX,
    };
    let mut line = PROMPT.to_owned();
    for word in argv {
        let word = shell::quote(word);
        let fits = line.len() + 1 + word.len() <= room;
        if !fits && line != PROMPT {
            page.command(indent, &format!("{line}{CONTINUATION}"));
            line = "   ".into();
        }
        line = format!("{line} {word}");
    }
    page.command(indent, &line);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Style;

    fn shown(width: Option<usize>, argv: &[&str]) -> String {
        let argv: Vec<String> = argv.iter().map(ToString::to_string).collect();
        let mut page = Page::new(Style {
            width,
            ..Style::FILE
        });
        command(&mut page, 2, &argv);
        page.finish()
    }

    #[test]
    fn a_long_command_is_continued_only_on_a_terminal() {
        let argv = ["apt-get", "install", "two words"];
        assert_eq!(shown(None, &argv), "  $ apt-get install 'two words'\n");
        assert_eq!(
            shown(Some(21), &argv),
            "  $ apt-get install \\\n      'two words'\n"
        );
    }

    #[test]
    fn the_prompt_never_stands_alone() {
        let program = "/a/program/with/a/very/long/path";
        assert_eq!(shown(Some(20), &[program]), format!("  $ {program}\n"));
    }
}

//! Which language a run speaks.

use super::args::{CheckFormat, Cli, Command, FixFormat, Format, HealthFormat};
use crate::messages::Language;
use crate::report::Style;

pub fn choose(cli: &Cli) -> Language {
    let command = cli.command.as_ref();
    // Programs must get the same words whoever runs them.
    if command.is_some_and(writes_for_programs) {
        return Language::ENGLISH;
    }
    if let Some(language) = cli.global.lang {
        return language;
    }
    // A bug report is for somebody else's eyes.
    if matches!(command, Some(Command::Check(args)) if args.format == CheckFormat::Markdown) {
        return Language::ENGLISH;
    }
    let preferred = Language::preferred(sys_locale::get_locales());
    if can_be_shown(preferred) {
        preferred
    } else {
        Language::ENGLISH
    }
}

fn writes_for_programs(command: &Command) -> bool {
    match command {
        Command::Check(args) => {
            args.report.quiet || !matches!(args.format, CheckFormat::Text | CheckFormat::Markdown)
        }
        Command::Health(args) => args.report.quiet || args.format != HealthFormat::Text,
        Command::Fix(args) => args.format != FixFormat::Text,
        Command::Recommend(args) => args.format != Format::Text,
        Command::Devices(args) => args.format != Format::Text,
        Command::Build(args) => args.format != Format::Text,
        Command::Compare(args) => args.format != Format::Text,
        Command::Explain(args) => args.format != Format::Text,
        Command::Capture(_) | Command::Generate { .. } | Command::VerifyDb => true,
        Command::Undo(_) | Command::Example(_) => false,
    }
}

/// Nobody can consent to a question that they see as boxes.
fn can_be_shown(language: Language) -> bool {
    let sample = language.during(|| message!(consent_ask_plan));
    let has_wide_letters = console::measure_text_width(&sample) > sample.chars().count();
    let is_text_console = std::env::var_os("TERM").is_some_and(|name| name == "linux");
    Style::of_stdout().takes_unicode() && !(has_wide_letters && is_text_console)
}

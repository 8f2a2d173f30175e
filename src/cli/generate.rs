//! `cldoctor generate`: prints the man page, completions, JSON Schemas and the docs' generated pages.

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_complete::Shell;

use super::args::{Cli, Generated};
use super::{Session, Status, terminal};
use crate::report::{self, wire};

pub fn run(session: &Session, what: Generated) -> Result<Status> {
    let text = match what {
        Generated::Man => man_page()?,
        Generated::Bash => completions(Shell::Bash),
        Generated::Zsh => completions(Shell::Zsh),
        Generated::Fish => completions(Shell::Fish),
        Generated::Powershell => completions(Shell::PowerShell),
        Generated::CheckSchema => schema::<wire::JsonCheck>()?,
        Generated::PlanSchema => schema::<wire::plan::JsonPlan>()?,
        Generated::DevicesSchema => schema::<wire::JsonDevices>()?,
        Generated::HealthSchema => schema::<wire::JsonHealth>()?,
        Generated::CodesPage => report::explain::markdown(),
        Generated::SupportPage => report::support::markdown(&session.db)?,
    };
    terminal::print(&text)?;
    Ok(Status::Done)
}

fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "cldoctor", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

fn schema<T: schemars::JsonSchema>() -> Result<String> {
    let generator = schemars::generate::SchemaSettings::default()
        .for_serialize()
        .into_generator();
    Ok(wire::json(&generator.into_root_schema_for::<T>())?)
}

/// One page with a section for each command, since nobody installs a page for each.
fn man_page() -> Result<String> {
    let command = Cli::command();
    let mut page = opening_sections(&command)?;
    for subcommand in command.get_subcommands() {
        if !subcommand.is_hide_set() {
            page += &subcommand_section(subcommand)?;
        }
    }
    Ok(page + &exit_status_section(&command))
}

fn opening_sections(command: &Command) -> Result<String> {
    let man = clap_mangen::Man::new(command.clone());
    let mut roff = Vec::new();
    man.render_title(&mut roff)?;
    man.render_name_section(&mut roff)?;
    man.render_synopsis_section(&mut roff)?;
    man.render_description_section(&mut roff)?;
    man.render_options_section(&mut roff)?;
    Ok(String::from_utf8_lossy(&roff).into_owned())
}

/// The subcommand's options, under its own name.
fn subcommand_section(subcommand: &Command) -> Result<String> {
    let man = clap_mangen::Man::new(subcommand.clone().disable_help_flag(true));
    let mut roff = Vec::new();
    man.render_options_section(&mut roff)?;
    let name = subcommand.get_name().to_uppercase();
    let about = subcommand.get_about().cloned().unwrap_or_default();
    let heading = format!(".SH \"CLDOCTOR {name}\"\n{about}.");
    Ok(String::from_utf8_lossy(&roff).replacen(".SH OPTIONS", &heading, 1))
}

/// The table at the end of `--help`.
fn exit_status_section(command: &Command) -> String {
    let after_help = command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    let (_heading, table) = after_help.split_once('\n').unwrap_or_default();
    format!(".SH \"EXIT STATUS\"\n.nf\n{table}\n.fi\n")
}

//! The command line: a file for each command, and the only prompts and spinners.

mod args;
mod build;
mod capture;
mod check;
mod compare;
mod consent;
mod delivery;
mod devices;
mod elevated;
mod example;
mod explain;
mod fetch;
mod fix;
mod generate;
mod guided;
mod health;
mod language;
mod prompts;
mod recommend;
mod session;
mod terminal;
pub mod typed_gpu;
mod undo;
mod verify_db;
#[cfg(windows)]
mod windows;
mod without_root;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;
use args::{Cli, Command};
use clap::Parser;
use clap::error::ErrorKind;
use session::Session;

use crate::facts::shell;
use crate::fix::helper;
use crate::gather;
use crate::gather::probe;
use crate::report::{Tone, inert_line};
use crate::system::{files, interrupt, process, settings};

/// How a command ended. The value is the exit status of the process.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    NotReady = 1,
    Unusable = 2,
    Restart = 3,
    Interrupted = interrupt::EXIT_STATUS as isize,
}

impl Status {
    fn of(ready: bool) -> Self {
        if ready { Self::Done } else { Self::NotReady }
    }
}

pub fn run() -> ExitCode {
    let result = run_command();
    for note in files::ignored().iter() {
        terminal::say_note(note);
    }
    let status = match result {
        Ok(status) => status,
        Err(error) => {
            terminal::say_tagged(
                &message!(cli_terminal_error),
                Tone::Bad,
                &format!("{error:#}"),
            );
            Status::Unusable
        }
    };
    #[cfg(windows)]
    windows::hold_window();
    ExitCode::from(status as u8)
}

/// cldoctor starts copies of itself with internal commands, which clap does not know.
fn run_command() -> Result<Status> {
    let first_word = std::env::args_os().nth(1).unwrap_or_default();
    match first_word.to_str() {
        Some(probe::child::COMMAND) => probe::child::main()?,
        Some(gather::launcher::COMMAND) => gather::launcher::main()?,
        Some(settings::COMMAND) => settings::main()?,
        Some(helper::COMMAND) => {
            interrupt::install();
            helper::main()?;
        }
        #[cfg(windows)]
        Some(helper::windows::COMMAND) => helper::windows::main()?,
        _ => match parse(std::env::args_os().collect()) {
            Ok(cli) => return dispatch(cli),
            Err(error) => exit_with_usage(&error),
        },
    }
    Ok(Status::Done)
}

/// The flags of `check` also work without the word.
fn parse(mut words: Vec<OsString>) -> Result<Cli, clap::Error> {
    match Cli::try_parse_from(&words) {
        Err(error) if error.kind() == ErrorKind::UnknownArgument => {
            let after_program = words.len().min(1);
            words.insert(after_program, "check".into());
            // If that fails too, the complaint is about what the user really typed.
            Cli::try_parse_from(words).or(Err(error))
        }
        parsed => parsed,
    }
}

/// clap's complaint repeats what was typed, which must stay text.
fn exit_with_usage(error: &clap::Error) -> ! {
    if !error.use_stderr() {
        error.exit();
    }
    for line in error.render().to_string().lines() {
        let _ = writeln!(io::stderr(), "{}", inert_line(line));
    }
    std::process::exit(Status::Unusable as i32)
}

fn dispatch(cli: Cli) -> Result<Status> {
    language::choose(&cli).adopt();
    interrupt::install();
    let session = || Session::open(&cli.global);
    let status = match &cli.command {
        None => run_without_command(&session()?),
        Some(Command::Check(args)) => check::run(&session()?, args),
        Some(Command::Fix(args)) => fix::run(&session()?, args),
        Some(Command::Undo(args)) => undo::run(args),
        Some(Command::Recommend(args)) => recommend::run(&session()?, args),
        Some(Command::Devices(args)) => devices::run(&session()?, args),
        Some(Command::Build(args)) => build::run(&session()?, args),
        Some(Command::Example(args)) => example::run(&session()?, args),
        Some(Command::Health(args)) => health::run(&session()?, args),
        Some(Command::Compare(args)) => compare::run(args),
        Some(Command::Explain(args)) => explain::run(args),
        Some(Command::Capture(args)) => capture::run(&session()?, args),
        Some(Command::Generate { what }) => generate::run(&session()?, *what),
        Some(Command::VerifyDb) => verify_db::run(&session()?),
    }?;
    let names_commands = match cli.command {
        Some(Command::Check(_) | Command::Fix(_)) => true,
        None | Some(Command::Undo(_)) => status != Status::Done,
        _ => false,
    };
    if names_commands {
        say_how_to_start_it();
    }
    Ok(status)
}

/// What is left to do is told in commands, which a copy in a folder of the user's may not answer to.
fn say_how_to_start_it() {
    if terminal::is_interactive()
        && which::which("cldoctor").is_err()
        && let Some(path) = process::own_path_off_the_system_path()
    {
        terminal::say_note(&message!(cli_not_on_path, path = shell::quote(&path)));
    }
}

fn run_without_command(session: &Session) -> Result<Status> {
    if terminal::is_interactive() && io::stdout().is_terminal() {
        guided::run(session)
    } else {
        check::run(session, &args::CheckArgs::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_line(line: &str) -> Result<Cli, clap::Error> {
        parse(line.split(' ').map(OsString::from).collect())
    }

    #[test]
    fn the_flags_of_check_work_without_the_word() {
        let cli = parse_line("cldoctor --gpu 10de:2684").unwrap();
        let Some(Command::Check(args)) = cli.command else {
            panic!("it was not read as check");
        };
        assert_eq!(args.scope.gpu.as_deref(), Some("10de:2684"));
    }

    #[test]
    fn a_common_flag_alone_names_no_command() {
        assert!(parse_line("cldoctor --verbose").unwrap().command.is_none());
    }

    #[test]
    fn the_flags_of_fix_need_the_word() {
        let error = parse_line("cldoctor --yes").err().unwrap();
        assert_eq!(error.kind(), ErrorKind::UnknownArgument);
    }
}

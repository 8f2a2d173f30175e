//! `cldoctor capture`: writes everything observed as JSON, without private names.

use std::path::Path;

use anyhow::Result;

use super::args::CaptureArgs;
use super::{Session, Status, terminal};
use crate::diagnose::verdict::Requirements;
use crate::facts::shell;
use crate::fix::plan::RuntimeOverrides;
use crate::gather::Task;
use crate::report::{capture, wire};
use crate::system::files;

pub fn run(session: &Session, args: &CaptureArgs) -> Result<Status> {
    let mut facts = session.examine(&args.view, &[], Task::check(args.dev))?;
    session.ask_packages(
        &mut facts,
        &Requirements::default(),
        &RuntimeOverrides::default(),
    )?;
    let mut private_names = capture::site::names();
    private_names.extend(facts.user.name.clone());
    let document = wire::json(&capture::document(facts, &session.db, &private_names)?)?;
    match &args.output {
        None => terminal::print(&document)?,
        Some(path) => {
            terminal::save(path, &document)?;
            say_how_to_replay(path);
        }
    }
    Ok(Status::Done)
}

fn say_how_to_replay(path: &Path) {
    let argv = ["cldoctor", "check", "--from", &files::show(path)].map(String::from);
    let command = if cfg!(windows) {
        shell::for_windows(&argv)
    } else {
        shell::command_line(&argv)
    };
    terminal::say_page(|page| {
        page.line(0, &message!(cli_capture_saved));
        page.command(2, &command);
    });
}

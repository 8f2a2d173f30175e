//! `cldoctor explain`: explains the errors in a text, a finding code or a word, or lists them all.

use std::io::{self, BufRead, IsTerminal};
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::args::{ExplainArgs, Format};
use super::{Status, terminal};
use crate::db::explain::{self, CODES, COMPLAINTS, ERRORS, Found, TERMS};
use crate::facts::text;
use crate::report::{self, wire};
use crate::system::files::{self, MIB};
use crate::system::process;

const INPUT_LIMIT: u64 = 64 * MIB;
/// A script may leave its standard input open and never write to it, and must still get the list.
const WAIT_FOR_INPUT: Duration = Duration::from_secs(3);

pub fn run(args: &ExplainArgs) -> Result<Status> {
    let text = match args.topic.as_deref() {
        Some("-") => read_input()?,
        Some(_) => args.topic.iter().chain(&args.more).join(" "),
        None if has_input()? => read_input()?,
        None => String::new(),
    };
    let Found {
        entries,
        is_a_guess,
    } = explain::find_in(&text);
    if entries.is_empty() {
        let first_line = text.trim().lines().next().unwrap_or_default();
        let topic = format!("{:?}", text::shorten(first_line, 50));
        let complaint = message!(cli_explain_unknown_topic, topic);
        ensure!(args.topic.is_none(), complaint);
        // A script's input may be meant for something else, and it still gets the list.
        list_all(args.format)?;
        if !first_line.is_empty() {
            terminal::say_note(&complaint);
        }
        return Ok(Status::Done);
    }
    if is_a_guess {
        terminal::say_note(&message!(cli_explain_guess));
    }
    match args.format {
        Format::Text => terminal::print_page(|page| {
            for entry in &entries {
                report::explain::one(page, entry);
            }
        })?,
        Format::Json => terminal::print_json(
            &serde_json::json!({ "schema_version": wire::SCHEMA_VERSION, "entries": entries }),
        )?,
    }
    Ok(Status::Done)
}

fn has_input() -> Result<bool> {
    if io::stdin().is_terminal() {
        return Ok(false);
    }
    let has_bytes = || {
        io::stdin()
            .lock()
            .fill_buf()
            .is_ok_and(|bytes| !bytes.is_empty())
    };
    let (sender, receiver) = mpsc::channel();
    process::in_background(move || sender.send(has_bytes()))?;
    let answer = receiver.recv_timeout(WAIT_FOR_INPUT);
    if answer.is_err() {
        terminal::say_note(&message!(cli_explain_no_input_yet));
    }
    Ok(answer.unwrap_or(false))
}

fn read_input() -> Result<String> {
    let bytes = files::read_input(Path::new("-"), INPUT_LIMIT)
        .with_context(|| message!(cli_explain_cannot_read))?;
    Ok(text::decode(&bytes).into_owned())
}

fn list_all(format: Format) -> Result<()> {
    match format {
        Format::Text => terminal::print_page(report::explain::list),
        Format::Json => terminal::print_json(&serde_json::json!({
            "schema_version": wire::SCHEMA_VERSION,
            "entries": Vec::from_iter(CODES.iter().chain(ERRORS.iter())),
            "complaints": *COMPLAINTS,
            "terms": *TERMS,
        })),
    }
}

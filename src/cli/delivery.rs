//! Where the report of `check` or `health` goes: to standard output, to a file, or to both.

use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::args::ReportArgs;
use super::terminal;
use crate::report::{Page, Style};
use crate::system::files::{self, Rights};

/// What `--format` asks for.
pub enum Document {
    Text,
    /// It cannot share standard output with the text.
    Whole(String),
    /// The same, and a collector may read its file at any moment.
    Metrics(String),
    /// It follows the text.
    Annotations(String),
}

pub struct Delivery<'a> {
    pub text: &'a dyn Fn(&mut Page),
    /// Stands in for the text under `--quiet`.
    pub line: String,
    pub document: Document,
}

impl Delivery<'_> {
    pub fn send(&self, args: &ReportArgs) -> Result<()> {
        let text_in = |style| {
            let mut page = Page::new(style);
            (self.text)(&mut page);
            page.finish()
        };
        let shows_text = args.output.is_some()
            || matches!(self.document, Document::Text | Document::Annotations(_));
        if shows_text {
            terminal::print(&if args.quiet {
                self.line.clone()
            } else {
                text_in(Style::of_stdout())
            })?;
        }
        match (&self.document, &args.output) {
            (Document::Text, None) => Ok(()),
            (Document::Text, Some(path)) => terminal::save(path, &text_in(Style::FILE)),
            (Document::Metrics(metrics), Some(path)) => save_in_one_step(path, metrics),
            (Document::Whole(text) | Document::Annotations(text), Some(path)) => {
                terminal::save(path, text)
            }
            (
                Document::Whole(text) | Document::Annotations(text) | Document::Metrics(text),
                None,
            ) => terminal::print(text),
        }
    }
}

fn save_in_one_step(path: &Path, text: &str) -> Result<()> {
    // Such as /dev/stdout, which must not be replaced.
    if files::entry(path).is_ok_and(|entry| !entry.is_file()) {
        return terminal::save(path, text);
    }
    std::path::absolute(path)
        .and_then(|path| {
            files::replace(
                &path,
                text.as_bytes(),
                Rights::own_and_public(),
                SystemTime::now(),
            )
        })
        .with_context(|| message!(cli_terminal_cannot_save, path = path.display()))
}

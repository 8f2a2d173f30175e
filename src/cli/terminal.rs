//! Results go to standard output; progress and complaints to standard error.

use std::fmt;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use crate::facts::text;
use crate::report::{Page, Style, Tone, wire};
use crate::system::progress;

pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// A reader that has gone away, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush());
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context(message!(cli_terminal_cannot_print))
        }
        _ => Ok(()),
    }
}

pub fn print_page(fill: impl FnOnce(&mut Page)) -> Result<()> {
    let mut page = Page::new(Style::of_stdout());
    fill(&mut page);
    print(&page.finish())
}

/// The same after an empty line, unless the page stays empty.
pub fn print_section(fill: impl FnOnce(&mut Page)) -> Result<()> {
    let mut page = Page::new(Style::of_stdout());
    fill(&mut page);
    match page.finish().as_str() {
        "" => Ok(()),
        text => print(&format!("\n{text}")),
    }
}

pub fn print_json(document: &impl serde::Serialize) -> Result<()> {
    print(&wire::json(document)?)
}

pub fn save(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text)
        .with_context(|| message!(cli_terminal_cannot_save, path = path.display()))
}

pub fn say_page(fill: impl FnOnce(&mut Page)) {
    let mut page = Page::new(Style::of_stderr());
    fill(&mut page);
    let _ = io::stderr().write_all(page.finish().as_bytes());
}

/// Further lines of `message` are indented; those that start with "| " quote a program.
pub fn say(label: &str, tone: Tone, message: &str) {
    say_page(|page| {
        let mut lines = message.lines();
        page.labelled(0, label, tone, lines.next().unwrap_or_default());
        for line in lines {
            match line.strip_prefix("| ") {
                Some(quoted) => page.labelled(2, "| ", Tone::Faint, quoted),
                None => page.line(2, line),
            }
        }
    });
}

/// Like [`say`], with a space between the label and the message.
pub fn say_tagged(label: &str, tone: Tone, message: &str) {
    say(&format!("{label} "), tone, message);
}

pub fn say_note(message: &str) {
    say_tagged(&message!(report_label_note), Tone::Caution, message);
}

/// Shown on a terminal only, and gone without trace when dropped.
pub fn spinner(message: &str) -> ProgressBar {
    let frames = if Style::of_stderr().unicode {
        "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏ "
    } else {
        "|/-\\ "
    };
    let style = ProgressStyle::with_template("{spinner} {activity}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner())
        .with_key("activity", |_: &ProgressState, out: &mut dyn fmt::Write| {
            let width = Style::of_stderr().width.unwrap_or(80).saturating_sub(4);
            let activity = text::printable(&progress::current());
            let _ = out.write_str(&console::truncate_str(&activity, width, "..."));
        });
    progress::show(message.into());
    let bar = ProgressBar::new_spinner().with_style(style.tick_chars(frames));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

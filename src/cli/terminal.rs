//! Results go to standard output; questions, progress and complaints to standard error.

use std::fmt;
use std::io::{self, BufRead, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use crate::facts::text;
use crate::report::{Page, Style, Tone, wire};
use crate::system::{interrupt, progress};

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
            let width = Style::of_stderr().width.unwrap_or(80).saturating_sub(6);
            let _ = out.write_str(&text::shorten(
                &text::printable(&progress::current()),
                width,
            ));
        });
    progress::show(message.into());
    let bar = ProgressBar::new_spinner().with_style(style.tick_chars(frames));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

/// Asks until a whole line says yes or no. An empty line gives `default`, and the end of the input is a no.
pub fn confirm(question: &str, default: bool) -> Result<bool> {
    let choices = if default { "[Y/n]" } else { "[y/N]" };
    loop {
        let was_typed_ahead = has_a_line_waiting();
        let _ = write!(io::stderr(), "{} {choices} ", text::printable(question));
        let mut line = Vec::new();
        io::stdin()
            .lock()
            .read_until(b'\n', &mut line)
            .with_context(|| message!(cli_terminal_cannot_read_answer))?;
        if !line.ends_with(b"\n") {
            let _ = writeln!(io::stderr());
            return Ok(false);
        }
        // An Enter that was pressed while the user waited is no answer to a question that they had not seen.
        let default = if was_typed_ahead && default {
            None
        } else {
            Some(default)
        };
        match yes_or_no(&line, default) {
            Some(answer) => return Ok(answer),
            None => say("", Tone::Caution, &message!(cli_terminal_type_y_or_n)),
        }
    }
}

#[cfg(unix)]
fn has_a_line_waiting() -> bool {
    use std::os::fd::AsFd;

    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    let stdin = io::stdin();
    let mut input = [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)];
    poll(&mut input, PollTimeout::ZERO).is_ok_and(|ready| ready > 0)
}

/// A console cannot tell, so whatever waits there is dropped.
#[cfg(windows)]
fn has_a_line_waiting() -> bool {
    crate::system::windows::shell::forget_typed_keys();
    false
}

/// `None` if the line is no clear answer.
fn yes_or_no(line: &[u8], default: Option<bool>) -> Option<bool> {
    match &line.trim_ascii().to_ascii_lowercase()[..] {
        b"y" | b"yes" => Some(true),
        b"n" | b"no" => Some(false),
        b"" => default,
        _ => None,
    }
}

/// `None` if the user backs out.
pub fn select(question: &str, items: &[String]) -> Result<Option<usize>> {
    say("", Tone::Plain, question);
    let width = Style::of_stderr().width.unwrap_or(80).saturating_sub(6);
    let items = items
        .iter()
        .map(|item| text::shorten(&text::printable(item), width));
    let menu = dialoguer::Select::new().items(items).default(0);
    match menu.interact_opt() {
        Err(dialoguer::Error::IO(error)) if error.kind() == io::ErrorKind::Interrupted => {
            interrupt::leave()
        }
        answer => answer.with_context(|| message!(cli_terminal_cannot_read_answer)),
    }
}

#[cfg(test)]
mod tests {
    use super::yes_or_no;

    #[test]
    fn an_empty_line_is_no_answer_without_a_default() {
        assert_eq!(yes_or_no(b"\n", None), None);
    }

    #[test]
    fn only_a_clear_answer_counts() {
        for default in [true, false] {
            for (typed, expected) in [
                ("y\n", true),
                (" YES\r\n", true),
                ("n\n", false),
                ("No\n", false),
                ("\n", default),
            ] {
                assert_eq!(
                    yes_or_no(typed.as_bytes(), Some(default)),
                    Some(expected),
                    "{typed:?}"
                );
            }
            for unclear in ["нет\n", "no way\n", "q\n", "yy\n", "yes no\n", "\x1b\n"] {
                assert_eq!(
                    yes_or_no(unclear.as_bytes(), Some(default)),
                    None,
                    "{unclear:?}"
                );
            }
        }
    }
}

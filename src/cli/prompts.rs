//! Questions on the terminal. Each takes a whole line, so that no stray key is an answer.

use std::io::{self, BufRead, Write};

use anyhow::{Context, Result};

use super::terminal;
use crate::messages;
use crate::report::{Page, Style, Tone};

/// Fills a page with what a question keeps one key away.
pub type Details<'a> = &'a dyn Fn(&mut Page);

const SHOW_DETAILS: &str = "?";

/// Asks until a line says yes or no. An empty line gives `default`, and the end of the input is a no.
pub fn confirm(question: &str, default: bool, details: Option<Details>) -> Result<bool> {
    let choices = if default {
        message!(prompt_choices_default_yes)
    } else {
        message!(prompt_choices_default_no)
    };
    loop {
        let was_typed_ahead = has_a_line_waiting();
        let Some(line) = ask(&format!("{question} {choices}"), details)? else {
            return Ok(false);
        };
        // An Enter that was pressed while the user waited is no answer to a question that they had not seen.
        let default = if was_typed_ahead && default {
            None
        } else {
            Some(default)
        };
        match yes_or_no(&line, default) {
            Some(answer) => return Ok(answer),
            None => terminal::say("", Tone::Caution, &message!(prompt_type_yes_or_no)),
        }
    }
}

/// The index of the item that is picked, by default the first. `None` if the user backs out.
pub fn select(question: &str, items: &[String], details: Option<Details>) -> Result<Option<usize>> {
    terminal::say_page(|page| {
        page.line(0, question);
        for (number, item) in (1..).zip(items) {
            page.numbered(number, item);
        }
    });
    loop {
        let Some(line) = ask(&message!(prompt_type_a_number), details)? else {
            return Ok(None);
        };
        if line.is_empty() {
            return Ok(Some(0));
        }
        if line == "q" || yes_or_no(&line, None) == Some(false) {
            return Ok(None);
        }
        match line.trim_end_matches('.').parse::<usize>() {
            Ok(number) if (1..=items.len()).contains(&number) => return Ok(Some(number - 1)),
            _ => terminal::say(
                "",
                Tone::Caution,
                &message!(prompt_no_such_number, last = items.len()),
            ),
        }
    }
}

/// The answer, trimmed and in lower case, or `None` at the end of the input.
fn ask(prompt: &str, details: Option<Details>) -> Result<Option<String>> {
    let mut page = Page::new(Style::of_stderr());
    if details.is_some() {
        page.labelled(0, &message!(prompt_details_hint), Tone::Faint, "");
    }
    page.line(0, prompt);
    let prompt = page.finish();
    loop {
        let _ = write!(io::stderr(), "{} ", prompt.trim_end());
        let mut line = Vec::new();
        io::stdin()
            .lock()
            .read_until(b'\n', &mut line)
            .with_context(|| message!(cli_terminal_cannot_read_answer))?;
        if !line.ends_with(b"\n") {
            let _ = writeln!(io::stderr());
            return Ok(None);
        }
        let answer = String::from_utf8_lossy(&line).trim().to_lowercase();
        match details {
            Some(details) if answer == SHOW_DETAILS => terminal::say_page(|page| {
                details(page);
                page.blank();
            }),
            _ => return Ok(Some(answer)),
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

/// `None` if the answer is not a clear one. English words count in every language.
fn yes_or_no(answer: &str, default: Option<bool>) -> Option<bool> {
    let is_among = |words: fn() -> String| {
        let words = format!("{} {}", words(), messages::in_english(words));
        words.split_whitespace().any(|word| word == answer)
    };
    if answer.is_empty() {
        default
    } else if is_among(|| message!(prompt_words_for_no)) {
        Some(false)
    } else if is_among(|| message!(prompt_words_for_yes)) {
        Some(true)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::yes_or_no;
    use crate::messages::Language;

    #[test]
    fn an_empty_line_gives_the_default() {
        for default in [None, Some(true), Some(false)] {
            assert_eq!(yes_or_no("", default), default);
        }
    }

    #[test]
    fn only_a_clear_answer_in_the_language_or_in_english_counts() {
        for (tag, yes, no, unclear) in [
            ("en", "y,yes", "n,no", "да,нет,no way,q,yy,yes no,\x1b"),
            // "н" is also what the key of "y" types on a Russian keyboard.
            ("ru", "да,д,y", "нет,н,n", "да нет,не знаю,s"),
            ("ko", "예,네,yes", "아니요,아니오,no", "네?,몰라요"),
            ("it", "sì,si,s,y", "no,n", "forse,sì no"),
        ] {
            Language::of_locale(tag).unwrap().during(|| {
                for (answers, expected) in [(yes, Some(true)), (no, Some(false)), (unclear, None)] {
                    for answer in answers.split(',') {
                        assert_eq!(yes_or_no(answer, Some(true)), expected, "{tag} {answer}");
                    }
                }
            });
        }
    }
}

//! Cuts the text of a shell script into commands and their words, with all quoting left in.

use std::iter::Peekable;
use std::str::Chars;

/// Deeper nesting is taken for plain text.
const MAX_DEPTH: usize = 32;

/// One simple command, with any keywords before it.
#[derive(Debug, Default)]
pub struct Command {
    pub words: Vec<String>,
    /// `Some(true)` after `&&`, and `Some(false)` after `||`.
    pub needs_success: Option<bool>,
}

pub fn commands(text: &str) -> Vec<Command> {
    let mut rest = text.chars().peekable();
    let mut commands = Vec::new();
    let mut command = Command::default();
    let mut word = String::new();
    let mut here_document_end = None;
    while let Some(c) = rest.next() {
        let is_in_redirection =
            c == '&' && (word.ends_with(['>', '<']) || rest.peek() == Some(&'>'));
        if c == '\\' && rest.next_if_eq(&'\n').is_some() {
            continue;
        }
        if c == '#' && word.is_empty() {
            while rest.next_if(|next| *next != '\n').is_some() {}
            continue;
        }
        if is_in_redirection || !" \t\n;&|".contains(c) {
            copy_piece(c, &mut rest, &mut word, 0);
            continue;
        }
        if !word.is_empty() {
            command.words.push(std::mem::take(&mut word));
        }
        if c.is_whitespace() && c != '\n' || command.words.is_empty() {
            continue;
        }
        here_document_end = here_document_end.or(end_of_here_document(&command.words));
        commands.push(std::mem::take(&mut command));
        if "&|".contains(c) && rest.next_if_eq(&c).is_some() {
            command.needs_success = Some(c == '&');
        }
        if let Some(end) = here_document_end.take_if(|_| c == '\n') {
            skip_lines_through(&end, &mut rest);
        }
    }
    command.words.extend((!word.is_empty()).then_some(word));
    commands.extend((!command.words.is_empty()).then_some(command));
    commands
}

/// Copies `c`, and all up to its closing partner if it opens something.
pub fn copy_piece(c: char, rest: &mut Peekable<Chars>, out: &mut String, depth: usize) {
    out.push(c);
    let closing = match (c, rest.peek()) {
        ('\\', _) => return out.extend(rest.next()),
        ('$', Some('(')) => ')',
        ('$', Some('{')) => '}',
        ('\'' | '"' | '`', _) => c,
        _ => return,
    };
    while let Some(next) = rest.next() {
        let is_plain = c == '\'' || (c == '"' && next == '\'') || depth == MAX_DEPTH;
        if next == closing {
            return out.push(next);
        } else if is_plain {
            out.push(next);
        } else {
            copy_piece(next, rest, out, depth + 1);
        }
    }
}

fn end_of_here_document(words: &[String]) -> Option<String> {
    let line = words.join(" ");
    let (_, after) = line.split_once("<<").filter(|_| !line.contains("<<<"))?;
    let word = after.trim_start_matches('-').split_whitespace().next()?;
    Some(word.replace(['\'', '"', '\\'], ""))
}

fn skip_lines_through(end: &str, rest: &mut Peekable<Chars>) {
    while rest.peek().is_some() {
        let line: String = rest.by_ref().take_while(|c| *c != '\n').collect();
        if line.trim() == end {
            return;
        }
    }
}

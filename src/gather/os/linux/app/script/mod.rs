//! Follows a start script to its program and its variables, without running anything.
//!
//! It understands what such scripts usually do. Whatever else may happen counts as unknown, and so
//! does all that depends on it.

mod expansion;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use expansion::{Scope, is_name, is_redirection};

use super::Environment;
use crate::facts::text;
use crate::system::files::{self, MIB};

/// How many files a script may read in with `.` or `source`.
const MAX_SOURCED: usize = 16;
/// Commands that are never what a script is there to start.
const CHORES: &str = "cat chmod cp echo ln logger ls mkdir mv printf rm sleep touch";

/// The program that a script starts, and how its environment differs from the script's.
pub struct Start {
    pub program: PathBuf,
    pub changes: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Known(String),
    Unset,
    Unknown,
}

impl From<Option<String>> for Value {
    fn from(value: Option<String>) -> Self {
        value.map_or(Self::Unknown, Self::Known)
    }
}

/// The truth of a condition, or whether a command runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Truth {
    No,
    Maybe,
    Yes,
}

impl Truth {
    fn of(known: Option<bool>) -> Self {
        match known {
            Some(true) => Self::Yes,
            Some(false) => Self::No,
            None => Self::Maybe,
        }
    }

    fn negated(self) -> Self {
        match self {
            Self::Yes => Self::No,
            Self::No => Self::Yes,
            Self::Maybe => Self::Maybe,
        }
    }
}

/// An `if`, a loop, a `case` or a function that has begun.
struct Block {
    runs: Truth,
    an_earlier_branch_ran: Truth,
}

struct Shell<'a> {
    inherited: &'a Environment,
    scope: Scope,
    exported: BTreeSet<String>,
    blocks: Vec<Block>,
    succeeded: Truth,
    sourced: usize,
    has_ended: bool,
    /// The best guess so far, and whether it is handed the script's arguments.
    start: Option<(Option<Start>, bool)>,
}

/// `None` if the program cannot be told.
pub fn follow(path: &str, environment: &Environment) -> Option<Start> {
    follow_text(
        &text::decode(&files::read(path, MIB).ok()?),
        path,
        environment,
    )
}

pub fn follow_text(script: &str, path: &str, environment: &Environment) -> Option<Start> {
    let known = |(name, value): (&String, &String)| (name.clone(), Value::Known(value.clone()));
    let mut variables: BTreeMap<_, _> = environment.iter().map(known).collect();
    let folder = std::env::current_dir().ok().map(files::show);
    variables.insert("PWD".into(), folder.into());
    variables.insert("0".into(), Value::Known(path.into()));
    let mut shell = Shell {
        inherited: environment,
        scope: Scope { variables },
        exported: environment.keys().cloned().collect(),
        blocks: Vec::new(),
        succeeded: Truth::Yes,
        sourced: 0,
        has_ended: false,
        start: None,
    };
    shell.read(script)?;
    shell.start?.0
}

impl Shell<'_> {
    /// `None` where the script does something that could change anything at all.
    fn read(&mut self, script: &str) -> Option<()> {
        for command in words::commands(script) {
            let words = self.take_keywords(&command.words);
            let in_blocks = self.blocks.iter().map(|block| block.runs).min();
            let before = self.succeeded;
            let in_list = match command.needs_success {
                Some(true) => before,
                Some(false) => before.negated(),
                None => Truth::Yes,
            };
            let runs = in_list.min(in_blocks.unwrap_or(Truth::Yes));
            if self.has_ended || runs == Truth::No || words.is_empty() {
                continue;
            }
            let result = self.run(words, runs)?;
            self.succeeded = match command.needs_success {
                Some(true) => before.min(result),
                Some(false) => before.max(result),
                None => result,
            };
        }
        Some(())
    }

    /// Opens and closes blocks, and returns the command that follows the keywords.
    fn take_keywords<'w>(&mut self, mut words: &'w [String]) -> &'w [String] {
        let begin = |runs| Block {
            runs,
            an_earlier_branch_ran: Truth::No,
        };
        while let Some((first, rest)) = words.split_first() {
            match (first.as_str(), self.blocks.last_mut()) {
                ("if", _) => self.blocks.push(begin(Truth::Yes)),
                ("then", Some(block)) => {
                    block.runs = block.an_earlier_branch_ran.negated().min(self.succeeded);
                    block.an_earlier_branch_ran = block.an_earlier_branch_ran.max(self.succeeded);
                }
                ("elif" | "else", Some(block)) => {
                    block.runs = block.an_earlier_branch_ran.negated()
                }
                ("case", _) => {
                    self.blocks.push(begin(Truth::Maybe));
                    words = rest.get(2..).unwrap_or_default();
                    continue;
                }
                ("for" | "while" | "until" | "{", _) => self.blocks.push(begin(Truth::Maybe)),
                ("fi" | "esac" | "done" | "}", _) => drop(self.blocks.pop()),
                ("do" | "function", _) => {}
                // A function's name, or a pattern of `case`.
                _ if rest.first().is_some_and(|next| next == "{" || next == "()") => {}
                (word, _) if word.ends_with(')') && !word.contains(['=', '$']) => {}
                _ => break,
            }
            words = rest;
        }
        words
    }

    /// Returns whether the command succeeds.
    fn run(&mut self, words: &[String], runs: Truth) -> Option<Truth> {
        let arguments = &words[1..];
        match words[0].as_str() {
            "[" | "[[" | "test" => return Some(self.test(arguments)),
            "." | "source" => self.source(arguments.first()?, runs)?,
            "eval" => return None,
            "exit" => self.has_ended = runs == Truth::Yes,
            "cd" => {
                let folder = arguments.iter().find(|word| !word.starts_with('-'));
                let folder = folder.and_then(|word| self.scope.expand(word));
                self.scope
                    .change_folder(folder.filter(|_| runs == Truth::Yes).as_ref());
            }
            "unset" => arguments
                .iter()
                .for_each(|name| self.set(name, Value::Unset, runs)),
            "export" | "declare" | "readonly" | "local" => {
                let exports = words[0] == "export" || arguments.iter().any(|word| word == "-x");
                for word in arguments {
                    self.assign(word, runs);
                    let name = word.split('=').next().filter(|_| exports);
                    self.exported.extend(name.map(String::from));
                }
            }
            _ if words.iter().all(|word| assignment(word).is_some()) => {
                words.iter().for_each(|word| self.assign(word, runs));
            }
            _ => {
                self.run_program(words, runs);
                return Some(Truth::Maybe);
            }
        }
        Some(Truth::Yes)
    }

    fn assign(&mut self, word: &str, runs: Truth) {
        if let Some((name, value)) = assignment(word) {
            self.set(name, self.scope.expand(&value).into(), runs);
        }
    }

    fn set(&mut self, name: &str, value: Value, runs: Truth) {
        let value = if runs == Truth::Yes {
            value
        } else {
            Value::Unknown
        };
        self.scope.variables.insert(name.into(), value);
    }

    fn source(&mut self, word: &str, runs: Truth) -> Option<()> {
        let path = self.scope.absolute(&self.scope.expand(word)?)?;
        self.sourced += 1;
        let content = files::read(path, MIB)
            .ok()
            .filter(|_| self.sourced <= MAX_SOURCED)?;
        self.blocks.push(Block {
            runs,
            an_earlier_branch_ran: Truth::No,
        });
        self.read(&text::decode(&content))?;
        self.blocks.pop().map(drop)
    }

    fn test(&self, words: &[String]) -> Truth {
        let words = words
            .iter()
            .filter(|word| !["]", "]]"].contains(&word.as_str()));
        let values: Option<Vec<_>> = words.map(|word| self.scope.expand(word)).collect();
        let Some(values) = values else {
            return Truth::Maybe;
        };
        let values: Vec<&str> = values.iter().map(String::as_str).collect();
        match values[..] {
            ["!", ref rest @ ..] => Truth::of(self.holds(rest)).negated(),
            _ => Truth::of(self.holds(&values)),
        }
    }

    fn holds(&self, test: &[&str]) -> Option<bool> {
        let file = |path| Some(files::native(self.scope.absolute(path)?));
        match *test {
            ["-z", text] => Some(text.is_empty()),
            ["-n", text] | [text] => Some(!text.is_empty()),
            ["-e" | "-r" | "-x", path] => Some(file(path)?.exists()),
            ["-f", path] => Some(file(path)?.is_file()),
            ["-d", path] => Some(file(path)?.is_dir()),
            [left, "=" | "==", right] if !right.contains('*') => Some(left == right),
            [left, "!=", right] if !right.contains('*') => Some(left != right),
            _ => None,
        }
    }

    /// The script's program is the one that takes its place or its arguments, or else the last.
    fn run_program(&mut self, words: &[String], runs: Truth) {
        let is_prefix = |word: &&String| {
            ["exec", "env", "nohup", "nice"].contains(&text::file_name(word))
                || assignment(word).is_some()
                || is_redirection(word)
        };
        let (prefixes, command) = words.split_at(words.iter().take_while(is_prefix).count());
        let Some(name) = command.first().filter(|_| runs == Truth::Yes) else {
            return;
        };
        let takes_its_place = prefixes.iter().any(|word| word == "exec");
        let gets_arguments = command
            .iter()
            .any(|word| word.contains("$@") || word.contains("$*"));
        let is_chore = CHORES
            .split(' ')
            .any(|chore| chore == text::file_name(name));
        let is_outranked = matches!(self.start, Some((_, true))) && !gets_arguments;
        let start = self.start_of(name, prefixes);
        let is_candidate = start.is_some() && !is_chore && !is_outranked;
        // Standing alone, `exec` only redirects.
        let only_redirects = prefixes
            .last()
            .is_some_and(|word| word.ends_with(['<', '>']));
        if (takes_its_place && !only_redirects) || (gets_arguments && !is_chore) || is_candidate {
            self.start = Some((start, gets_arguments));
            self.has_ended = takes_its_place;
        }
    }

    fn start_of(&self, word: &str, prefixes: &[String]) -> Option<Start> {
        let name = self.scope.expand(word)?;
        let program = if name.contains('/') {
            Some(files::native(self.scope.absolute(&name)?)).filter(|path| path.is_file())?
        } else {
            which::which_in(name, self.scope.variable("PATH"), "/").ok()?
        };
        let mut changes = self.scope.variables.clone();
        changes.retain(|name, value| {
            let before = self.inherited.get(name).cloned();
            self.exported.contains(name) && *value != before.map_or(Value::Unset, Value::Known)
        });
        for (name, value) in prefixes.iter().filter_map(|word| assignment(word)) {
            changes.insert(name.into(), self.scope.expand(&value).into());
        }
        Some(Start { program, changes })
    }
}

/// The name and the unexpanded value of `NAME=value` or `NAME+=value`.
fn assignment(word: &str) -> Option<(&str, String)> {
    let (name, value) = word.split_once('=')?;
    match name.strip_suffix('+') {
        Some(name) => is_name(name).then(|| (name, format!("${{{name}}}{value}"))),
        None => is_name(name).then(|| (name, value.into())),
    }
}

#[cfg(test)]
mod tests;

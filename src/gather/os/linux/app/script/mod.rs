//! Follows a start script to its program and its variables, without running anything.
//!
//! It understands what such scripts usually do. Whatever else may happen counts as unknown, and so
//! does all that depends on it.

mod call;
mod expansion;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::LazyLock;

use call::{Call, Rank};
use expansion::{Scope, is_name, is_redirection};
use itertools::Itertools;
use regex_lite::Regex;

use super::Environment;
use crate::facts::text;
use crate::system::files::{self, MIB};

/// How many files a script may read in with `.` or `source`.
const MAX_SOURCED: usize = 16;
/// Commands that change the environment in ways of their own.
const OPAQUE: &str = "conda eval mamba micromamba ml module pushd read spack ulimit";
/// As in `${NAME:=value}`.
static ASSIGNS_A_DEFAULT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{\w+:?=").expect("the tests have compiled it"));

/// The program that a script starts, and how its environment differs from the script's.
pub struct Start {
    pub program: PathBuf,
    /// Those that can be told.
    pub arguments: Vec<String>,
    /// Its working folder.
    pub folder: Option<String>,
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
    /// After `set -a`.
    exports_all: bool,
    /// The programs that it runs for certain. One is `None` if it cannot be told.
    started: Vec<(Rank, Option<Start>)>,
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
        exports_all: false,
        started: Vec::new(),
    };
    shell.read(script)?;
    let mut likeliest = shell.started.into_iter().max_set_by_key(|(rank, _)| *rank);
    let (_, start) = likeliest.pop().filter(|_| likeliest.is_empty())?;
    start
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
        if words.iter().any(|word| ASSIGNS_A_DEFAULT.is_match(word)) {
            return None;
        }
        let arguments = &words[1..];
        match words[0].as_str() {
            "[" | "[[" | "test" => return Some(self.test(arguments)),
            "." | "source" => self.source(arguments.first()?, runs)?,
            "set" => self.set_options(arguments, runs)?,
            "ulimit" if arguments.iter().any(|word| word == "-c" || word == "-n") => {}
            word if word.starts_with('(') || OPAQUE.split(' ').any(|name| name == word) => {
                return None;
            }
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
                    if assignment(word).is_none() && word.contains(['$', '`']) {
                        return None;
                    }
                    self.assign(word, runs);
                    let name = word.split('=').next().filter(|_| exports);
                    self.exported.extend(name.map(String::from));
                }
            }
            _ if words.iter().all(|word| assignment(word).is_some()) => {
                words.iter().for_each(|word| self.assign(word, runs));
            }
            _ => {
                self.run_program(words, runs)?;
                return Some(Truth::Maybe);
            }
        }
        Some(Truth::Yes)
    }

    fn set_options(&mut self, options: &[String], runs: Truth) -> Option<()> {
        let is_about_exports = |word: &&String| word.starts_with(['-', '+']) && word.contains('a');
        if let Some(option) = options.iter().find(is_about_exports) {
            self.exports_all = option.starts_with('-');
            return (runs == Truth::Yes).then_some(());
        }
        options.iter().all(|word| word != "allexport").then_some(())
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
        if self.exports_all {
            self.exported.insert(name.into());
        }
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

    /// `None` if it may start the script's program in a way that cannot be followed.
    fn run_program(&mut self, words: &[String], runs: Truth) -> Option<()> {
        let Some(call) = Call::of(words) else {
            return Some(());
        };
        if runs == Truth::Maybe {
            return (call.rank == Rank::Plain).then_some(());
        }
        self.has_ended = call.rank == Rank::TakesItsPlace;
        self.started.push((call.rank, self.start_of(&call)));
        Some(())
    }

    fn start_of(&self, call: &Call) -> Option<Start> {
        let program = call.program(&self.scope)?;
        let mut changes = self.scope.variables.clone();
        changes.retain(|name, value| {
            let before = self.inherited.get(name).cloned();
            self.exported.contains(name) && *value != before.map_or(Value::Unset, Value::Known)
        });
        for (name, value) in call.prefixes.iter().filter_map(|word| assignment(word)) {
            changes.insert(name.into(), self.scope.expand(&value).into());
        }
        let arguments = call.arguments.iter().filter(|word| !is_redirection(word));
        let arguments = arguments
            .filter_map(|word| self.scope.expand(word))
            .filter(|word| !word.is_empty());
        Some(Start {
            program,
            arguments: arguments.collect(),
            folder: self.scope.variable("PWD"),
            changes,
        })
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

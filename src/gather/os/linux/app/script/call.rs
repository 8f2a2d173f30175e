//! A command of a script that runs a program.

use std::path::PathBuf;

use super::assignment;
use super::expansion::{Scope, is_redirection};
use crate::facts::text;
use crate::gather::os::linux::elf;
use crate::system::files;

/// They run the rest of the command as it is.
const PREFIXES: &str = "env exec nice nohup";
/// They are never what a script is there to start.
const CHORES: &str = ": cat chmod command cp date echo false grep hash ln logger ls mkdir mv printf \
    return rm sed shift sleep tail tee touch trap true umask uname wait which";
/// They start another program, in their own way.
const WRAPPERS: &str = "bash chrt flatpak gamemoderun gdb ionice mpirun numactl prime-run setsid sh \
    srun stdbuf sudo taskset time timeout xargs";

pub struct Call<'w> {
    /// Assignments, redirections and words such as `exec`.
    pub prefixes: &'w [String],
    name: &'w str,
    pub arguments: &'w [String],
    pub rank: Rank,
}

/// How sure it is that a call is the one that the script is there for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Plain,
    GetsItsArguments,
    TakesItsPlace,
}

fn is_among(names: &str, word: &str) -> bool {
    names
        .split_whitespace()
        .any(|name| name == text::file_name(word))
}

impl<'w> Call<'w> {
    /// `None` for a chore, and for an `exec` that only redirects.
    pub fn of(words: &'w [String]) -> Option<Self> {
        let is_prefix = |word: &&String| {
            is_among(PREFIXES, word) || assignment(word).is_some() || is_redirection(word)
        };
        let (prefixes, command) = words.split_at(words.iter().take_while(is_prefix).count());
        let (name, arguments) = command.split_first()?;
        let rank = if prefixes
            .last()
            .is_some_and(|word| word.ends_with(['<', '>']))
        {
            return None;
        } else if prefixes.iter().any(|word| word == "exec") {
            Rank::TakesItsPlace
        } else if is_among(CHORES, name) {
            return None;
        } else if command
            .iter()
            .any(|word| word.contains("$@") || word.contains("$*"))
        {
            Rank::GetsItsArguments
        } else {
            Rank::Plain
        };
        Some(Self {
            prefixes,
            name,
            arguments,
            rank,
        })
    }

    /// `None` if it cannot be found, or may only be there to start another.
    pub fn program(&self, scope: &Scope) -> Option<PathBuf> {
        let is_a_program = |word: &String| {
            let path = scope.expand(word).filter(|path| path.contains('/'));
            let path = path.and_then(|path| scope.absolute(&path));
            path.is_some_and(|path| elf::bits(path.as_ref()).is_some())
        };
        let name = scope.expand(self.name)?;
        let falls_apart = name.contains(' ') && !self.name.contains(['"', '\'', '\\']);
        if falls_apart || is_among(WRAPPERS, &name) || self.arguments.iter().any(is_a_program) {
            None
        } else if name.contains('/') {
            Some(files::native(scope.absolute(&name)?))
        } else {
            which::which_in(name, scope.variable("PATH"), "/").ok()
        }
    }
}

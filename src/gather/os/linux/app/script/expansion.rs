//! What a word of a shell script comes to. `None` means that only running the script would tell.

use std::collections::BTreeMap;

use super::{Value, words};
use crate::facts::text;
use crate::system::files;

/// A script can double a value on each line.
const MAX_LENGTH: usize = 64 << 10;

/// What a shell knows while it runs a script that was given no arguments.
#[derive(Clone)]
pub struct Scope {
    pub variables: BTreeMap<String, Value>,
}

impl Scope {
    pub fn expand(&self, word: &str) -> Option<String> {
        if word == "~" || word.starts_with("~/") {
            return Some(self.variable("HOME")? + &self.expand(&word[1..])?);
        }
        self.expand_inside(word, false)
    }

    /// `path` as seen from the script's working folder.
    pub fn absolute(&self, path: &str) -> Option<String> {
        if path.starts_with('/') {
            return Some(path.into());
        }
        let folder = self.variable("PWD")?;
        Some(format!("{folder}/{}", path.trim_start_matches("./")))
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        match self.variables.get(name) {
            Some(Value::Known(value)) => Some(value.clone()),
            Some(Value::Unknown) => None,
            Some(Value::Unset) | None => Some(String::new()),
        }
    }

    fn expand_inside(&self, word: &str, is_quoted: bool) -> Option<String> {
        let mut rest = word.chars().peekable();
        let mut result = String::new();
        while let Some(c) = rest.next() {
            if is_quoted && c == '\'' {
                result.push(c);
                continue;
            }
            let mut piece = String::new();
            words::copy_piece(c, &mut rest, &mut piece, 0);
            if piece == "$" {
                piece.extend(rest.next_if(|next| "@*#?$!0123456789".contains(*next)));
                while let Some(letter) = rest.next_if(|it| is_name(&format!("{}{it}", &piece[1..])))
                {
                    piece.push(letter);
                }
            }
            result += &self.expand_piece(&piece)?;
            if result.len() > MAX_LENGTH {
                return None;
            }
        }
        Some(result)
    }

    fn expand_piece(&self, piece: &str) -> Option<String> {
        let between = |start, end| piece.strip_prefix(start)?.strip_suffix(end);
        if let Some(text) = between("'", '\'').or(piece.strip_prefix('\\')) {
            return Some(text.into());
        }
        if let Some(text) = between("\"", '"') {
            return self.expand_inside(text, true);
        }
        if let Some(script) = between("$(", ')').or(between("`", '`')) {
            return self.output_of(script);
        }
        match between("${", '}').or(piece.strip_prefix('$')) {
            Some("" | "?" | "$" | "!") => None,
            Some("#") => Some("0".into()),
            Some(parameter) => self.parameter(parameter),
            None => Some(piece.into()),
        }
    }

    /// What stands between `${` and `}`.
    fn parameter(&self, parameter: &str) -> Option<String> {
        let parameter = parameter
            .replace("BASH_SOURCE[0]", "0")
            .replace("BASH_SOURCE", "0");
        let end = parameter.find(|c| ":-+%#/[=?".contains(c));
        let (name, operation) = parameter.split_at(end.unwrap_or(parameter.len()));
        let value = self.variable(name)?;
        let is_set = match operation.starts_with(':') {
            true => !value.is_empty(),
            false => matches!(self.variables.get(name), Some(Value::Known(_))),
        };
        match operation.trim_start_matches(':').split_at_checked(1) {
            None => operation.is_empty().then_some(value),
            Some(("-", _)) if is_set => Some(value),
            Some(("+", _)) if !is_set => Some(String::new()),
            Some(("-" | "+", word)) => self.expand(word),
            Some(("%", "/*")) => Some(text::folder_of(&value).into()),
            Some(("#", "#*/")) => Some(text::file_name(&value).into()),
            Some(_) => None,
        }
    }

    /// Only for the commands with which a script finds its own folder.
    fn output_of(&self, script: &str) -> Option<String> {
        let mut subshell = self.clone();
        let mut output = None;
        for command in words::commands(script) {
            let is_argument = |word: &&String| !word.starts_with('-') && !is_redirection(word);
            let arguments = command.words.iter().skip(1).filter(is_argument);
            let arguments: Vec<_> = arguments
                .map(|it| subshell.expand(it))
                .collect::<Option<_>>()?;
            output = match (text::file_name(&command.words[0]), &arguments[..]) {
                ("dirname", [path]) if !path.contains('/') => Some(".".into()),
                ("dirname", [path]) => Some(text::folder_of(path).into()),
                ("basename", [path]) => Some(text::file_name(path).into()),
                ("readlink" | "realpath", [path]) => {
                    Some(files::real_path(subshell.absolute(path)?))
                }
                ("pwd", []) => subshell.variable("PWD"),
                ("cd", [folder]) => {
                    subshell.change_folder(Some(folder));
                    None
                }
                _ => return None,
            };
        }
        output
    }

    pub fn change_folder(&mut self, folder: Option<&String>) {
        let folder = folder.and_then(|folder| self.absolute(folder));
        let value = Value::from(folder.map(files::real_path));
        self.variables.insert("PWD".into(), value);
    }
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub fn is_redirection(word: &str) -> bool {
    let after_number = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '&');
    after_number.starts_with(['<', '>'])
}

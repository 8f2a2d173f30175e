//! What each finding code, error and word means. `explain` and the docs share this text.

mod opencl_errors;
mod pasted;

use std::sync::LazyLock;

use opencl_errors::NUMBERS_AND_NAMES;
pub use pasted::{Found, find_in};
use serde::Serialize;
use strum::VariantArray;

use crate::facts::Code;
use crate::messages;

/// What `cldoctor explain` says of one finding code, error or word.
#[derive(Debug, Serialize)]
pub struct Explanation {
    pub name: String,
    /// An OpenCL error's.
    pub number: Option<i32>,
    /// A clause, short enough for one row of a report.
    pub title: String,
    pub causes: String,
    pub next: String,
    /// What differs on Windows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub windows: Option<String>,
}

pub static CODES: LazyLock<Vec<Explanation>> = LazyLock::new(|| {
    Code::VARIANTS
        .iter()
        .map(|code| Explanation::load("code", &code.to_string(), None))
        .collect()
});

pub static ERRORS: LazyLock<Vec<Explanation>> = LazyLock::new(|| {
    NUMBERS_AND_NAMES
        .iter()
        .map(|&(number, name)| Explanation::load("opencl_error", name, Some(number)))
        .collect()
});

/// The words of cldoctor's reports. The `.names` of each one's message has its other names.
const WORDS: &str = "opencl runtime loader icd platform device kernel smoke-kernel kernel-driver device-node work-group \
    local-memory link-library pocl rusticl rocm secure-boot package-source not-allotted finding receipt capture";

pub static TERMS: LazyLock<Vec<Explanation>> = LazyLock::new(|| {
    let words = WORDS.split(' ');
    words
        .map(|name| Explanation::load("term", name, None))
        .collect()
});

/// What compilers and other programs say, where no finding code tells it all.
pub static COMPLAINTS: LazyLock<Vec<Explanation>> = LazyLock::new(|| {
    let names = [
        "header-not-found",
        "library-not-found",
        "undefined-reference",
        "target-version",
        "deprecated-function",
        "package-not-found",
        "no-pyopencl",
    ];
    Vec::from(names.map(|name| Explanation::load("complaint", name, None)))
});

impl Explanation {
    fn load(prefix: &str, name: &str, number: Option<i32>) -> Self {
        let id = id_of(prefix, name);
        Self {
            name: name.into(),
            number,
            title: messages::render(&id, &[]),
            causes: messages::attribute(&id, "causes").unwrap_or_default(),
            next: messages::attribute(&id, "next").unwrap_or_default(),
            windows: messages::attribute(&id, "windows"),
        }
    }
}

pub fn title(code: Code) -> &'static str {
    let name = code.to_string();
    CODES
        .iter()
        .find(|entry| entry.name == name)
        .map_or("", |entry| &entry.title)
}

/// "-11 (CL_BUILD_PROGRAM_FAILURE)".
pub fn error_name(number: i32) -> String {
    match NUMBERS_AND_NAMES
        .iter()
        .find(|(known, name)| *known == number && name.starts_with("CL_"))
    {
        Some((_, name)) => format!("{number} ({name})"),
        None => number.to_string(),
    }
}

/// Takes a name of any kind or an error's number, in any case and with or without its sign or prefix.
fn find(typed: &str) -> Option<&'static Explanation> {
    let number = match typed.to_lowercase().strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(u64::cast_signed),
        None => typed.parse().ok(),
    };
    if let Some(number) = number {
        return find_number(number);
    }
    find_fault(typed).or_else(|| {
        let name = term_called(typed).or(term_called(typed.trim_end_matches('s')))?;
        TERMS.iter().find(|term| term.name == name)
    })
}

fn find_fault(typed: &str) -> Option<&'static Explanation> {
    let name = bare_name(typed);
    let mut entries = CODES.iter().chain(ERRORS.iter()).chain(COMPLAINTS.iter());
    entries.find(|entry| bare_name(&entry.name) == name)
}

fn term_called(typed: &str) -> Option<&'static str> {
    let typed = bare_name(typed);
    WORDS.split(' ').find(|word| {
        let names = || messages::attribute(&id_of("term", word), "names").unwrap_or_default();
        let names = format!("{word}, {}, {}", names(), messages::in_english(names));
        names
            .split(", ")
            .any(|name| !name.is_empty() && bare_name(name) == typed)
    })
}

/// The message's id is made from the name, so a test checks it instead of the compiler.
fn id_of(prefix: &str, name: &str) -> String {
    format!("{prefix}_{}", name.to_lowercase().replace('-', "_"))
}

fn find_number(typed: i64) -> Option<&'static Explanation> {
    // A negative error that was printed as unsigned comes out near 2^32.
    let readings = [
        typed,
        -typed.saturating_abs(),
        typed.saturating_sub(1 << 32),
    ];
    readings.into_iter().find_map(|number| {
        ERRORS
            .iter()
            .find(|entry| entry.number.map(i64::from) == Some(number))
    })
}

fn bare_name(name: &str) -> String {
    name.to_lowercase()
        .replace(['_', ' '], "-")
        .trim_start_matches("error[")
        .trim_start_matches("cl-")
        .trim_end_matches(']')
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_and_error_has_its_message() {
        for entry in [&CODES, &ERRORS, &COMPLAINTS, &TERMS]
            .into_iter()
            .flat_map(|list| list.iter())
        {
            assert!(
                !entry.causes.is_empty() && !entry.next.is_empty(),
                "{} is not in locales/en",
                entry.name
            );
        }
    }

    #[test]
    fn every_error_that_the_bindings_know_is_explained_under_its_name() {
        let unknown = cl3::error_codes::error_text(-29);
        for number in (-2000..=0).filter(|&number| cl3::error_codes::error_text(number) != unknown)
        {
            let name = cl3::error_codes::error_text(number);
            let entry = find(&number.to_string());
            assert!(
                !name.starts_with("CL_") || entry.is_some(),
                "{number} {name}"
            );
            assert!(
                number < -1000 || entry.is_some_and(|entry| entry.name == name),
                "{number} {name}"
            );
        }
    }
}

//! The JSON documents. Scripts depend on them: add fields, and never rename, retype or drop one.
//!
//! The doc comments of these types are published in the JSON Schemas.

mod check;
mod devices;
mod health;
pub mod plan;
mod program;
mod run;

pub use check::{JsonCheck, JsonFinding, check, findings, loader_name, status};
pub use devices::{JsonDevices, devices, smoke};
pub use health::{JsonHealth, health};
pub use run::JsonRun;
use serde::Serialize;

use crate::facts::text;

pub const SCHEMA_VERSION: u32 = 1;

/// Escapes what JSON would allow but a terminal or a CI log would act on.
pub fn json(document: &impl Serialize) -> serde_json::Result<String> {
    let mut escaped = String::new();
    for character in serde_json::to_string_pretty(document)?.chars() {
        if needs_escape(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    Ok(escaped.replace("##", "#\\u0023") + "\n")
}

fn needs_escape(character: char) -> bool {
    if matches!(character, '\n' | ' '..='~') {
        return false;
    }
    text::printable(&character.to_string()).starts_with('\\')
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_a_terminal_or_a_log_would_act_on_is_escaped_and_reads_back() {
        let name = "к\u{9b}##[error]\\";
        let document = super::json(&name).unwrap();
        assert_eq!(document, "\"к\\u009b#\\u0023[error]\\\\\"\n");
        assert_eq!(serde_json::from_str::<String>(&document).unwrap(), name);
    }
}

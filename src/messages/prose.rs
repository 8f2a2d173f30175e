//! Sentences that come from vendor-db.

use std::fmt;

use serde::Deserialize;

use super::Language;

/// English text of the database. It is displayed as the `vendor-db.toml` of the current language has it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, derive_more::From)]
#[serde(transparent)]
pub struct Prose(String);

impl Prose {
    pub fn english(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Prose {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let translation = Language::current().translation();
        let translated = translation.and_then(|translation| translation.prose().get(&self.0));
        out.write_str(translated.unwrap_or(&self.0))
    }
}

impl From<&Prose> for String {
    fn from(prose: &Prose) -> Self {
        prose.to_string()
    }
}

//! The languages that are built in, and the one that this process speaks.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{Bundle, bundle, unpack};

/// One folder of `locales/`, unpacked when it is first needed.
pub(super) struct Translation {
    pub tag: &'static str,
    pub packed_messages: &'static [u8],
    packed_prose: &'static [u8],
    bundle: OnceLock<Bundle>,
    prose: OnceLock<HashMap<String, String>>,
}

// Declares `TRANSLATIONS`, an array of them.
include!(concat!(env!("OUT_DIR"), "/translations.rs"));

impl Translation {
    const fn new(tag: &'static str, messages: &'static [u8], prose: &'static [u8]) -> Self {
        Self {
            tag,
            packed_messages: messages,
            packed_prose: prose,
            bundle: OnceLock::new(),
            prose: OnceLock::new(),
        }
    }

    pub fn bundle(&self) -> &Bundle {
        self.bundle
            .get_or_init(|| bundle(self.tag, unpack(self.packed_messages)))
    }

    /// The database's sentences, by their English text.
    pub fn prose(&self) -> &HashMap<String, String> {
        self.prose.get_or_init(|| {
            serde_json::from_str(&unpack(self.packed_prose)).expect("it is a table of strings")
        })
    }
}

/// A language that cldoctor has. The default is English.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct Language {
    /// Its place in `TRANSLATIONS`.
    translation: Option<usize>,
}

static ADOPTED: OnceLock<Language> = OnceLock::new();

thread_local! {
    static TEMPORARY: Cell<Option<Language>> = const { Cell::new(None) };
}

impl Language {
    pub const ENGLISH: Self = Self { translation: None };

    pub fn all() -> impl Iterator<Item = Self> {
        let translations = (0..TRANSLATIONS.len()).map(Some);
        std::iter::once(None)
            .chain(translations)
            .map(|translation| Self { translation })
    }

    /// Takes "ru", "ru-RU" and "ru_RU.UTF-8" alike.
    pub fn of_locale(locale: &str) -> Option<Self> {
        let with_region = locale.split(['.', '@']).next()?.replace('_', "-");
        let tagged = |tag| Self::all().find(|language| language.tag().eq_ignore_ascii_case(tag));
        tagged(&with_region).or(tagged(with_region.split('-').next()?))
    }

    /// The first of the user's locales, most wanted first, that cldoctor has. "C" asks for English.
    pub fn preferred(locales: impl Iterator<Item = String>) -> Self {
        locales
            .take_while(|locale| locale != "C" && locale != "POSIX")
            .find_map(|locale| Self::of_locale(&locale))
            .unwrap_or_default()
    }

    pub fn tag(self) -> &'static str {
        self.translation()
            .map_or("en", |translation| translation.tag)
    }

    pub fn current() -> Self {
        let adopted = ADOPTED.get().copied();
        TEMPORARY.get().or(adopted).unwrap_or_default()
    }

    /// Makes it this process's language. Only the first call counts.
    pub fn adopt(self) {
        ADOPTED.get_or_init(|| self);
    }

    /// Runs `work` with this thread's messages in this language.
    pub fn during<T>(self, work: impl FnOnce() -> T) -> T {
        let before = TEMPORARY.replace(Some(self));
        let result = work();
        TEMPORARY.set(before);
        result
    }

    pub(super) fn translation(self) -> Option<&'static Translation> {
        TRANSLATIONS.get(self.translation?)
    }
}

/// For text that is stored, which must be the same in every language.
pub fn in_english<T>(work: impl FnOnce() -> T) -> T {
    Language::ENGLISH.during(work)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_locale_that_cldoctor_has_is_chosen() {
        for (locales, expected) in [
            ("ru-RU", "ru"),
            ("de-DE ko ru", "ko"),
            ("it_CH.UTF-8@euro", "it"),
            ("en-GB ru", "en"),
            ("C ru-RU", "en"),
            ("kok-IN", "en"),
        ] {
            let locales = locales.split(' ').map(String::from);
            assert_eq!(Language::preferred(locales).tag(), expected);
        }
    }

    #[test]
    fn what_is_not_translated_is_english() {
        let russian = Language::of_locale("ru").unwrap();
        assert_eq!(
            russian.during(|| message!(help_about)),
            message!(help_about)
        );
        let ready = || message!(report_check_ready);
        assert_eq!(russian.during(ready), "Готово:");
        assert_eq!(russian.during(|| in_english(ready)), "Ready:");
    }
}

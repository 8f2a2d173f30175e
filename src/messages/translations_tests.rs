//! Holds each translation to the English.

use std::collections::{BTreeMap, BTreeSet};

use fluent_syntax::ast::{Entry, Resource};
use fluent_syntax::{parser, serializer};
use regex_lite::Regex;

use super::language::TRANSLATIONS;
use super::{ENGLISH_TEXT, unpack};

/// What must come through translation as it is: variables, attributes, the database's
/// placeholders, flags, and cldoctor's commands in quotes.
const FIXED: &str =
    r#"\$[a-z_]+|\n +\.[a-z]+ =|\{[a-z_]+\}|--[a-z][a-z-]+|"(sudo )?cldoctor [a-z]+"#;

/// The source of each message, by its id.
fn messages(catalogue: &str) -> BTreeMap<&str, String> {
    let mut messages = BTreeMap::new();
    for entry in parser::parse_runtime(catalogue).unwrap().body {
        if let Entry::Message(message) = &entry {
            let id = message.id.name;
            let source = serializer::serialize(&Resource { body: vec![entry] });
            assert!(messages.insert(id, source).is_none(), "{id} comes twice");
        }
    }
    messages
}

fn fixed_parts(text: &str) -> BTreeSet<&str> {
    static PATTERN: std::sync::LazyLock<Regex> =
        std::sync::LazyLock::new(|| Regex::new(FIXED).unwrap());
    PATTERN.find_iter(text).map(|part| part.as_str()).collect()
}

/// The ids of the translated messages that the English lacks, or whose fixed parts differ from it.
fn misfits(english: &str, translated: &str) -> Vec<String> {
    let english = messages(english);
    let mut misfits = Vec::new();
    for (id, source) in messages(translated) {
        if english.get(id).map(|it| fixed_parts(it)) != Some(fixed_parts(&source)) {
            misfits.push(id.to_owned());
        }
    }
    misfits
}

#[test]
fn a_lost_a_spare_or_a_renamed_argument_is_noticed() {
    let english = "a = { $x } and { $y }\nb = add --yes\n";
    assert!(misfits(english, "a = { $y } e { $x }\n").is_empty());
    for wrong in [
        "a = { $x }\n",
        "a = { $x } { $y } { $z }\n",
        "a = { $x } { $ypsilon }\n",
        "b = aggiungi --si\n",
        "c = nuovo\n",
    ] {
        assert_eq!(misfits(english, wrong).len(), 1, "{wrong}");
    }
}

#[test]
fn each_translated_message_has_the_arguments_of_the_english() {
    for translation in &TRANSLATIONS {
        let misfits = misfits(ENGLISH_TEXT, &unpack(translation.packed_messages));
        assert!(misfits.is_empty(), "{}: {misfits:?}", translation.tag);
    }
}

#[test]
fn every_question_and_the_guided_run_are_translated() {
    let topics = [
        "cli_windows_",
        "consent_",
        "guided_",
        "prompt_",
        "undo_question",
    ];
    let mut english = messages(ENGLISH_TEXT);
    english.retain(|id, _| topics.iter().any(|topic| id.starts_with(topic)));
    for translation in &TRANSLATIONS {
        for id in english.keys() {
            assert!(
                translation.bundle().has_message(id),
                "{}: {id}",
                translation.tag
            );
        }
    }
}

#[test]
fn each_translated_sentence_of_the_database_is_still_in_it() {
    let database: String = crate::db::BUILT_IN.iter().map(|(_, json)| *json).collect();
    for translation in &TRANSLATIONS {
        for (english, translated) in translation.prose() {
            let tag = translation.tag;
            let quoted = serde_json::to_string(english).unwrap();
            assert!(database.contains(&quoted), "{tag}: {english}");
            assert_eq!(fixed_parts(english), fixed_parts(translated), "{tag}");
        }
    }
}

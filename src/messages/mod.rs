//! The catalogue of sentences for people. They live in `locales/`, as Fluent files.

use std::fmt::Display;
use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
pub use language::{Language, in_english};
pub use prose::Prose;

type Bundle = FluentBundle<FluentResource>;

/// The text of one message, as a `String`.
///
/// `message!(file_missing, path, count = files.len())` fills in `$path` from the variable `path`,
/// and `$count` from the expression. An argument is anything that can be displayed. One that is
/// called `count`, or ends in `_count`, is a number and can choose a plural form.
///
/// A wrong id, a missing argument and a spare one do not compile.
macro_rules! message {
    ($id:ident $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        let _ = $crate::messages::ids::$id { $($name: ()),* };
        $crate::messages::render(
            stringify!($id),
            &[$((stringify!($name), &message!(@value $name $($value)?))),*],
        )
    }};
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

// Below the macro, so that they have it.
mod language;
mod prose;
#[cfg(test)]
mod translations_tests;

/// Made by `build.rs`. Some messages are used on one operating system only.
#[allow(non_camel_case_types, dead_code)]
pub mod ids {
    include!(concat!(env!("OUT_DIR"), "/message_ids.rs"));
}

const ENGLISH_TEXT: &str = include_str!(concat!(env!("OUT_DIR"), "/en.ftl"));
static ENGLISH: LazyLock<Bundle> = LazyLock::new(|| bundle("en", ENGLISH_TEXT.into()));

fn bundle(tag: &str, text: String) -> Bundle {
    let resource = FluentResource::try_new(text).expect("build.rs has parsed it");
    let language = tag
        .parse()
        .expect("each folder of locales/ is a language tag");
    let mut bundle = FluentBundle::new_concurrent(vec![language]);
    // Fluent's invisible marks around each argument would end up in commands that people paste.
    bundle.set_use_isolating(false);
    bundle.add_resource_overriding(resource);
    bundle
}

/// Text that `build.rs` has packed.
pub fn unpack(packed: &[u8]) -> String {
    let bytes = miniz_oxide::inflate::decompress_to_vec(packed).expect("build.rs has packed it");
    String::from_utf8(bytes).expect("build.rs has packed text")
}

/// The current language's catalogue, or the English one if that lacks the message.
fn bundle_with(id: &str) -> &'static Bundle {
    match Language::current().translation() {
        Some(translation) if translation.bundle().has_message(id) => translation.bundle(),
        _ => &ENGLISH,
    }
}

/// Use [`message!`], which checks the id and the arguments.
pub fn render(id: &str, arguments: &[(&str, &dyn Display)]) -> String {
    let bundle = bundle_with(id);
    let Some(pattern) = bundle.get_message(id).and_then(|message| message.value()) else {
        return id.into();
    };
    let mut values = FluentArgs::new();
    for (name, value) in arguments {
        values.set(*name, fluent_value(name, value.to_string()));
    }
    bundle
        .format_pattern(pattern, Some(&values), &mut Vec::new())
        .into_owned()
}

/// One attribute of a message, such as the `.causes` of a finding code.
pub fn attribute(id: &str, name: &str) -> Option<String> {
    let bundle = bundle_with(id);
    let pattern = bundle.get_message(id)?.get_attribute(name)?.value();
    Some(
        bundle
            .format_pattern(pattern, None, &mut Vec::new())
            .into_owned(),
    )
}

/// Only counts become numbers, since a version or a file's name such as "007" must stay as it is.
fn fluent_value(name: &str, text: String) -> FluentValue<'static> {
    let is_count = name == "count" || name.ends_with("_count");
    match text.parse::<usize>() {
        Ok(count) if is_count => count.into(),
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_count_chooses_the_plural_form() {
        let name = "RTX 3070";
        assert_eq!(
            message!(verdict_gpus_ran, count = 1, name),
            "RTX 3070 ran the smoke kernel"
        );
        assert_eq!(
            message!(verdict_gpus_ran, count = 2, name),
            "2 GPUs ran the smoke kernel"
        );
    }

    #[test]
    fn any_other_argument_stays_as_it_is() {
        for name in ["007", "1.10", "{ $count }", "a\nb"] {
            let text = message!(verdict_gpus_ran, count = 1, name);
            assert_eq!(text, format!("{name} ran the smoke kernel"));
        }
    }
}

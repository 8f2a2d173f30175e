//! What a compiler's log says about the user's kernel.

use crate::facts::text;

/// The names that compilers cite for a source that they were given as text.
const TEMPORARY_NAMES: [&str; 7] = [
    "<kernel>",
    "<source>",
    "<stdin>",
    "input.cl",
    "tempfile_*.cl",
    "CompileSource",
    "OCL*T*.cl",
];

pub fn hint(log: &str, has_double: bool) -> Option<String> {
    let needs_double = log.contains("cl_khr_fp64") || log.contains("Double type is not supported");
    if needs_double && !has_double {
        Some(message!(cli_build_hint_no_double))
    } else if log.contains("file not found") {
        Some(message!(cli_build_hint_headers))
    } else {
        None
    }
}

/// Compilers cite a temporary name for the source, and NVIDIA's ignores `#line`.
pub fn cite_users_file(log: &str, file: &str) -> String {
    log.replace("<program source>", "<source>")
        .split_inclusive(char::is_whitespace)
        .map(|word| replace_temporary_name(word, file).unwrap_or_else(|| word.into()))
        .collect()
}

/// `None` unless `word` is a place in the source, such as `<kernel>:2:10:` or `Spelling=input.cl:2`.
fn replace_temporary_name(word: &str, file: &str) -> Option<String> {
    let location_start = word.rfind('=').map_or(0, |equals| equals + 1);
    let (prefix, location) = word.split_at(location_start);
    let (name, line_and_column) = split_before_line_number(location)?;
    let is_temporary = TEMPORARY_NAMES
        .iter()
        .any(|pattern| text::glob_match(pattern, text::file_name(name)));
    // Intel's compiler numbers its sources instead.
    let is_first_source = name == "1" && line_and_column.matches(':').count() == 3;
    if !is_temporary && !is_first_source {
        return None;
    }
    Some(format!("{prefix}{file}{line_and_column}"))
}

/// Splits at the first colon that a digit follows.
fn split_before_line_number(location: &str) -> Option<(&str, &str)> {
    for (colon, _) in location.match_indices(':') {
        if location[colon + 1..].starts_with(|next: char| next.is_ascii_digit()) {
            return Some(location.split_at(colon));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_device_without_double_precision_gets_that_hint() {
        let log = "use of type 'double' requires cl_khr_fp64";
        assert_eq!(hint(log, false), Some(message!(cli_build_hint_no_double)));
        assert_eq!(hint(log, true), None);
    }

    #[test]
    fn logs_cite_the_users_file() {
        for (log, expected) in [
            (
                "<kernel>:2:10: error: x\n  o[0] = N;",
                "my.cl:2:10: error: x\n  o[0] = N;",
            ),
            (
                "error: /c/kcache/tempfile_a1B2c3.cl:2:10: x",
                "error: my.cl:2:10: x",
            ),
            ("1:2:10: error: a ? 1:2", "my.cl:2:10: error: a ? 1:2"),
            ("<Spelling=/t/input.cl:3:1>", "<Spelling=my.cl:3:1>"),
            ("./common.h:7:1: error", "./common.h:7:1: error"),
        ] {
            assert_eq!(cite_users_file(log, "my.cl"), expected);
        }
    }
}

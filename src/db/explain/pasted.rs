//! Finds the errors in text that somebody has pasted.

use itertools::Itertools;
use regex_lite::Regex;

use super::{Explanation, find};

const MOST_ENTRIES: usize = 4;

/// What programs print, and the name of the entry that explains it. Compilers and linkers speak the
/// user's language, so their patterns lean on the parts that they do not translate.
const SAYINGS: [(&str, &str); 9] = [
    (
        r"(^|[\s'])CL[/\\]\w+\.h(pp)?('?: |' file not found|$)",
        "header-not-found",
    ),
    (
        r"(^|\bld[.\w]*: .*|cannot find )-l:?OpenCL|LNK1(104|181).*OpenCL\.lib",
        "library-not-found",
    ),
    (
        r"(undefined reference|[Uu]ndefined symbol|unresolved external|LNK20(01|19)|\(\.text\S*\):).*[^a-zA-Z]cl[A-Z]",
        "undefined-reference",
    ),
    (r"CL_(HPP_)?TARGET_OPENCL_VERSION", "target-version"),
    (
        r"\bcl[A-Z]\w+.{0,3}:? (is|was declared) deprecated",
        "deprecated-function",
    ),
    (
        r"(?i)could not find OpenCL|package .?OpenCL\b.*(not found|pkg-config)|no package .OpenCL. found",
        "package-not-found",
    ),
    (r"No module named .?pyopencl", "no-pyopencl"),
    (
        r"(?i)libOpenCL\.so[.\d]*: cannot open shared object|OpenCL\.dll.{0,20}(not found|missing)",
        "loader-missing",
    ),
    (r"version .OPENCL_[\d.]+. not found", "loader-shadowed"),
];

/// The last resort, since a log can say this of one platform and then fail for another reason.
const NONE_LISTED: [(&str, &str); 2] = [
    (
        r"(?i)number of platforms\W+0\b|\b0 (OpenCL )?platforms\b|\bno (OpenCL[\w, ]* )?platforms?\b",
        "CL_PLATFORM_NOT_FOUND_KHR",
    ),
    (
        r"(?i)number of devices\W+0\b|\b0 (OpenCL )?devices\b|\bno (OpenCL )?devices?\b",
        "CL_DEVICE_NOT_FOUND",
    ),
];

/// A name of several words, such as INVALID_VALUE or icd-not-registered.
const NAME: &str = r"[A-Za-z][A-Za-z0-9]*([_-][A-Za-z0-9]+)+";
/// A negative number that stands alone, unlike that in "gcc-11", or one that was printed as unsigned.
const NUMBER: &str =
    r"(?:^|[^\w.-])(-\d+|0[xX][fF]{4}[[:xdigit:]]+|429496\d{4})(?:$|[^\w.]|\.$|\.\s)";
/// In a line of this kind, a number is likely to be OpenCL's.
const ABOUT_AN_ERROR: &str = r"(?i:err|fail|code|status|return|opencl)|\bcl[A-Z]";

const ABOUT_OPENCL: &str = r"(?i:opencl)|\bcl[A-Z]";

/// What a text has turned out to hold.
#[derive(Default)]
pub struct Found {
    pub entries: Vec<&'static Explanation>,
    /// Only a number gave them away, and that may be some other library's.
    pub is_a_guess: bool,
}

/// The whole text as a name or a number; or else the names and complaints in it; or else its numbers.
pub fn find_in(text: &str) -> Found {
    let text = console::strip_ansi_codes(text)
        .replace(['\u{2212}', '\u{2013}'], "-")
        .replace(['\u{a0}', '\u{202f}'], " ");
    let text = text.trim().trim_matches(['"', '\'', '`', '?', '.']);
    let mut entries = Vec::from_iter(find(text));
    let mut is_a_guess = false;
    if entries.is_empty() {
        entries = [by_names(text), by_patterns(text, &SAYINGS)].concat();
    }
    if entries.is_empty() {
        entries = by_numbers(text);
        is_a_guess = !entries.is_empty() && !regex(ABOUT_OPENCL).is_match(text);
    }
    if entries.is_empty() {
        entries = by_patterns(text, &NONE_LISTED);
    }
    let entries = entries.into_iter().unique_by(|entry| &entry.name);
    Found {
        entries: entries.take(MOST_ENTRIES).collect(),
        is_a_guess,
    }
}

fn by_names(text: &str) -> Vec<&'static Explanation> {
    let pattern = regex(NAME);
    let names = pattern.find_iter(text).map(|name| name.as_str()).unique();
    names
        .filter_map(super::find_fault)
        .filter(|entry| is_a_fault(entry))
        .collect()
}

fn by_patterns(text: &str, patterns: &[(&str, &str)]) -> Vec<&'static Explanation> {
    let matching = patterns
        .iter()
        .filter(|(pattern, _)| regex(pattern).is_match(text));
    matching.filter_map(|(_, name)| find(name)).collect()
}

/// Success turns up in any log.
fn is_a_fault(entry: &Explanation) -> bool {
    entry.number != Some(0)
}

fn by_numbers(text: &str) -> Vec<&'static Explanation> {
    let (number, about_an_error) = (regex(NUMBER), regex(ABOUT_AN_ERROR));
    let is_one_line = !text.contains('\n');
    let mut entries = Vec::new();
    for line in text
        .lines()
        .filter(|line| is_one_line || about_an_error.is_match(line))
    {
        entries.extend(
            number
                .captures_iter(line)
                .filter_map(|found| find(&found[1])),
        );
    }
    entries.retain(|entry| is_a_fault(entry));
    entries
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("it is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> String {
        find_in(text)
            .entries
            .iter()
            .map(|entry| &entry.name)
            .join(" ")
    }

    #[test]
    fn an_error_is_found_however_it_was_printed() {
        for text in [
            "-54",
            "54",
            "0xffffffca",
            "0xFFFFFFFFFFFFFFCA",
            "Error: -54",
            "Error:\u{a0}-54",
            "Using platform 0 device 0: clEnqueueNDRangeKernel failed with -54",
            "status=\u{2212}54.",
            "code 4294967242",
            "invalid work group size",
            "clEnqueueNDRangeKernel failed: INVALID_WORK_GROUP_SIZE",
            "-54 (\x1b[31mCL_INVALID_WORK_GROUP_SIZE\x1b[0m)",
            "offset -1\r\ngcc-11: CL_SUCCESS on 2026-12-30\r\nclEnqueueNDRangeKernel(-54)\r\n",
        ] {
            assert_eq!(names(text), "CL_INVALID_WORK_GROUP_SIZE", "{text}");
        }
    }

    #[test]
    fn complaints_codes_and_words_are_found() {
        for (text, expected) in [
            (
                "a.c:1:10: fatal error: CL/cl.h: No such file or directory",
                "header-not-found",
            ),
            (
                "C1083: Cannot open include file: 'CL/cl.h': No such file or directory",
                "header-not-found",
            ),
            (
                "/usr/bin/ld: cannot find -lOpenCL: No such file or directory",
                "library-not-found",
            ),
            (
                "a.c:(.text+0x1e): undefined reference to `clGetPlatformIDs'",
                "undefined-reference",
            ),
            ("CL_TARGET_OPENCL_VERSION", "target-version"),
            (
                "warning: ‘clCreateCommandQueue’ is deprecated",
                "deprecated-function",
            ),
            (
                "Could NOT find OpenCL (missing: OpenCL_LIBRARY)",
                "package-not-found",
            ),
            (
                "ModuleNotFoundError: No module named 'pyopencl'",
                "no-pyopencl",
            ),
            (
                "libOpenCL.so.1: cannot open shared object file",
                "loader-missing",
            ),
            ("version `OPENCL_2.1' not found", "loader-shadowed"),
            (
                "Number of platforms                               0",
                "CL_PLATFORM_NOT_FOUND_KHR",
            ),
            ("0 devices", "CL_DEVICE_NOT_FOUND"),
            (
                "error[icd-not-registered]: its work-group is fine",
                "icd-not-registered",
            ),
            (
                "a.c:1:10: fatal error: CL/cl.h: Нет такого файла или каталога",
                "header-not-found",
            ),
            (
                "/usr/bin/ld: impossibile trovare -lOpenCL",
                "library-not-found",
            ),
            (
                "a.obj : error LNK2019: _main 함수에서 참조되는 _clGetPlatformIDs@12",
                "undefined-reference",
            ),
            (
                "No OpenCL, HIP or CUDA compatible platform found.",
                "CL_PLATFORM_NOT_FOUND_KHR",
            ),
            ("ICD", "icd"),
            ("smoke kernel", "smoke-kernel"),
            ("headers", "link-library"),
        ] {
            assert_eq!(names(text), expected, "{text}");
        }
    }

    #[test]
    fn a_number_with_no_sign_of_opencl_is_only_a_guess() {
        let guesses = ["exit code -1", "clFinish: -1", "-1"].map(|text| find_in(text).is_a_guess);
        assert_eq!(guesses, [true, false, false]);
    }

    #[test]
    fn a_word_is_known_in_the_users_language_and_in_english() {
        let russian = crate::messages::Language::of_locale("ru").unwrap();
        for word in ["Загрузчик", "ICD loader"] {
            assert_eq!(
                russian.during(|| super::super::term_called(word)),
                Some("loader")
            );
        }
    }

    #[test]
    fn other_numbers_are_no_errors() {
        for text in [
            "",
            "make: *** [all] Error 1",
            "gcc-11 -O2 on 2026-12-30",
            "x = -1.5",
            "10 devices",
            "In file included from /usr/include/CL/cl.h:20:",
            "cc a.c -lOpenCL",
        ] {
            assert_eq!(names(text), "", "{text}");
        }
    }
}

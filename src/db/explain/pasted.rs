//! Finds the errors in text that somebody has pasted.

use itertools::Itertools;
use regex_lite::Regex;

use super::{Explanation, find};

const MOST_ENTRIES: usize = 4;

/// What programs print, and the name of the entry that explains it.
const SAYINGS: [(&str, &str); 11] = [
    (
        r"(?i)CL[/\\]\w+\.h(pp)?\b.{0,4}(no such file|file not found)|^CL/\w+\.h(pp)?$",
        "header-not-found",
    ),
    (
        r"(?i)(cannot find|not found for|unable to find library) -l:?OpenCL|cannot open (input )?file .{1,3}OpenCL\.lib|^-lOpenCL$",
        "library-not-found",
    ),
    (
        r"(undefined reference to|[Uu]ndefined symbol:|unresolved external symbol) .{0,3}(__imp_)?_?cl[A-Z]",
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
    (
        r"(?i)number of platforms\W+0\b|\b(0|no) (OpenCL )?platforms?\b",
        "CL_PLATFORM_NOT_FOUND_KHR",
    ),
    (
        r"(?i)number of devices\W+0\b|\b(0|no) (OpenCL )?devices?\b",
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

/// The whole text as a name or a number; or else the complaints and names in it; or else its numbers.
pub fn find_in(text: &str) -> Vec<&'static Explanation> {
    let text = console::strip_ansi_codes(text).replace(['\u{2212}', '\u{2013}'], "-");
    let text = text.trim().trim_matches(['"', '\'', '`', '?', '.']);
    if let Some(entry) = find(text) {
        return vec![entry];
    }
    let mut entries = Vec::new();
    let names = regex(NAME);
    let names = names.find_iter(text).map(|name| name.as_str()).unique();
    entries.extend(names.filter_map(find).filter(|entry| is_a_fault(entry)));
    for (pattern, name) in SAYINGS {
        if regex(pattern).is_match(text) {
            entries.extend(find(name));
        }
    }
    if entries.is_empty() {
        entries = by_numbers(text);
    }
    entries
        .into_iter()
        .unique_by(|entry| &entry.name)
        .take(MOST_ENTRIES)
        .collect()
}

/// Success and the glossary's words turn up in any log.
fn is_a_fault(entry: &Explanation) -> bool {
    entry.number != Some(0) && !super::TERMS.iter().any(|term| term.name == entry.name)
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
        find_in(text).iter().map(|entry| &entry.name).join(" ")
    }

    #[test]
    fn an_error_is_found_however_it_was_printed() {
        for text in [
            "-54",
            "54",
            "0xffffffca",
            "0xFFFFFFFFFFFFFFCA",
            "Error: -54",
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
            ("ICD", "icd"),
            ("smoke kernel", "smoke-kernel"),
            ("headers", "link-library"),
        ] {
            assert_eq!(names(text), expected, "{text}");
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
        ] {
            assert_eq!(names(text), "", "{text}");
        }
    }
}

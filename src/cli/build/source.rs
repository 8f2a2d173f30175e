//! The user's file: reading it, and what it is.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use crate::facts::text;
use crate::system::files::{self, MIB};

const SOURCE_LIMIT: u64 = 16 * MIB;
/// A line of C, C++ or Python, and no comment, that only a program which calls OpenCL would have.
const CALLS_OPENCL: &str = r"(?m)^\s*(import|from) pyopencl|^[^/*\n]*\b(cl(GetPlatformIDs|CreateContext|BuildProgram|EnqueueNDRangeKernel)\s*\(|cl::[A-Z])";
/// A file of kernels can have this too, for when the host includes it.
const INCLUDES_OPENCL: &str = r#"(?m)^\s*#\s*include\s*[<"](CL|OpenCL)/"#;
const DEFINES_KERNEL: &str = r"\b(__)?kernel\s+(void|__attribute__)";

/// `file` is `path` as messages show it.
pub fn read(path: &Path, file: &str) -> Result<Vec<u8>> {
    let source = files::read_input(path, SOURCE_LIMIT)
        .with_context(|| message!(cli_build_cannot_read, file))?;
    let decoded = text::decode(&source);
    ensure!(
        !decoded.trim().is_empty(),
        message!(cli_build_file_is_empty, file)
    );
    ensure!(
        !decoded.contains('\0'),
        message!(cli_build_file_is_binary, file)
    );
    Ok(source)
}

/// Asked only after a build has failed, since one file can serve as both.
pub fn is_host_code(source: &[u8]) -> bool {
    let source = text::decode(source);
    let has = |pattern| Regex::new(pattern).expect("it is valid").is_match(&source);
    has(CALLS_OPENCL) || (has(INCLUDES_OPENCL) && !has(DEFINES_KERNEL))
}

pub fn encoding_note(file: &str, source: &[u8]) -> Option<String> {
    let (encoding, _) = encoding_rs::Encoding::for_bom(source)?;
    if encoding == encoding_rs::UTF_8 {
        Some(message!(cli_build_byte_order_mark, file))
    } else {
        Some(message!(cli_build_utf16, file))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_gets_the_note_for_its_encoding() {
        let file = "a.cl";
        assert_eq!(encoding_note(file, b"kernel"), None);
        assert_eq!(
            encoding_note(file, b"\xef\xbb\xbfk"),
            Some(message!(cli_build_byte_order_mark, file))
        );
        assert_eq!(
            encoding_note(file, b"\xff\xfek\0"),
            Some(message!(cli_build_utf16, file))
        );
    }

    #[test]
    fn host_code_is_told_from_a_kernel_that_only_mentions_it() {
        for (source, expected) in [
            ("#include <CL/cl.h>", true),
            ("  # include \"CL/opencl.hpp\"", true),
            ("import pyopencl as cl", true),
            (
                "#ifndef __OPENCL_VERSION__\n#include <CL/cl.h>\n#endif\n__kernel void k() {}",
                false,
            ),
            ("err = clBuildProgram (program, 0);", true),
            (
                "// run with clEnqueueNDRangeKernel(queue)\nkernel void k() {}",
                false,
            ),
            (" * see clBuildProgram()\n#include \"common.h\"", false),
        ] {
            assert_eq!(is_host_code(source.as_bytes()), expected, "{source}");
        }
    }
}

//! From a newcomer's first minute to a first program, in their own language.

mod first_program;
mod guided;
mod kernels;
mod languages;

use crate::support::{Layer, Machine};

/// With PoCL, and all that builds a program in C or runs one in Python.
fn with_tools() -> Machine {
    let tools = [
        "gcc",
        "libc6-dev",
        "ocl-icd-opencl-dev",
        "pkgconf",
        "cmake",
        "make",
        "python3-pyopencl",
    ];
    Machine::with(13, &[Layer::Pocl, Layer::Packages(&tools)])
}

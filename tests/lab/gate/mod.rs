//! `check` as the gate of a CI job.

mod formats;
pub mod recipes;
mod requirements;
mod script;

use crate::support::{Gpu, Layer, Machine, Stub};

const FIRST: &str = "0000:01:00.0";

/// Other people's readers of what cldoctor writes.
const READERS: &[Layer] = &[
    Layer::Loader,
    Layer::Packages(&["cmark-gfm", "python3-junitparser", "python3-yaml"]),
];

fn nvidia_driver() -> Stub {
    Stub::new("libnvidia-opencl.so.1")
        .platform("NVIDIA CUDA")
        .icd_file("nvidia.icd")
        .memory_mib(8192)
}

fn plug_in(m: &Machine, address: &str) {
    m.gpu(Gpu::pci(address, "10de:2484").driver("nvidia"));
}

/// One working NVIDIA GPU with 8 GiB and OpenCL 3.0.
fn runner(layers: &[Layer]) -> Machine {
    let m = Machine::with(13, layers);
    plug_in(&m, FIRST);
    m.driver(nvidia_driver().gpu("RTX 3070", 0x10de, Some(FIRST)));
    m
}

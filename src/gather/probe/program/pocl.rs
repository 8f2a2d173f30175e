//! PoCL reports a constant for private memory, and from version 5 on no local memory, however much a
//! kernel declares. It then aborts at the launch. Its program binary has the true sizes.

use cl3::program::CL_PROGRAM_BINARIES;
use opencl3::device::Device;
use opencl3::platform::Platform;
use opencl3::types::cl_program;
use regex_lite::Regex;

use crate::facts::{BuiltProgram, KernelLimits};

const MAGIC: &[u8] = b"poclbin\0";
/// The version of the binary's layout that PoCL 5.0, 6.0 and 7.1 write. No other is read.
const KNOWN_LAYOUT: u32 = 11;

pub fn drives(device: Device) -> bool {
    let name = device.platform().and_then(|id| Platform::new(id).name());
    name.is_ok_and(|name| name.contains("Portable Computing Language"))
}

pub fn forget_what_is_not_measured(built: &mut BuiltProgram, source: &[u8]) {
    let pattern = Regex::new(r"\b(__)?local\b|#\s*include").expect("it is valid");
    let may_use_local_memory = pattern.is_match(&String::from_utf8_lossy(source));
    let reports_none = built
        .kernels
        .iter()
        .all(|kernel| kernel.local_memory == Some(0));
    for kernel in &mut built.kernels {
        kernel.private_memory = None;
        if may_use_local_memory && reports_none {
            kernel.local_memory = None;
        }
    }
}

/// Asking for the binary compiles every kernel to the end, so it is done only where needed.
pub fn read_local_memory(built: &mut BuiltProgram, program: cl_program) {
    if built
        .kernels
        .iter()
        .all(|kernel| kernel.local_memory.is_some())
    {
        return;
    }
    let Ok(binaries) = cl3::program::get_program_info(program, CL_PROGRAM_BINARIES) else {
        return;
    };
    let binary = Vec::<Vec<u8>>::from(binaries).concat();
    for kernel in &mut built.kernels {
        kernel.local_memory = local_memory_in(&binary, kernel);
    }
}

/// A kernel's record has its name with the length before it, the numbers of its arguments and of its
/// local arrays, its required work-group size, and then the size of each array.
fn local_memory_in(binary: &[u8], kernel: &KernelLimits) -> Option<u64> {
    let after_device_id = binary.strip_prefix(MAGIC)?.get(8..)?;
    if u32::from_le_bytes(*after_device_id.first_chunk()?) != KNOWN_LAYOUT {
        return None;
    }
    let length = u32::try_from(kernel.name.len()).ok()?.to_le_bytes();
    let name = [&length, kernel.name.as_bytes()].concat();
    // The name can also stand elsewhere, such as for another kernel's argument.
    memchr::memmem::find_iter(binary, &name).find_map(|start| {
        let (counts, numbers) = binary[start + name.len()..].split_first_chunk::<8>()?;
        let array_count = u32::from_le_bytes(*counts.last_chunk()?) as usize;
        let (numbers, _) = numbers.as_chunks::<8>();
        let (required, sizes) = numbers.split_first_chunk::<3>()?;
        if required.map(u64::from_le_bytes) != kernel.required_work_group_size.unwrap_or_default() {
            return None;
        }
        let mut sizes = sizes.get(..array_count)?.iter();
        sizes.try_fold(0_u64, |sum, size| {
            sum.checked_add(u64::from_le_bytes(*size))
        })
    })
}

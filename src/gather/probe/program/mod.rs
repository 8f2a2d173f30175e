//! Asks a runtime about the kernels of the user's program, in the child.

mod pocl;

use cl3::device::CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT;
use cl3::kernel::{
    CL_KERNEL_COMPILE_WORK_GROUP_SIZE, CL_KERNEL_FUNCTION_NAME, CL_KERNEL_LOCAL_MEM_SIZE,
    CL_KERNEL_PRIVATE_MEM_SIZE, CL_KERNEL_WORK_GROUP_SIZE,
};
use cl3::program::CL_PROGRAM_NUM_KERNELS;
use itertools::Itertools;
use opencl3::device::Device;
use opencl3::types::{cl_kernel, cl_program};

use super::inspect;
use crate::facts::{BuiltProgram, KernelLimits};

const NAME_LIMIT: usize = 1024;

/// Sends nothing if the runtime does not list the kernels, and a second time where more takes long.
pub fn describe(
    program: cl_program,
    device: Device,
    source: &[u8],
    options: &str,
    send: &dyn Fn(BuiltProgram),
) {
    let Some(mut built) = as_reported(program, device, options) else {
        return;
    };
    if pocl::drives(device) {
        pocl::forget_what_is_not_measured(&mut built, source);
        send(built.clone());
        pocl::read_local_memory(&mut built, program);
    }
    send(built);
}

fn as_reported(program: cl_program, device: Device, options: &str) -> Option<BuiltProgram> {
    // Some runtimes call it an error to make the kernels of a program that has none.
    let count = cl3::program::get_program_data(program, CL_PROGRAM_NUM_KERNELS);
    if count.ok().and_then(|bytes| inspect::integer(&bytes)) == Some(0) {
        return Some(BuiltProgram::default());
    }
    let kernels = cl3::kernel::create_kernels_in_program(program).ok()?;
    Some(BuiltProgram {
        kernels: kernels
            .into_iter()
            .map(|kernel| limits(kernel, device))
            .collect(),
        allows_uneven_groups: allows_uneven_groups(device, options),
    })
}

fn limits(kernel: cl_kernel, device: Device) -> KernelLimits {
    let data = |name| cl3::kernel::get_kernel_work_group_data(kernel, device.id(), name).ok();
    let number = |name| inspect::integer(&data(name)?);
    let required = data(CL_KERNEL_COMPILE_WORK_GROUP_SIZE).unwrap_or_default();
    let required = required
        .chunks(size_of::<usize>())
        .filter_map(inspect::integer);
    KernelLimits {
        name: inspect::text(
            cl3::kernel::get_kernel_data(kernel, CL_KERNEL_FUNCTION_NAME),
            NAME_LIMIT,
        ),
        max_work_group_size: number(CL_KERNEL_WORK_GROUP_SIZE),
        // Zeros mean that it has none.
        required_work_group_size: required.filter(|size| *size > 0).collect_array(),
        local_memory: number(CL_KERNEL_LOCAL_MEM_SIZE),
        private_memory: number(CL_KERNEL_PRIVATE_MEM_SIZE),
    }
}

/// They need OpenCL C 2.0 or later. Every device of OpenCL 2 has them, and one of OpenCL 3 says so.
fn allows_uneven_groups(device: Device, options: &str) -> bool {
    let has_option = |start| {
        options
            .split_whitespace()
            .any(|option| option.starts_with(start))
    };
    let is_asked_for = (has_option("-cl-std=CL2") || has_option("-cl-std=CL3"))
        && !has_option("-cl-uniform-work-group-size");
    let is_supported = match device.get_data(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) {
        Ok(bytes) => inspect::integer(&bytes) == Some(1),
        Err(_) => device
            .version()
            .is_ok_and(|version| version.starts_with("OpenCL 2")),
    };
    is_asked_for && is_supported
}

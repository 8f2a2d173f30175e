//! Compiling and running kernels, in the child.
//!
//! Nothing is released unless that is asked for: opencl3 panics when a release fails, and the process is about to end.

use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::ptr;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::Device;
use opencl3::error_codes::{CL_INVALID_BUILD_OPTIONS, CL_INVALID_VALUE, CL_SUCCESS, ClError};
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, ClMem};
use opencl3::program::CL_PROGRAM_BUILD_LOG;
use opencl3::types::{CL_BLOCKING, cl_program};

use super::inspect;
use crate::facts::{Outcome, Stage};

/// The size of `tile` in smoke.cl.
const MAX_GROUP: usize = 64;
const GROUPS: usize = 16;
const LOG_LIMIT: usize = 256 << 10;

/// One step towards running a kernel; its failure is the outcome for the device.
pub type KernelStep<T> = Result<T, Outcome>;

pub fn smoke_name(salt: u32) -> String {
    format!("cldoctor_smoke_{salt:08x}")
}

/// The outcome, and the program if it was built.
pub fn build(
    device: Device,
    source: &[u8],
    options: &str,
    began: &dyn Fn(Stage),
) -> (Outcome, Option<cl_program>) {
    let built = context(device, began)
        .and_then(|context| compile(&context, device, source, options, began));
    match built {
        Ok(program) => {
            let log = build_log(program, device);
            (Outcome::Passed { log }, Some(program))
        }
        Err(failure) => (failure, None),
    }
}

pub fn smoke(device: Device, salt: u32, is_tidy: bool, began: &dyn Fn(Stage)) -> Outcome {
    try_smoke(device, salt, is_tidy, began).unwrap_or_else(|failure| failure)
}

fn try_smoke(
    device: Device,
    salt: u32,
    is_tidy: bool,
    began: &dyn Fn(Stage),
) -> KernelStep<Outcome> {
    let context = context(device, began)?;
    // The OpenCL 1.1 call is the one that every runtime has.
    #[allow(deprecated)]
    let queue = kept(
        "clCreateCommandQueue",
        CommandQueue::create_default(&context, 0),
    )?;
    let name = smoke_name(salt);
    let source = format!(
        "#define SALT {salt:#010x}u\n{}",
        include_str!("smoke.cl").replace("KERNEL_NAME", &name)
    );
    let program = compile(&context, device, source.as_bytes(), "", began)?;
    let kernel = kept("clCreateKernel", create_kernel(program, &name))?;

    began(Stage::Run);
    let (outcome, buffers) = run_smoke(&context, &queue, &kernel, device, salt)?;
    if is_tidy {
        drop(buffers.map(ManuallyDrop::into_inner));
        drop(ManuallyDrop::into_inner(kernel));
        // SAFETY: this is the one reference to the program, and it is not used again.
        let _ = unsafe { cl3::program::release_program(program) };
        drop(ManuallyDrop::into_inner(queue));
        drop(ManuallyDrop::into_inner(context));
    }
    Ok(outcome)
}

fn run_smoke(
    context: &Context,
    queue: &CommandQueue,
    kernel: &Kernel,
    device: Device,
    salt: u32,
) -> KernelStep<(Outcome, [ManuallyDrop<Buffer<u32>>; 2])> {
    let group = kernel
        .get_work_group_size(device.id())
        .unwrap_or(1)
        .clamp(1, MAX_GROUP);
    let total = group * GROUPS;
    let mut random = fastrand::Rng::with_seed(salt.into());
    let mut input: Vec<u32> = (0..total).map(|_| random.u32(..)).collect();
    let expected = expected(&input, group, salt);
    // Every element starts out wrong, so a kernel that does nothing cannot pass.
    let mut output: Vec<u32> = expected.iter().map(|value| !value).collect();
    let buffers = [buffer(context, &mut input)?, buffer(context, &mut output)?];
    for (index, buffer) in (0..).zip(&buffers) {
        // SAFETY: both of the kernel's parameters are buffers.
        kept("clSetKernelArg", unsafe {
            kernel.set_arg(index, &buffer.get())
        })?;
    }
    // SAFETY: the range has one dimension, and both buffers hold `total` elements.
    let launch =
        unsafe { queue.enqueue_nd_range_kernel(kernel.get(), 1, ptr::null(), &total, &group, &[]) };
    kept("clEnqueueNDRangeKernel", launch)?;
    kept("clFinish", queue.finish())?;
    // SAFETY: the read blocks, and `output` is as long as the buffer.
    let read = unsafe { queue.enqueue_read_buffer(&buffers[1], CL_BLOCKING, 0, &mut output, &[]) };
    kept("clEnqueueReadBuffer", read)?;
    if group < MAX_GROUP {
        run_in_groups_of_its_choice(queue, kernel, total)?;
    }
    Ok((compare(&expected, &output), buffers))
}

/// Most programs leave the size of a group to the runtime, and PoCL aborts on that if only tiny
/// groups are allowed. Other devices are spared this launch, which compiles the kernel again.
fn run_in_groups_of_its_choice(
    queue: &CommandQueue,
    kernel: &Kernel,
    total: usize,
) -> KernelStep<()> {
    let unset = ptr::null();
    // SAFETY: both buffers hold `total` elements, and no group of this device outgrows `tile`.
    let launch =
        unsafe { queue.enqueue_nd_range_kernel(kernel.get(), 1, unset, &total, unset, &[]) };
    kept("clEnqueueNDRangeKernel", launch)?;
    kept("clFinish", queue.finish())?;
    Ok(())
}

/// What smoke.cl computes.
fn expected(input: &[u32], group: usize, salt: u32) -> Vec<u32> {
    let mirrored = input.chunks(group).flat_map(|items| items.iter().rev());
    mirrored
        .zip(0..)
        .map(|(value, index)| value.wrapping_mul(2_654_435_761).wrapping_add(salt) ^ index)
        .collect()
}

fn compare(expected: &[u32], got: &[u32]) -> Outcome {
    let wrong: Vec<_> = (0..expected.len())
        .filter(|&index| expected[index] != got[index])
        .collect();
    let Some(&first) = wrong.first() else {
        return Outcome::Passed { log: String::new() };
    };
    Outcome::Wrong {
        wrong: wrong.len(),
        unwritten: wrong
            .iter()
            .filter(|&&index| got[index] == !expected[index])
            .count(),
        total: expected.len(),
        first,
        expected: expected[first],
        got: got[first],
    }
}

pub fn context(device: Device, began: &dyn Fn(Stage)) -> KernelStep<ManuallyDrop<Context>> {
    began(Stage::Context);
    kept("clCreateContext", Context::from_device(&device))
}

pub fn compile(
    context: &Context,
    device: Device,
    source: &[u8],
    options: &str,
    began: &dyn Fn(Stage),
) -> KernelStep<cl_program> {
    began(Stage::Build);
    let program = *kept("clCreateProgramWithSource", create_program(context, source))?;
    match build_program(program, device, options) {
        Ok(()) => Ok(program),
        Err(code) => Err(Outcome::Failed {
            call: "clBuildProgram".into(),
            code,
            log: build_log(program, device),
        }),
    }
}

/// opencl3's own `build` goes on to an OpenCL 1.2 query, which fails on a 1.1 runtime.
fn build_program(program: cl_program, device: Device, options: &str) -> Result<(), i32> {
    let options = CString::new(options).map_err(|_| CL_INVALID_BUILD_OPTIONS)?;
    cl3::program::build_program(program, &[device.id()], &options, None, ptr::null_mut())
}

/// opencl3 takes only UTF-8, and a compiler must get the bytes that a program would give it.
fn create_program(context: &Context, source: &[u8]) -> Result<cl_program, ClError> {
    let mut status = CL_INVALID_VALUE;
    let start = source.as_ptr().cast();
    let length = source.len();
    let loader = cl3::load_library().as_ref().map_err(|_| CL_INVALID_VALUE)?;
    match loader.clCreateProgramWithSource(context.get(), 1, &start, &length, &mut status) {
        Some(program) if status == CL_SUCCESS => Ok(program),
        _ => Err(ClError(status)),
    }
}

pub fn create_kernel(program: cl_program, name: &str) -> Result<Kernel, ClError> {
    let name = CString::new(name).map_err(|_| CL_INVALID_VALUE)?;
    Ok(Kernel::new(cl3::kernel::create_kernel(program, &name)?))
}

fn build_log(program: cl_program, device: Device) -> String {
    let log = cl3::program::get_program_build_data(program, device.id(), CL_PROGRAM_BUILD_LOG);
    inspect::text(log, LOG_LIMIT)
}

fn buffer(context: &Context, data: &mut [u32]) -> KernelStep<ManuallyDrop<Buffer<u32>>> {
    let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    // SAFETY: the runtime copies `data.len()` elements from `data` before the call returns.
    kept("clCreateBuffer", unsafe {
        Buffer::create(context, flags, data.len(), data.as_mut_ptr().cast())
    })
}

/// Keeps what `call` made from ever being released, or names `call` in the failure.
pub fn kept<T>(call: &str, result: Result<T, ClError>) -> KernelStep<ManuallyDrop<T>> {
    result
        .map(ManuallyDrop::new)
        .map_err(|ClError(code)| Outcome::Failed {
            call: call.into(),
            code,
            log: String::new(),
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_group_is_mirrored_and_mixed_with_the_salt() {
        assert_eq!(expected(&[1, 0, 0, 0], 2, 8), [8, 2_654_435_768, 10, 11]);
    }

    #[test]
    fn wrong_and_unwritten_values_are_counted() {
        assert_eq!(
            compare(&[1, 2], &[1, 2]),
            Outcome::Passed { log: String::new() }
        );
        assert_eq!(
            compare(&[1, 2, 3], &[1, 9, !3]),
            Outcome::Wrong {
                wrong: 2,
                unwritten: 1,
                total: 3,
                first: 1,
                expected: 2,
                got: 9
            }
        );
    }
}

//! One device with the tests' kernels compiled for it, and the few OpenCL calls that they need.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr;
use std::time::{Duration, Instant};

use cl3::command_queue as queues;
use cl3::device::*;
use cl3::memory::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE};
use cl3::types::{cl_command_queue, cl_event, cl_kernel, cl_mem, cl_program};
use opencl3::context::Context;

use super::super::inspect;
use super::super::kernel::{self, KernelStep as Step};
use crate::facts::{Device, DeviceKind, Outcome};

pub const MAX_GROUP: usize = 256;
/// A launch is doubled until it takes this long. That stays far below any display's watchdog.
const LONG_ENOUGH: Duration = Duration::from_millis(10);

pub struct Bench {
    pub device: Device,
    handle: opencl3::device::Device,
    context: ManuallyDrop<Context>,
    queue: cl_command_queue,
    program: cl_program,
}

pub struct Kernel {
    handle: cl_kernel,
    /// A power of two.
    pub group: usize,
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // SAFETY: this is the one reference of ours. A launch that is still queued holds its own.
        let _ = unsafe { cl3::kernel::release_kernel(self.handle) };
    }
}

/// A buffer or an image. It lasts as long as the process, unless it is released.
#[derive(Clone, Copy)]
pub struct Memory(cl_mem);

#[derive(Clone, Copy)]
pub enum Argument {
    Memory(Memory),
    Number(u32),
    Float(f32),
    Double(f64),
}

impl From<Memory> for Argument {
    fn from(memory: Memory) -> Self {
        Self::Memory(memory)
    }
}

impl From<u32> for Argument {
    fn from(number: u32) -> Self {
        Self::Number(number)
    }
}

impl From<f32> for Argument {
    fn from(number: f32) -> Self {
        Self::Float(number)
    }
}

impl From<f64> for Argument {
    fn from(number: f64) -> Self {
        Self::Double(number)
    }
}

/// A number of which every bit pattern is valid.
pub trait Plain: Copy + Default {}
impl Plain for u32 {}
impl Plain for f32 {}
impl Plain for f64 {}

fn called<T>(call: &str, result: Result<T, i32>) -> Step<T> {
    result.map_err(|code| Outcome::Failed {
        call: call.into(),
        code,
        log: String::new(),
    })
}

/// A long test would otherwise pile events up.
fn enqueued(call: &str, result: Result<cl_event, i32>) -> Step<()> {
    // SAFETY: the event has just been made, and nothing else refers to it.
    let _ = unsafe { cl3::event::release_event(called(call, result)?) };
    Ok(())
}

pub fn seconds_of(work: impl FnOnce() -> Step<()>) -> Step<f64> {
    let started = Instant::now();
    work()?;
    Ok(started.elapsed().as_secs_f64())
}

impl Bench {
    /// Its kernels come with [`Self::compile`].
    pub fn new(handle: opencl3::device::Device) -> Step<Self> {
        let context = kernel::context(handle, &|_| {})?;
        // SAFETY: the context has been made for this device. The 1.1 call is the one that every runtime has.
        #[allow(deprecated)]
        let queue = unsafe { queues::create_command_queue(context.get(), handle.id(), 0) };
        Ok(Self {
            device: inspect::device(&|query| get_device_data(handle.id(), query)),
            queue: called("clCreateCommandQueue", queue)?,
            handle,
            context,
            program: ptr::null_mut(),
        })
    }

    pub fn compile(&mut self, source: &str) -> Step<()> {
        self.program = kernel::compile(&self.context, self.handle, source.as_bytes(), "", &|_| {})?;
        Ok(())
    }

    pub fn number(&self, query: u32) -> Option<u64> {
        inspect::integer(&get_device_data(self.handle.id(), query).ok()?)
    }

    pub fn is_embedded(&self) -> bool {
        inspect::text(get_device_data(self.handle.id(), CL_DEVICE_PROFILE), 64)
            == "EMBEDDED_PROFILE"
    }

    pub fn has_double(&self) -> bool {
        self.device.has("cl_khr_fp64")
    }

    /// How many floats a work-item should handle at once. Only a CPU gains from more than one.
    pub fn lanes(&self) -> usize {
        match (
            self.device.kind,
            self.number(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT),
        ) {
            (DeviceKind::Cpu, Some(width @ (4 | 8 | 16))) => width as usize,
            _ => 1,
        }
    }

    /// Enough to give each compute unit several full loads. A multiple of every group's size.
    pub fn items_to_fill_it(&self) -> usize {
        let units = self.device.compute_units.unwrap_or(1).clamp(1, 1024) as usize;
        units
            * if self.device.kind == DeviceKind::Cpu {
                1024
            } else {
                4096
            }
    }

    pub fn kernel(&self, name: &str) -> Step<Kernel> {
        self.kernel_in_groups_up_to(name, MAX_GROUP)
    }

    pub fn kernel_in_groups_up_to(&self, name: &str, max_group: usize) -> Step<Kernel> {
        let kernel = kernel::kept("clCreateKernel", kernel::create_kernel(self.program, name))?;
        let largest = kernel.get_work_group_size(self.handle.id()).unwrap_or(1);
        Ok(Kernel {
            handle: kernel.get(),
            group: 1 << largest.clamp(1, max_group).ilog2(),
        })
    }

    pub fn buffer(&self, bytes: usize) -> Step<Memory> {
        self.allocate(0, bytes)
    }

    fn allocate(&self, flags: u64, bytes: usize) -> Step<Memory> {
        let flags = CL_MEM_READ_WRITE | flags;
        // SAFETY: no memory of the host's is given.
        let buffer = unsafe {
            cl3::memory::create_buffer(self.context.get(), flags, bytes, ptr::null_mut())
        };
        called("clCreateBuffer", buffer).map(Memory)
    }

    pub fn buffer_of<T: Plain>(&self, values: &[T]) -> Step<Memory> {
        let buffer = self.buffer(size_of_val(values))?;
        self.write(buffer, values)?;
        Ok(buffer)
    }

    /// Memory of the host's that the device can reach directly.
    pub fn pinned(&self, words: usize) -> Step<&'static mut [u32]> {
        let bytes = words * size_of::<u32>();
        let buffer = self.allocate(CL_MEM_ALLOC_HOST_PTR, bytes)?;
        let (access, mut start) = (CL_MAP_READ | CL_MAP_WRITE, ptr::null_mut());
        // SAFETY: the call blocks, and the buffer is neither unmapped nor released afterwards.
        unsafe {
            let mapping = queues::enqueue_map_buffer(
                self.queue,
                buffer.0,
                1,
                access,
                0,
                bytes,
                &mut start,
                0,
                ptr::null(),
            );
            enqueued("clEnqueueMapBuffer", mapping)?;
            Ok(std::slice::from_raw_parts_mut(start.cast(), words))
        }
    }

    /// A square of four 32-bit words a pixel, in the one format of that kind that is mandatory.
    pub fn image(&self, side: usize) -> Step<Memory> {
        let format = cl3::memory::cl_image_format {
            image_channel_order: cl3::memory::CL_RGBA,
            image_channel_data_type: cl3::memory::CL_UNSIGNED_INT32,
        };
        let mut status = cl3::error_codes::CL_INVALID_VALUE;
        let loader = called(
            "clCreateImage2D",
            cl3::load_library().as_ref().map_err(|_| status),
        )?;
        let format = (&raw const format).cast_mut();
        let context = self.context.get();
        let image = loader.clCreateImage2D(
            context,
            CL_MEM_READ_WRITE,
            format,
            side,
            side,
            0,
            ptr::null_mut(),
            &mut status,
        );
        called(
            "clCreateImage2D",
            image.filter(|_| status == 0).ok_or(status),
        )
        .map(Memory)
    }

    /// `memory` must not be used again.
    pub fn release(&self, memory: Memory) {
        // SAFETY: that is the caller's promise.
        let _ = unsafe { cl3::memory::release_mem_object(memory.0) };
    }

    pub fn write<T: Plain>(&self, buffer: Memory, values: &[T]) -> Step<()> {
        let (bytes, start) = (size_of_val(values), values.as_ptr().cast());
        // SAFETY: the call blocks, and reads only `values`.
        let result = unsafe {
            queues::enqueue_write_buffer(self.queue, buffer.0, 1, 0, bytes, start, 0, ptr::null())
        };
        enqueued("clEnqueueWriteBuffer", result)?;
        // The call may return as soon as `values` is no longer needed.
        self.finish()
    }

    pub fn read<T: Plain>(&self, buffer: Memory, values: &mut [T]) -> Step<()> {
        self.read_while(buffer, values, || {})
    }

    /// Runs `meanwhile` while the transfer is under way.
    pub fn read_while<T: Plain>(
        &self,
        buffer: Memory,
        values: &mut [T],
        meanwhile: impl FnOnce(),
    ) -> Step<()> {
        let (bytes, start) = (size_of_val(values), values.as_mut_ptr().cast());
        // SAFETY: it fills only `values`, and has ended before this function does.
        let result = unsafe {
            queues::enqueue_read_buffer(self.queue, buffer.0, 0, 0, bytes, start, 0, ptr::null())
        };
        enqueued("clEnqueueReadBuffer", result)?;
        self.finish_while(meanwhile)
    }

    pub fn contents<T: Plain>(&self, buffer: Memory, length: usize) -> Step<Vec<T>> {
        let mut values = vec![T::default(); length];
        self.read(buffer, &mut values)?;
        Ok(values)
    }

    /// Only queues it. `items` must be a multiple of the kernel's group, and stay within its buffers.
    pub fn launch(&self, kernel: &Kernel, items: usize, arguments: &[Argument]) -> Step<()> {
        for (index, argument) in (0..).zip(arguments) {
            let (size, value): (usize, *const c_void) = match argument {
                Argument::Memory(memory) => (size_of::<cl_mem>(), (&raw const memory.0).cast()),
                Argument::Number(number) => (size_of::<u32>(), ptr::from_ref(number).cast()),
                Argument::Float(number) => (size_of::<f32>(), ptr::from_ref(number).cast()),
                Argument::Double(number) => (size_of::<f64>(), ptr::from_ref(number).cast()),
            };
            // SAFETY: `value` points to `size` bytes, which are copied at once.
            called("clSetKernelArg", unsafe {
                cl3::kernel::set_kernel_arg(kernel.handle, index, size, value)
            })?;
        }
        let none = ptr::null();
        // SAFETY: the range has one dimension.
        let result = unsafe {
            queues::enqueue_nd_range_kernel(
                self.queue,
                kernel.handle,
                1,
                none,
                &items,
                &kernel.group,
                0,
                ptr::null(),
            )
        };
        enqueued("clEnqueueNDRangeKernel", result)
    }

    pub fn finish(&self) -> Step<()> {
        called("clFinish", queues::finish(self.queue))
    }

    /// Runs `meanwhile` while the device works through what is queued.
    pub fn finish_while(&self, meanwhile: impl FnOnce()) -> Step<()> {
        called("clFlush", queues::flush(self.queue))?;
        meanwhile();
        self.finish()
    }

    /// The size, doubled from `smallest` up to `largest`, at which one `launch` takes long enough to time.
    pub fn pace(
        &self,
        smallest: usize,
        largest: usize,
        mut launch: impl FnMut(usize) -> Step<()>,
    ) -> Step<usize> {
        let mut is_short = |size| -> Step<bool> {
            let seconds = seconds_of(|| launch(size).and_then(|()| self.finish()))?;
            Ok(seconds < LONG_ENOUGH.as_secs_f64())
        };
        let mut size = smallest;
        // A runtime may compile at a launch, so a long one gets a second try.
        while size * 2 <= largest && (is_short(size)? || is_short(size)?) {
            size *= 2;
        }
        Ok(size)
    }
}

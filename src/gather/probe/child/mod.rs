//! The process that loads OpenCL, so that an ICD's crash or hang cannot take cldoctor with it.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use std::error::Error;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::sync::{Mutex, mpsc};
use std::thread;

use cl3::device::{CL_DEVICE_TYPE_ALL, get_device_data, get_device_ids};
use cl3::platform::get_platform_data;
use cl3::types::cl_platform_id;
use opencl3::device::Device;

use super::message::{MAX_DEVICES, MAX_PLATFORMS, Message, ProbeOrder, Selection, Work};
use super::{direct, health, inspect, kernel};
use crate::facts::{DeviceIndex, DeviceKind, Outcome, Stage};
use crate::system::process;

pub const COMMAND: &str = "__probe";

const LOADER: &str = if cfg!(windows) {
    "OpenCL.dll"
} else if cfg!(target_os = "macos") {
    "/System/Library/Frameworks/OpenCL.framework/OpenCL"
} else {
    "libOpenCL.so.1"
};
/// Compilers built on LLVM expect the stack of a main thread.
const STACK_SIZE: usize = 16 << 20;

/// The pipe to the supervisor, shared by the threads of all devices.
struct Channel(Mutex<File>);

impl Channel {
    fn send(&self, message: Message) {
        if let (Ok(line), Ok(mut pipe)) = (serde_json::to_string(&message), self.0.lock()) {
            // Nobody is left to tell if this fails, and the lifeline ends the process.
            let _ = pipe.write_all(format!("\n{line}\n").as_bytes());
        }
    }
}

pub fn main() -> anyhow::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let order = serde_json::from_str(&line)?;
    os::restore_default_signals();
    let (lifeline, channel) = os::take_standard_streams()?;
    let channel = Channel(Mutex::new(channel));
    if let Err(error) = serve(order, lifeline, &channel) {
        channel.send(Message::GaveUp(error.to_string()));
        os::end_with_descendants()
    }
    channel.send(Message::Loaded(os::libraries_loaded_by_root()));
    channel.send(Message::Done);
    // This runs the runtimes' own clean-up, as the end of any program does.
    std::process::exit(0)
}

/// Ends this process when the supervisor's end of `lifeline` closes.
fn watch_lifeline(mut lifeline: File) -> anyhow::Result<()> {
    let (watching, started) = mpsc::channel();
    process::in_background(move || {
        let _ = watching.send(());
        let _ = io::copy(&mut lifeline, &mut io::sink());
        os::end_with_descendants()
    })?;
    // A thread cannot finish starting while an ICD that hangs as it loads holds the linker's lock.
    started.recv()?;
    Ok(())
}

fn serve(order: ProbeOrder, lifeline: File, channel: &Channel) -> anyhow::Result<()> {
    let ProbeOrder { request, salt } = order;
    watch_lifeline(lifeline)?;
    for library in &request.rivals {
        let opened = os::open_for_all(library).map(std::mem::forget);
        let error = opened.err().map(|error| reason(&error));
        channel.send(Message::Opened(library.clone(), error));
    }
    for library in &request.preload {
        // Never closed, so that it stays loaded.
        std::mem::forget(os::open(library));
    }
    let loader = request.loader.as_deref().unwrap_or(LOADER);
    match &request.work {
        Work::List => {
            list(loader, channel);
        }
        Work::Smoke(selection) => {
            let mut devices = list(loader, channel);
            devices.retain(|listed| match *selection {
                Selection::All => true,
                Selection::CpuOnly => listed.kind == DeviceKind::Cpu,
                Selection::One(chosen) => listed.index == chosen,
            });
            on_each(&devices, channel, |device, began| {
                kernel::smoke(device, salt, request.is_tidy, began)
            })?;
        }
        Work::Build {
            device,
            source,
            options,
        } => {
            let source = crate::facts::bytes::from_text(source);
            let devices = list(loader, channel);
            if let Some(listed) = devices.iter().find(|listed| listed.index == *device) {
                build(listed, &source, options, channel);
            }
        }
        Work::Health(order) => {
            let devices = list(loader, channel);
            if let Some(listed) = devices.iter().find(|listed| listed.index == order.device) {
                health::run(listed.handle, order, &|message| channel.send(message));
            }
        }
        Work::ListDirectly(icds) => list_directly(icds, channel),
        Work::OpenLibraries(libraries) => open_libraries(libraries, channel),
        Work::OpenNodes(paths) => open_nodes(paths, channel),
        Work::NewCode => {
            if let Err(error) = os::run_new_code() {
                channel.send(Message::NewCodeRefused(error.to_string()));
            }
        }
    }
    Ok(())
}

/// The outcome goes first, so that it stands even if the runtime dies of the questions after it.
fn build(listed: &ListedDevice, source: &[u8], options: &str, channel: &Channel) {
    let began = |stage| channel.send(Message::Began(listed.index, stage));
    let (outcome, program) = kernel::build(listed.handle, source, options, &began);
    channel.send(Message::Ended(listed.index, outcome));
    if let Some(program) = program {
        let send = |built| channel.send(Message::Program(built));
        super::program::describe(program, listed.handle, source, options, &send);
    }
}

fn list_directly(icds: &[String], channel: &Channel) {
    for name in icds {
        match os::open(name) {
            Ok(icd) => direct::list(Box::leak(icd.into()), &|message| channel.send(message)),
            Err(error) => channel.send(Message::Opened(name.clone(), Some(reason(&error)))),
        }
    }
    channel.send(Message::Listed);
}

fn open_libraries(names: &[String], channel: &Channel) {
    for name in names {
        let error = match os::open(name) {
            Ok(library) => {
                std::mem::forget(library);
                None
            }
            Err(error) => Some(reason(&error)),
        };
        channel.send(Message::Opened(name.clone(), error));
    }
}

fn open_nodes(paths: &[String], channel: &Channel) {
    for path in paths {
        let opened = OpenOptions::new().read(true).write(true).open(path);
        channel.send(Message::Node(path.clone(), opened.map(drop).into()));
    }
}

/// A device that the loader listed, with the handle to run kernels on it.
struct ListedDevice {
    index: DeviceIndex,
    kind: DeviceKind,
    handle: Device,
}

/// Reports the loader, and every platform and device that it has.
fn list(loader: &str, channel: &Channel) -> Vec<ListedDevice> {
    // cl3 would fall back silently to another loader, so the chosen one is opened here first.
    match os::open(loader) {
        Ok(library) => channel.send(Message::Loader(inspect::loader(Box::leak(library.into())))),
        Err(error) => {
            channel.send(Message::LoaderFailed(reason(&error)));
            return Vec::new();
        }
    }
    let platform_ids = match cl3::platform::get_platform_ids() {
        Ok(ids) => ids,
        Err(code) => {
            channel.send(Message::PlatformsFailed(code));
            Vec::new()
        }
    };
    let mut listed = Vec::new();
    for (position, id) in platform_ids.into_iter().take(MAX_PLATFORMS).enumerate() {
        let platform = inspect::platform(id, &|query| get_platform_data(id, query));
        channel.send(Message::Platform(platform));
        listed.extend(list_devices(position, id, channel));
    }
    channel.send(Message::Listed);
    listed
}

fn list_devices(
    platform: usize,
    platform_id: cl_platform_id,
    channel: &Channel,
) -> Vec<ListedDevice> {
    let device_ids = match get_device_ids(platform_id, CL_DEVICE_TYPE_ALL) {
        Ok(ids) => ids,
        Err(code) => {
            channel.send(Message::DevicesFailed(code));
            return Vec::new();
        }
    };
    let mut listed = Vec::new();
    for (device, id) in device_ids.into_iter().take(MAX_DEVICES).enumerate() {
        let description = inspect::device(&|query| get_device_data(id, query));
        listed.push(ListedDevice {
            index: DeviceIndex { platform, device },
            kind: description.kind,
            handle: Device::new(id),
        });
        channel.send(Message::Device(description.into()));
    }
    listed
}

/// Does `work` on all devices at once, and reports each stage and outcome.
fn on_each(
    devices: &[ListedDevice],
    channel: &Channel,
    work: impl Fn(Device, &dyn Fn(Stage)) -> Outcome + Sync,
) -> io::Result<()> {
    let work_on = |&ListedDevice { index, handle, .. }: &ListedDevice| {
        let outcome = work(handle, &|stage| channel.send(Message::Began(index, stage)));
        channel.send(Message::Ended(index, outcome));
    };
    let Some((first, others)) = devices.split_first() else {
        return Ok(());
    };
    thread::scope(|scope| {
        for device in others {
            thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, || work_on(device))?;
        }
        // A program uses its main thread, whose stack is the one that a limit bounds.
        work_on(first);
        Ok(())
    })
}

/// The system's own words, which libloading keeps one level down.
fn reason(error: &impl Error) -> String {
    match error.source() {
        Some(source) => source.to_string(),
        None => error.to_string(),
    }
}

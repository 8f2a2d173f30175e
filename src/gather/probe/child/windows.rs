//! What a probe's process does in its own way on Windows.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle};

use libloading::Library;
use libloading::os::windows::LOAD_WITH_ALTERED_SEARCH_PATH;
use windows_sys::Win32::Foundation::ERROR_MOD_NOT_FOUND;
use windows_sys::Win32::System::Console::{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

use super::reason;
use crate::system::windows::libraries;

/// A C runtime that is loaded already keeps printing to the channel, but never inside a message,
/// since Windows serialises the writes to one pipe.
pub fn take_standard_streams() -> io::Result<(File, File)> {
    let lifeline = io::stdin().as_handle().try_clone_to_owned()?;
    let channel = io::stdout().as_handle().try_clone_to_owned()?;
    // A DLL's C runtime inspects stdin as it loads, which would block behind the lifeline's read.
    let nothing = File::open("NUL")?;
    // SAFETY: both handles stay open for the life of the process.
    unsafe {
        SetStdHandle(STD_INPUT_HANDLE, nothing.into_raw_handle());
        SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle());
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    }
    Ok((lifeline.into(), channel.into()))
}

/// The supervisor's job object takes the descendants.
pub fn end_with_descendants() -> ! {
    // SAFETY: nothing in this process needs cleaning up. Unlike `exit`, this runs no ICD's code.
    unsafe { TerminateProcess(GetCurrentProcess(), 1) };
    std::process::exit(1)
}

/// A DLL's symbols are never another's.
pub use open as open_for_all;

pub fn open(name: &str) -> io::Result<Library> {
    let path = libraries::candidates(name, false).into_iter().next();
    let path = path.ok_or(io::Error::from_raw_os_error(
        ERROR_MOD_NOT_FOUND.cast_signed(),
    ))?;
    let path = std::path::absolute(path)?;
    // SAFETY: a library's initialisers can do anything, which is why this process is disposable.
    let library = unsafe {
        libloading::os::windows::Library::load_with_flags(&path, LOAD_WITH_ALTERED_SEARCH_PATH)
    };
    library
        .map(Into::into)
        .map_err(|error| io::Error::other(reason(&error)))
}

/// Rust's handler for exceptions passes on all but a stack overflow.
pub fn restore_default_signals() {}

/// Only Linux's rules ask.
pub fn run_new_code() -> io::Result<()> {
    Ok(())
}

/// Only Linux's rules ask.
pub fn libraries_loaded_by_root() -> Vec<String> {
    Vec::new()
}

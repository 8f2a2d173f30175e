//! What a probe's process does in its own way on Linux and macOS.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;

use libloading::Library;
use libloading::os::unix::{RTLD_GLOBAL, RTLD_LAZY, RTLD_LOCAL, RTLD_NOW};
use nix::sys::signal::{self, SIGBUS, SIGKILL, SIGPIPE, SIGSEGV, SigHandler, killpg};
use nix::{libc, unistd};

use crate::system::{files, limits, user};

/// Rust catches the first two and ignores the third, and so would outlive what kills a C program.
pub fn restore_default_signals() {
    for signal in [SIGSEGV, SIGBUS, SIGPIPE] {
        // SAFETY: no handler is installed, only removed.
        let _ = unsafe { signal::signal(signal, SigHandler::SigDfl) };
    }
}

/// Moves the pipes to the parent out of an ICD's reach; its printing then goes to stderr.
pub fn take_standard_streams() -> io::Result<(File, File)> {
    // A program has no such pipes, so they must not count against its limit.
    limits::allow_more_files(2);
    let lifeline = io::stdin().as_fd().try_clone_to_owned()?;
    let channel = io::stdout().as_fd().try_clone_to_owned()?;
    unistd::dup2_stdout(io::stderr())?;
    if let Ok(nothing) = File::open("/dev/null") {
        unistd::dup2_stdin(nothing)?;
    }
    // A crash here is a finding, not something to leave a core file of.
    let _ = nix::sys::resource::setrlimit(nix::sys::resource::Resource::RLIMIT_CORE, 0, 0);
    Ok((lifeline.into(), channel.into()))
}

pub fn end_with_descendants() -> ! {
    // The supervisor made this process the leader of its own group.
    let _ = killpg(unistd::getpid(), SIGKILL);
    std::process::exit(1)
}

pub fn open(name: &str) -> Result<Library, libloading::Error> {
    let name = crate::facts::bytes::os_from_text(name);
    // SAFETY: a library's initialisers can do anything, which is why this process is disposable.
    unsafe { libloading::os::unix::Library::open(Some(name), RTLD_NOW | RTLD_LOCAL) }
        .map(Into::into)
}

/// As a program's own library is loaded: its symbols are everybody's, and are bound only when called.
pub fn open_for_all(name: &str) -> Result<Library, libloading::Error> {
    let name = crate::facts::bytes::os_from_text(name);
    // SAFETY: as above.
    unsafe { libloading::os::unix::Library::open(Some(name), RTLD_LAZY | RTLD_GLOBAL) }
        .map(Into::into)
}

/// Does to one page what a compiler inside a runtime does to a kernel's code.
pub fn run_new_code() -> io::Result<()> {
    const SIZE: usize = 4096;
    let writable = libc::PROT_READ | libc::PROT_WRITE;
    let private = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: the kernel picks a free address, and nothing reads or writes there.
    let has_failed = unsafe {
        let page = libc::mmap(std::ptr::null_mut(), SIZE, writable, private, -1, 0);
        page != libc::MAP_FAILED
            && libc::mprotect(page, SIZE, libc::PROT_READ | libc::PROT_EXEC) != 0
    };
    if has_failed {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

/// Empty for any other user, who has just shown that no more rights are needed.
pub fn libraries_loaded_by_root() -> Vec<String> {
    if !user::is_root() {
        return Vec::new();
    }
    let maps = files::text("/proc/self/maps").unwrap_or_default();
    let paths = maps
        .lines()
        .filter_map(|line| Some(&line[line.find('/')?..]));
    let mut libraries: Vec<_> = paths
        .filter(|path| files::name(path).starts_with("lib"))
        .map(String::from)
        .collect();
    libraries.dedup();
    libraries
}

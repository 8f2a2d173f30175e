//! The operating system's services: files, processes, users, signals, downloads and package managers.

pub mod download;
pub mod files;
pub mod interrupt;
pub mod limits;
pub mod packages;
pub mod process;
pub mod progress;
#[cfg(not(windows))]
#[path = "no_registry.rs"]
pub mod registry;
pub mod settings;
pub mod snaps;
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub mod units;
pub mod user;
#[cfg(windows)]
pub mod windows;

#[cfg(windows)]
pub use windows::registry;

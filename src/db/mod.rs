//! The vendor database: GPUs, runtimes, install recipes, known-bad versions and log signatures.

#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
mod applications;
pub mod catalogue;
mod entries;
pub mod explain;
mod load;
mod lookup;
pub mod names;
mod overlay;
pub mod products;
mod schema;
mod special_cases;
mod target;
mod typed_os;
mod validate;
pub mod variables;
mod windows;

pub use entries::package_pattern;
#[cfg(test)]
pub use load::BUILT_IN;
#[cfg(any(test, fuzzing))]
pub use load::DB;
pub use overlay::Overlay;
pub use schema::*;
pub use special_cases::{GpuSwitch, SoftwareRenderer, VersionMarker, Workaround};
pub use target::OsTarget;
pub use validate::is_plain_word;
pub use windows::WindowsGeneration;

/// A value for a message, in quotes and with its control characters escaped.
fn quoted(value: &str) -> String {
    format!("{value:?}")
}

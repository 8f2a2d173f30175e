//! Tests on throwaway Debian machines. `tests/run` runs them, and `tests/README.md` explains them.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod diagnosis;
mod fix;
mod gate;
mod guest;
mod harness;
mod image;
mod newcomers;
mod packaging;
mod robustness;
mod sources;
mod support;
mod windows;
mod wsl;

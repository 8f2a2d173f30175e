//! Asking OpenCL itself. Only [`child`] ever loads a loader or an ICD.

mod cache;
pub mod child;
mod direct;
mod health;
mod inspect;
mod kernel;
mod message;
mod patience;
mod program;
pub mod supervisor;
mod surroundings;

#[cfg(target_os = "linux")]
pub use cache::pocl_folder;
pub use message::{HealthOrder, Request, Selection, Work};
pub use patience::{Clock, Patience};
pub use supervisor::{not_run, run};
#[cfg(target_os = "linux")]
pub use surroundings::temporary_folder;
pub use surroundings::{Setup, differences};

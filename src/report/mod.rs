//! Renderers. Whatever they are given may come from a runtime or a capture, and stays plain text.

pub mod build;
pub mod capture;
pub mod check;
pub mod devices;
pub mod example;
pub mod explain;
pub mod fleet;
pub mod github;
pub mod guided;
pub mod health;
pub mod junit;
pub mod markdown;
mod page;
pub mod plan;
pub mod prometheus;
pub mod quiet;
pub mod script;
pub mod support;
pub mod wire;

pub use page::{Page, Style, Tone, inert_line, padded, widest};

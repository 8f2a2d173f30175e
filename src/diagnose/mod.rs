//! From facts to a verdict. Pure, so a capture gives the same result on any machine.
//!
//! [`machine`] joins the facts up, [`rules`] turn that into findings with the help of [`recommend`], and [`verdict`]
//! weighs the findings against what the caller requires.

pub mod application;
mod development;
mod finding;
pub mod fleet;
pub mod health;
pub mod kernels;
pub mod machine;
pub mod recommend;
mod rules;
#[cfg(test)]
pub mod saved_machines;
pub mod verdict;

pub use finding::{Finding, Impact, Repair};
pub use rules::{
    LINKER_FILES, diagnose, enrolment_steps, failure, missing_file, missing_symbol,
    options_for_nodes, runtimes_for_32_bits,
};

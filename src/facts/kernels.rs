//! The kernels of the user's program, as one device has compiled them.

use serde::{Deserialize, Serialize};

/// What a runtime tells of a program that it has built.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct BuiltProgram {
    pub kernels: Vec<KernelLimits>,
    /// The global size need not be a multiple of the local one.
    pub allows_uneven_groups: bool,
}

/// What one kernel takes and allows. `None` stands for what the runtime does not report.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct KernelLimits {
    pub name: String,
    pub max_work_group_size: Option<u64>,
    /// Its `reqd_work_group_size`, if it has one.
    pub required_work_group_size: Option<[u64; 3]>,
    /// In bytes, without what its arguments add.
    pub local_memory: Option<u64>,
    /// In bytes, for each work-item.
    pub private_memory: Option<u64>,
}

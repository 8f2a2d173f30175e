//! Windows graphics drivers. OpenCL comes inside them, and old GPUs need an old one.

use serde::Deserialize;

use super::{Db, Family};
use crate::facts::{GpuInfo, IdRange, Vendor, text};
use crate::messages::Prose;

/// GPUs that their vendor's current graphics driver does not cover. The first that fits wins.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WindowsGeneration {
    pub id: String,
    pub vendor: Vendor,
    /// Glob patterns of family ids.
    #[serde(default)]
    pub families: Vec<String>,
    /// PCI device ids, for a part of a family.
    #[serde(default)]
    pub ids: Vec<IdRange>,
    /// No graphics driver gives these GPUs OpenCL.
    #[serde(default)]
    pub no_opencl: bool,
    /// In place of the recipe's.
    pub page: Option<String>,
    /// A clause that names the graphics driver to take, or says why there is none.
    pub note: Prose,
}

impl WindowsGeneration {
    fn includes(&self, gpu: &GpuInfo, family: Option<&Family>) -> bool {
        let by_family =
            family.is_some_and(|family| text::glob_match_any(&self.families, &family.id));
        let by_id = gpu
            .pci_id
            .is_some_and(|id| self.ids.iter().any(|range| range.contains(id.device)));
        self.vendor == gpu.vendor && (by_family || by_id)
    }
}

impl Db {
    pub fn windows_generation(&self, gpu: &GpuInfo) -> Option<&WindowsGeneration> {
        let family = self.family_of(gpu);
        self.windows_generation
            .iter()
            .find(|generation| generation.includes(gpu, family))
    }
}

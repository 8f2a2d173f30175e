//! The tables for what one vendor, runtime or kind of container needs and the others do not.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Db, Runtime};
use crate::facts::{Container, GpuInfo, IdRange, System, Vendor, Version};
use crate::messages::Prose;

/// What passes a GPU into a container. The first entry that fits wins.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ContainerFlags {
    pub id: String,
    /// `"Docker"`, `"Podman"`, `"Kubernetes"`, `"Apptainer"` or `"system"`; absent for all.
    pub container: Option<Container>,
    /// Absent for every vendor.
    pub vendor: Option<Vendor>,
    /// Limits the entry to WSL.
    #[serde(default)]
    pub wsl: bool,
    /// Limits the entry to a container whose root is an ordinary user of the host.
    #[serde(default)]
    pub rootless: bool,
    /// The start of a command, such as `docker run --gpus all`.
    pub flags: String,
    /// Whether `flags` is a Kubernetes resource limit instead.
    #[serde(default)]
    pub resource_limit: bool,
    /// A clause on what else it takes.
    pub note: Option<Prose>,
    /// The same flags as lines of a service in a Compose file.
    pub compose: Option<String>,
}

/// How to start a container from an image so that it gets GPUs. The first entry that fits wins.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImageFlags {
    pub id: String,
    /// Absent for every vendor.
    pub vendor: Option<Vendor>,
    /// The start of a command.
    pub flags: String,
}

/// A tool that switches a laptop's NVIDIA GPU off to save power. The first entry that fits wins.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GpuSwitch {
    /// The tool's name.
    pub id: String,
    /// Where it keeps its setting.
    pub file: String,
    /// Glob patterns. The GPU is off if each fits a line of that file.
    pub lines: Vec<String>,
    /// Must be installed, where the file can outlive the tool or come from another.
    pub program: Option<String>,
    /// Switches the GPU on. It is shown, and never run.
    pub command: String,
    /// A clause that says what to do, with that command.
    pub remedy: Prose,
}

/// Where to read the version of a runtime that does not report a useful one.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VersionMarker {
    pub id: String,
    pub runtime: String,
    /// Fragments of the ICD's real path that the version follows, tried in order.
    /// Where none is there, the version is that of the ICD's package.
    pub after: Vec<String>,
    /// The start of the paths whose packages are not numbered like the runtime.
    pub ignore_packages_under: Option<String>,
}

/// Variables that let a runtime list its GPUs on a kernel that it is too old for.
/// A runtime's first entry is tried when it lists no device.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workaround {
    pub id: String,
    pub runtime: String,
    pub env: BTreeMap<String, String>,
    /// The first version of the runtime that does without them.
    pub fixed_in: Version,
}

/// A device that calls itself a GPU but computes on the CPU.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SoftwareRenderer {
    pub id: String,
    /// A fragment of its `CL_DEVICE_NAME`.
    pub name: String,
    /// The runtime that offers it once `env` is set.
    pub runtime: Option<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
}

/// The slices of one of NVIDIA's GPUs. Only the guest driver that fits the host drives them.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vgpu {
    /// The GPU's PCI device id.
    pub id: String,
    /// The slices' subsystem ids.
    pub subsystems: Vec<IdRange>,
}

impl ContainerFlags {
    fn fits(&self, system: &System, vendor: Vendor) -> bool {
        (self.container.is_none() || self.container == system.container)
            && self.vendor.is_none_or(|own| own == vendor)
            && (!self.wsl || system.wsl)
            && (!self.rootless || system.rootless)
    }
}

impl Db {
    pub fn container_flags(&self, system: &System, vendor: Vendor) -> Option<&ContainerFlags> {
        self.container_flags
            .iter()
            .find(|entry| entry.fits(system, vendor))
    }

    /// What a container made from an image will need for a vendor's GPUs.
    pub fn image_flags(&self, vendor: Vendor) -> &str {
        self.image_flags
            .iter()
            .find(|entry| entry.vendor.is_none_or(|own| own == vendor))
            .map_or("", |entry| &entry.flags)
    }

    pub fn version_marker(&self, runtime: &Runtime) -> Option<&VersionMarker> {
        self.version_marker
            .iter()
            .find(|marker| marker.runtime == runtime.id)
    }

    pub fn workaround(&self, runtime: &Runtime) -> Option<&Workaround> {
        self.workaround
            .iter()
            .find(|workaround| workaround.runtime == runtime.id)
    }

    /// Empty for a runtime without a workaround.
    pub fn workaround_variables(&self, runtime: &Runtime) -> BTreeMap<String, String> {
        match self.workaround(runtime) {
            Some(workaround) => workaround.env.clone(),
            None => BTreeMap::new(),
        }
    }

    /// The variables with which a GPU's runtime computes on the CPU. Empty if it cannot.
    pub fn software_variables(&self, runtime: &Runtime) -> BTreeMap<String, String> {
        let mut renderers = self.software_renderer.iter();
        match renderers.find(|renderer| renderer.runtime.as_ref() == Some(&runtime.id)) {
            Some(renderer) => renderer.env.clone(),
            None => BTreeMap::new(),
        }
    }

    pub fn is_vgpu(&self, gpu: &GpuInfo) -> bool {
        let (Some(id), Some(subsystem)) = (gpu.pci_id, gpu.subsystem) else {
            return false;
        };
        let device = format!("{:04x}", id.device);
        let Some(vgpu) = self.vgpu.iter().find(|vgpu| vgpu.id == device) else {
            return false;
        };
        id.maker() == Vendor::Nvidia
            && subsystem.maker() == Vendor::Nvidia
            && vgpu
                .subsystems
                .iter()
                .any(|range| range.contains(subsystem.device))
    }

    pub fn is_software_renderer(&self, device_name: &str) -> bool {
        self.software_renderer
            .iter()
            .any(|renderer| device_name.contains(&renderer.name))
    }
}

//! What was observed, as plain data with no judgement.
//!
//! A capture is these types as JSON, and must open in every later release: add fields with a
//! default, and never rename or retype one.

pub mod bounds;
pub mod bytes;
pub mod capture;
mod code;
mod development;
mod hardware;
mod health;
mod kernels;
mod opencl;
mod packages;
mod pci;
mod place;
mod probe;
mod process_end;
mod program;
mod read_error;
mod registry;
pub mod shell;
mod system;
pub mod text;
mod values;
mod version;
mod windows;

use std::collections::BTreeMap;

pub use code::{Code, Link};
pub use development::*;
pub use hardware::*;
pub use health::*;
pub use kernels::*;
pub use opencl::*;
pub use packages::*;
pub use pci::{IdRange, PciId, pci_address};
pub use place::*;
pub use probe::*;
pub use process_end::ProcessEnd;
pub use program::*;
pub use read_error::ReadError;
#[cfg(windows)]
pub use registry::VENDORS_KEY;
pub use registry::{RegistryEdit, RegistryValue, vendors_key};
use serde::{Deserialize, Serialize};
pub use system::*;
pub use values::*;
pub use version::Version;
pub use windows::*;

/// All that one check has seen of a machine.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Facts {
    pub system: System,
    pub user: User,
    /// Only the variables of `vendor-db/variables.toml`.
    pub env: BTreeMap<String, String>,
    /// What an earlier `fix` set for every new login.
    pub login_env: BTreeMap<String, String>,
    /// Set by `--image`: what the image is meant for.
    pub image: Vec<VendorOrCpu>,
    pub gpus: Observed<Vec<GpuInfo>>,
    /// Noted before any probe, since a probe can create them.
    pub nodes: Vec<Node>,
    pub kernel: Kernel,
    /// The one that a program gets comes first.
    pub loaders: Vec<Loader>,
    pub vendor_folders: Vec<VendorFolder>,
    /// The files of known runtimes, and those that `OCL_ICD_FILENAMES` names.
    pub libraries: Vec<Library>,
    /// Where libraries lie that the dynamic linker could not open.
    pub lost_libraries: Vec<LostLibrary>,
    /// Noted when root checks: the files and folders of OpenCL that other users may not read.
    pub root_only: Vec<String>,
    pub pocl_cache: Option<CacheFolder>,
    /// Set by `--app`.
    pub app: Option<App>,
    /// Those of its libraries that could supply a runtime's symbols.
    pub rivals: Vec<Rival>,
    /// Looked for where a library misses a symbol.
    pub wrong_suppliers: Vec<WrongSupplier>,
    /// The Python of an active conda environment or virtualenv.
    pub python: Option<App>,
    pub place: Option<Place>,
    /// With a place: the device nodes that there are outside it.
    pub host_nodes: Vec<Node>,
    pub relief: Option<Relief>,
    pub probes: Vec<Probe>,
    /// The fewest differences from pristine surroundings whose removal cures the fault.
    pub cure: Vec<Difference>,
    pub packages: Packages,
    pub windows: Windows,
    /// Set by `--dev`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub development: Option<Development>,
    /// Where this cldoctor lies, if its bare name would not find it under sudo. No capture needs it.
    #[serde(skip)]
    pub own_path: Option<String>,
}

/// The result of looking for something: a missing thing is not an unreadable one.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Observed<T> {
    Known(T),
    #[default]
    Absent,
    Unreadable(ReadError),
}

impl<T> Observed<T> {
    pub fn known(&self) -> Option<&T> {
        match self {
            Self::Known(value) => Some(value),
            _ => None,
        }
    }
}

impl<T> Observed<Vec<T>> {
    pub fn items(&self) -> &[T] {
        self.known().map_or(&[], Vec::as_slice)
    }
}

impl<T> From<std::io::Result<T>> for Observed<T> {
    fn from(result: std::io::Result<T>) -> Self {
        match result {
            Ok(value) => Self::Known(value),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Self::Absent,
            Err(error) => Self::Unreadable(error.to_string().into()),
        }
    }
}

impl Facts {
    /// `None` means "not tried".
    pub fn answer(&self, experiment: &Experiment) -> Option<&ProbeResult> {
        let probe = self
            .probes
            .iter()
            .find(|probe| probe.experiment == *experiment)?;
        Some(&probe.answer)
    }

    /// The release of the kernel that boots next, or else of the running one.
    pub fn boot_kernel(&self) -> &str {
        self.kernel.next.as_ref().unwrap_or(&self.system.kernel)
    }

    /// The releases of the kernels that are left with no display if they lack a kernel driver.
    pub fn bootable_kernels(&self) -> Vec<String> {
        let side_by_side = self.kernel.side_by_side.iter();
        let mut releases: Vec<_> = side_by_side.map(|kernel| kernel.release.clone()).collect();
        if releases.is_empty() {
            releases.push(self.boot_kernel().into());
        }
        releases
    }

    /// The word that starts cldoctor in anybody's shell.
    pub fn own_program(&self) -> &str {
        self.own_path.as_deref().unwrap_or("cldoctor")
    }

    pub fn node(&self, path: &str) -> Option<&Node> {
        self.nodes.iter().find(|node| node.path == path)
    }

    /// The copies of a library that the dynamic linker could not open, the likeliest first.
    pub fn copies_of(&self, file: &str) -> &[LibraryCopy] {
        let lost = self.lost_libraries.iter().find(|lost| lost.file == file);
        lost.map_or(&[], |lost| &lost.copies)
    }

    pub fn var(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(String::as_str)
    }

    pub fn service(&self) -> Option<&Service> {
        match &self.place {
            Some(Place::Service(service)) => Some(service),
            _ => None,
        }
    }

    pub fn loader(&self) -> Option<&Loader> {
        self.loaders.iter().find(|loader| loader.in_use)
    }
}

//! Which GPUs can have OpenCL on Windows and macOS, where a family's Linux runtimes say nothing.

use super::{Availability, Gpu, Machine};
use crate::db::Class;
use crate::facts::{Os, Vendor};

impl Machine<'_> {
    /// `None` on Linux.
    pub fn availability_elsewhere(&self, gpu: &Gpu) -> Option<Availability> {
        let availability = match self.os_target.os() {
            Os::Linux => return None,
            Os::Macos => self.availability_on_macos(),
            Os::Windows => self.availability_on_windows(gpu),
        };
        let class = gpu.family.map(|family| family.class);
        if matches!(class, Some(Class::Management | Class::Virtual)) {
            return Some(Availability::Unsupported(message!(
                machine_gpu_is_console_or_virtual
            )));
        }
        Some(availability)
    }

    fn availability_on_macos(&self) -> Availability {
        if self.facts.system.virtual_machine {
            Availability::Unsupported(message!(machine_gpu_in_macos_guest))
        } else {
            Availability::Expected
        }
    }

    fn availability_on_windows(&self, gpu: &Gpu) -> Availability {
        if gpu.info.vendor == Vendor::Other {
            // Those off PCI are the GPUs of Arm laptops.
            return match gpu.info.pci_id {
                Some(_) => Availability::Unsupported(message!(machine_gpu_unknown)),
                None => Availability::Expected,
            };
        }
        if let Some(generation) = self.db.windows_generation(&gpu.info)
            && generation.no_opencl
        {
            return Availability::Unsupported(generation.note.to_string());
        }
        Availability::Expected
    }

    /// Whether some runtime for this system could drive it.
    pub fn has_runtime(&self, gpu: &Gpu) -> bool {
        match self.availability_elsewhere(gpu) {
            Some(availability) => availability == Availability::Expected,
            None => gpu.family.is_some_and(|family| !family.runtimes.is_empty()),
        }
    }
}

//! What a single entry of the database can say about itself.

use super::{Derivative, Distribution, Download, Family, Recipe, Repository, Runtime, Support};
use crate::facts::{InstallSize, Inventory, Version, text};

impl Recipe {
    pub fn install_size(&self) -> Option<InstallSize> {
        let bytes = |megabytes| u64::from(megabytes) * 1_000_000;
        self.size.map(|size| InstallSize {
            download: bytes(size.download_mb),
            disk: Some(bytes(size.disk_mb)),
        })
    }

    /// Every package that it can install.
    pub fn all_packages(&self) -> impl Iterator<Item = &String> {
        let mut lists = vec![&self.packages, &self.release_packages];
        if let Some(kernel) = &self.kernel {
            lists.extend([&kernel.packages, &kernel.desktop, &kernel.headless]);
            lists.extend([&kernel.dkms, &kernel.fabric_manager]);
        }
        lists.into_iter().flatten()
    }

    pub fn has_placeholder(&self, placeholder: &str) -> bool {
        self.all_packages().any(|name| name.contains(placeholder))
    }

    /// Puts `value` for `placeholder` in every name.
    pub fn fill_in(&mut self, placeholder: &str, value: &str) {
        let mut lists = vec![&mut self.packages];
        if let Some(kernel) = &mut self.kernel {
            lists.extend([
                &mut kernel.packages,
                &mut kernel.desktop,
                &mut kernel.headless,
            ]);
            lists.extend([&mut kernel.dkms, &mut kernel.fabric_manager]);
        }
        for name in lists.into_iter().flatten().chain(&mut self.register) {
            *name = name.replace(placeholder, value);
        }
    }

    /// The line in `FAILED_BUILDS` that says that its kernel driver did not compile for this kernel.
    pub fn build_line(&self, kernel: &str) -> String {
        match &self.version {
            Some(version) => format!("{} {version} {kernel}", self.id),
            None => format!("{} {kernel}", self.id),
        }
    }
}

impl Distribution {
    /// How a person installs `packages`, where cldoctor only advises.
    pub fn hint_to_install(&self, packages: &str) -> Option<String> {
        let hint = self.install_hint.as_ref()?;
        Some(hint.to_string().replace("{packages}", packages))
    }

    /// Every package that a plan can add to a recipe's own.
    pub fn all_packages(&self) -> impl Iterator<Item = &String> {
        let mut lists = vec![&self.loader, &self.development, &self.linker, &self.headers];
        lists.extend([&self.pkg_config, &self.cmake, &self.kernel_parts]);
        lists.extend(self.firmware.iter().map(|firmware| &firmware.packages));
        for kernel in &self.newer_kernels {
            lists.push(&kernel.packages);
            lists.extend(kernel.firmware.iter().map(|firmware| &firmware.packages));
        }
        lists.extend(self.signing.iter().map(|signing| &signing.packages));
        lists.into_iter().flatten()
    }
}

impl Derivative {
    /// Every package that it has in place of its parent's.
    pub fn all_packages(&self) -> impl Iterator<Item = &String> {
        let signing = self.signing.iter().map(|signing| &signing.packages);
        self.headers.iter().chain(signing).flatten()
    }
}

impl Repository {
    /// Whether the machine has it already, under whatever name.
    pub fn is_among(&self, inventory: &Inventory) -> bool {
        let is_named = |id: &String| self.known_as.contains(id);
        let mut urls = inventory.repository_urls.iter();
        inventory.repository_ids.iter().any(is_named) || urls.any(|url| self.is_at(url))
    }

    pub fn is_at(&self, url: &str) -> bool {
        comparable(&self.url) == comparable(url)
    }
}

/// Without what differs between two spellings of one address.
fn comparable(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_scheme, rest)| rest);
    rest.trim_end_matches('/')
        .replace("$basearch", "x86_64")
        .replace("ppa.launchpad.net", "ppa.launchpadcontent.net")
}

/// What a package's name may hold in place of a part that depends on the machine.
pub const PLACEHOLDERS: [&str; 5] = ["{kernel}", "{flavour}", "{branch}", "{server}", "{open}"];

/// The glob pattern for a package name that may hold placeholders.
pub fn package_pattern(template: &str) -> String {
    let mut pattern = template.to_owned();
    for placeholder in PLACEHOLDERS {
        pattern = pattern.replace(placeholder, "*").replace("**", "*");
    }
    pattern
}

impl Family {
    pub fn support(&self, runtime: &str) -> Option<&Support> {
        self.runtimes
            .iter()
            .find(|support| support.runtime == runtime)
    }
}

impl Support {
    pub fn accepts(&self, version: &Version) -> bool {
        // A bare branch such as 570 stands for its latest release, so it meets "570.86 or later".
        let is_new_enough = self
            .min
            .as_ref()
            .is_none_or(|min| version >= min || version.covers(min));
        is_new_enough && version.within(None, self.below.as_ref())
    }

    /// "version 6.4.1 or later", "a version before 581 with the proprietary module".
    pub fn requirement(&self) -> String {
        let Some(module) = self.module else {
            return match (&self.min, &self.below) {
                (Some(min), Some(below)) => message!(db_needs_range, min, below),
                (Some(min), None) => message!(db_needs_min, min),
                (None, Some(below)) => message!(db_needs_below, below),
                (None, None) => message!(db_needs_any),
            };
        };
        match (&self.min, &self.below) {
            (Some(min), Some(below)) => message!(db_needs_range_and_module, min, below, module),
            (Some(min), None) => message!(db_needs_min_and_module, min, module),
            (None, Some(below)) => message!(db_needs_below_and_module, below, module),
            (None, None) => message!(db_needs_any_and_module, module),
        }
    }
}

impl Runtime {
    pub const NVIDIA: &str = "nvidia";
    pub const CLOVER: &str = "clover";
    pub const INTEL_NEO: &str = "intel-neo";
    pub const COMPATIBILITY_PACK: &str = "opencl-on-12";
    pub const POCL: &str = "pocl";
    pub const RUSTICL: &str = "rusticl";

    pub fn is_cpu(&self) -> bool {
        self.vendors.is_empty()
    }

    /// A GPU maker's own runtime, as opposed to Mesa's or one for the CPU.
    pub fn is_vendors_own(&self) -> bool {
        self.vendors.len() == 1 && self.id != Self::CLOVER
    }

    /// The name that an ICD file should hold.
    pub fn soname(&self) -> Option<&str> {
        self.libraries
            .iter()
            .map(String::as_str)
            .find(|name| !name.contains(['*', '?', '[']))
    }
}

impl Download {
    pub fn file_name(&self) -> String {
        text::file_name(&self.url).replace("%2B", "+")
    }
}

//! Which devices and runtimes an application takes, by its profile and its settings.

use crate::db::{AppSwitch, Application, DeviceTest, Numbering, Runtime};
use crate::diagnose::machine::{ClDevice, Gpu, Machine};
use crate::facts::{DeviceKind, Vendor, Version, text};
use crate::messages::Prose;

/// A device, or the one that a runtime would offer once it is installed.
#[derive(Clone, Copy)]
pub struct Candidate<'c> {
    runtime: Option<&'c Runtime>,
    gpu: Option<&'c Gpu<'c>>,
    device: Option<&'c ClDevice<'c>>,
}

/// A setting that keeps an application from a device.
pub struct SwitchedOff {
    pub key: String,
    /// `None` where the file does not name it.
    pub value: Option<String>,
    /// `None` where the setting is a list, from which a number must be taken.
    pub value_when_on: Option<String>,
}

impl<'c> Candidate<'c> {
    pub fn listed(machine: &'c Machine, device: &'c ClDevice) -> Self {
        Self {
            runtime: device.runtime,
            gpu: machine.gpu(device.target()),
            device: Some(device),
        }
    }

    /// With no GPU, it computes on the CPU.
    pub fn offered_by(runtime: &'c Runtime, gpu: Option<&'c Gpu>) -> Self {
        Self {
            runtime: Some(runtime),
            gpu: gpu.filter(|_| !runtime.is_cpu()),
            device: None,
        }
    }

    /// Why the application will not use it, whatever its settings are.
    pub fn refusal<'p>(&self, machine: &Machine, profile: &'p Application) -> Option<&'p Prose> {
        let version = version_of_application(machine);
        let refusal = profile.refuses.iter().find(|refusal| {
            let is_for_this_version = match &version {
                Some(version) => version.within(refusal.min.as_ref(), refusal.below.as_ref()),
                None => refusal.below.is_none(),
            };
            is_for_this_version && self.fits(&refusal.when, &refusal.unless)
        })?;
        Some(&refusal.why)
    }

    /// False too where only an installed runtime could tell.
    pub fn fits(&self, when: &Option<DeviceTest>, unless: &Option<DeviceTest>) -> bool {
        when.as_ref()
            .is_none_or(|test| self.passes(test) == Some(true))
            && unless
                .as_ref()
                .is_none_or(|test| self.passes(test) == Some(false))
    }

    fn passes(&self, test: &DeviceTest) -> Option<bool> {
        let (kind, vendor) = match (self.device, self.gpu) {
            (Some(device), _) => (device.device.kind, device.vendor()),
            (None, Some(gpu)) => (DeviceKind::Gpu, gpu.info.vendor),
            (None, None) => (DeviceKind::Cpu, Vendor::Other),
        };
        let family = self.gpu.and_then(|gpu| gpu.family);
        let architecture = family.map_or("", |family| &family.architecture);
        let passes_so_far = any_of(&test.kinds, |it| *it == kind)
            && any_of(&test.vendors, |it| *it == vendor)
            && any_of(&test.runtimes, |id| {
                self.runtime.is_some_and(|it| it.id == *id)
            })
            && any_of(&test.architectures, |it| text::glob_match(it, architecture));
        match self.device {
            Some(device) => Some(passes_so_far && reports_as_in(test, device)),
            None if passes_so_far && test.needs_a_device() => None,
            None => Some(passes_so_far),
        }
    }
}

/// An empty list asks for nothing.
fn any_of<T>(list: &[T], holds: impl Fn(&T) -> bool) -> bool {
    list.is_empty() || list.iter().any(holds)
}

fn is_below<T: PartialOrd>(value: Option<T>, bound: Option<T>) -> bool {
    bound.is_none_or(|bound| value.is_some_and(|value| value < bound))
}

fn reports_as_in(test: &DeviceTest, listed: &ClDevice) -> bool {
    let device = listed.device;
    let has_extension = |name: &String| text::glob_match_any(&test.lacks_extension, name);
    any_of(&test.name, |part| device.name.to_lowercase().contains(part))
        && any_of(&test.version, |part| {
            device.opencl_version.to_lowercase().contains(part)
        })
        && is_below(
            Version::find(&device.opencl_version),
            test.opencl_below.clone(),
        )
        && is_below(
            Version::find(&device.driver_version),
            test.driver_below.clone(),
        )
        && is_below(
            device.global_memory.map(|bytes| bytes >> 20),
            test.memory_below_mib,
        )
        && is_below(
            device.local_memory.map(|bytes| bytes >> 10),
            test.local_memory_below_kib,
        )
        && is_below(device.max_work_group_size, test.work_group_below)
        && !device.extensions.iter().any(has_extension)
        && (!test.lacks_images || device.images != Some(true))
        && (!test.lacks_pci_address || device.pci_address.is_none())
        && (!test.is_embedded || listed.platform.is_embedded)
}

pub fn version_of_application(machine: &Machine) -> Option<Version> {
    let app = machine.facts.app.as_ref()?;
    let of_package = || {
        Some(
            &machine
                .facts
                .packages
                .owner(app.executable.as_ref()?)?
                .version,
        )
    };
    Version::find(app.version.as_ref().or_else(of_package)?)
}

/// False only if the application refuses each runtime that there is for this GPU.
pub fn could_use(machine: &Machine, gpu: &Gpu) -> bool {
    let (Some(profile), Some(family)) = (machine.profile(), gpu.family) else {
        return true;
    };
    let runtimes = family.runtimes.iter();
    runtimes
        .filter_map(|support| machine.db.runtime(&support.runtime))
        .any(|runtime| {
            Candidate::offered_by(runtime, Some(gpu))
                .refusal(machine, profile)
                .is_none()
        })
}

/// The application's own number for a device.
pub fn number_of(machine: &Machine, profile: &Application, device: &ClDevice) -> usize {
    let is_gpu = |other: &ClDevice| other.device.kind == DeviceKind::Gpu;
    let is_counted = |other: &&ClDevice| match profile.numbering {
        Numbering::All => true,
        Numbering::Gpus => is_gpu(other),
        Numbering::Vendor => is_gpu(other) && other.vendor() == device.vendor(),
        Numbering::PlatformAndKind => {
            other.index.platform == device.index.platform && other.device.kind == device.device.kind
        }
    };
    let earlier = machine
        .devices
        .iter()
        .filter(|other| other.index < device.index);
    profile.first_number + earlier.filter(is_counted).count()
}

pub fn switched_off(
    machine: &Machine,
    profile: &Application,
    device: &ClDevice,
) -> Vec<SwitchedOff> {
    let settings = machine
        .facts
        .app
        .as_ref()
        .and_then(|app| app.settings.known());
    let candidate = Candidate::listed(machine, device);
    let mut switched_off = Vec::new();
    for switch in profile.switches() {
        let key = switch.key.replace("{device}", &name_in_keys(device));
        let value = settings.and_then(|settings| settings.get(&key)).cloned();
        let is_on = match &value {
            Some(list) if switch.lists_ignored => {
                let number = number_of(machine, profile, device).to_string();
                !list.split_whitespace().any(|listed| listed == number)
            }
            Some(value) if is_neither_true_nor_false(switch, value) => switch.starts_on,
            Some(value) => turned_on(switch, value).eq_ignore_ascii_case(value),
            None => switch.starts_on || switch.lists_ignored,
        };
        if !is_on && candidate.fits(&switch.when, &switch.unless) {
            let when_on = turned_on(switch, value.as_deref().unwrap_or_default());
            switched_off.push(SwitchedOff {
                key,
                value,
                value_when_on: (!switch.lists_ignored).then_some(when_on),
            });
        }
    }
    switched_off
}

/// An application takes its default for such a value.
fn is_neither_true_nor_false(switch: &AppSwitch, value: &str) -> bool {
    switch.on == "true" && !["true", "false"].contains(&value.to_lowercase().as_str())
}

fn turned_on(switch: &AppSwitch, value: &str) -> String {
    let Some(position) = switch.word else {
        return switch.on.clone();
    };
    let mut words: Vec<_> = value.split(' ').collect();
    if let Some(word) = words.get_mut(position - 1) {
        *word = &switch.on;
    }
    words.join(" ")
}

/// Mesa puts its versions in brackets, which darktable leaves out.
fn name_in_keys(device: &ClDevice) -> String {
    let mut name = device.device.name.as_str();
    if device
        .runtime
        .is_some_and(|it| [Runtime::RUSTICL, Runtime::CLOVER].contains(&it.id.as_str()))
    {
        name = name.split('(').next().unwrap_or(name);
    }
    let both = format!("{}{name}", device.platform.name).to_lowercase();
    both.replace(|c: char| !c.is_ascii_alphanumeric(), "")
}

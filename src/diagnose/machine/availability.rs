//! Whether each GPU can be expected to work here.

use std::collections::BTreeMap;

use super::{Gpu, Icd, Machine};
use crate::db::{Class, Family, Runtime, Support, variables};
use crate::facts::{Access, Facts, Vendor, Version, text};

/// Whether OpenCL should work on a GPU.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Availability {
    Expected,
    NotAllotted(HiddenBy),
    /// Why no runtime serves it.
    Unsupported(String),
}

/// What keeps a sound GPU from this process on purpose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HiddenBy {
    /// It is bound to a kernel driver that hands it to a virtual machine.
    Passthrough,
    /// It is an SR-IOV function, which is there to be handed to a virtual machine.
    VirtualFunction,
    Container,
    Cgroup,
    /// By a batch system, through this variable.
    Scheduler(&'static str),
}

/// How many of a vendor's GPUs a scheduler or the container hands out.
struct Allowance {
    count: usize,
    set_by: HiddenBy,
}

/// The availability of each GPU that OpenCL does not list, by its index.
/// One that is listed is expected, whatever else is known of it.
pub fn of_unlisted_gpus(machine: &Machine) -> Vec<(usize, Availability)> {
    let facts = machine.facts;
    let (listed, mut unlisted): (Vec<_>, Vec<_>) = machine
        .gpus
        .iter()
        .partition(|gpu| machine.devices_of(gpu.target()).next().is_some());
    let mut allowances = allowances_left(facts, &listed);
    let needed_branch = needed_nvidia_branch(machine);
    // An allowance goes first to the GPUs whose nodes are here.
    unlisted.sort_by_key(|gpu| gpu.own_node().and_then(|path| facts.node(path)).is_none());

    let mut availabilities = Vec::new();
    for gpu in unlisted {
        let mut availability = taken_alone(facts, gpu);
        if needed_branch.is_some_and(|branch| is_dropped_by(gpu, branch)) {
            availability = Availability::Unsupported(message!(machine_gpu_older_than_neighbour));
        }
        // Whoever asks about a service or a snap wants it to have a GPU, though maybe not all of them.
        let is_denied = availability == Availability::NotAllotted(HiddenBy::Cgroup);
        if is_denied && facts.place.is_some() && listed.is_empty() {
            availability = Availability::Expected;
        }
        if is_a_wrong_guess(machine, gpu) {
            availability = Availability::Unsupported(message!(machine_gpu_only_guessed));
        }
        if availability == Availability::Expected
            && let Some(allowance) = allowances.get_mut(&gpu.info.vendor)
        {
            if allowance.count == 0 {
                availability = Availability::NotAllotted(allowance.set_by.clone());
            } else {
                allowance.count -= 1;
            }
        }
        let availability = machine.availability_elsewhere(gpu).unwrap_or(availability);
        availabilities.push((gpu.index, availability));
    }
    availabilities
}

/// WSL2 shows Windows' files for a GPU that is switched off, too old or long gone just as for one
/// that works. Only a sound runtime that finds nothing tells them apart.
fn is_a_wrong_guess(machine: &Machine, gpu: &Gpu) -> bool {
    let facts = machine.facts;
    let reaches_windows = facts
        .node("/dev/dxg")
        .is_some_and(|node| node.access == Access::Granted);
    if !facts.system.wsl || !reaches_windows || !machine.baseline.listed {
        return false;
    }
    let is_sound = |icd: &Icd| {
        icd.is_registered()
            && icd.runtime.is_some_and(Runtime::is_vendors_own)
            && facts.answer(&icd.opening()).is_some()
            && machine.load_error(icd).is_none()
            && machine.unloadable_parts(icd).is_empty()
    };
    let mut answers = facts.probes.iter().map(|probe| &probe.answer);
    machine.icds_for(gpu.target()).any(is_sound)
        && !answers.any(|answer| machine.lists(answer, gpu.target()))
}

/// The oldest branch of NVIDIA's kernel driver that the machine's newest GPU accepts.
fn needed_nvidia_branch<'a>(machine: &Machine<'a>) -> Option<&'a Version> {
    machine
        .gpus
        .iter()
        .filter(|gpu| taken_alone(machine.facts, gpu) == Availability::Expected)
        .filter_map(|gpu| nvidia_support(gpu)?.min.as_ref())
        .max()
}

fn is_dropped_by(gpu: &Gpu, nvidia_branch: &Version) -> bool {
    let dropped_in = nvidia_support(gpu).and_then(|support| support.below.as_ref());
    dropped_in.is_some_and(|dropped_in| dropped_in <= nvidia_branch)
}

fn nvidia_support<'a>(gpu: &Gpu<'a>) -> Option<&'a Support> {
    gpu.family?.support(Runtime::NVIDIA)
}

/// Its availability on Linux, whatever other GPUs there are.
fn taken_alone(facts: &Facts, gpu: &Gpu) -> Availability {
    let Some(family) = gpu.family else {
        return match gpu.info.nvidia_node {
            Some(_) => Availability::Expected,
            None => Availability::Unsupported(message!(machine_gpu_unknown)),
        };
    };
    if family.runtimes.is_empty() {
        return Availability::Unsupported(why_without_runtime(family));
    }
    let kernel_driver = gpu.info.kernel_driver.as_deref();
    if matches!(kernel_driver, Some("vfio-pci" | "pci-stub" | "pciback")) {
        return Availability::NotAllotted(HiddenBy::Passthrough);
    }
    if gpu.info.virtual_function {
        return Availability::NotAllotted(HiddenBy::VirtualFunction);
    }
    let node = gpu.own_node().and_then(|path| facts.node(path));
    if node.is_some_and(|node| node.access == Access::Forbidden) {
        return Availability::NotAllotted(HiddenBy::Cgroup);
    }
    Availability::Expected
}

fn why_without_runtime(family: &Family) -> String {
    if let Some(note) = &family.note {
        return note.into();
    }
    match family.class {
        Class::Management => message!(machine_gpu_is_console),
        Class::Virtual => message!(machine_gpu_is_virtual),
        Class::Discrete | Class::Integrated => message!(machine_gpu_without_runtime),
    }
}

/// What remains of each vendor's allowance after the GPUs that are listed.
fn allowances_left(facts: &Facts, listed: &[&Gpu]) -> BTreeMap<Vendor, Allowance> {
    let mut allowances = BTreeMap::new();
    for vendor in [Vendor::Nvidia, Vendor::Amd, Vendor::Intel, Vendor::Other] {
        if let Some(mut allowance) = tightest_allowance(facts, vendor) {
            let used = listed
                .iter()
                .filter(|gpu| gpu.info.vendor == vendor)
                .count();
            allowance.count = allowance.count.saturating_sub(used);
            allowances.insert(vendor, allowance);
        }
    }
    allowances
}

fn tightest_allowance(facts: &Facts, vendor: Vendor) -> Option<Allowance> {
    let mut allowances = Vec::new();
    if facts.system.scheduler.is_some() {
        for variable in variables::masks_of(vendor) {
            if let Some(mask) = facts.var(variable) {
                allowances.push(Allowance {
                    count: count_in_mask(mask),
                    set_by: HiddenBy::Scheduler(variable),
                });
            }
        }
    }
    if facts.system.container.is_some() {
        allowances.push(Allowance {
            count: count_passed_in(facts, vendor),
            set_by: HiddenBy::Container,
        });
    }
    allowances
        .into_iter()
        .min_by_key(|allowance| allowance.count)
}

/// How many GPUs the value of a variable such as `CUDA_VISIBLE_DEVICES` lets through.
fn count_in_mask(mask: &str) -> usize {
    let (slices, whole_gpus): (Vec<_>, Vec<_>) = mask
        .split(',')
        .filter(|entry| !["", "-1", "NoDevFiles"].contains(&entry.trim()))
        .partition(|entry| entry.starts_with("MIG-"));
    // MIG slices may all be parts of one GPU.
    whole_gpus.len() + slices.len().min(1)
}

/// How many of a vendor's GPUs the container has nodes for.
fn count_passed_in(facts: &Facts, vendor: Vendor) -> usize {
    let count_nodes = |pattern| {
        facts
            .nodes
            .iter()
            .filter(|node| text::glob_match(pattern, &node.path))
            .count()
    };
    if facts.system.wsl {
        return count_nodes("/dev/dxg");
    }
    let render_nodes = facts
        .gpus
        .items()
        .iter()
        .filter(|gpu| gpu.vendor == vendor)
        .filter_map(|gpu| facts.node(gpu.render_node.as_ref()?))
        .count();
    // A shared node alone shows that a GPU was meant to be passed in.
    match vendor {
        Vendor::Nvidia => count_nodes("/dev/nvidia[0-9]*").max(count_nodes("/dev/nvidiactl")),
        Vendor::Amd => render_nodes.max(count_nodes("/dev/kfd")),
        Vendor::Intel => render_nodes,
        Vendor::Other => render_nodes + count_nodes("/dev/mali[0-9]*"),
    }
}

#[cfg(test)]
mod tests {
    use super::count_in_mask;

    #[test]
    fn a_mask_counts_whole_gpus() {
        for (mask, count) in [
            ("0,3", 2),
            ("", 0),
            ("-1", 0),
            ("NoDevFiles", 0),
            ("MIG-a,MIG-b", 1),
            ("GPU-a,MIG-b", 2),
        ] {
            assert_eq!(count_in_mask(mask), count, "{mask}");
        }
    }
}

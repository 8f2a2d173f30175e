//! What a person should know beside the ranking.

use super::fitting::fitting;
use crate::db::{Db, Family, OsTarget, Support};
use crate::diagnose::machine::{Availability, Gpu, Machine};
use crate::facts::{Facts, Version};

pub fn on_macos() -> Vec<String> {
    vec![
        message!(recommend_macos_built_in),
        message!(recommend_macos_limits),
    ]
}

/// `None` for a known release that is still maintained.
pub fn on_system(machine: &Machine) -> Option<String> {
    let os = &machine.os_target;
    let system = &os.name;
    let Some(distribution) = os.distribution else {
        return Some(message!(recommend_unknown_system, system));
    };
    if let Some(release) = os.release {
        if os.newer {
            return Some(message!(
                recommend_system_is_newer,
                system,
                distribution = distribution.name,
                version = release.version
            ));
        }
        let day = os.ended(machine.facts.system.date)?;
        return Some(message!(recommend_system_ended_on, system, day));
    }
    if os.is_rolling() {
        return None;
    }
    // The database lists every release that is still maintained.
    if os.version.is_some() {
        return Some(message!(recommend_system_ended, system));
    }
    Some(message!(
        recommend_unknown_release,
        distribution = distribution.name,
        system
    ))
}

pub fn on_gpu(machine: &Machine, gpu: &Gpu) -> Vec<String> {
    if let Availability::Unsupported(why) = &gpu.availability {
        return vec![why.clone()];
    }
    let Some(family) = gpu.family else {
        return Vec::new();
    };
    let mut notes = Vec::from_iter(family.note.iter().map(String::from));
    if family.catch_all {
        notes.push(message!(
            recommend_gpu_is_newer,
            vendor = family.vendor.name()
        ));
    }
    let running = Version::find(&machine.facts.system.kernel);
    if let Some(needed) = &family.min_kernel
        && running.is_none_or(|running| running < *needed)
    {
        notes.push(message!(recommend_gpu_needs_kernel, version = needed));
    }
    notes
}

/// For a system that has no recipes.
pub fn what_to_install(db: &Db, family: &Family) -> String {
    let runtimes = family
        .runtimes
        .iter()
        .filter_map(|support| runtime_with_needs(db, support))
        .reduce(|list, next| message!(recommend_list_of_runtimes, list, next))
        .unwrap_or_default();
    message!(recommend_install_one_of, runtimes)
}

/// The runtime's name, with the versions and variables that the GPU needs.
fn runtime_with_needs(db: &Db, support: &Support) -> Option<String> {
    let runtime = db.runtime(&support.runtime)?;
    let mut needs = support.requirement();
    for (name, value) in &support.env {
        needs = message!(recommend_needs_variable, needs, name, value);
    }
    Some(format!("{} ({needs})", runtime.name))
}

/// Names a release that has a runtime for the family. `None` where this release has one.
pub fn release_that_works(machine: &Machine, gpu: &Gpu, family: &Family) -> Option<String> {
    // This machine's package lists say nothing of other releases.
    let fresh_install = Facts::default();
    let has_runtime = |release: &OsTarget| {
        let mut runtimes = family.runtimes.iter();
        runtimes.any(|support| {
            !fitting(machine.db, release, &fresh_install, (gpu, family), support).is_empty()
        })
    };
    let here = &machine.os_target;
    if has_runtime(here) {
        return None;
    }
    let system = &here.name;
    let arch = &here.arch;
    let is_maintained = |release: &OsTarget| release.ended(machine.facts.system.date).is_none();
    if let Some(later) = here.upgrades().filter(is_maintained).find(has_runtime) {
        return Some(message!(
            recommend_no_runtime_until,
            system,
            arch,
            release = later.name
        ));
    }
    if let Some(last) = here.releases().filter(has_runtime).last() {
        return Some(message!(
            recommend_no_runtime_since,
            system,
            arch,
            release = last.name
        ));
    }
    Some(message!(recommend_no_runtime_here, system, arch))
}

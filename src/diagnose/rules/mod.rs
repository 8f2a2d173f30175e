//! The rules that turn a machine into findings, with a module for each kind of cause. Pure.

mod access;
mod allotment;
mod containers;
mod crashes;
mod dependencies;
mod duplicates;
mod environment;
mod exits;
mod icd_files;
mod image;
mod kernel_driver;
mod loader;
mod macos;
mod no_devices;
mod nvidia;
mod other_users;
mod package_files;
mod pitfalls;
mod places;
mod policies;
mod program;
mod registration;
mod remedies;
mod reproduction;
mod runtime;
mod session;
mod slowness;
mod smoke;
mod switches;
mod windows;
mod wsl;

pub use dependencies::{missing_file, missing_symbol};
pub use nvidia::{enrolment_steps, options_for_nodes};
pub use program::runtimes_for_32_bits;
pub use smoke::{LINKER_FILES, failure};

use super::{Finding, Impact, Repair};
use crate::diagnose::machine::{ComputeTarget, Gpu, Machine};
use crate::facts::Os;

/// Everything that is wrong with the machine, or worth knowing about it.
pub fn diagnose(machine: &Machine) -> Vec<Finding> {
    let mut findings = match machine.os_target.os() {
        Os::Linux => on_linux(machine),
        Os::Windows => windows::findings(machine),
        Os::Macos => macos::findings(machine),
    };
    findings.extend(pitfalls::findings(machine));
    for gpu in &machine.gpus {
        findings.extend(allotment::finding(machine, gpu));
    }
    let findings = findings
        .into_iter()
        .map(|finding| reproduction::checked(machine, finding))
        .map(|finding| package_files::checked(machine, finding))
        .map(|finding| policies::checked(machine, finding))
        .map(|finding| containers::checked(machine, finding));
    let findings = places::adapted(machine, findings.collect());
    program::added_to(machine, findings)
}

fn on_linux(machine: &Machine) -> Vec<Finding> {
    if let Some(finding) = loader::wrong_libc(machine) {
        return vec![finding];
    }
    let mut findings = loader::findings(machine);
    findings.extend(crashes::findings(machine));
    findings.extend(exits::finding(machine));

    let unlisted = machine.unlisted();
    let file_findings = icd_files::findings(machine, &unlisted);
    for &target in &unlisted {
        let file_at_fault = file_findings
            .iter()
            .any(|finding| finding.impact.covers(target));
        findings.extend(match target {
            ComputeTarget::Image(vendor) => image::findings(machine, vendor, file_at_fault),
            _ => why_unlisted(machine, target, file_at_fault),
        });
    }
    findings.extend(file_findings);

    for device in &machine.devices {
        findings.extend(smoke::finding(machine, device));
    }
    findings.extend(duplicates::findings(machine));
    findings.extend(registration::unused_runtimes(machine, &unlisted));
    findings.extend(switches::hidden_gpu(machine));
    for gpu in &machine.gpus {
        findings.extend(wsl::unconfirmed(machine, gpu));
    }
    findings.extend(other_users::findings(machine));
    for gpu in machine.expected_gpus() {
        if machine.works(gpu.target()) {
            findings.extend(caveats_of_working_gpu(machine, gpu));
        }
    }
    findings
}

fn caveats_of_working_gpu(machine: &Machine, gpu: &Gpu) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(access::only_in_local_login(machine, gpu));
    findings.extend(nvidia::only_as_root(machine, gpu));
    findings.extend(runtime::shortcomings(machine, gpu));
    findings.extend(no_devices::behind_mesa(machine, gpu));
    findings
}

/// Why no device is listed for `target`. With `file_at_fault`, an ICD file is known to be one cause.
fn why_unlisted(machine: &Machine, target: ComputeTarget, file_at_fault: bool) -> Vec<Finding> {
    if !machine.baseline.listed {
        // The listing broke off. A target that some ICD shows alone has no fault of its own.
        let shows_alone = machine
            .registered()
            .any(|icd| machine.showed(&icd.alone(), target));
        if shows_alone {
            return Vec::new();
        }
        return broken_links(machine, target, file_at_fault);
    }
    if !file_at_fault {
        // An experiment that shows the device proves every other link sound.
        let shows_target = |answer| machine.lists(answer, target);
        if let Some(finding) = environment::cause(machine, target.into(), &shows_target) {
            return vec![finding];
        }
    }
    // What the sandbox hides looks as if it were not installed.
    if let Some(finding) = no_devices::sandboxed(machine, target) {
        return vec![finding];
    }
    let mut findings = broken_links(machine, target, file_at_fault);
    if findings.is_empty() && !file_at_fault {
        findings.push(no_devices::finding(machine, target));
    } else {
        findings.extend(no_devices::not_enabled(machine, target, 1));
    }
    findings
}

/// Walks the chain to `target`. Links that do not depend on each other are all checked.
fn broken_links(machine: &Machine, target: ComputeTarget, file_at_fault: bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(gpu) = machine.gpu(target) {
        // Nothing is to be installed for a GPU that its owner has switched off.
        if let Some(finding) = switches::finding(machine, gpu) {
            return vec![finding];
        }
        // Without its kernel driver a GPU has no nodes to look at.
        match kernel_driver::finding(machine, gpu) {
            Some(finding) => findings.push(finding),
            None => findings.extend(access::finding(machine, gpu)),
        }
        findings.extend(wsl::finding(machine, gpu));
    }
    if !file_at_fault {
        findings.extend(runtime::finding(machine, target));
    }
    for icd in machine.icds_for(target) {
        findings.extend(dependencies::load_failure(machine, icd, target));
    }
    findings
}

#[cfg(test)]
mod tests {
    use crate::diagnose::saved_machines::{codes, facts};
    use crate::facts::Code;

    #[test]
    fn independent_links_are_all_reported() {
        let codes = codes(&facts(
            "detection-each_vendors_gpu_is_named_and_gets_its_driver-1",
        ));
        for code in [
            Code::LoaderMissing,
            Code::DeviceNodePermission,
            Code::RuntimeNotInstalled,
        ] {
            assert!(codes.contains(&code), "no {code} among {codes:?}");
        }
    }

    #[test]
    fn a_broken_icd_file_is_not_also_called_a_missing_runtime() {
        let facts = facts("runtimes-a_deleted_driver_is_reinstalled-1");
        assert_eq!(codes(&facts), [Code::IcdPathUnresolvable]);
    }

    #[test]
    fn a_cause_that_an_experiment_proves_is_the_only_finding() {
        let facts = facts("surroundings-a_variable_is_blamed_only_after_a_trial_without_it-1");
        assert_eq!(codes(&facts), [Code::EnvVarInterferes]);
    }
}

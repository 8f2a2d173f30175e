//! A sound, registered ICD that lists no device all the same.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::remedies::{in_kernel_log, in_output, or_switch, package_damage};
use super::{Finding, Repair, access, dependencies, nvidia, runtime};
use crate::db::{Log, Runtime, Workaround};
use crate::diagnose::machine::{ComputeTarget, Gpu, Icd, Machine};
use crate::facts::{Access, Code, Experiment, Observed, Restart, Switch, Vendor, shell, text};

const SMALL_BAR: u64 = 256 << 20;
/// How many ICDs a finding without a cause names.
const MAX_NAMED: usize = 4;

/// Proven causes come first, then what the logs say, then what the database expects.
pub fn finding(machine: &Machine, target: ComputeTarget) -> Finding {
    let icds: Vec<_> = runtime::in_use(machine, target).collect();
    if machine.showed(&Experiment::Again, target) {
        return unknown_cause(machine, &icds, target).did_not_recur();
    }
    proven_cause(machine, &icds, target)
        .or_else(|| logged_cause(machine, &icds, target))
        .or_else(|| likely_cause(machine, &icds, target))
        .unwrap_or_else(|| unknown_cause(machine, &icds, target))
}

fn proven_cause(machine: &Machine, icds: &[&Icd], target: ComputeTarget) -> Option<Finding> {
    // That some lesser runtime could be switched on says nothing about the first one.
    if let Some(finding) = not_enabled(machine, target, 1) {
        return Some(finding);
    }
    if machine.registered().count() > 1
        && let Some(icd) = icds.iter().find(|icd| machine.showed(&icd.alone(), target))
    {
        return Some(conflict(machine, icd, target));
    }
    for icd in icds {
        if proven_workaround(machine, icd, target).is_some()
            && let Some(finding) = skew(machine, icd, target)
        {
            return Some(finding);
        }
    }
    icds.iter().find_map(|icd| cache(machine, icd, target))
}

fn logged_cause(machine: &Machine, icds: &[&Icd], target: ComputeTarget) -> Option<Finding> {
    if let Some(finding) = icds
        .iter()
        .find_map(|icd| printed_cause(machine, icd, target))
    {
        return Some(finding);
    }
    let finding = Finding::from_signature(machine, target, in_kernel_log(machine, target)?);
    Some(or_switch(finding, machine, target))
}

fn likely_cause(machine: &Machine, icds: &[&Icd], target: ComputeTarget) -> Option<Finding> {
    if let Some(gpu) = machine.gpu(target)
        && let Some(finding) = nvidia::uvm(machine, gpu).or_else(|| small_bar(gpu))
    {
        return Some(finding);
    }
    if let Some(finding) = icds.iter().find_map(|icd| skew(machine, icd, target)) {
        return Some(finding);
    }
    for icd in icds {
        if let Some(finding) = dependencies::missing_part(machine, icd, target, false) {
            return Some(finding);
        }
    }
    not_enabled(machine, target, icds.len())
}

/// The GPU works through Mesa, but a program that picks the vendor's platform finds it empty.
pub fn behind_mesa(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    let target = gpu.target();
    // An unknown runtime may be the vendor's.
    if machine
        .devices_of(target)
        .any(|device| device.runtime.is_none_or(Runtime::is_vendors_own))
    {
        return None;
    }
    let icd = runtime::in_use(machine, target)
        .find(|icd| icd.runtime.is_some_and(Runtime::is_vendors_own))?;
    let symptom = message!(no_devices_only_mesa, runtime = icd.name());
    if let Some(finding) = access::for_runtime(machine, gpu, icd.runtime) {
        return Some(finding.with_evidence(symptom));
    }
    let message = format!("{}: {symptom}", gpu.name);
    let icd_file = shell::quote(icd.registered_by[0]);
    let finding = Finding::new(Code::PlatformWithoutDevices, target, gpu.label(), message)
        .advise(message!(no_devices_only_mesa_remedy))
        .command(format!("OCL_ICD_VENDORS={icd_file} cldoctor check"));
    Some(finding)
}

/// For an ICD that lists the device when it is the only one registered.
fn conflict(machine: &Machine, icd: &Icd, target: ComputeTarget) -> Finding {
    let others = machine
        .registered()
        .filter(|other| other.library != icd.library)
        .map(Icd::name)
        .join(", ");
    let message = message!(no_devices_conflict, runtime = icd.name(), others);
    Finding::new(Code::RuntimeConflict, target, icd.name(), message)
        .with_evidence(message!(no_devices_conflict_evidence))
        .advise(message!(no_devices_conflict_remedy))
}

/// One of the `first` few runtimes was seen to list the device once its variables are set.
pub fn not_enabled(machine: &Machine, target: ComputeTarget, first: usize) -> Option<Finding> {
    for icd in runtime::in_use(machine, target).take(first) {
        let Some(runtime) = icd.runtime else {
            continue;
        };
        let missing = machine.missing_variables(runtime, target);
        if machine.showed(&Experiment::With(missing.clone()), target) {
            return Some(needs_variables(machine, runtime, target, &missing));
        }
    }
    None
}

fn needs_variables(
    machine: &Machine,
    runtime: &Runtime,
    target: ComputeTarget,
    missing: &BTreeMap<String, String>,
) -> Finding {
    let code = if runtime.id == Runtime::RUSTICL {
        Code::RusticlNotEnabled
    } else {
        Code::GpuUnsupportedByRuntime
    };
    let values = machine.settings_for(runtime, target);
    let settings = assignments(&values);
    let message = message!(no_devices_not_enabled, runtime = runtime.name, settings);
    let mut finding = Finding::new(code, target, machine.subject(target), message);
    for name in missing.keys() {
        if let Some(value) = machine.facts.var(name) {
            let value = format!("{value:?}");
            finding = finding.with_evidence(message!(no_devices_current_value, name, value));
        }
    }
    let finding = finding
        .with_evidence(message!(no_devices_not_enabled_evidence))
        .command(format!("export {settings}"));

    if machine.facts.user.switched == Some(Switch::Requested) {
        finding.advise(message!(no_devices_set_in_unit, settings))
    } else if are_set_for_logins(machine, missing) {
        finding
            .advise(message!(no_devices_log_in_again))
            .awaits(Restart::Login)
    } else {
        finding
            .advise(message!(no_devices_set_for_logins))
            .repair([Repair::SetVariables(values)])
    }
}

fn are_set_for_logins(machine: &Machine, variables: &BTreeMap<String, String>) -> bool {
    variables.iter().all(|(name, value)| {
        let saved = machine.facts.login_env.get(name);
        saved.is_some_and(|list| list.split(',').any(|entry| entry == value))
    })
}

/// "A=1 B=2".
fn assignments(variables: &BTreeMap<String, String>) -> String {
    variables
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .join(" ")
}

/// PoCL cannot use its cache folder.
pub fn cache(machine: &Machine, icd: &Icd, target: ComputeTarget) -> Option<Finding> {
    if !icd.is(Runtime::POCL) {
        return None;
    }
    let cache = machine.facts.pocl_cache.as_ref()?;
    let problem = cache.problem.as_ref()?;
    let message = message!(no_devices_cache, folder = cache.path);
    let finding = Finding::new(Code::CacheDirUnusable, target, &cache.path, message)
        .with_evidence(problem)
        .advise(message!(no_devices_cache_remedy))
        .command("export POCL_CACHE_DIR=\"$(mktemp -d)\"");
    Some(finding)
}

/// The runtime printed something that the database knows.
fn printed_cause(machine: &Machine, icd: &Icd, target: ComputeTarget) -> Option<Finding> {
    let probe = machine
        .facts
        .answer(&icd.alone())
        .unwrap_or(machine.baseline);
    let signature = *in_output(machine, Log::Driver, &probe.output).first()?;
    let finding = Finding::from_signature(machine, target, signature);
    if finding.code == Code::VendorDependencyMissing
        && let Some(more_exact) = dependencies::missing_part(machine, icd, target, false)
    {
        return Some(more_exact);
    }
    Some(finding)
}

fn small_bar(gpu: &Gpu) -> Option<Finding> {
    let needs_large_bar = gpu.info.vendor == Vendor::Intel
        && !gpu.is_integrated()
        && gpu.info.kernel_driver.as_deref() == Some("xe");
    let size = gpu.info.largest_bar?;
    if !needs_large_bar || size > SMALL_BAR {
        return None;
    }
    let message = message!(no_devices_small_bar);
    let finding = Finding::new(Code::FirmwareOrTopology, gpu.target(), gpu.label(), message)
        .with_evidence(message!(
            no_devices_small_bar_evidence,
            size = text::size(size)
        ))
        .advise(message!(no_devices_small_bar_remedy));
    Some(finding)
}

/// cldoctor itself runs in a Flatpak or a snap.
pub fn sandboxed(machine: &Machine, target: ComputeTarget) -> Option<Finding> {
    let sandbox = machine.facts.system.sandbox?;
    let message = message!(no_devices_sandbox, sandbox);
    let finding = Finding::new(
        Code::ConfinedProcess,
        target,
        machine.subject(target),
        message,
    );
    Some(finding.advise(message!(no_devices_check_from_outside)))
}

/// The runtime's workaround, if the device is listed with it and not without.
fn proven_workaround<'a>(
    machine: &Machine<'a>,
    icd: &Icd,
    target: ComputeTarget,
) -> Option<&'a Workaround> {
    let workaround = machine.db.workaround(icd.runtime?)?;
    let is_listed_with = machine.showed(&Experiment::With(workaround.env.clone()), target);
    let is_listed_without = machine.devices_of(target).next().is_some();
    if is_listed_with && !is_listed_without {
        Some(workaround)
    } else {
        None
    }
}

/// This version of the runtime does not work with this kernel or GPU.
pub fn skew(machine: &Machine, icd: &Icd, target: ComputeTarget) -> Option<Finding> {
    let gpu = machine.gpu(target)?;
    let runtime = machine.describe(icd);
    let finding = if let Some(workaround) = proven_workaround(machine, icd, target) {
        let message = message!(no_devices_too_old_for_kernel, runtime);
        Finding::new(Code::RuntimeVersionSkew, target, gpu.label(), message)
            .with_evidence(message!(no_devices_workaround_evidence))
            .advise(message!(
                no_devices_workaround_remedy,
                version = workaround.fixed_in
            ))
            .command(format!("export {}", assignments(&workaround.env)))
    } else {
        let bad = runtime::known_bad(machine, icd, gpu)?;
        let message = format!("{runtime}: {}", bad.problem);
        Finding::new(Code::RuntimeVersionSkew, target, gpu.label(), message)
            .with_evidence(message!(no_devices_known_fault, source = bad.source))
            .advise(&bad.remedy)
    };
    let kernel = &machine.facts.system.kernel;
    let finding = finding.with_evidence(message!(no_devices_running_kernel, kernel));
    Some(or_switch(finding, machine, target))
}

fn unknown_cause(machine: &Machine, icds: &[&Icd], target: ComputeTarget) -> Finding {
    let named = &icds[..icds.len().min(MAX_NAMED)];
    let runtimes = named
        .iter()
        .map(|icd| machine.describe(icd))
        .reduce(|runtimes, next| message!(no_devices_runtime_list, runtimes, next))
        .unwrap_or_default();
    let message = match machine.gpu(target) {
        Some(gpu) => message!(no_devices_unknown_for_gpu, runtimes, gpu = gpu.name),
        None => message!(no_devices_unknown_for_machine, runtimes),
    };
    let mut finding = Finding::new(
        Code::PlatformWithoutDevices,
        target,
        machine.subject(target),
        message,
    )
    .with_all_evidence(named.iter().map(|icd| describe_platform(machine, icd)))
    .with_all_evidence(node_failures(machine))
    .with_output(machine.baseline)
    .with_kernel_log(machine, target, None);

    // Reinstalling NVIDIA's libraries can upgrade them under the running kernel driver.
    if let Some(icd) = icds
        .iter()
        .find(|icd| should_have_a_device(machine, icd, target))
        && !icd.is(Runtime::NVIDIA)
        && let Some(owner) = machine.facts.packages.owner(&icd.library.real_path)
    {
        // Nothing points to the package, so it is only a suspect until it has been verified.
        finding.suspects.push(owner.name.clone());
        if machine.facts.packages.damaged.contains_key(&owner.name)
            && let Some(damage) = package_damage(machine, &icd.library.real_path)
        {
            return finding.reinstall_damaged(damage);
        }
    }

    // Rusticl and runtimes for absent hardware are no reason to go without a CPU runtime.
    let has_cpu_runtime = icds
        .iter()
        .any(|icd| icd.runtime.is_some_and(Runtime::is_cpu));
    if target == ComputeTarget::Cpu && !has_cpu_runtime {
        return finding.install_runtime(machine, target);
    }
    let finding = if matches!(machine.facts.kernel.log, Observed::Unreadable(_)) {
        finding
            .advise(message!(no_devices_check_with_sudo))
            .command(shell::command_line(&[
                "sudo",
                machine.facts.own_program(),
                "check",
            ]))
    } else {
        finding
            .advise(message!(no_devices_try_another))
            .command("cldoctor recommend")
    };
    or_switch(finding, machine, target)
}

/// Rusticl has one for the CPU only if it is switched on.
fn should_have_a_device(machine: &Machine, icd: &Icd, target: ComputeTarget) -> bool {
    icd.runtime
        .is_some_and(|runtime| machine.missing_variables(runtime, target).is_empty())
}

fn describe_platform(machine: &Machine, icd: &Icd) -> String {
    match machine.platform_of(icd) {
        Some(platform) => message!(
            no_devices_platform_devices,
            platform = format!("{:?}", platform.name),
            count = platform.devices.len()
        ),
        None => message!(no_devices_no_platform, library = icd.library.path),
    }
}

fn node_failures(machine: &Machine) -> Vec<String> {
    let Some(probe) = machine.facts.answer(&Experiment::Nodes) else {
        return Vec::new();
    };
    let mut failures = Vec::new();
    for (path, access) in &probe.nodes {
        if let Access::Failed(error) = access {
            failures.push(message!(no_devices_node_fails, path, error));
        }
    }
    failures
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{self, DB, facts};
    use crate::facts::{Device, DeviceKind, Facts, Platform, Sandbox};

    const RUSTICL_OFF: &str = "runtimes-rusticl_is_switched_on-1";
    const OLD_INTEL: &str = "runtimes-an_old_intel_runtime_on_a_new_kernel_is_a_known_fault-2";
    const UNEXPLAINED: &str = "kernel-a_small_bar_is_fatal_on_xe_only-2";

    /// Why the first GPU has no device.
    fn cause(facts: &Facts) -> Code {
        finding(&Machine::new(facts, &DB), ComputeTarget::Gpu(0)).code
    }

    /// Adds an experiment that lists the Intel GPU of `facts`.
    fn add_successful_probe(facts: &mut Facts, experiment: Experiment) {
        let mut probe = facts.probes[0].clone();
        probe.experiment = experiment;
        probe.answer.listed = true;
        probe.answer.platforms = vec![Platform {
            devices: vec![Device {
                kind: DeviceKind::Gpu,
                vendor_id: 0x8086,
                ..Default::default()
            }],
            ..Default::default()
        }];
        facts.probes.insert(0, probe);
    }

    #[test]
    fn rusticl_is_switched_on_for_logins() {
        let finding = saved_machines::finding(&facts(RUSTICL_OFF), Code::RusticlNotEnabled);
        let variables = [("RUSTICL_ENABLE".into(), "llvmpipe".into())].into();
        assert_eq!(finding.repairs(), [Repair::SetVariables(variables)]);
    }

    #[test]
    fn a_variable_that_is_saved_already_awaits_a_login() {
        let mut facts = facts(RUSTICL_OFF);
        facts
            .login_env
            .insert("RUSTICL_ENABLE".into(), "iris,llvmpipe".into());
        let remedy = saved_machines::finding(&facts, Code::RusticlNotEnabled)
            .remedy
            .unwrap();
        assert_eq!(remedy.awaits, Some(Restart::Login));
        assert_eq!(remedy.repairs, []);
    }

    #[test]
    fn a_service_gets_no_variable_for_logins() {
        let mut facts = facts(RUSTICL_OFF);
        facts.user.switched = Some(Switch::Requested);
        let finding = saved_machines::finding(&facts, Code::RusticlNotEnabled);
        assert_eq!(finding.repairs(), []);
    }

    #[test]
    fn a_workaround_is_offered_only_once_it_is_proven() {
        let mut facts = facts(OLD_INTEL);
        let commands = |facts: &Facts| {
            saved_machines::finding(facts, Code::RuntimeVersionSkew)
                .remedy
                .unwrap()
                .commands
        };
        assert!(commands(&facts).is_empty());
        let variables = DB.workaround_variables(DB.runtime("intel-neo").unwrap());
        add_successful_probe(&mut facts, Experiment::With(variables));
        assert_eq!(
            commands(&facts),
            ["export NEOReadDebugKeys=1 OverrideGpuAddressSpace=48"]
        );
    }

    #[test]
    fn the_only_icd_is_in_conflict_with_none() {
        let mut facts = facts(UNEXPLAINED);
        let alone = Machine::new(&facts, &DB)
            .registered()
            .next()
            .unwrap()
            .alone();
        add_successful_probe(&mut facts, alone);
        assert_eq!(cause(&facts), Code::PlatformWithoutDevices);
    }

    #[test]
    fn a_small_bar_matters_on_xe_only() {
        let on_xe = facts("kernel-a_small_bar_is_fatal_on_xe_only-1");
        assert_eq!(cause(&on_xe), Code::FirmwareOrTopology);
        assert_eq!(cause(&facts(UNEXPLAINED)), Code::PlatformWithoutDevices);
    }

    #[test]
    fn a_sandbox_is_blamed_for_the_runtime_that_it_hides() {
        let mut facts = facts(UNEXPLAINED);
        facts.vendor_folders.clear();
        facts.libraries.clear();
        facts.system.sandbox = Some(Sandbox::Snap);
        let mut codes = crate::diagnose::saved_machines::codes(&facts);
        codes.dedup();
        assert_eq!(codes, [Code::ConfinedProcess]);
    }

    #[test]
    fn an_unusable_cache_folder_is_the_subject() {
        let facts = facts("runtimes-pocl_without_a_usable_cache_folder_says_so-1");
        let finding = saved_machines::finding(&facts, Code::CacheDirUnusable);
        assert_eq!(finding.subject, facts.pocl_cache.unwrap().path);
    }
}

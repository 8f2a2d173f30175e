//! NVIDIA's kernel driver: absent, unsigned, out of step with its libraries, or without its nodes.

use itertools::Itertools;

use super::kernel_driver::{ModeSetting, forbidden, unbound};
use super::remedies::{and_list, in_kernel_log};
use super::{Finding, Impact, Repair};
use crate::db::{KeyProgram, Runtime};
use crate::diagnose::machine::{Gpu, Machine};
use crate::diagnose::recommend::advise;
use crate::facts::{
    Access, Code, Experiment, Facts, GpuInfo, KeyState, ModuleFile, Nvidia, Os, Restart,
    Signatures, Vendor, Version, shell,
};

const MODULE: &str = "nvidia";
/// The signature for a module that an enrolled key does not help.
const UNSIGNED: &str = "module-unsigned";
const UVM_NODE: &str = "/dev/nvidia-uvm";

/// What a person does at the next boot to enrol a key for Secure Boot.
pub fn enrolment_steps() -> String {
    message!(nvidia_enrolment_steps)
}

/// What is wrong with the kernel driver of an NVIDIA GPU that OpenCL does not list.
pub fn finding(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    if !is_bound(gpu) && !machine.is_guest() {
        return Some(why_unbound(machine, gpu));
    }
    if let Some(finding) = version_mismatch(machine, gpu) {
        return Some(finding);
    }
    if let Some(finding) = no_fabric_manager(machine, gpu) {
        return Some(finding);
    }
    if let Some(finding) = partitioned(machine, gpu) {
        return Some(finding);
    }
    // Root or a setuid helper makes the node on first use, so its absence proves nothing yet.
    if has_setuid_helper(machine.facts) || machine.facts.user.root {
        return None;
    }
    uvm(machine, gpu)
}

/// What has `nvidia-modprobe` create the control node, whose number is 255, and one for each GPU.
pub fn options_for_nodes(gpus: &[GpuInfo]) -> String {
    let count = gpus
        .iter()
        .filter(|gpu| gpu.vendor == Vendor::Nvidia)
        .count();
    let numbers = [255].into_iter().chain(0..count);
    numbers.map(|number| format!("-c {number}")).join(" ")
}

/// The device nodes through which NVIDIA's runtime reaches this GPU.
pub fn nodes<'a>(gpu: &'a Gpu) -> Vec<&'a str> {
    let mut paths = vec!["/dev/nvidiactl", UVM_NODE];
    paths.extend(gpu.own_node());
    paths
}

/// Whether NVIDIA's kernel driver, and not udev, makes this node and sets its mode.
pub fn is_node(path: &str) -> bool {
    path.starts_with("/dev/nvidia")
}

fn is_bound(gpu: &Gpu) -> bool {
    gpu.info.kernel_driver.as_deref() == Some(MODULE)
}

fn has_setuid_helper(facts: &Facts) -> bool {
    facts.kernel.nvidia.modprobe_setuid == Some(true)
}

fn why_unbound(machine: &Machine, gpu: &Gpu) -> Finding {
    if let Some(finding) = forbidden(machine, gpu, MODULE, ModeSetting::Optional) {
        return finding;
    }
    if let Some(finding) = unsupported_version(machine, gpu) {
        return finding;
    }
    let Some(module) = &machine.facts.kernel.nvidia.module else {
        return no_module(machine, gpu);
    };
    if let Some(finding) = refused_by_secure_boot(machine.facts, gpu, module) {
        return finding;
    }
    if module.installed_since_boot {
        return unbound(gpu, message!(nvidia_module_awaits_boot))
            .advise(message!(nvidia_reboot))
            .awaits(Restart::Reboot);
    }
    if let Some(signature) = in_kernel_log(machine, gpu.target()) {
        let finding = Finding::from_signature(machine, gpu.target(), signature);
        // The kernel does not say which module it has refused.
        let has_trusted_key = machine.facts.kernel.signing_key == Some(KeyState::Enrolled);
        let is_trusted =
            is_distributions_own(module) || (has_trusted_key && signature.0.id != UNSIGNED);
        if finding.code != Code::SecureBootBlocksModule || !is_trusted {
            return finding;
        }
    }
    if let Some(finding) = key_out_of_sight(machine, gpu, module) {
        return finding;
    }
    installed_but_idle(machine.facts, gpu)
}

/// Only root can see whether akmods' key is enrolled. A missed enrolment is by far the likeliest
/// cause, and the advice for any other would take nouveau away too.
fn key_out_of_sight(machine: &Machine, gpu: &Gpu, module: &ModuleFile) -> Option<Finding> {
    let facts = machine.facts;
    let is_closed =
        machine.os_target.signing()?.program == KeyProgram::Kmodgenca && !facts.user.root;
    if !needs_our_key(facts, module) || !is_closed || facts.kernel.signing_key.is_some() {
        return None;
    }
    let finding = blocked_by_secure_boot(gpu, message!(nvidia_key_probably_not_enrolled))
        .with_evidence(message!(
            nvidia_only_root_sees_key,
            program = shell::quote(machine.facts.own_program())
        ))
        .advise(message!(
            nvidia_queue_key,
            steps = enrolment_steps(),
            program = shell::quote(machine.facts.own_program())
        ));
    Some(finding.repair([Repair::EnrolKey]))
}

/// What a distribution ships under kernel/ it has signed itself.
fn is_distributions_own(module: &ModuleFile) -> bool {
    module.path.contains("/kernel/")
}

fn needs_our_key(facts: &Facts, module: &ModuleFile) -> bool {
    facts.kernel.signatures() == Signatures::Enrollable && !is_distributions_own(module)
}

fn blocked_by_secure_boot(gpu: &Gpu, message: String) -> Finding {
    Finding::new(
        Code::SecureBootBlocksModule,
        gpu.target(),
        gpu.label(),
        message,
    )
    .with_evidence(message!(nvidia_secure_boot_is_on))
}

fn partitioned(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    let address = gpu.info.pci_address.as_ref()?;
    if !machine.facts.kernel.nvidia.partitioned.contains(address) {
        return None;
    }
    let message = message!(nvidia_partitioned, gpu = gpu.name);
    let finding = Finding::new(Code::GpuPartitioned, gpu.target(), gpu.label(), message)
        .with_evidence(message!(nvidia_mig_is_enabled))
        .advise(message!(nvidia_choose_instance))
        .command("nvidia-smi -L");
    Some(finding)
}

fn no_fabric_manager(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    let nvidia = &machine.facts.kernel.nvidia;
    if !nvidia.nvswitch || nvidia.has_fabric_manager || machine.is_guest() {
        return None;
    }
    let message = message!(nvidia_no_fabric_manager);
    let finding = Finding::new(
        Code::FabricManagerMissing,
        gpu.target(),
        gpu.label(),
        message,
    )
    .advise(message!(nvidia_install_fabric_manager));
    let advice = advise(machine, gpu.target());
    let has_package = advice.best().is_some_and(|choice| {
        let driver = choice.recipe.kernel.as_ref();
        choice.is_automatic(&machine.os_target)
            && driver.is_some_and(|driver| !driver.fabric_manager.is_empty())
    });
    Some(finding.repair(has_package.then_some(Repair::Runtime(gpu.target()))))
}

/// The running module is of a version that does not drive this GPU, and no other awaits a reboot.
fn unsupported_version(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    let nvidia = &machine.facts.kernel.nvidia;
    let support = gpu.family?.support(Runtime::NVIDIA)?;
    let version = Version::find(nvidia.loaded_version.as_ref()?)?;
    let module = nvidia.module.as_ref();
    let is_replaced = module.is_some_and(|module| module.installed_since_boot);
    if support.accepts(&version) || is_replaced {
        return None;
    }
    let requirement = support.requirement();
    let why = message!(nvidia_module_unsupported, version, requirement);
    Some(unbound(gpu, why).install_runtime(machine, gpu.target()))
}

fn no_module(machine: &Machine, gpu: &Gpu) -> Finding {
    let kernel = machine.facts.boot_kernel();
    let why = match &machine.facts.kernel.nvidia.dkms_version {
        Some(version) => message!(nvidia_module_never_built, version, kernel),
        None => message!(nvidia_module_not_installed),
    };
    unbound(gpu, why).install_runtime(machine, gpu.target())
}

fn refused_by_secure_boot(facts: &Facts, gpu: &Gpu, module: &ModuleFile) -> Option<Finding> {
    if !needs_our_key(facts, module) {
        return None;
    }
    let blocked = |message| blocked_by_secure_boot(gpu, message);
    let finding = match facts.kernel.signing_key? {
        KeyState::Enrolled => return None,
        KeyState::Queued => blocked(message!(nvidia_key_queued))
            .advise(message!(nvidia_reboot_to_enrol, steps = enrolment_steps()))
            .awaits(Restart::Reboot),
        KeyState::NotEnrolled => blocked(message!(nvidia_key_not_enrolled))
            .advise(message!(
                nvidia_queue_key,
                steps = enrolment_steps(),
                program = shell::quote(facts.own_program())
            ))
            .repair([Repair::EnrolKey]),
    };
    Some(finding)
}

/// The module was installed before this boot, and the kernel log does not say why it is unused.
fn installed_but_idle(facts: &Facts, gpu: &Gpu) -> Finding {
    let running = &facts.system.kernel;
    let next = facts.boot_kernel();
    if next != running {
        return unbound(gpu, message!(nvidia_module_for_other_kernel, next, running))
            .advise(message!(nvidia_boot_other_kernel, next, running));
    }
    if let Some(other) = &gpu.info.kernel_driver {
        let command =
            format!("echo blacklist {other} | sudo tee /etc/modprobe.d/blacklist-{other}.conf");
        return unbound(gpu, message!(nvidia_other_took_gpu, other))
            .advise(message!(nvidia_blacklist_other, other))
            .command(command);
    }
    let mut finding = unbound(gpu, message!(nvidia_module_not_loaded));
    if facts.kernel.signatures() != Signatures::NotEnforced {
        finding = finding.with_evidence(message!(nvidia_secure_boot_may_refuse));
    }
    finding
        .advise(message!(nvidia_load_module))
        .command("sudo modprobe nvidia")
}

fn version_mismatch(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    let nvidia = &machine.facts.kernel.nvidia;
    let module_version = Version::find(nvidia.loaded_version.as_ref()?)?;
    let icd = machine.icds.iter().find(|icd| icd.is(Runtime::NVIDIA))?;
    let library_version = machine.version_of(icd)?;
    if library_version == module_version {
        return None;
    }
    let message = message!(nvidia_versions_differ, module_version, library_version);
    let finding = Finding::new(
        Code::NvidiaVersionMismatch,
        gpu.target(),
        gpu.label(),
        message,
    )
    .with_evidence(&icd.library.real_path);
    if machine.is_guest() {
        return Some(finding.advise(message!(nvidia_remove_libraries_from_image)));
    }
    if reboot_loads_version(nvidia, &library_version) {
        let finding = finding.advise(message!(nvidia_reboot_after_update));
        return Some(finding.awaits(Restart::Reboot));
    }
    Some(finding.advise(message!(nvidia_upgrade_all_packages)))
}

fn reboot_loads_version(nvidia: &Nvidia, wanted: &Version) -> bool {
    let Some(module) = &nvidia.module else {
        return false;
    };
    match nvidia.dkms_version.as_deref().and_then(Version::find) {
        Some(on_disk) => on_disk == *wanted,
        // Only DKMS tells the version, so any module that is new since the boot is taken for it.
        None => module.installed_since_boot,
    }
}

/// A node that NVIDIA's runtime needs is missing, or the one for unified memory is broken.
pub fn uvm(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    let facts = machine.facts;
    if gpu.info.vendor != Vendor::Nvidia || facts.system.os != Os::Linux {
        return None;
    }
    let about = |message| {
        Finding::new(
            Code::NvidiaUvmUnavailable,
            gpu.target(),
            gpu.label(),
            message,
        )
    };
    if let Some(probe) = facts.answer(&Experiment::Nodes)
        && let Some(Access::Failed(error)) = probe.nodes.get(UVM_NODE)
    {
        let finding = about(message!(
            nvidia_uvm_cannot_be_opened,
            node = UVM_NODE,
            error
        ))
        .advise(message!(nvidia_reload_uvm))
        .command("sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm");
        return Some(finding);
    }
    if machine.is_guest() || facts.system.private_devices {
        return None;
    }
    let mut missing = nodes(gpu);
    missing.retain(|path| facts.node(path).is_none());
    if missing.is_empty() {
        return None;
    }
    let finding = about(message!(
        nvidia_nodes_missing,
        nodes = and_list(&missing),
        count = missing.len()
    ));
    Some(advise_creating_nodes(finding, facts))
}

/// Root's probe creates the node itself, which hides the fault until the next boot.
pub fn only_as_root(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    let facts = machine.facts;
    if !facts.user.root || !is_bound(gpu) || machine.is_guest() {
        return None;
    }
    if facts.node(UVM_NODE).is_some() || has_setuid_helper(facts) {
        return None;
    }
    let message = message!(nvidia_uvm_made_by_check, node = UVM_NODE);
    let finding = Finding::new(
        Code::NvidiaUvmUnavailable,
        Impact::None,
        gpu.label(),
        message,
    );
    Some(advise_creating_nodes(finding, facts))
}

fn advise_creating_nodes(finding: Finding, facts: &Facts) -> Finding {
    let nvidia = &facts.kernel.nvidia;
    let mut evidence = Vec::new();
    if !nvidia.uvm_loaded {
        evidence.push(message!(nvidia_uvm_not_loaded));
    }
    match nvidia.modprobe_setuid {
        None => evidence.push(message!(nvidia_modprobe_not_installed)),
        Some(false) => evidence.push(message!(nvidia_modprobe_not_setuid)),
        Some(true) => {}
    }
    finding
        .with_all_evidence(evidence)
        .advise(message!(nvidia_create_uvm_at_boot))
        .command("sudo nvidia-modprobe -u -c 0")
        .command(format!(
            "sudo nvidia-modprobe {}",
            options_for_nodes(facts.gpus.items())
        ))
        .repair([Repair::LoadUvm])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{self, DB};

    const KEY_NOT_ENROLLED: &str = "kernel-secure_boot_is_blamed_only_when_it_refused_the_module-2";
    const NO_UVM_NODE: &str = "access-a_missing_uvm_node_is_created_now_and_at_boot-1";

    fn of_first_gpu(facts: &Facts) -> Option<Finding> {
        let machine = Machine::new(facts, &DB);
        finding(&machine, &machine.gpus[0])
    }

    fn with_module(path: &str, key: KeyState) -> Finding {
        let mut facts = saved_machines::facts(KEY_NOT_ENROLLED);
        facts.kernel.log = Default::default();
        facts.kernel.signing_key = Some(key);
        facts.kernel.nvidia.module = Some(ModuleFile {
            path: path.into(),
            installed_since_boot: false,
        });
        of_first_gpu(&facts).unwrap()
    }

    #[test]
    fn a_key_is_queued_once_and_then_awaits_the_reboot() {
        let path = "/lib/modules/6.1/updates/dkms/nvidia.ko";
        assert_eq!(
            with_module(path, KeyState::NotEnrolled).repairs(),
            [Repair::EnrolKey]
        );

        let queued = with_module(path, KeyState::Queued);
        assert_eq!(queued.code, Code::SecureBootBlocksModule);
        assert_eq!(queued.repairs(), []);
        assert_eq!(queued.remedy.unwrap().awaits, Some(Restart::Reboot));

        assert_eq!(
            with_module(path, KeyState::Enrolled).code,
            Code::KernelDriverNotBound
        );
    }

    #[test]
    fn secure_boot_is_not_blamed_where_the_kernel_takes_any_module() {
        let mut facts = saved_machines::facts(KEY_NOT_ENROLLED);
        facts.kernel.log = Default::default();
        facts.kernel.signing_key = Some(KeyState::NotEnrolled);
        assert_eq!(
            of_first_gpu(&facts).unwrap().code,
            Code::SecureBootBlocksModule
        );
        facts.kernel.signatures = Some(Signatures::NotEnforced);
        assert_eq!(
            of_first_gpu(&facts).unwrap().code,
            Code::KernelDriverNotBound
        );
    }

    #[test]
    fn a_user_who_cannot_see_akmods_key_is_not_told_to_blacklist_nouveau() {
        let mut facts = saved_machines::facts(KEY_NOT_ENROLLED);
        facts.system.release = crate::facts::OsRelease {
            id: "fedora".into(),
            version: Some("44".into()),
            ..Default::default()
        };
        facts.kernel.log = Default::default();
        facts.kernel.signing_key = None;
        facts.user.root = false;
        facts
            .kernel
            .nvidia
            .module
            .as_mut()
            .unwrap()
            .installed_since_boot = false;
        assert_eq!(of_first_gpu(&facts).unwrap().repairs(), [Repair::EnrolKey]);
    }

    #[test]
    fn an_nvswitch_board_needs_fabric_manager() {
        let mut facts = saved_machines::facts(NO_UVM_NODE);
        facts.kernel.nvidia.nvswitch = true;
        assert_eq!(
            of_first_gpu(&facts).unwrap().code,
            Code::FabricManagerMissing
        );
        facts.kernel.nvidia.has_fabric_manager = true;
        assert!(!saved_machines::codes(&facts).contains(&Code::FabricManagerMissing));
    }

    #[test]
    fn a_distributions_own_module_needs_no_key() {
        let finding = with_module("/lib/modules/6.1/kernel/nvidia.ko", KeyState::NotEnrolled);
        assert_eq!(finding.code, Code::KernelDriverNotBound);
    }

    #[test]
    fn a_reboot_mends_a_mismatch_only_if_the_module_on_disk_fits() {
        let library = Version::find("550.163.01").unwrap();
        for (dkms_version, installed_since_boot, mends) in [
            (Some("550.163.01"), false, true),
            (Some("535.216.01"), true, false),
            (None, true, true),
            (None, false, false),
        ] {
            let nvidia = Nvidia {
                dkms_version: dkms_version.map(Into::into),
                module: Some(ModuleFile {
                    installed_since_boot,
                    ..ModuleFile::default()
                }),
                ..Nvidia::default()
            };
            assert_eq!(reboot_loads_version(&nvidia, &library), mends, "{nvidia:?}");
        }
    }

    #[test]
    fn a_missing_uvm_node_is_no_cause_where_a_helper_would_make_it() {
        let mut facts = saved_machines::facts(NO_UVM_NODE);
        facts.user.root = false;
        assert_eq!(of_first_gpu(&facts).unwrap().repairs(), [Repair::LoadUvm]);
        facts.kernel.nvidia.modprobe_setuid = Some(true);
        assert!(of_first_gpu(&facts).is_none());
    }

    #[test]
    fn root_is_warned_of_a_uvm_node_that_only_its_probe_made() {
        let mut facts = saved_machines::facts(NO_UVM_NODE);
        for (root, impact) in [(true, Some(Impact::None)), (false, None)] {
            facts.user.root = root;
            let machine = Machine::new(&facts, &DB);
            let warning = only_as_root(&machine, &machine.gpus[0]);
            assert_eq!(warning.map(|finding| finding.impact), impact);
        }
    }
}

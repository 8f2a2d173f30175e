//! Plans for saved machines.

use super::*;
use crate::db::Builder;
use crate::diagnose::saved_machines::{self, DB};
use crate::diagnose::verdict::judge;
use crate::facts::{Facts, IcdFault, Inventory, KeyState, Observed};
use crate::fix::actions::{LoadUvm, MakeKey, QueueKey, Recover, VerifyModule};
use crate::messages::Language;

const BARE: &str = "detection-a_bare_machine_lacks_the_loader_and_a_driver-1";
const BARE_NVIDIA: &str = "detection-each_vendors_gpu_is_named_and_gets_its_driver-3";
const CPU_RUNTIME: Repair = Repair::Runtime(ComputeTarget::Cpu);

fn plan_for<'a>(facts: &'a Facts, repairs: &[&Repair]) -> Plan<'a> {
    let machine = Machine::new(facts, &DB);
    for_repairs(&machine, repairs, &[], &RuntimeOverrides::default()).unwrap()
}

fn plan_for_gpu(facts: &Facts) -> Plan<'_> {
    let machine = Machine::new(facts, &DB);
    let gpu = machine.expected_gpus().next().unwrap().target();
    plan_for(facts, &[&Repair::Runtime(gpu)])
}

fn actions(plan: &Plan) -> Vec<Action> {
    plan.steps.iter().map(|step| step.action.clone()).collect()
}

fn transactions(plan: &Plan) -> Vec<Transaction> {
    let transactions = plan.steps.iter().filter_map(|step| match &step.action {
        Action::Install(install) => Some(install.whole()),
        _ => None,
    });
    transactions.collect()
}

fn inventory(facts: &mut Facts) -> &mut Inventory {
    match &mut facts.packages.inventory {
        Some(Observed::Known(inventory)) => inventory,
        _ => panic!("the saved machine has no inventory"),
    }
}

#[test]
fn every_saved_machine_gets_the_same_verdict_commands_and_files_in_every_language() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/replay/machines");
    for file in std::fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        let facts = saved_machines::facts(path.file_stem().unwrap().to_str().unwrap());
        let decisions = || {
            let machine = Machine::new(&facts, &DB);
            let verdict = judge(
                &machine,
                saved_machines::findings(&facts),
                &Default::default(),
            )
            .unwrap();
            let plan = plan(&machine, &verdict, &RuntimeOverrides::default()).unwrap();
            let codes = Vec::from_iter(
                verdict
                    .findings
                    .iter()
                    .map(|(severity, it)| (*severity, it.code)),
            );
            let steps = plan.steps.into_iter().map(|step| {
                let contents =
                    Vec::from_iter(step.operations.writes.into_iter().map(|it| it.content));
                (step.operations.commands, contents, step.consent)
            });
            (verdict.ready, codes, Vec::from_iter(steps))
        };
        let english = decisions();
        for language in Language::all() {
            assert_eq!(language.during(decisions), english, "{}", path.display());
        }
    }
}

#[test]
fn a_bare_machine_gets_pocl_and_the_loader() {
    let facts = saved_machines::facts(BARE);
    let plan = plan_for(&facts, &[&CPU_RUNTIME]);
    assert!(matches!(
        actions(&plan)[..],
        [Action::Refresh(_), Action::Install(_)]
    ));
    assert_eq!(
        transactions(&plan)[0].packages,
        ["pocl-opencl-icd", "ocl-icd-libopencl1"]
    );
    assert!(!plan.steps[1].provisional);
    assert!(plan.consent().is_empty());
}

#[test]
fn a_runtime_whose_packages_are_there_without_its_icd_is_reinstalled() {
    let mut facts = saved_machines::facts(BARE);
    inventory(&mut facts)
        .installed
        .insert("pocl-opencl-icd".into(), "3.1".into());
    let plan = plan_for(&facts, &[&CPU_RUNTIME]);
    let reinstallation = transactions(&plan).pop().unwrap();
    assert!(reinstallation.reinstall);
    assert_eq!(reinstallation.packages, ["pocl-opencl-icd"]);
    assert_eq!(plan.unverified, ["pocl-opencl-icd"]);
}

#[test]
fn a_broken_package_database_is_mended_only_if_cldoctor_broke_it() {
    let mut facts = saved_machines::facts(BARE);
    inventory(&mut facts).broken = Some("dpkg was interrupted".into());
    let share_nodes = Repair::Action {
        code: crate::facts::Code::DeviceNodePermission,
        subject: "render".into(),
    };
    let plan = plan_for(&facts, &[&CPU_RUNTIME, &share_nodes]);
    assert_eq!(actions(&plan), []);
    assert_eq!(plan.obstacles.len(), 1);

    inventory(&mut facts).interrupted = true;
    let plan = plan_for(&facts, &[&CPU_RUNTIME]);
    assert_eq!(actions(&plan)[0], Recover.into());
    assert!(plan.steps.last().unwrap().provisional);
}

#[test]
fn a_repair_that_is_asked_for_twice_is_made_once() {
    let facts = saved_machines::facts(BARE);
    let join = Repair::JoinGroup("render".into());
    let disable = |fault| Repair::Disable {
        path: "/etc/OpenCL/vendors/a.icd".into(),
        to: "/etc/OpenCL/vendors/a.icd.disabled".into(),
        fault,
    };
    let crashing = disable(IcdFault::Crashes);
    let superfluous = disable(IcdFault::Superfluous);
    let plan = plan_for(&facts, &[&join, &crashing, &join, &superfluous]);
    assert!(matches!(
        actions(&plan)[..],
        [Action::Disable(_), Action::JoinGroup(_)]
    ));
    assert_eq!(plan.restart, Some(Restart::Login));
}

#[test]
fn nvidias_module_is_verified_and_needs_consent_and_a_reboot() {
    let facts = saved_machines::facts(BARE_NVIDIA);
    let plan = plan_for_gpu(&facts);
    assert_eq!(
        actions(&plan).pop(),
        Some(VerifyModule(Builder::Dkms).into())
    );
    assert_eq!(
        plan.consent(),
        [Consent::NewSource, Consent::KernelDriver].into()
    );
    assert_eq!(plan.restart, Some(Restart::Reboot));
}

#[test]
fn secure_boot_gets_a_key_unless_one_is_enrolled() {
    let mut facts = saved_machines::facts(BARE_NVIDIA);
    facts.kernel.secure_boot = true;
    facts.kernel.signing_key = None;
    assert!(matches!(
        actions(&plan_for_gpu(&facts))[..],
        [
            ..,
            Action::MakeKey(MakeKey),
            Action::Install(_),
            Action::VerifyModule(_),
            Action::QueueKey(QueueKey)
        ]
    ));

    facts.kernel.signing_key = Some(KeyState::Enrolled);
    let plan = plan_for_gpu(&facts);
    assert!(!plan.has(|action| matches!(action, Action::MakeKey(_) | Action::QueueKey(_))));
}

#[test]
fn no_packages_go_on_top_of_nvidias_own_installer() {
    let mut facts = saved_machines::facts(BARE_NVIDIA);
    facts.kernel.nvidia.run_installer = true;
    let plan = plan_for_gpu(&facts);
    assert_eq!(actions(&plan), []);
    assert_eq!(plan.obstacles.len(), 1);
}

#[test]
fn loading_uvm_first_installs_the_tool_for_it() {
    let facts = saved_machines::facts(BARE_NVIDIA);
    let plan = plan_for(&facts, &[&Repair::LoadUvm]);
    assert_eq!(transactions(&plan)[0].packages, ["nvidia-modprobe"]);
    assert_eq!(actions(&plan).pop(), Some(LoadUvm.into()));
}

#[test]
fn a_runtime_that_is_unknown_or_serves_nothing_here_is_refused() {
    let facts = saved_machines::facts(BARE);
    let machine = Machine::new(&facts, &DB);
    for (id, is_accepted) in [("pocl", true), ("nvidia", false), ("nonsense", false)] {
        let overrides = RuntimeOverrides {
            runtime: Some(id.into()),
            ..RuntimeOverrides::default()
        };
        assert_eq!(
            for_repairs(&machine, &[], &[], &overrides).is_ok(),
            is_accepted,
            "{id}"
        );
    }
}

//! A Flatpak or a snap. Of the host, only the kernel driver and the device nodes count in there.

use super::super::{kernel_driver, nvidia};
use super::{is_about, take_relieved};
use crate::diagnose::machine::{ComputeTarget, Gpu, Machine};
use crate::diagnose::{Finding, Impact, Repair};
use crate::facts::{Access, Code, Flatpak, Link, Sandbox, Snap, Vendor, shell};

pub fn for_flatpak(
    machine: &Machine,
    flatpak: &Flatpak,
    mut findings: Vec<Finding>,
) -> Vec<Finding> {
    let id = &flatpak.id;
    let relieved = take_relieved(machine, &mut findings);
    let mut missing = machine.unlisted();
    missing.retain(|target| {
        relieved
            .as_ref()
            .is_none_or(|it| !it.impact.covers(*target))
    });

    let mut findings = with_causes(machine, Sandbox::Flatpak, findings, &missing, |gpu| {
        let mut causes = Vec::from_iter(missing_extension(flatpak, gpu));
        let mut nodes = nodes_of(gpu).into_iter();
        if let Some(path) = nodes.find(|path| machine.facts.node(path).is_none()) {
            let message = message!(sandbox_flatpak_hides_node, id, path);
            let finding = Finding::new(Code::ConfinedProcess, gpu.target(), id, message);
            causes.push(overriding(finding, flatpak, &["--device=dri".into()]));
        }
        causes
    });
    if let Some(relieved) = relieved {
        let options = &relieved.relief.changes;
        let message = message!(sandbox_flatpak_lacks, id, options = options.join(" "));
        let finding = Finding::new(Code::ConfinedProcess, relieved.impact, id, message)
            .with_evidence(message!(sandbox_works_with_it));
        findings.push(overriding(finding, flatpak, options));
    }
    findings
}

fn overriding(finding: Finding, flatpak: &Flatpak, options: &[String]) -> Finding {
    let words = shell::command_line(&[options, std::slice::from_ref(&flatpak.id)].concat());
    finding
        .advise(message!(sandbox_allow_and_restart))
        .command(format!("flatpak override --user {words}"))
        .repair([Repair::OverrideFlatpak(flatpak.clone(), options.into())])
}

fn missing_extension(flatpak: &Flatpak, gpu: &Gpu) -> Option<Finding> {
    let (extension, message) = if gpu.info.vendor == Vendor::Nvidia {
        (
            flatpak.missing_nvidia_extension.as_ref()?,
            message!(sandbox_no_nvidia_extension),
        )
    } else {
        (
            flatpak.missing_mesa_extension.as_ref()?,
            message!(sandbox_no_mesa_extension),
        )
    };
    let mut argv = vec![
        "flatpak",
        "install",
        if flatpak.is_users_own {
            "--user"
        } else {
            "--system"
        },
    ];
    argv.extend(flatpak.remote.as_deref());
    argv.push(extension);
    let finding = Finding::new(Code::RuntimeNotInstalled, gpu.target(), extension, message)
        .advise(message!(sandbox_install_extension))
        .command(shell::command_line(&argv));
    Some(finding.repair([Repair::InstallExtension(flatpak.clone(), extension.clone())]))
}

pub fn for_snap(machine: &Machine, snap: &Snap, findings: Vec<Finding>) -> Vec<Finding> {
    let name = &snap.name;
    with_causes(
        machine,
        Sandbox::Snap,
        findings,
        &machine.unlisted(),
        |gpu| {
            let confined =
                |message| Finding::new(Code::ConfinedProcess, gpu.target(), name, message);
            match &snap.plug {
                Some(_) if snap.is_connected => Vec::new(),
                Some(plug) => {
                    let plug = format!("{name}:{plug}");
                    let finding = confined(message!(sandbox_snap_not_connected, name))
                        .advise(message!(sandbox_allow_and_restart))
                        .command(shell::command_line(&["sudo", "snap", "connect", &plug]));
                    vec![finding.repair([Repair::ConnectPlug(plug)])]
                }
                None => {
                    let finding = confined(message!(sandbox_snap_without_plug, name));
                    vec![finding.advise(message!(
                        sandbox_use_another_package,
                        sandbox = Sandbox::Snap
                    ))]
                }
            }
        },
    )
}

/// Replaces what was said of each `missing` target by what the host, or else the sandbox, is to blame for.
fn with_causes(
    machine: &Machine,
    sandbox: Sandbox,
    mut findings: Vec<Finding>,
    missing: &[ComputeTarget],
    causes_for: impl Fn(&Gpu) -> Vec<Finding>,
) -> Vec<Finding> {
    let mut causes = Vec::new();
    for &target in missing {
        let mut said: Vec<_> = findings.extract_if(.., |it| is_about(it, target)).collect();
        let mut found = match machine.gpu(target) {
            Some(gpu) => fault_outside(machine, gpu).map_or_else(|| causes_for(gpu), |it| vec![it]),
            None => Vec::new(),
        };
        // An experiment has proved these, which holds in a sandbox too.
        said.retain(|it| {
            matches!(
                it.code,
                Code::EnvVarInterferes | Code::SessionInterferes | Code::ShadowedDependency
            )
        });
        // Beside a GPU, nobody misses the CPU.
        let is_missed = target != ComputeTarget::Cpu || machine.expected_gpus().next().is_none();
        if found.is_empty() && said.is_empty() && is_missed {
            found.push(no_runtime(machine, sandbox, target));
        }
        findings.append(&mut said);
        causes.append(&mut found);
    }
    // A snap reads the host's ICD files, and cannot see the libraries that they name.
    findings.retain(|it| it.impact == Impact::Machine || it.code.link() != Link::Registration);
    for finding in &mut findings {
        if !finding.repairs().is_empty() || !finding.suspects.is_empty() {
            let advice = message!(sandbox_update_or_leave, sandbox);
            *finding = finding.clone().without_remedy().advise(advice);
        }
    }
    [findings, causes].concat()
}

fn nodes_of<'g>(gpu: &'g Gpu) -> Vec<&'g str> {
    match gpu.info.vendor {
        Vendor::Nvidia => nvidia::nodes(gpu).into_iter().collect(),
        _ => gpu.own_node().into_iter().collect(),
    }
}

/// The GPU is out of this user's reach outside the sandbox too.
fn fault_outside(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    let target = gpu.target();
    let of_node = |path: &str| {
        let mut nodes = machine.facts.host_nodes.iter();
        let (code, message) = match nodes
            .find(|node| node.path == path)
            .map(|node| &node.access)
        {
            Some(Access::Granted) => return None,
            Some(_) => (
                Code::DeviceNodePermission,
                message!(sandbox_node_closed_outside, path),
            ),
            None => (
                Code::DeviceNodeMissing,
                message!(sandbox_node_missing_outside, path),
            ),
        };
        Some(Finding::new(code, target, path, message))
    };
    let finding = kernel_driver::finding(machine, gpu)
        .filter(|finding| finding.code.link() == Link::KernelDriver)
        .or_else(|| nodes_of(gpu).into_iter().find_map(of_node))?;
    let finding = finding
        .without_remedy()
        .advise(message!(sandbox_mend_outside_first));
    Some(finding.command(format!("cldoctor fix --gpu {}", shell::quote(&gpu.info.id))))
}

fn no_runtime(machine: &Machine, sandbox: Sandbox, target: ComputeTarget) -> Finding {
    let subject = machine.subject(target);
    let message = message!(sandbox_no_runtime, sandbox, subject);
    let finding = Finding::new(Code::ConfinedProcess, target, subject, message);
    let is_nvidia = machine
        .gpu(target)
        .is_some_and(|gpu| gpu.info.vendor == Vendor::Nvidia);
    match sandbox {
        Sandbox::Snap if is_nvidia => finding.advise(message!(sandbox_snap_takes_hosts_nvidia)),
        Sandbox::Flatpak if target != ComputeTarget::Cpu => finding
            .advise(message!(sandbox_update_or_leave, sandbox))
            .command("flatpak update"),
        _ => finding.advise(message!(sandbox_use_another_package, sandbox)),
    }
}

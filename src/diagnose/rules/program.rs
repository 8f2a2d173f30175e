//! What is wrong with one program in particular: its libraries, its width, or its lack of OpenCL.

use super::{Finding, Impact, Repair};
use crate::db::Runtime;
use crate::diagnose::machine::{ComputeTarget, Machine};
use crate::facts::{
    App, Code, Experiment, Library, Link, PackageManager, ProbeResult, Rival, shell,
};

pub fn added_to(machine: &Machine, mut findings: Vec<Finding>) -> Vec<Finding> {
    let Some(app) = &machine.facts.app else {
        return findings;
    };
    if let Some(finding) = lacks_32_bit_parts(machine, app) {
        // The other rules would mend or install what only 64-bit programs can use.
        let is_still_true = |code: Code| {
            code == Code::NotTested
                || matches!(code.link(), Link::KernelDriver | Link::DeviceAccess)
        };
        findings.retain(|other| is_still_true(other.code));
        findings.push(finding);
    }
    findings.extend(clashes(machine, app));
    findings.extend(without_opencl(machine, app));
    findings.extend(unchecked_service(app));
    findings.extend(sandbox_not_entered(app));
    findings
}

/// For a known application, its profile says what that means.
fn without_opencl(machine: &Machine, app: &App) -> Option<Finding> {
    if !app.shows_no_opencl || machine.profile().is_some() {
        return None;
    }
    let message = message!(program_no_sign, program = app.program);
    let finding = Finding::new(Code::AppWithoutOpencl, Impact::None, &app.program, message)
        .with_evidence(message!(app_no_sign_in, path = app.executable.as_ref()?));
    Some(finding.advise(message!(program_name_the_part)))
}

fn unchecked_service(app: &App) -> Option<Finding> {
    let unit = app.unchecked_service.as_ref()?;
    let message = message!(program_runs_in_service, program = app.program, unit);
    let finding = Finding::new(Code::NotTested, Impact::None, unit, message);
    let command = shell::command_line(&["sudo", "cldoctor", "check", "--app", &app.program]);
    Some(
        finding
            .advise(message!(program_check_as_root))
            .command(command),
    )
}

/// Only in a capture from a release that could not enter sandboxes.
fn sandbox_not_entered(app: &App) -> Option<Finding> {
    let sandbox = app.sandbox.filter(|_| app.command.is_empty())?;
    let message = message!(program_in_sandbox, program = app.program, sandbox);
    let finding = Finding::new(
        Code::ConfinedProcess,
        Impact::Machine,
        &app.program,
        message,
    );
    Some(finding.advise(message!(program_check_again)))
}

/// The rivals that do harm by themselves, or else all of them as one.
fn clashes(machine: &Machine, app: &App) -> Vec<Finding> {
    let rivals = &machine.facts.rivals;
    let mut findings: Vec<_> = rivals
        .chunks(1)
        .filter_map(|one| clash(machine, app, one))
        .collect();
    if findings.is_empty() {
        findings.extend(clash(machine, app, rivals));
    }
    findings
}

fn clash(machine: &Machine, app: &App, rivals: &[Rival]) -> Option<Finding> {
    let libraries: Vec<_> = rivals.iter().map(|rival| rival.library.clone()).collect();
    let answer = machine
        .facts
        .answer(&Experiment::Beside(libraries.clone()))?;
    // One that dies as it is loaded outside its program says nothing about the runtime.
    let were_loaded = libraries
        .iter()
        .all(|path| answer.opened.contains_key(path));
    let was_tried = were_loaded && (answer.listed || answer.ending.is_fatal());
    if !was_tried || answer.progress() >= machine.baseline.progress() {
        return None;
    }
    let library = libraries.join(", ");
    let message = message!(program_clash, library, program = app.program);
    let mut finding = Finding::new(Code::LibraryClash, harm(machine, answer), &library, message);
    for rival in rivals {
        let symbols = rival.symbols.join(", ");
        finding = finding.with_evidence(message!(
            program_rival_defines,
            library = rival.library,
            symbols
        ));
    }
    let devices = machine.devices_in(answer);
    let failure = devices
        .iter()
        .find_map(super::failure)
        .unwrap_or(match answer.listed {
            true => message!(program_device_is_gone),
            false => answer.ending.to_string(),
        });
    let finding = finding.with_evidence(message!(program_clash_proof, failure));
    Some(finding.advise(message!(program_update_or_preload, program = app.program)))
}

/// A program can do without the CPU, as long as it survives and has its GPUs.
fn harm<'a>(machine: &Machine<'a>, answer: &'a ProbeResult) -> Impact {
    let devices = machine.devices_in(answer);
    let passes = |target: ComputeTarget| {
        devices
            .iter()
            .any(|it| it.target() == target && it.passed())
    };
    let mut gpus = machine
        .gpus
        .iter()
        .map(|gpu| gpu.target())
        .filter(|gpu| machine.works(*gpu))
        .peekable();
    if gpus.peek().is_some() && gpus.all(passes) && answer.survived() {
        Impact::None
    } else {
        Impact::Machine
    }
}

/// For a 32-bit program: the runtimes that distributions build for it too, and that are here only in
/// 64 bits, each with its ICD.
pub fn runtimes_for_32_bits<'a>(machine: &Machine<'a>) -> Vec<(&'a Runtime, &'a Library)> {
    let mut runtimes = Vec::new();
    if machine
        .facts
        .app
        .as_ref()
        .is_none_or(|app| app.bits != Some(32))
    {
        return runtimes;
    }
    for runtime in machine
        .db
        .runtime
        .iter()
        .filter(|runtime| runtime.has_32_bit_build)
    {
        let of_width = |bits| {
            machine.facts.libraries.iter().find(|library| {
                let its_runtime = machine.db.runtime_of_library(&library.path);
                library.bits == Some(bits) && its_runtime.is_some_and(|it| it.id == runtime.id)
            })
        };
        if let (Some(library), None) = (of_width(64), of_width(32)) {
            runtimes.push((runtime, library));
        }
    }
    runtimes
}

fn lacks_32_bit_parts(machine: &Machine, app: &App) -> Option<Finding> {
    let facts = machine.facts;
    let runtimes = runtimes_for_32_bits(machine);
    let program = &app.program;
    let message = if app.bits != Some(32) || app.untestable.is_none() || machine.on_windows() {
        return None;
    } else if facts.loader().is_none() {
        message!(program_no_32_bit_loader, program)
    } else if !runtimes.is_empty() || machine.icds.is_empty() {
        message!(program_no_32_bit_runtime, program)
    } else {
        return None;
    };
    let finding = Finding::new(Code::BitnessMismatch, Impact::Machine, program, message);

    let owners = runtimes
        .iter()
        .filter_map(|(_, icd)| facts.packages.owner(&icd.real_path));
    let mut packages: Vec<_> = owners.map(|package| package.name.clone()).collect();
    let takes_twins = machine.os_target.manager() == Some(PackageManager::Apt)
        && facts.system.arch == "x86_64"
        && facts.place.is_none();
    if packages.is_empty() || !takes_twins {
        return Some(finding.advise(message!(program_use_64_bits)));
    }
    let loader = machine
        .os_target
        .distribution
        .filter(|_| facts.loader().is_none());
    packages.extend(
        loader
            .iter()
            .flat_map(|distribution| distribution.loader.clone()),
    );
    let twin = |name: &String| format!("{}:i386", name.trim_end_matches(":amd64"));
    let mut packages: Vec<_> = packages.iter().map(twin).collect();
    packages.dedup();
    let finding = finding.advise(message!(
        program_install_32_bits,
        packages = packages.join(", ")
    ));
    Some(finding.repair([Repair::InstallI386(packages)]))
}

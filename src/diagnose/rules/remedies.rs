//! Remedies and evidence that several rules share.

use super::{Finding, Repair, containers};
use crate::db::{Log, Signature};
use crate::diagnose::machine::{ComputeTarget, Gpu, Machine};
use crate::diagnose::recommend::{Advice, Choice, advise};
use crate::facts::{Code, ProbeExit, ProbeResult, Vendor, text};

const OUTPUT_LINES: usize = 4;
const MAX_LINE_LENGTH: usize = 300;

/// Installed packages with files missing or altered, which came to light through one file.
pub struct PackageDamage<'a> {
    /// A path, or a glob pattern of a file name.
    file: &'a str,
    /// The package that owns `file`.
    owner: &'a str,
    /// The owner itself, or else packages that it needs. Never empty.
    damaged: Vec<String>,
}

/// What a reinstallation could mend. `None` if no package owns `file`, or none is known to be damaged.
pub fn package_damage<'a>(machine: &Machine<'a>, file: &'a str) -> Option<PackageDamage<'a>> {
    let packages = &machine.facts.packages;
    let owner = &packages.owner(file)?.name;
    let damaged = packages.to_reinstall(std::slice::from_ref(owner));
    if damaged.is_empty() {
        return None;
    }
    Some(PackageDamage {
        file,
        owner,
        damaged,
    })
}

impl Finding {
    /// The remedy is the recommended runtime for `target`.
    pub(super) fn install_runtime(self, machine: &Machine, target: ComputeTarget) -> Self {
        let is_nvidia = machine
            .gpu(target)
            .is_some_and(|gpu| gpu.info.vendor == Vendor::Nvidia);
        if is_nvidia && machine.facts.system.container.is_some() {
            return containers::get_nvidias_runtime(self, machine);
        }
        let advice = advise(machine, target);
        let Some(choice) = advice.best() else {
            return self.no_runtime_fits(machine, &advice);
        };
        let name = choice.name();
        let why = &choice.why;
        if choice.is_automatic(&machine.os_target) {
            return self
                .advise(message!(remedies_install_runtime, name, why))
                .repair([Repair::Runtime(target)]);
        }
        let instructions = choice.instructions(&machine.os_target).join("; ");
        self.advise(message!(
            remedies_install_runtime_by_hand,
            name,
            why,
            instructions
        ))
    }

    /// Says why there is nothing to install, and offers the CPU if that does not work yet.
    fn no_runtime_fits(mut self, machine: &Machine, advice: &Advice) -> Self {
        let mut reasons = advice.notes.join("; ");
        if let [(_, only_reason)] = &advice.ruled_out[..]
            && reasons.is_empty()
        {
            reasons = only_reason.clone();
        } else {
            for (runtime, why) in &advice.ruled_out {
                self = self.with_evidence(format!("{}: {why}", runtime.name));
            }
        }
        if reasons.is_empty() {
            reasons = message!(remedies_no_recipe);
        }
        if let Some(cpu) = advice.choices.first()
            && !machine.works(ComputeTarget::Cpu)
        {
            return self
                .advise(message!(
                    remedies_cpu_meanwhile,
                    reasons,
                    runtime = cpu.runtime.name
                ))
                .cpu_instead(machine, cpu);
        }
        self.advise(reasons)
    }

    /// The verdict drops the repair unless the requirement accepts a CPU, so the command is how to ask for it.
    fn cpu_instead(self, machine: &Machine, cpu: &Choice) -> Self {
        if !cpu.is_automatic(&machine.os_target) {
            return self;
        }
        self.command(format!("cldoctor fix --runtime {}", cpu.runtime.id))
            .repair([Repair::Runtime(ComputeTarget::Cpu)])
    }

    /// Has `fix` reinstall what is damaged of these packages, or says that nothing is.
    pub(super) fn reinstall(mut self, machine: &Machine, names: &[String]) -> Self {
        self.suspects.extend_from_slice(names);
        let packages = &machine.facts.packages;
        if packages.to_reinstall(names).is_empty() {
            return self
                .with_all_evidence(names.iter().map(|name| packages.why_not_reinstall(name)));
        }
        self.repair([Repair::Reinstall(names.into())])
    }

    /// The remedy is to reinstall what [`package_damage`] came up with.
    pub(super) fn reinstall_damaged(mut self, damage: PackageDamage) -> Self {
        let PackageDamage {
            file,
            owner,
            damaged,
        } = damage;
        self.suspects.push(owner.into());
        let advice = if damaged == [owner] {
            let file = without_wildcard(text::file_name(file));
            message!(remedies_reinstall_owner, owner, file)
        } else {
            message!(
                remedies_reinstall_dependencies,
                packages = and_list(&damaged),
                owner
            )
        };
        self.advise(advice)
            .repair([Repair::Reinstall(vec![owner.into()])])
    }

    /// Where there is no [`package_damage`]: says why the owner of `file`, if it has one, is left alone.
    pub(super) fn with_why_not_reinstall(mut self, machine: &Machine, file: &str) -> Self {
        let packages = &machine.facts.packages;
        let Some(owner) = packages.owner(file) else {
            return self;
        };
        self.suspects.push(owner.name.clone());
        self.with_evidence(packages.why_not_reinstall(&owner.name))
    }

    /// Replaces the remedy, since the fault was gone at a second try.
    pub(super) fn did_not_recur(mut self) -> Self {
        self.remedy = None;
        self.with_evidence(message!(remedies_second_try_worked))
            .advise(message!(remedies_check_again))
    }

    /// Adds the last lines that the ICDs printed during a probe.
    pub(super) fn with_output(self, answer: &ProbeResult) -> Self {
        let lines = text::last_lines(&answer.output, OUTPUT_LINES);
        self.with_all_evidence(
            lines
                .iter()
                .map(|line| message!(remedies_icd_printed, line)),
        )
    }

    /// A finding in the words of a signature that matched `line`.
    pub(super) fn from_signature(
        machine: &Machine,
        target: ComputeTarget,
        (signature, line): (&Signature, &str),
    ) -> Self {
        let code = signature
            .code
            .parse()
            .unwrap_or(Code::PlatformWithoutDevices);
        let finding = Self::new(code, target, machine.subject(target), &signature.cause)
            .advise(&signature.remedy);
        if signature.log == Log::Kernel {
            return finding.with_kernel_log(machine, target, Some(line));
        }
        let line = text::shorten(line, MAX_LINE_LENGTH);
        finding.with_evidence(message!(remedies_icd_says, line))
    }

    /// Quotes the first errors that the GPU's kernel driver logged for it, and the `telling` line.
    pub(super) fn with_kernel_log(
        self,
        machine: &Machine,
        target: ComputeTarget,
        telling: Option<&str>,
    ) -> Self {
        let Some(gpu) = machine.gpu(target) else {
            return self;
        };
        let log = machine.facts.kernel.log.items().iter();
        let mut lines: Vec<&str> = log
            .map(|line| line.trim())
            .filter(|line| is_about(gpu, line) && !names_another_gpu(machine, gpu, line))
            .filter(|line| !is_about_display_firmware(line))
            .take(OUTPUT_LINES)
            .collect();
        lines.extend(telling.filter(|line| !lines.contains(line)));
        self.with_all_evidence(lines.into_iter().map(|line| {
            message!(
                remedies_kernel_log_says,
                line = text::shorten(line, MAX_LINE_LENGTH)
            )
        }))
    }
}

/// Adds the repair of moving to the recommended runtime, where that is not the one that fails.
pub fn or_switch(finding: Finding, machine: &Machine, target: ComputeTarget) -> Finding {
    let advice = advise(machine, target);
    let Some(choice) = advice.best() else {
        return finding.with_all_evidence(&advice.notes);
    };
    if !could_help(machine, choice, finding.code) || !choice.is_automatic(&machine.os_target) {
        return finding;
    }
    let remedy = finding.remedy.as_ref().map_or("", |remedy| &remedy.summary);
    let summary = message!(remedies_can_install, remedy, runtime = choice.name());
    finding.advise(summary).repair([Repair::Runtime(target)])
}

/// Whether `choice` is another GPU runtime, or a newer version where the version is at fault.
fn could_help(machine: &Machine, choice: &Choice, fault: Code) -> bool {
    let Some(icd) = machine.icds.iter().find(|icd| icd.is(&choice.runtime.id)) else {
        return !choice.runtime.is_cpu();
    };
    match (machine.version_of(icd), &choice.recipe.version) {
        (Some(installed), Some(offered)) => {
            fault == Code::RuntimeVersionSkew && installed < *offered
        }
        _ => false,
    }
}

/// The signatures that match what the runtimes printed. It takes two runtimes to make a conflict.
pub fn in_output<'a>(
    machine: &Machine<'a>,
    log: Log,
    output: &'a str,
) -> Vec<(&'a Signature, &'a str)> {
    let has_several = machine.registered().count() > 1;
    let matches = machine.db.signatures(log, output);
    matches
        .filter(|(signature, _)| has_several || signature.code.parse() != Ok(Code::RuntimeConflict))
        .collect()
}

/// The first line of the kernel log that gives a cause away for this GPU.
pub fn in_kernel_log<'a>(
    machine: &Machine<'a>,
    target: ComputeTarget,
) -> Option<(&'a Signature, &'a str)> {
    let gpu = machine.gpu(target)?;
    for line in machine.facts.kernel.log.items() {
        if names_another_gpu(machine, gpu, line) || is_about_display_firmware(line) {
            continue;
        }
        for (signature, line) in machine.db.signatures(Log::Kernel, line) {
            if signature
                .vendor
                .is_none_or(|vendor| vendor == gpu.info.vendor)
            {
                return Some((signature, line));
            }
        }
    }
    None
}

/// A line names the GPU's address, or else at least its kernel driver, as `[amdgpu]` or `NVRM`.
fn is_about(gpu: &Gpu, line: &str) -> bool {
    let mut modules = gpu.family.iter().flat_map(|family| &family.kernel_drivers);
    gpu.info
        .pci_address
        .as_ref()
        .is_some_and(|address| line.contains(address))
        || modules.any(|module| line.contains(&format!("[{module}]")))
        || (gpu.info.vendor == Vendor::Nvidia && line.starts_with("NVRM"))
}

fn names_another_gpu(machine: &Machine, gpu: &Gpu, line: &str) -> bool {
    machine
        .gpus
        .iter()
        .filter(|other| other.index != gpu.index)
        .filter_map(|other| other.info.pci_address.as_ref())
        .any(|address| line.contains(address))
}

/// Without this firmware a GPU only uses more power while it drives a display.
fn is_about_display_firmware(line: &str) -> bool {
    line.contains("_dmc") || line.contains("_huc")
}

/// The code for a probe that died with this ending.
pub fn crash_or_hang(ending: &ProbeExit) -> Code {
    match ending {
        ProbeExit::Hung(_) | ProbeExit::Busy(_) => Code::RuntimeHung,
        _ => Code::RuntimeCrashed,
    }
}

/// `libigc.so` for the pattern `libigc.so.*`.
pub fn without_wildcard(pattern: &str) -> &str {
    pattern.trim_end_matches(['*', '.'])
}

/// "a and b and c".
pub fn and_list(names: impl IntoIterator<Item = impl ToString>) -> String {
    names
        .into_iter()
        .map(|name| name.to_string())
        .reduce(|list, name| message!(remedies_and_list, list, name))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{DB, facts, finding};
    use crate::facts::{Facts, Observed};

    /// A machine that lacks a file of libhwloc15, where verifying that package gave `result`.
    fn verified_as(result: Result<Vec<String>, String>) -> Facts {
        let mut facts = facts("runtimes-a_deleted_dependency_of_pocl_is_reinstalled-1");
        facts.packages.damaged.insert("libhwloc15".into(), result);
        facts
    }

    #[test]
    fn a_package_that_is_intact_or_unverifiable_is_not_reinstalled() {
        for result in [Ok(Vec::new()), Err("locked".into())] {
            let facts = verified_as(result);
            let finding = finding(&facts, Code::VendorDependencyMissing);
            assert_eq!(finding.repairs(), []);
            let why_not = facts.packages.why_not_reinstall("libhwloc15");
            assert_eq!(finding.evidence.last(), Some(&why_not));
        }
    }

    #[test]
    fn damage_to_a_dependency_is_repaired_through_the_owner() {
        let facts = verified_as(Ok(vec!["libudev1".into()]));
        assert_eq!(
            finding(&facts, Code::VendorDependencyMissing).repairs(),
            [Repair::Reinstall(vec!["libhwloc15".into()])]
        );
    }

    #[test]
    fn a_line_about_display_firmware_is_no_cause() {
        let mut facts = facts("kernel-a_slot_without_atomics_is_read_from_the_kernel_log-1");
        let has_cause = |facts: &Facts| {
            in_kernel_log(&Machine::new(facts, &DB), ComputeTarget::Gpu(0)).is_some()
        };
        assert!(has_cause(&facts));
        let lines = facts.kernel.log.items().iter();
        facts.kernel.log =
            Observed::Known(lines.map(|line| format!("{line} tgl_dmc.bin")).collect());
        assert!(!has_cause(&facts));
    }
}

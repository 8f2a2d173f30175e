//! The loader, and whether the probe could stand in for the program at all.

use super::{Finding, Impact, Repair, dependencies, environment, session};
use crate::diagnose::machine::Machine;
use crate::facts::{Code, Experiment, Loader, ProbeExit, ProbeResult, Version};

/// What keeps every program, or the one given with `--app`, from reaching any ICD.
pub fn findings(machine: &Machine) -> Vec<Finding> {
    let findings = [
        not_tested(machine),
        unusable(machine),
        too_old(machine),
        python_sees_less(machine),
    ];
    findings.into_iter().flatten().collect()
}

/// This build of cldoctor cannot load ICDs, so nothing that it tried says anything about the machine.
pub fn wrong_libc(machine: &Machine) -> Option<Finding> {
    let system = &machine.facts.system;
    if !system.musl_build || !machine.devices.is_empty() {
        return None;
    }
    let about_cldoctor =
        |message: String| Finding::new(Code::NotTested, Impact::Machine, "cldoctor", message);
    if system.release.id != "alpine" {
        let finding = about_cldoctor(message!(loader_musl_build));
        return Some(finding.advise(message!(loader_use_glibc_build)));
    }
    let error = machine.baseline.loader_error.as_ref()?;
    if !error.contains("loading not supported") {
        return None;
    }
    let finding = about_cldoctor(message!(loader_static_build));
    Some(finding.advise(message!(loader_build_dynamically)))
}

/// No probe ran.
pub fn not_tested(machine: &Machine) -> Option<Finding> {
    let ProbeExit::NotRun(why) = &machine.baseline.ending else {
        return None;
    };
    let subject = machine
        .facts
        .app
        .as_ref()
        .map_or("OpenCL", |app| &app.program);
    let message = message!(loader_not_tested, subject, why);
    let finding = Finding::new(Code::NotTested, Impact::Machine, subject, message);
    let limits = &machine.baseline.limits;
    if limits.is_empty() {
        return Some(finding);
    }
    let limits = session::names_of_limits(limits);
    Some(finding.advise(message!(reproduction_check_without_limits, limits)))
}

/// There is no loader, or it does not load.
fn unusable(machine: &Machine) -> Option<Finding> {
    let loader = machine.facts.loader();
    let error = machine.baseline.loader_error.as_ref()?;
    let finding = match loader {
        Some(loader) => does_not_load(machine, loader, error),
        None => not_installed(machine, error),
    };
    Some(finding)
}

fn loader_missing(message: String, error: &str) -> Finding {
    let subject = message!(loader_subject);
    Finding::new(Code::LoaderMissing, Impact::Machine, subject, message).with_evidence(error)
}

fn does_not_load(machine: &Machine, loader: &Loader, error: &str) -> Finding {
    let loads = |answer: &ProbeResult| answer.loader.is_some();
    if let Some(finding) = environment::cause(machine, Impact::Machine, &loads) {
        return finding.with_evidence(error);
    }
    let message = message!(loader_damaged, path = loader.library.path);
    let finding = loader_missing(message, error).advise(message!(loader_reinstall));
    let packages = LoaderPackage::Library.names(machine);
    if machine.os_target.manager().is_none() || packages.is_empty() {
        return finding;
    }
    finding.reinstall(machine, packages)
}

fn not_installed(machine: &Machine, error: &str) -> Finding {
    if let Some(name) = machine
        .profile()
        .and_then(|profile| profile.loader_variable.as_ref())
        && machine
            .facts
            .app
            .iter()
            .any(|app| app.variables.contains_key(name))
    {
        let finding = loader_missing(message!(loader_named_wrongly, name), error);
        return finding
            .advise(message!(environment_unset))
            .command(format!("unset {name}"));
    }
    if let Some(app) = &machine.facts.app
        && let Some(name) = &app.loader
        && name.ends_with("libOpenCL.so")
    {
        let finding = loader_missing(message!(loader_development_name, name), error);
        return install(finding, machine, LoaderPackage::Development);
    }
    let finding = loader_missing(message!(loader_not_installed), error);
    install(finding, machine, LoaderPackage::Library)
}

/// The two parts in which distributions ship the loader.
#[derive(Clone, Copy)]
enum LoaderPackage {
    /// `libOpenCL.so.1`.
    Library,
    /// The link `libOpenCL.so`.
    Development,
}

impl LoaderPackage {
    /// What this distribution calls it. Empty on one that cldoctor does not know.
    fn names<'a>(self, machine: &Machine<'a>) -> &'a [String] {
        let Some(distribution) = machine.os_target.distribution else {
            return &[];
        };
        match self {
            Self::Library => &distribution.loader,
            Self::Development => &distribution.development,
        }
    }
}

/// The remedy is to install `package`: by `fix` where it knows how, and otherwise by hand.
fn install(finding: Finding, machine: &Machine, package: LoaderPackage) -> Finding {
    let names = package.names(machine);
    if names.is_empty() {
        return finding.advise(match package {
            LoaderPackage::Library => message!(loader_install_somehow),
            LoaderPackage::Development => message!(loader_install_development_somehow),
        });
    }
    let has_manager = machine.os_target.manager().is_some();
    if !has_manager
        && let Some(distribution) = machine.os_target.distribution
        && let Some(hint) = distribution.hint_to_install(&names.join(" "))
    {
        return finding.advise(match package {
            LoaderPackage::Library => message!(loader_install_by_hand, hint),
            LoaderPackage::Development => message!(loader_install_development_by_hand, hint),
        });
    }
    let packages = names.join(", ");
    let finding = finding.advise(match package {
        LoaderPackage::Library => message!(loader_install, packages),
        LoaderPackage::Development => message!(loader_install_development, packages),
    });
    if !has_manager {
        return finding;
    }
    finding.repair([Repair::Install(names.into())])
}

/// The program was linked against a newer loader than it gets.
fn too_old(machine: &Machine) -> Option<Finding> {
    let app = machine.facts.app.as_ref()?;
    let loader = machine.facts.loader()?;
    let needed = Version::find(app.symbol_version.as_ref()?)?;
    let offered = Version::find(loader.symbol_version.as_ref()?)?;
    if needed <= offered {
        return None;
    }
    let path = &loader.library.path;
    let message = message!(loader_too_old, program = app.program, needed, path, offered);
    let hidden_loaders = machine.facts.loaders.iter().filter(|other| !other.in_use);
    let evidence = hidden_loaders.map(|other| message!(loader_hides, path = other.library.path));
    let finding = Finding::new(Code::LoaderShadowed, Impact::Machine, path, message)
        .with_all_evidence(evidence);
    Some(dependencies::remove_copy(finding, machine, path))
}

/// The active Python environment lists fewer devices than other programs do.
fn python_sees_less(machine: &Machine) -> Option<Finding> {
    let python = machine.facts.python.as_ref()?;
    let answer = machine.facts.answer(&Experiment::Python)?;
    if matches!(answer.ending, ProbeExit::NotRun(_)) {
        return None;
    }
    let names_in_python: Vec<&String> = answer.devices().map(|(.., device)| &device.name).collect();
    let unseen: Vec<&str> = machine
        .devices
        .iter()
        .filter(|device| !names_in_python.contains(&&device.device.name))
        .map(|device| device.name())
        .collect();
    if unseen.is_empty() {
        return None;
    }
    let message = message!(loader_python_sees_less, devices = unseen.join(", "));
    let mut finding = Finding::new(
        Code::VendorDirMismatch,
        Impact::None,
        &python.program,
        message,
    );
    if let Some(path) = &python.loader {
        finding = finding.with_evidence(message!(loader_pythons_loader, path));
    }
    if python.conda_prefix.is_some() {
        return Some(environment::link_conda(finding));
    }
    Some(
        finding
            .advise(message!(loader_find_out_why))
            .command("cldoctor check --app python"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{codes, facts, finding};

    const NO_LOADER: &str = "runtimes-a_missing_or_damaged_loader_is_put_back-2";

    #[test]
    fn the_package_that_the_program_needs_is_installed() {
        for (machine, package) in [
            (NO_LOADER, "ocl-icd-libopencl1"),
            (
                "programs-a_program_that_gets_too_old_a_loader_or_none_is_told_so-2",
                "ocl-icd-opencl-dev",
            ),
        ] {
            let finding = finding(&facts(machine), Code::LoaderMissing);
            assert_eq!(finding.repairs(), [Repair::Install(vec![package.into()])]);
        }
    }

    #[test]
    fn a_damaged_loader_is_reinstalled() {
        let facts = facts("runtimes-a_missing_or_damaged_loader_is_put_back-1");
        assert_eq!(
            finding(&facts, Code::LoaderMissing).repairs(),
            [Repair::Reinstall(vec!["ocl-icd-libopencl1".into()])]
        );
    }

    #[test]
    fn a_musl_build_on_a_glibc_system_blames_only_itself() {
        let mut facts = facts(NO_LOADER);
        facts.system.musl_build = true;
        assert_eq!(codes(&facts), [Code::NotTested]);
    }

    #[test]
    fn a_32_bit_program_without_its_loader_is_told_so() {
        let facts = facts("programs-what_cannot_be_probed_is_never_ready-1");
        assert_eq!(
            finding(&facts, Code::BitnessMismatch).impact,
            Impact::Machine
        );
    }
}

//! What stands between a working device and a C program that builds. Pure.

use super::machine::Machine;
use super::verdict::Severity;
use super::{Finding, Impact, Repair};
use crate::db::Distribution;
use crate::facts::{Code, Development, Os, Piece, PieceState};

/// Picks one list of packages out of a distribution's entry.
type Packages = fn(&Distribution) -> &Vec<String>;

/// Nothing, unless the facts were gathered with `--dev`. A program builds without pkg-config and
/// CMake, so those get only warnings.
pub fn findings(machine: &Machine) -> Vec<(Severity, Finding)> {
    let Some(development) = &machine.facts.development else {
        return Vec::new();
    };
    let errors = [
        compiler(machine, development),
        opencl_files(machine, development),
    ];
    let mut findings = Vec::from_iter(errors.into_iter().flatten().map(|it| (Severity::Error, it)));
    let tools: [(_, _, Packages); 2] = [
        ("pkg-config", development.pkg_config.as_ref(), |it| {
            &it.pkg_config
        }),
        ("CMake", Some(&development.cmake), |it| &it.cmake),
    ];
    for (name, piece, packages) in tools {
        let finding =
            piece.and_then(|piece| build_tool(machine, development, name, piece, packages));
        findings.extend(finding.map(|it| (Severity::Warning, it)));
    }
    findings
}

fn compiler(machine: &Machine, development: &Development) -> Option<Finding> {
    let compiler = &development.compiler;
    if compiler.is_usable() {
        return None;
    }
    let message = match &compiler.path {
        Some(path) => message!(dev_compiler_fails, path),
        None if development.compiler_is_chosen => message!(dev_chosen_compiler_missing),
        None => message!(dev_compiler_missing),
    };
    let finding = Finding::new(Code::CCompilerMissing, Impact::None, "cc", message)
        .with_all_evidence(&compiler.log);
    // A variable of this shell is no reason to change the machine.
    if development.compiler_is_chosen {
        return Some(finding.advise(message!(dev_mend_cc)));
    }
    Some(match machine.os_target.os() {
        Os::Linux => install(finding, machine, |it| &it.linker),
        Os::Windows => finding.advise(message!(dev_install_compiler_on_windows)),
        Os::Macos => finding
            .advise(message!(dev_install_apples_tools))
            .command("xcode-select --install"),
    })
}

fn opencl_files(machine: &Machine, development: &Development) -> Option<Finding> {
    let Development {
        headers,
        link_library,
        ..
    } = development;
    let message = match (headers.is_usable(), link_library.is_usable()) {
        (true, true) => return None,
        (false, false) => message!(dev_files_missing),
        (false, true) => message!(dev_headers_missing),
        (true, false) => message!(dev_link_library_missing),
    };
    let finding = Finding::new(
        Code::DevelopmentFilesMissing,
        Impact::None,
        "OpenCL",
        message,
    )
    .with_all_evidence(headers.log.iter().chain(&link_library.log));
    match machine.os_target.os() {
        Os::Linux => Some(install(finding, machine, |it| &it.development)),
        Os::Windows => Some(finding.advise(message!(dev_install_sdk))),
        // They come with the compiler, whose finding says so.
        Os::Macos if !development.compiler.is_usable() => None,
        Os::Macos => Some(
            finding
                .advise(message!(dev_install_apples_tools))
                .command("xcode-select --install"),
        ),
    }
}

fn build_tool(
    machine: &Machine,
    development: &Development,
    name: &str,
    piece: &Piece,
    packages: Packages,
) -> Option<Finding> {
    let finding = |message| {
        Finding::new(Code::BuildToolMissing, Impact::None, name, message)
            .with_all_evidence(&piece.log)
    };
    match piece.state {
        PieceState::Missing => Some(install(
            finding(message!(dev_tool_missing, name)),
            machine,
            packages,
        )),
        // Otherwise its failure only follows from another finding.
        PieceState::Fails if development.can_build() => {
            Some(finding(message!(dev_tool_fails, name)).advise(message!(dev_point_tool)))
        }
        _ => None,
    }
}

/// The remedy is to install: by `fix` where it knows how, and otherwise by hand.
fn install(finding: Finding, machine: &Machine, packages: Packages) -> Finding {
    let distribution = machine.os_target.distribution;
    let names = distribution.map(packages).cloned().unwrap_or_default();
    if names.is_empty() {
        return finding.advise(message!(dev_install_somehow));
    }
    if let Some(hint) = distribution.and_then(|it| it.hint_to_install(&names.join(" "))) {
        return finding.advise(hint);
    }
    finding
        .advise(message!(dev_install, packages = names.join(", ")))
        .repair([Repair::Install(names)])
}

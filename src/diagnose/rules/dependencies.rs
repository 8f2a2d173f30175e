//! The libraries that an ICD needs: missing, damaged or hidden by another copy.

use super::remedies::{package_damage, without_wildcard};
use super::{Finding, Impact, Repair, environment, package_files, session};
use crate::diagnose::machine::{ComputeTarget, Icd, Machine};
use crate::facts::{Code, LibraryCopy, WrongSupplier, shell, text};

/// The file that the dynamic linker's complaint is about.
pub fn missing_file(error: &str) -> Option<&str> {
    let (path, _) = error.split_once(": ")?;
    let name = text::file_name(path);
    if name.contains(".so") {
        Some(name)
    } else {
        None
    }
}

/// The library that asked for a symbol which the linker did not find, and that symbol.
pub fn missing_symbol(error: &str) -> Option<(&str, &str)> {
    let (victim, rest) = error.split_once(": undefined symbol: ")?;
    Some((victim, rest.split(',').next()?))
}

/// The linker names the library that asked for a symbol, and not the one that should have had it.
fn wrong_supplier<'a>(machine: &Machine<'a>, error: &str) -> Option<&'a WrongSupplier> {
    let (_, symbol) = missing_symbol(error)?;
    let mut suppliers = machine.facts.wrong_suppliers.iter();
    suppliers.find(|supplier| supplier.symbol == symbol)
}

/// The library that is there, and is the wrong one.
fn faulty_file<'a>(machine: &Machine<'a>, error: &'a str) -> Option<&'a str> {
    let supplier = wrong_supplier(machine, error).map(|it| it.library.as_str());
    supplier.or(file_named_by(error))
}

/// A complaint that starts with a path is about a file that is there.
fn file_named_by(error: &str) -> Option<&str> {
    let path = error.split(": ").next()?;
    if path.starts_with(['/', '.']) {
        Some(path)
    } else {
        None
    }
}

/// The ICD itself does not load.
pub fn load_failure(machine: &Machine, icd: &Icd, target: ComputeTarget) -> Option<Finding> {
    let error = machine.load_error(icd)?;
    let file = missing_file(error).unwrap_or(text::file_name(&icd.library.path));
    let name = icd.name();
    if let Some(finding) = refused_by_the_system(machine, icd, target, error) {
        return Some(finding);
    }
    let (code, message) = if error.contains("wrong ELF class") {
        (
            Code::BitnessMismatch,
            message!(dependencies_wrong_word_size, name, file),
        )
    } else if error.contains("cannot open shared object file") {
        (
            Code::VendorDependencyMissing,
            message!(dependencies_not_found, name, file),
        )
    } else if error.contains("version `") {
        (
            Code::ShadowedDependency,
            message!(dependencies_too_old, name, file),
        )
    } else {
        (
            Code::VendorDependencyMissing,
            message!(dependencies_damaged, name, file),
        )
    };
    let finding = Finding::new(code, target, &icd.library.path, message).with_evidence(error);
    Some(provide(finding, machine, file))
}

/// The library is there and sound, and the system will not have it.
fn refused_by_the_system(
    machine: &Machine,
    icd: &Icd,
    target: ComputeTarget,
    error: &str,
) -> Option<Finding> {
    const NO_ROOM: [&str; 4] = [
        "failed to map segment",
        "cannot map zero-fill",
        "Cannot allocate memory",
        "Too many open files",
    ];
    let name = icd.name();
    let about =
        |code, message| Finding::new(code, target, &icd.library.path, message).with_evidence(error);
    if error.contains("cannot enable executable stack") {
        let finding = about(
            Code::RuntimeVersionSkew,
            message!(dependencies_executable_stack, name),
        );
        return Some(
            finding
                .advise(message!(dependencies_allow_executable_stack))
                .command("export GLIBC_TUNABLES=glibc.rtld.execstack=2"),
        );
    }
    if !NO_ROOM.iter().any(|words| error.contains(words)) {
        return None;
    }
    if machine.baseline.limits.is_empty() {
        let finding = about(
            Code::ConfinedProcess,
            message!(dependencies_not_mapped, name),
        );
        return Some(finding.advise(message!(dependencies_look_for_noexec)));
    }
    // Only a symptom, so that the limits get the blame that an experiment gives them.
    let finding = about(
        Code::PlatformWithoutDevices,
        message!(dependencies_no_room, name),
    );
    let limits = session::names_of_limits(&machine.baseline.limits);
    Some(finding.advise(message!(dependencies_lift_limits, limits)))
}

/// A library that the ICD opens later does not load.
///
/// Those that it needs only to build kernels count only `for_compiling`.
pub fn missing_part(
    machine: &Machine,
    icd: &Icd,
    target: ComputeTarget,
    for_compiling: bool,
) -> Option<Finding> {
    let (_, pattern, errors) = machine
        .unloadable_parts(icd)
        .into_iter()
        .find(|(part, ..)| for_compiling || !part.compiler)?;
    let name = icd.name();
    let file = without_wildcard(&pattern);
    let (code, message) = if for_compiling {
        (
            Code::KernelCompilerIncomplete,
            message!(dependencies_compiler_part_missing, name, file),
        )
    } else {
        (
            Code::VendorDependencyMissing,
            message!(dependencies_part_missing, name, file),
        )
    };
    let faulty_copy = errors.iter().find_map(|error| faulty_file(machine, error));
    // The part may be there, and lack a library of its own.
    let mut named_files = errors.iter().filter_map(|error| missing_file(error));
    let lacking = named_files.find(|named| !text::glob_match(&format!("{file}*"), named));
    let finding =
        Finding::new(code, target, &icd.library.path, message).with_all_evidence(errors.clone());
    match (lacking, faulty_copy) {
        (Some(lacking), None) => Some(provide(finding, machine, lacking)),
        (_, Some(path)) if has_sound_copy_elsewhere(machine, &pattern) => {
            Some(remove_copy(finding, machine, path))
        }
        _ => Some(provide(finding, machine, &pattern)),
    }
}

fn has_sound_copy_elsewhere(machine: &Machine, file: &str) -> bool {
    machine.facts.libraries.iter().any(|library| {
        text::file_name(&library.path) == file && !library.on_search_path && library.bits.is_some()
    })
}

/// The remedy is to get a sound copy of `file` to where the linker finds it.
fn provide(finding: Finding, machine: &Machine, file: &str) -> Finding {
    let mut copies = machine.facts.copies_of(file).iter();
    if let Some(path) = copies.clone().find_map(|copy| copy.closed_at.as_deref()) {
        return package_files::closed_to_user(finding, &[path]);
    }
    if let Some(damage) = package_damage(machine, file) {
        return finding.reinstall_damaged(damage);
    }
    if let Some(copy) = copies.find(|copy| !is_found_by_linker(copy, file)) {
        return show_to_linker(finding, copy, file);
    }
    let finding = finding.with_why_not_reinstall(machine, file);
    if machine.facts.system.container.is_some() && file.contains("nvidia") {
        return finding.advise(message!(dependencies_use_container_toolkit));
    }
    finding.advise(message!(
        dependencies_install_provider,
        file = without_wildcard(file)
    ))
}

fn is_found_by_linker(copy: &LibraryCopy, file: &str) -> bool {
    copy.library.on_search_path && has_the_name(copy, file)
}

fn has_the_name(copy: &LibraryCopy, file: &str) -> bool {
    text::glob_match(file, text::file_name(&copy.library.path))
}

/// `ldconfig` also makes the link from a library's soname to a file of a variant name.
fn show_to_linker(finding: Finding, copy: &LibraryCopy, file: &str) -> Finding {
    let path = &copy.library.path;
    let folder = text::folder_of(path);
    let finding = finding.with_evidence(message!(dependencies_copy_is_at, path));
    if copy.in_linker_folder {
        return finding
            .advise(message!(dependencies_refresh_cache))
            .command("sudo ldconfig")
            .repair([Repair::UpdateLinker(None)]);
    }
    if copy.can_be_shared {
        let print_folder = shell::print_line(folder);
        return finding
            .advise(message!(dependencies_add_folder, folder))
            .command(format!(
                "{print_folder} | sudo tee -a /etc/ld.so.conf.d/opencl.conf && sudo ldconfig"
            ))
            .repair([Repair::UpdateLinker(Some(folder.into()))]);
    }
    let mut finding = finding.advise(message!(dependencies_add_folder_for_program, folder));
    let folder = shell::quote(folder);
    if !has_the_name(copy, file) {
        finding = finding.command(format!("sudo ldconfig -n {folder}"));
    }
    finding.command(format!(
        "export LD_LIBRARY_PATH={folder}${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}"
    ))
}

/// Names the file that breaks an ICD, once an experiment has shown that the library path is to blame.
pub fn shadowed(machine: &Machine, impact: Impact) -> Option<Finding> {
    let (icd, copy) = machine
        .registered()
        .filter(|icd| is_relevant(machine, icd, &impact))
        .find_map(|icd| Some((icd, rejected_copy(machine, icd)?)))?;
    let name = icd.name();
    let path = copy.path;
    let (code, message) = if copy.is_for_compiling {
        (
            Code::KernelCompilerIncomplete,
            message!(dependencies_compiler_shadowed, name, path),
        )
    } else {
        (
            Code::ShadowedDependency,
            message!(dependencies_shadowed, name, path),
        )
    };
    let mut finding = Finding::new(code, impact, path, message).with_evidence(copy.error);
    if let Some(WrongSupplier {
        symbol,
        system_copy,
        ..
    }) = wrong_supplier(machine, copy.error)
    {
        finding = finding.with_evidence(message!(
            dependencies_lacks_symbol,
            path,
            symbol,
            system_copy
        ));
    }
    Some(remove_copy(finding, machine, path))
}

fn is_relevant(machine: &Machine, icd: &Icd, impact: &Impact) -> bool {
    let Impact::Targets(targets) = impact else {
        return true;
    };
    targets
        .iter()
        .any(|&target| machine.can_serve(icd.runtime, target))
}

/// A library file that the linker picked for an ICD, and then could not use.
struct RejectedCopy<'a> {
    path: &'a str,
    /// The linker's complaint.
    error: &'a str,
    /// The ICD needs it only to build kernels.
    is_for_compiling: bool,
}

fn rejected_copy<'a>(machine: &Machine<'a>, icd: &Icd<'a>) -> Option<RejectedCopy<'a>> {
    if let Some(error) = machine.load_error(icd)
        && let Some(path) = faulty_file(machine, error)
    {
        return Some(RejectedCopy {
            path,
            error,
            is_for_compiling: false,
        });
    }
    for (part, _, errors) in machine.unloadable_parts(icd) {
        for error in errors {
            if let Some(path) = faulty_file(machine, error) {
                return Some(RejectedCopy {
                    path,
                    error,
                    is_for_compiling: part.compiler,
                });
            }
        }
    }
    None
}

/// The remedy is to keep the linker from finding the library at `path`.
pub fn remove_copy(finding: Finding, machine: &Machine, path: &str) -> Finding {
    let is_the_systems = ["/usr/lib", "/lib"].iter().any(|it| path.starts_with(it));
    let finding = if is_the_systems {
        finding.advise(message!(dependencies_keep_copy, path))
    } else {
        finding.advise(message!(dependencies_remove_copy, path))
    };
    if let Some(script) = environment::script_that_sets(machine, "LD_LIBRARY_PATH") {
        let name = "LD_LIBRARY_PATH";
        return finding.with_evidence(message!(environment_set_by_script, script, name));
    }
    let library_path = machine.facts.var("LD_LIBRARY_PATH").unwrap_or_default();
    match command_to_drop_folder(library_path, text::folder_of(path)) {
        Some(command) => finding.command(command),
        None => finding,
    }
}

/// The command that takes `folder` off this value of `LD_LIBRARY_PATH`, if it is on it.
fn command_to_drop_folder(library_path: &str, folder: &str) -> Option<String> {
    let (dropped, kept): (Vec<&str>, Vec<&str>) = library_path
        .split(':')
        .filter(|entry| !entry.is_empty())
        .partition(|entry| entry.trim_end_matches('/') == folder);
    if dropped.is_empty() {
        return None;
    }
    if kept.is_empty() {
        return Some("unset LD_LIBRARY_PATH".into());
    }
    Some(format!(
        "export LD_LIBRARY_PATH={}",
        shell::quote(&kept.join(":"))
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::Repair;
    use crate::diagnose::saved_machines::{facts, finding};

    #[test]
    fn the_linkers_complaint_names_its_file() {
        let absent = "libhwloc.so.15: cannot open shared object file: No such file or directory";
        assert_eq!(missing_file(absent), Some("libhwloc.so.15"));
        assert_eq!(file_named_by(absent), None);

        let too_old = "/opt/x/libstdc++.so.6: version `GLIBCXX_3.4.20' not found";
        assert_eq!(missing_file(too_old), Some("libstdc++.so.6"));
        assert_eq!(file_named_by(too_old), Some("/opt/x/libstdc++.so.6"));

        assert_eq!(missing_file("dlopen: out of memory"), None);
    }

    #[test]
    fn only_the_faulty_folder_leaves_the_library_path() {
        for (library_path, expected) in [
            ("", None),
            ("/opt/xy", None),
            ("/opt/x/:", Some("unset LD_LIBRARY_PATH")),
            ("/a:/opt/x", Some("export LD_LIBRARY_PATH=/a")),
        ] {
            let command = command_to_drop_folder(library_path, "/opt/x");
            assert_eq!(command.as_deref(), expected, "{library_path}");
        }
    }

    #[test]
    fn a_deleted_dependency_has_its_package_reinstalled() {
        let facts = facts("runtimes-a_deleted_dependency_of_pocl_is_reinstalled-1");
        assert_eq!(
            finding(&facts, Code::VendorDependencyMissing).repairs(),
            [Repair::Reinstall(vec!["libhwloc15".into()])]
        );
    }

    #[test]
    fn a_missing_compiler_that_no_package_owns_has_no_repair() {
        let facts = facts("runtimes-nvidias_missing_compiler_is_named-2");
        assert_eq!(
            finding(&facts, Code::KernelCompilerIncomplete).repairs(),
            []
        );
    }

    #[test]
    fn the_copy_that_comes_first_is_the_subject() {
        let facts = facts("surroundings-an_old_cpp_library_on_the_path_is_named-1");
        let finding = finding(&facts, Code::ShadowedDependency);
        assert_eq!(finding.subject, "/opt/folder/libstdc++.so.6");
    }
}

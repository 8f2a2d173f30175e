//! Which files to search for, and whose package to ask about.

use super::symptoms::Symptoms;
use super::{MAX_SUSPECTS, Question};
use crate::diagnose::machine::{Defect, Icd, Machine};
use crate::diagnose::{LINKER_FILES, missing_file};
use crate::facts::text;

/// The libraries that an ICD file or an ICD asks for, and that the linker could not open.
pub fn lost_libraries(machine: &Machine, suspects: &[&Icd]) -> Vec<Question> {
    let mut lost = Vec::new();
    for entry in &machine.registrations {
        if entry.defect == Some(Defect::Unresolved)
            && let Some(name) = entry.file.and_then(|file| file.named.as_deref())
        {
            lost.push((text::file_name(name).to_owned(), entry.origin));
        }
    }
    for icd in suspects {
        let near = icd.library.real_path.as_str();
        lost.extend(
            lost_files(machine, icd)
                .into_iter()
                .map(|file| (file, near)),
        );
    }
    let whereabouts = |(file, near): (String, &str)| Question::Whereabouts {
        file,
        near: near.into(),
    };
    lost.into_iter()
        .take(MAX_SUSPECTS)
        .map(whereabouts)
        .collect()
}

/// The names of what keeps `icd`, or a library that it opens late, from loading.
fn lost_files(machine: &Machine, icd: &Icd) -> Vec<String> {
    let mut errors = Vec::from_iter(machine.load_error(icd));
    let mut files = Vec::new();
    for (_, name, errors_of_part) in machine.unloadable_parts(icd) {
        files.push(name);
        errors.extend(errors_of_part);
    }
    files.extend(
        errors
            .into_iter()
            .filter_map(missing_file)
            .map(String::from),
    );
    files
}

/// Files whose package would tell a runtime's version, or is the one to reinstall.
pub fn files_in_doubt(machine: &Machine, symptoms: &Symptoms, suspects: &[&Icd]) -> Vec<String> {
    let mut files = Vec::new();
    for icd in suspects {
        files.push(icd.library.real_path.clone());
        files.extend(lost_files(machine, icd));
    }
    files.extend(lost_icds(machine, symptoms));
    let cpu_failed = symptoms
        .failed
        .iter()
        .any(|device| device.runtime.is_some_and(|runtime| runtime.is_cpu()));
    if cpu_failed {
        files.extend(LINKER_FILES.map(String::from));
    }
    files
}

/// The names of ICDs that an unlisted target needs, and that are registered but gone or damaged.
fn lost_icds(machine: &Machine, symptoms: &Symptoms) -> Vec<String> {
    machine
        .registrations
        .iter()
        .filter(|entry| symptoms.could_serve_unlisted(machine, entry.runtime))
        .filter(|entry| matches!(entry.defect, Some(Defect::Unresolved | Defect::NotALibrary)))
        .filter_map(|entry| entry.file?.named.as_deref())
        .map(|name| text::file_name(name).into())
        .take(MAX_SUSPECTS)
        .collect()
}

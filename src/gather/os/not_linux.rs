//! What Windows and macOS answer alike. Neither has Linux's kernel modules or its dynamic linker.

use std::path::{Path, PathBuf};

use crate::db::{Application, Db};
use crate::facts::{
    Facts, GpuInfo, KeyState, Library, LostLibrary, Node, Observed, Os, OsRelease, System,
    WrongSupplier,
};

pub fn system() -> System {
    let (os, name) = if cfg!(windows) {
        (Os::Windows, "Windows")
    } else {
        (Os::Macos, "macOS")
    };
    // On Windows the build number follows the version.
    let version = sysinfo::System::os_version()
        .ok()
        .and_then(|text| Some(text.split_whitespace().next()?.into()));
    System {
        os,
        release: OsRelease {
            id: name.to_lowercase(),
            name: name.into(),
            version,
            ..OsRelease::default()
        },
        kernel: sysinfo::System::kernel_version().unwrap_or_default(),
        arch: sysinfo::System::cpu_arch(),
        date: super::today(),
        desktop: true,
        ..System::default()
    }
}

pub fn kernel_log(_: &Db) -> Observed<Vec<String>> {
    Observed::Absent
}

pub fn system_library(_: &str) -> Option<Library> {
    None
}

pub fn modalias(_: &GpuInfo) -> Option<String> {
    None
}

pub fn nvidia_module(_: &str) -> Option<PathBuf> {
    None
}

pub fn run_installer() -> bool {
    false
}

pub fn signing_key(_: &Facts, _: &Db) -> Option<KeyState> {
    None
}

pub fn key_state(_: &str) -> Option<KeyState> {
    None
}

pub fn nodes() -> Vec<Node> {
    Vec::new()
}

pub fn node_groups() -> Vec<String> {
    Vec::new()
}

pub fn hardware(facts: &mut Facts, _: &Db) {
    facts.system = system();
}

pub fn icd_named_by(_: &str) -> Option<Library> {
    None
}

pub fn has_queued_keys() -> bool {
    false
}

pub fn after_probing(_: &mut Facts) {}

pub fn suits_a_cache(_: &Path) -> bool {
    false
}

pub fn partitioned_gpus(_: std::time::Duration) -> Vec<String> {
    Vec::new()
}

pub fn look_for(file: &str, _: &str) -> LostLibrary {
    LostLibrary {
        file: file.into(),
        copies: Vec::new(),
    }
}

pub fn can_be_shared(_: &str) -> bool {
    false
}

pub fn installed_applications(_: &Db) -> Vec<&Application> {
    Vec::new()
}

pub fn wrong_supplier(_: &Facts, _: &str, _: &str) -> Option<WrongSupplier> {
    None
}

pub fn is_for_all_users(_: &str) -> bool {
    false
}

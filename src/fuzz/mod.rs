//! Every parser of outside input, behind one signature, for the property tests and for `fuzz/`.
//!
//! Each must return, and what it returns must hold what is asserted here, whatever the bytes.

mod facts;
#[cfg(test)]
mod properties;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use crate::db::{DB, OsTarget};
use crate::diagnose::fleet;
use crate::facts::{PciId, SettingsFormat, Version, pci_address, text};
use crate::fix::openpgp::Keyring;
use crate::fix::receipt::Receipt;
use crate::gather::os::app::script;
use crate::gather::os::{elf, gpus, icd, ld_cache, pe_imports, system};
use crate::system::packages::{self, apt, apt_sources, dnf, pacman, zypper};
use crate::system::settings::formats;
use crate::system::units;

pub type Parser = fn(&[u8]);

/// Each has a folder of its name in `tests/samples`.
pub const PARSERS: [(&str, Parser); 19] = [
    ("apt-sources", sources),
    ("capture", facts::capture),
    ("capture-edits", facts::edited_capture),
    ("elf", elf_file),
    ("icd", icd_file),
    ("ld-cache", linker_cache),
    ("messages", facts::messages),
    ("openpgp", keyring),
    ("os-release", os_release),
    ("overlay", facts::overlay),
    ("packages", package_output),
    ("pe", |bytes| drop(pe_imports::parse(Cursor::new(bytes)))),
    ("receipt", receipt),
    ("report", fleet_report),
    ("script", start_script),
    ("settings", settings_file),
    ("sysfs", sysfs),
    ("typed", typed),
    ("unit", unit),
];

fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests")
        .join(path)
}

/// Any result will do: the check is that each returns.
fn elf_file(bytes: &[u8]) {
    elf::parse(Cursor::new(bytes));
    elf::parse_symbols(Cursor::new(bytes));
}

fn fleet_report(bytes: &[u8]) {
    let member = || fleet::Member {
        name: String::new(),
        file: String::new(),
        report: serde_json::from_str(&text::decode(bytes)).map_err(|error| error.to_string()),
    };
    assert_eq!(fleet::compare(&[member(), member()]).reports, 2);
}

fn start_script(bytes: &[u8]) {
    let environment = [("PATH".into(), "/usr/bin:/bin".into())].into();
    if let Some(start) = script::follow_text(&text::decode(bytes), "/bin/start", &environment) {
        assert!(start.program.is_absolute());
    }
}

fn settings_file(bytes: &[u8]) {
    use SettingsFormat::{KeyValue, Lisp, Xcu, Xml};
    let text = text::decode(bytes);
    let _ = formats::parse(Xml, &text);
    for format in [KeyValue, Lisp, Xcu] {
        // One key is set, and no other changes.
        if let Ok(changed) = formats::with_setting(format, &text, "/a/b", Some("on")) {
            let mut expected = formats::parse(format, &text).unwrap();
            expected.insert("/a/b".into(), "on".into());
            assert_eq!(formats::parse(format, &changed).unwrap(), expected);
        }
    }
}

fn unit(bytes: &[u8]) {
    for directive in units::directives(&text::decode(bytes)) {
        // Each becomes one argument of systemd-run, or one line of a drop-in.
        assert!(!units::with_specifiers(&directive.line(), "a@b.service").contains('\n'));
    }
}

fn icd_file(bytes: &[u8]) {
    if let Some(name) = icd::intended_library(bytes) {
        // `fix` writes this name back as the whole file.
        assert_eq!(
            icd::intended_library(&crate::facts::bytes::from_text(&format!("{name}\n"))),
            Some(name)
        );
    }
}

fn linker_cache(bytes: &[u8]) {
    // Any result will do: the check is that it returns.
    ld_cache::parse(bytes);
}

fn os_release(bytes: &[u8]) {
    let release = system::parse_os_release(&text::decode(bytes));
    assert!(!release.id.is_empty());
    facts::on_a_known_machine(&DB, |facts| facts.system.release = release);
}

/// Form feeds part the attributes.
fn sysfs(bytes: &[u8]) {
    let device = tempfile::tempdir().unwrap();
    for (name, content) in ["class", "vendor", "device", "resource"]
        .iter()
        .zip(bytes.split(|&byte| byte == 0xc))
    {
        std::fs::write(device.path().join(name), content).unwrap();
    }
    if let Some(gpu) = gpus::pci_gpu(device.path()) {
        facts::on_a_known_machine(&DB, |facts| {
            facts.gpus = crate::facts::Observed::Known(vec![gpu])
        });
    }
}

/// Any result will do: the check is that each returns. Exact results are tested beside them.
fn package_output(bytes: &[u8]) {
    let output = String::from_utf8_lossy(bytes);
    packages::dpkg::parse_records(&output);
    packages::damage::parse_verification(&output);
    pacman::parse_check(&output);
    packages::versions(&output);
    pacman::parse_targets(&output);
    zypper::error_summary(&output);
    apt::parse_simulation(&output);
    dnf::parse_table(&output);
    zypper::parse_summary(&output);
}

fn sources(bytes: &[u8]) {
    let text = text::decode(bytes);
    for source in [
        apt_sources::parse_lines(&text),
        apt_sources::parse_deb822(&text),
    ]
    .concat()
    {
        // What `fix` writes from an entry must never be a second source, nor another one.
        let again = apt_sources::parse_deb822(&apt_sources::stanza(&source));
        assert!(
            again.len() <= 1
                && again
                    .iter()
                    .all(|it| (&it.uri, &it.suite) == (&source.uri, &source.suite))
        );
    }
}

fn keyring(bytes: &[u8]) {
    if let Ok(keyring) = Keyring::parse(bytes.into()) {
        // rpm gets the armoured form, so that must hold the keys that were checked.
        assert_eq!(
            Keyring::parse(keyring.armoured().into())
                .unwrap()
                .fingerprints(),
            keyring.fingerprints()
        );
    }
}

fn receipt(bytes: &[u8]) {
    if let Ok(receipt) = Receipt::parse(bytes) {
        let again = Receipt::parse(&serde_json::to_vec(&receipt).unwrap()).unwrap();
        assert_eq!(again.not_reverted().count(), receipt.not_reverted().count());
    }
}

/// What follows `--gpu`, `--os`, `--min-memory`, `--min-opencl` or `explain`.
fn typed(bytes: &[u8]) {
    let typed = &*String::from_utf8_lossy(bytes);
    if let Some(id) = PciId::find(typed) {
        assert_eq!(PciId::find(&id.to_string()), Some(id));
    }
    if let Some(address) = pci_address(typed) {
        assert_eq!(pci_address(&address), Some(address));
    }
    if let Some(version) = Version::find(typed) {
        assert_eq!(version.to_string().parse(), Ok(version));
    }
    let _ = crate::diagnose::verdict::parse_size(typed).map(text::size);
    let _ = crate::cli::typed_gpu::read(
        typed,
        &DB,
        &OsTarget::typed(&DB, "debian:13", "x86_64").unwrap(),
    );
    let _ = OsTarget::typed(&DB, typed, "x86_64");
    crate::db::explain::find_in(typed);
}

//! The install script for Windows, under PowerShell 7 on Linux with the variables that Windows sets.

use super::release::Release;
use super::{TOOLS, VERSION, machine, next_command};
use crate::support::{Machine, Run, quote};

pub const AS_ON_WINDOWS: &str = "export OS=Windows_NT PROCESSOR_ARCHITECTURE=AMD64 LOCALAPPDATA=~/AppData \
    POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off";
const FOLDER: &str = "/home/tester/AppData/Programs/cldoctor";

/// The view of errors is 5.1's, which does not break a message with margins.
#[track_caller]
pub fn powershell(m: &Machine, line: &str) -> Run {
    let line = quote(&format!("$ErrorView = 'NormalView'; {line}"));
    m.user(&format!("{AS_ON_WINDOWS}; pwsh -NoProfile -Command {line}"))
}

fn install_older_copy(m: &Machine) {
    m.user(&format!(
        "mkdir -p {FOLDER}; printf older >{FOLDER}/cldoctor.exe"
    ))
    .exits(0);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn it_replaces_an_older_copy_and_leaves_the_session_as_it_was() {
    let (m, release) = (machine(13, TOOLS), Release::staged());
    install_older_copy(&m);
    let irm = format!("Set-StrictMode -Version Latest; {}", release.line("irm"));
    powershell(
        &m,
        &format!(r#"{irm}; "left: $ErrorActionPreference $(Test-Path variable:folder)""#),
    )
    .exits(0)
    .says("not on your PATH")
    .says("left: Continue False");
    assert_eq!(m.sh(&format!("ls -A {FOLDER}")), "cldoctor.exe\n");
    m.user(&format!("{FOLDER}/cldoctor.exe --version"))
        .says(VERSION);

    let on_path = powershell(&m, &format!("$env:PATH += ':{FOLDER}'; {irm}")).exits(0);
    assert_eq!(next_command(&on_path), "cldoctor");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn its_lines_can_be_pasted_whatever_the_folder() {
    let (m, release) = (machine(13, TOOLS), Release::staged());
    let choose = "cd /tmp; $env:CLDOCTOR_INSTALL_DIR = 'Ann''s [$1] 도구'";
    let install = powershell(&m, &format!("{choose}; {}", release.line("irm")))
        .exits(0)
        .says("as /tmp/Ann's [$1] 도구/cldoctor.exe");
    let set_path = install
        .stdout
        .lines()
        .find(|line| line.contains("$env:PATH"))
        .unwrap();
    powershell(&m, &format!("{set_path}; cldoctor.exe --version")).says(VERSION);
    powershell(&m, &format!("{} --version", next_command(&install))).says(VERSION);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_wrong_checksum_or_any_other_obstacle_installs_nothing() {
    let (m, release) = (machine(13, TOOLS), Release::staged());
    install_older_copy(&m);
    let refused = |before: &str, why: &str| {
        powershell(&m, &format!("{before}; {}", release.line("irm")))
            .exits(1)
            .says(why);
        assert_eq!(m.sh(&format!("cat {FOLDER}/*")), "older");
    };
    refused("$env:OS = ''", "install.sh");
    refused("$env:PROCESSOR_ARCHITEW6432 = 'ARM64'", "this CPU (ARM64)");
    refused(
        "$env:CLDOCTOR_INSTALL_DIR = '/usr/bin'",
        "Cannot write to /usr/bin",
    );
    release.damage(".zip");
    refused("", "wrong checksum");
    release.cut_off(".zip");
    refused("", "Nothing was installed");
    release.withdraw(".zip");
    refused("", "404");

    let all_but_the_end = format!(
        "(irm {}/install.ps1).TrimEnd().TrimEnd('}}') | iex",
        release.address
    );
    powershell(&m, &all_but_the_end)
        .says("Missing closing '}'")
        .lacks("Downloading http");
}

/// Windows PowerShell 5.1 reads a file without a byte order mark in the system's code page.
#[test]
fn it_is_ascii() {
    assert!(include_str!("../../../packaging/install.ps1").is_ascii());
}

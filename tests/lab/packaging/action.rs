//! Where the GitHub Action gets cldoctor. `gate/recipes.rs` tests what it does with it.

use super::install_ps1::AS_ON_WINDOWS;
use super::release::{REPOSITORY, Release};
use super::{TOOLS, VERSION, machine};
use crate::gate::recipes::{check_out_action, with_inputs};
use crate::support::{Machine, Run, Stub};

const DOWNLOADED: &str = "from its release";
const BUILT: &str = "cargo install --locked";

/// A runner with a CPU device and no cldoctor. Its cargo only says how it was called.
fn runner() -> Machine {
    let m = machine(13, TOOLS);
    m.driver(Stub::new("libcpu.so").cpu("Xeon"));
    m.install(
        "/usr/local/bin/cargo",
        "#!/bin/sh\necho cargo \"$@\"; exit 9",
    );
    m
}

fn run_action(m: &Machine, release: &Release, os: &str, git_ref: &str) -> Run {
    let values = [
        ("github.action_repository", REPOSITORY),
        ("github.action_ref", git_ref),
        ("require", "any"),
    ];
    let steps = with_inputs(&check_out_action(m), &values);
    let server = &release.server;
    m.user(&format!(
        "{AS_ON_WINDOWS}; export GITHUB_SERVER_URL={server} RUNNER_OS={os}; {steps}"
    ))
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn it_uses_a_sound_release_of_its_tag_and_otherwise_builds() {
    let (m, release, tag) = (runner(), Release::staged(), format!("v{VERSION}"));
    let run = |git_ref| run_action(&m, &release, "Linux", git_ref);
    run(&tag)
        .exits(0)
        .says(DOWNLOADED)
        .says("Ready")
        .lacks(BUILT);
    run("main").says(BUILT).lacks("404");
    run("").says(BUILT).lacks("404");
    release.damage(".tar.gz");
    run(&tag)
        .says("wrong checksum")
        .says(BUILT)
        .lacks(DOWNLOADED);
    release.withdraw("install.sh");
    run(&tag).says("404").says(BUILT);
}

/// Only the first step can pass here, since bash on Linux does not take cldoctor.exe for cldoctor.
#[test]
#[ignore = "needs the lab: run tests/run"]
fn on_windows_it_uses_the_powershell_script() {
    let (m, release, tag) = (runner(), Release::staged(), format!("v{VERSION}"));
    m.sh("ln -s pwsh /usr/local/bin/powershell");
    run_action(&m, &release, "Windows", &tag).says(DOWNLOADED);
    m.user("$(cat /tmp/tmp.* 2>/dev/null)/cldoctor.exe --version")
        .says(VERSION);
    release.damage(".zip");
    run_action(&m, &release, "Windows", &tag)
        .says(BUILT)
        .lacks(DOWNLOADED);
}

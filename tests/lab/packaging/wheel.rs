//! The Python wheel.

use super::release::Release;
use super::{TOOLS, VERSION, machine};

#[test]
#[ignore = "needs the lab: run tests/run"]
fn it_runs_in_a_fresh_environment_and_uninstalls() {
    let (m, release) = (machine(13, TOOLS), Release::staged());
    let address = release.line("uvx").split(' ').nth(2).unwrap();
    // Unlike pip, this verifies every file against RECORD.
    m.user(&format!(
        "curl -sO {address} && python3 -m wheel unpack *.whl"
    ))
    .exits(0);

    m.user("python3 -m venv venv && venv/bin/pip install --no-index *.whl")
        .exits(0);
    m.user(". venv/bin/activate; cldoctor check")
        .exits(1)
        .says("Not ready");
    m.user("venv/bin/pip show --verbose --files cldoctor")
        .says("License-Expression: MIT OR Apache-2.0")
        .says("licenses/LICENSE-APACHE")
        .says("licenses/LICENSE-MIT");
    m.user("cat venv/lib/*/site-packages/cldoctor-*/licenses/THIRD-PARTY-NOTICES")
        .says("Brian Smith");

    m.user("venv/bin/pip uninstall --yes cldoctor").exits(0);
    assert_eq!(m.sh("find /home/tester/venv -name 'cldoctor*'"), "");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn pipx_and_uvx_run_it_as_the_release_notes_say() {
    let (m, release) = (machine(13, TOOLS), Release::staged());
    for program in ["pipx", "uvx"] {
        m.user(&format!("{} --version", release.line(program)))
            .exits(0)
            .says(&format!("cldoctor {VERSION}"));
    }
}

//! What `packaging/build` makes, and the other ways to install. All of it needs micromamba.

mod action;
mod binary;
mod install_ps1;
mod install_sh;
mod packages;
mod release;
mod source;
mod wheel;
mod workflows;

use std::fs;
use std::sync::LazyLock;

use crate::support::{Layer, Machine, Run, on_host};

pub use release::{WGET, serve_release};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const TARGET: &str = "x86_64-unknown-linux-gnu";

/// The folder of release files, built once for all tests.
static DIST: LazyLock<String> = LazyLock::new(|| {
    on_host(r#"rm -rf "$SCRATCH/dist"; packaging/build "$SCRATCH/dist""#).exits(0);
    format!("{}/dist", env!("CARGO_TARGET_TMPDIR"))
});

/// One layer for every test that needs more than a bare Debian.
const TOOLS: &[Layer] = &[
    Layer::Loader,
    Layer::Packages(&["curl", "libdigest-sha-perl", "musl", "pipx", "python3-venv", "python3-wheel", "python3-yaml"]),
    Layer::Script(
        "/usr/libexec/micromamba create --quiet --yes --prefix /opt/conda --override-channels -c conda-forge powershell uv
        /usr/libexec/micromamba clean --quiet --yes --all
        ln -s /opt/conda/{powershell/pwsh,bin/uvx} /usr/local/bin/",
    ),
];

/// A machine without the lab's own cldoctor.
fn machine(release: u32, layers: &[Layer]) -> Machine {
    let m = Machine::with(release, layers);
    m.sh("rm /usr/local/bin/cldoctor /etc/dpkg/dpkg.cfg.d/lab; echo force-unsafe-io >/etc/dpkg/dpkg.cfg.d/lab");
    m
}

/// The same, with the release files in /dist.
fn machine_with_dist(release: u32, layers: &[Layer]) -> Machine {
    let m = machine(release, layers);
    for file in fs::read_dir(&*DIST).unwrap().map(Result::unwrap) {
        m.write(
            &format!("/dist/{}", file.file_name().display()),
            fs::read(file.path()).unwrap(),
        );
    }
    m
}

/// The command that an install script ends with.
#[track_caller]
pub fn next_command(install: &Run) -> &str {
    install.stdout.lines().last().unwrap().trim()
}

#[track_caller]
fn assert_computes(m: &Machine) {
    let report = m
        .user("cldoctor check --require any --format json")
        .exits(0)
        .json();
    assert_eq!(report["devices"][0]["smoke"]["status"], "passed");
}

//! The .deb, the .rpm and the tarball.

use super::{TARGET, VERSION, assert_computes, machine_with_dist};
use crate::support::{Layer, Machine};

/// lintian needs man-db, which the lab keeps out.
const INSPECTORS: &[Layer] = &[
    Layer::Packages(&["rpm", "zsh", "fish-common"]),
    Layer::Script(
        "rm /etc/apt/preferences.d/lab; apt-get install --yes --no-install-recommends lintian fish",
    ),
];

#[track_caller]
fn assert_documented(m: &Machine, prefix: &str) {
    m.user(&format!("zcat {prefix}/share/man/man1/cldoctor.1.gz"))
        .exits(0)
        .says(".TH cldoctor");
    m.user(&format!("cat {prefix}/share/cldoctor/cldoctor.ps1"))
        .exits(0)
        .says("Register-ArgumentCompleter");
    m.user(&format!(
        "zcat {prefix}/share/doc/cldoctor/THIRD-PARTY-NOTICES.gz"
    ))
    .exits(0)
    .says("Brian Smith");
    m.user(&format!(
        "source {prefix}/share/bash-completion/completions/cldoctor
        COMP_WORDS=(cldoctor check --min-m) COMP_CWORD=2; _cldoctor cldoctor --min-m check; echo $COMPREPLY"
    ))
    .says("--min-memory");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_the_deb_installs_alone_on_a_bare_machine_and_leaves_nothing() {
    let m = machine_with_dist(13, &[]);
    let before = m.packages();
    m.sh("apt-get install --yes /dist/*.deb; dpkg --verify cldoctor");
    assert_eq!(m.packages().len(), before.len() + 1);
    assert_documented(&m, "/usr");
    m.user("cldoctor check --require any")
        .exits(1)
        .says("loader-missing");
    m.sh("dpkg --purge cldoctor");
    assert_eq!(m.sh("find /usr /etc -name '*cldoctor*'"), "");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_the_deb_passes_lintian_and_the_shells_find_its_completions() {
    let m = machine_with_dist(13, INSPECTORS);
    m.user("lintian --fail-on error,warning /dist/*.deb")
        .exits(0);
    m.sh("dpkg --install /dist/*.deb");
    m.user("man cldoctor").exits(0).says("OpenCL");
    m.user("fish -c 'complete -C \"cldoctor check --min-m\"'")
        .says("--min-memory");
    m.user("zsh -c 'autoload compinit; compinit; autoload +X $_comps[cldoctor]; which _cldoctor'")
        .says("--min-memory");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_the_rpm_installs_and_depends_on_no_opencl() {
    let m = machine_with_dist(13, INSPECTORS);
    m.root("rpm -qp --requires /dist/*.rpm")
        .exits(0)
        .says("libc.so.6")
        .lacks("OpenCL")
        .lacks("Zstd");
    // Here libc belongs to dpkg, so rpm does not know of it.
    m.sh("rpm --install --nodeps /dist/*.rpm; rpm --verify --nodeps cldoctor");
    assert_documented(&m, "/usr");
    m.user("cldoctor check --require any")
        .exits(1)
        .says("loader-missing");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_the_tarball_unpacks_over_a_prefix_and_every_file_has_its_checksum() {
    let m = machine_with_dist(13, &[Layer::Pocl]);
    m.user("cd /dist; sha256sum --check --strict SHA256SUMS")
        .exits(0)
        .says(".deb: OK")
        .says(".rpm: OK")
        .says(".whl: OK")
        .says("gz: OK");
    m.sh(&format!(
        "tar -xf /dist/cldoctor-{VERSION}-{TARGET}.tar.gz -C /usr/local --strip-components 1"
    ));
    assert_documented(&m, "/usr/local");
    assert_computes(&m);
}

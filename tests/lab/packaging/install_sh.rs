//! The install script for Linux and macOS, run by a user without root.

use super::install_ps1::powershell;
use super::release::Release;
use super::{DIST, TOOLS, VERSION, WGET, machine, next_command, serve_release};
use crate::support::{Machine, on_host, quote};

const INSTALLED: &str = "/home/tester/.local/bin/cldoctor";

/// Every file that the user could have left.
fn files(m: &Machine) -> String {
    m.sh("find /home/tester /tmp /var/tmp -mindepth 1 -not -type d -not -name '.bash*' -not -name .profile -o -name '.cldoctor*'")
}

fn install_older_copy(m: &Machine) {
    m.user(&format!("mkdir -p .local/bin; printf older >{INSTALLED}"))
        .exits(0);
}

#[track_caller]
fn assert_older_copy_is_alone(m: &Machine) {
    assert_eq!(files(m).trim(), INSTALLED);
    assert_eq!(m.read(INSTALLED), "older");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn it_installs_one_file_on_a_bare_debian_and_says_what_to_run() {
    let m = Machine::with(13, &[WGET]);
    let line = format!("wget -nv -O- {} | sh", serve_release(&m));
    let install = m.user(&line).exits(0).says("not on your PATH");
    assert_eq!(next_command(&install), INSTALLED);
    assert_eq!(files(&m).trim(), INSTALLED);
    m.user(INSTALLED).exits(1).says("loader-missing");

    // Debian's ~/.profile now adds the folder.
    let again = m
        .user(&format!(". .profile; {line}"))
        .exits(0)
        .lacks("PATH");
    assert_eq!(next_command(&again), "cldoctor");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn its_lines_can_be_pasted_whatever_the_folder_and_whatever_hides_it() {
    let (m, release) = (machine(13, TOOLS), Release::staged());
    m.install("/usr/bin/cldoctor", "#!/bin/sh\necho older");
    let install = m
        .user(&format!(
            r#"export CLDOCTOR_INSTALL_DIR="Ann's \$1 도구/"; {}"#,
            release.line("curl")
        ))
        .exits(0)
        .says("still starts /usr/bin/cldoctor");
    let export = install
        .stdout
        .lines()
        .find(|line| line.contains("export"))
        .unwrap();
    m.user(&format!("cd /; {export}; cldoctor --version"))
        .says(VERSION);
    m.user(&format!("cd /; {} --version", next_command(&install)))
        .says(VERSION);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn it_replaces_a_copy_that_is_running() {
    let (m, release) = (machine(13, &[WGET]), Release::staged());
    m.user(&format!("install -D /usr/bin/sleep {INSTALLED}"))
        .exits(0);
    let _running = m.spawn_user(&format!("exec {INSTALLED} $((599 + 1))"));
    m.await_process("cldoctor 600");
    m.user(release.line("wget")).exits(0);
    m.user(&format!("{INSTALLED} --version")).says(VERSION);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_wrong_checksum_or_a_failed_download_installs_nothing() {
    for (layers, program) in [(&[WGET][..], "wget"), (TOOLS, "curl")] {
        let (m, release) = (machine(13, layers), Release::staged());
        let install = || {
            m.user(release.line(program))
                .exits(1)
                .says("Nothing was installed")
        };
        release.damage(".tar.gz");
        install().says("wrong checksum");
        assert_eq!(files(&m), "");

        install_older_copy(&m);
        release.cut_off(".tar.gz");
        install().says("the download failed");
        release.withdraw(".tar.gz");
        install().says("404");
        assert_older_copy_is_alone(&m);
    }
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn no_part_of_the_script_does_anything() {
    let (m, release) = (machine(13, &[WGET]), Release::staged());
    m.sh(&format!(
        "wget -qO /install.sh {}/install.sh",
        release.address
    ));
    // Each line's end, and each byte near the script's end, short of the closing brace.
    let cuts = m.user(
        "for lines in $(seq $(wc -l </install.sh)); do head -n -$lines /install.sh | sh; done
        for bytes in $(seq 2 100); do head -c -$bytes /install.sh | bash; done",
    );
    assert_eq!(cuts.stdout, "");
    assert!(!m.exists("/home/tester/.local"));
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn ctrl_c_leaves_nothing() {
    let (m, release) = (machine(13, &[WGET]), Release::staged());
    install_older_copy(&m);
    m.sh(&format!(
        "wget -qO /install.sh {}/install.sh",
        release.address
    ));
    m.install("/usr/local/bin/wget", "#!/bin/sh\nexec sleep 600");
    let mut terminal = m.terminal("sh /install.sh");
    m.await_process("sleep 600");
    terminal = terminal.ctrl_c();
    assert_ne!(terminal.wait().status, 0);
    assert_older_copy_is_alone(&m);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn it_names_what_stands_in_its_way() {
    let (m, release) = (machine(13, TOOLS), Release::staged());
    install_older_copy(&m);
    m.sh(&format!(
        "curl -so /install.sh {}/install.sh",
        release.address
    ));
    m.write(
        "/template.sh",
        include_str!("../../../packaging/install.sh"),
    );
    let refused = |line: &str, why: &str| {
        m.user(line)
            .exits(1)
            .says(why)
            .says("Nothing was installed");
        assert_older_copy_is_alone(&m);
    };
    refused("sh /template.sh", "this is the template");
    refused("sh /install.sh --prefix /opt", "CLDOCTOR_INSTALL_DIR");
    refused(
        "setarch i686 sh /install.sh",
        "no file for Linux on this CPU (i686)",
    );
    refused(
        "CLDOCTOR_INSTALL_DIR=/usr/bin sh /install.sh",
        "cannot write to /usr/bin",
    );
    refused(
        "CLDOCTOR_INSTALL_DIR=/opt/new sh /install.sh",
        "cannot write to /opt/new",
    );
    refused(
        "mkdir cldoctor; CLDOCTOR_INSTALL_DIR=~ sh /install.sh",
        "is a folder",
    );

    m.sh("mkdir /full /noexec; mount -t tmpfs -o size=1m full /full; mount -t tmpfs -o noexec noexec /noexec");
    refused("CLDOCTOR_INSTALL_DIR=/full sh /install.sh", "/full is full");
    refused(
        "CLDOCTOR_INSTALL_DIR=/noexec sh /install.sh",
        "does not start",
    );

    m.sh("rm /usr/bin/gzip");
    refused("sh /install.sh", "gzip is not installed");
    m.sh("rm /usr/bin/curl");
    refused("sh /install.sh", "neither curl nor wget");
    m.sh("ln -sf /lib/ld-musl-x86_64.so.1 /usr/bin/ldd");
    refused("sh /install.sh", "uses musl");
}

/// uname and sysctl are stand-ins. shasum is the Perl script that macOS has too.
#[test]
#[ignore = "needs the lab: run tests/run"]
fn it_picks_the_file_for_other_systems() {
    let (m, release) = (machine(13, TOOLS), Release::staged());
    m.sh("rm /usr/bin/sha256sum");
    let install_on = |system: &str, cpu: &str, apple_silicon: u8| {
        m.install(
            "/usr/local/bin/uname",
            format!("#!/bin/sh\n[ $1 = -s ] && echo {system} || echo {cpu}"),
        );
        m.install(
            "/usr/local/bin/sysctl",
            format!("#!/bin/sh\necho {apple_silicon}"),
        );
        m.user(release.line("curl"))
    };
    for cpu in ["arm64", "x86_64"] {
        install_on("Darwin", cpu, 1).exits(0);
        m.user(INSTALLED).says("for Apple silicon");
    }
    install_on("Darwin", "x86_64", 0)
        .exits(1)
        .says("no file for Darwin");
    install_on("MINGW64_NT-10.0", "x86_64", 0)
        .exits(1)
        .says(release.line("irm"));
    install_on("FreeBSD", "amd64", 0)
        .exits(1)
        .says("does not run on FreeBSD");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_the_packaged_release_installs_in_each_way() {
    let folder = tempfile::tempdir().unwrap();
    let dist = folder.path().to_str().unwrap();
    on_host(&format!(
        "cp {}/* {dist}; packaging/windows-zip {dist}",
        quote(&DIST)
    ))
    .exits(0);
    let (m, release) = (machine(13, TOOLS), Release::of(dist));
    m.user(release.line("curl")).exits(0);
    m.user(&format!("{INSTALLED} --version"))
        .exits(0)
        .says(VERSION);
    m.user(&format!("{} --version", release.line("uvx")))
        .exits(0)
        .says(VERSION);
    powershell(&m, release.line("irm")).exits(0);
    m.user("head -c 2 AppData/Programs/cldoctor/cldoctor.exe")
        .says("MZ");
    m.user(&format!(
        "python3 -m venv venv; venv/bin/pip install --no-index --platform win_amd64 --only-binary :all: --target windows \
        {}/cldoctor-{VERSION}-py3-none-win_amd64.whl; head -c 2 windows/bin/cldoctor.exe",
        release.address
    ))
    .exits(0)
    .says("MZ");
}

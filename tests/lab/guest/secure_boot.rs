//! NVIDIA's kernel driver under Secure Boot: the way in, a missed enrolment, and the ways back.

use regex_lite::Regex;

use super::image::Disks;
use super::qemu::{self, Guest, SLOT};
use crate::support::{Run, snapshot_script};

const FIX: &str = "cldoctor fix --yes --allow kernel-driver,new-source";
const UNDO: &str = "cldoctor undo --yes";
/// An emulated processor on a busy host can be too slow for the default limit.
const CHECK: &str = "cldoctor check --format json --require gpu --timeout 300";

/// One story, since each boot takes about a minute.
#[test]
#[ignore = "needs the lab: run tests/run slow_"]
fn slow_a_booted_guest_misses_the_enrolment_then_enrols_and_undoes_each() {
    let host = qemu::host(Disks::SecureBoot);
    let guest = &mut Guest::boot(&host);
    let lockdown = guest.root("cat /sys/kernel/security/lockdown");
    lockdown.exits(0).says("[integrity]");
    assert_nouveau_tried_the_gpu(guest);
    let save = format!("({}) | sort >/root/start", snapshot_script());
    guest.root(&save).exits(0);

    miss_the_enrolment(guest);
    undo_and_reboot(guest);
    enrol(guest);
    undo_and_reboot(guest);
}

fn miss_the_enrolment(guest: &mut Guest) {
    // The plan names the way back, which the user cannot look up on a black screen.
    guest.root(FIX).exits(3).says("cldoctor undo");
    guest.reboot_past_the_screen();

    // nouveau is blacklisted, and the kernel refuses its successor.
    assert!(!is_loaded(guest, "nouveau") && !is_loaded(guest, "nvidia"));
    let log = guest.root("dmesg");
    log.says("Loading of module with unavailable key is rejected");
    for check in [guest.root(CHECK), guest.user(CHECK)] {
        assert_eq!(errors(&check), ["secure-boot-blocks-module"], "{check}");
        check.exits(1);
    }
}

fn enrol(guest: &mut Guest) {
    let fix = guest.root(FIX).exits(3);
    guest.reboot_and_enrol(&one_time_password(&fix));

    let driver = guest.root(&format!("readlink /sys/bus/pci/devices/{SLOT}/driver"));
    driver.exits(0).says("/drivers/nvidia");
    assert!(!is_loaded(guest, "nouveau"));
    guest.user(CHECK).exits(0);
}

fn undo_and_reboot(guest: &mut Guest) {
    let compare = format!("({}) | sort | diff /root/start -", snapshot_script());
    guest.root(&compare).exits(1).says("nvidia-kernel-dkms");

    guest.root(UNDO).exits(0);
    guest.reboot();

    guest.root(&compare).exits(0);
    let modules = guest.root("find /lib/modules/ -name 'nvidia*.ko*'");
    assert!(modules.stdout.is_empty(), "{modules}");
    assert_nouveau_tried_the_gpu(guest);
}

/// The real nouveau finds no chip behind the mock's registers, so it cannot bind.
#[track_caller]
fn assert_nouveau_tried_the_gpu(guest: &mut Guest) {
    assert!(is_loaded(guest, "nouveau") && !is_loaded(guest, "nvidia"));
    guest.root("dmesg").says(&format!("nouveau {SLOT}:"));
}

fn is_loaded(guest: &mut Guest, module: &str) -> bool {
    guest.root(&format!("test -d /sys/module/{module}")).status == 0
}

fn errors(check: &Run) -> Vec<String> {
    let mut codes = Vec::new();
    for finding in check.json()["findings"].as_array().unwrap() {
        if finding["severity"] == "error" {
            codes.push(finding["code"].as_str().unwrap().to_owned());
        }
    }
    codes
}

/// Reads it from the output, as the user must.
fn one_time_password(fix: &Run) -> String {
    let pattern = Regex::new(r"password[^:.]*:\s+([a-z]{8})\b").unwrap();
    match pattern.captures_iter(&fix.stderr).last() {
        Some(found) => found[1].to_owned(),
        None => panic!("no one-time password\n{fix}"),
    }
}

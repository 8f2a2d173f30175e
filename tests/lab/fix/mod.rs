//! `fix`, `undo` and the guided run.

mod consent;
mod failures;
pub mod firmware;
mod first_run;
mod guards;
mod guided;
mod interrupts;
mod kernel_driver;
pub mod miniature;
mod model;
mod nvidia_modules;
mod old_receipts;
mod own_faults;
mod races;
mod recipes;
mod rounds;
mod secrets;
mod undo;
mod undo_finishes;
mod users_work;

use crate::support::Machine;

const FIX: &str = "cldoctor fix --yes";
const FIX_ALL: &str = "cldoctor fix --yes --allow kernel-driver,new-source,removal";
const UNDO: &str = "cldoctor undo --yes";

/// For runs of `tester` that have no terminal to type a password on.
fn sudo_without_password(m: &Machine) {
    m.write("/etc/sudoers.d/tester", "tester ALL=(ALL) NOPASSWD: ALL\n");
}

fn is_installed(m: &Machine, package: &str) -> bool {
    m.packages()
        .get(package)
        .is_some_and(|state| state == "installed")
}

fn blacklists_nouveau(m: &Machine) -> bool {
    !m.root("grep -Rs 'blacklist nouveau' /etc/modprobe.d /etc/nvidia")
        .stdout
        .is_empty()
}

/// Makes `release` the kernel that runs and that boots next. Only its names exist.
fn pose_as_kernel(m: &Machine, release: &str) {
    m.sh(&format!(
        "mkdir -p /lib/modules/{release}; touch /boot/vmlinuz-{release}"
    ));
    m.kernel_release(release);
}

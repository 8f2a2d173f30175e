//! The guided run on a real terminal, and the other ways to root.

use super::miniature::{
    add_radeon, await_pause, machine, nvidia_machine, pause_at, reboot_into_nvidia, remove_hooks,
};
use super::{FIX, UNDO, is_installed};
use crate::support::{Fault, Stage, Stub};

const SHOW_CURSOR: &str = "\x1b[?25h";
const HIDE_CURSOR: &str = "\x1b[?25l";

#[test]
#[ignore = "needs the lab: run tests/run"]
fn ctrl_c_at_each_question_changes_nothing_and_restores_the_terminal() {
    let m = nvidia_machine(12);
    let before = m.snapshot();
    let dialogue = [
        ("Which driver", "\r"),
        ("Install a kernel driver?", "y\r"),
        ("package source", "y\r"),
        ("Apply this plan?", "\r"),
        ("password for tester:", ""),
    ];
    for (answered, (last, _)) in dialogue.iter().enumerate() {
        let mut terminal = m.terminal("trap : INT; cldoctor; echo status $?; stty -a");
        for (question, answer) in &dialogue[..answered] {
            terminal = terminal.expect(question).send(answer);
        }
        let terminal = terminal.expect(last);
        // A signal between sudo's prompt and its read may not wake it; no person is that quick.
        m.sh("for id in $(pidof sudo); do until grep -q '^State:.S' /proc/$id/status; do sleep 0.01; done; done");
        let run = terminal
            .ctrl_c()
            .wait()
            .says("Interrupted")
            .says("status 130");
        let run = run
            .says("icanon iexten echo")
            .lacks("-icanon")
            .lacks("carries on");
        assert!(
            run.stdout.rfind(SHOW_CURSOR) >= run.stdout.rfind(HIDE_CURSOR),
            "the cursor stays hidden\n{run}"
        );
        m.assert_idle();
    }
    m.assert_unchanged(&before);
    assert!(!m.exists("/var/lib/cldoctor"));
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn ctrl_c_during_a_probe_leaves_no_process() {
    let m = machine(12);
    m.driver(
        Stub::new("libhung.so")
            .cpu("cpu")
            .fault(Fault::Hang(Stage::Build)),
    );
    let terminal = m.terminal("cldoctor").expect("Checking OpenCL");
    terminal.ctrl_c().wait().exits(130);
    m.assert_idle();
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn ctrl_c_during_an_installation_lets_it_finish() {
    for release in [12, 13] {
        let m = machine(release);
        pause_at(&m, "libpocl2.postinst");
        let terminal = m
            .terminal("cldoctor")
            .expect("Which driver")
            .send("\r")
            .expect("Apply this plan?")
            .send("\r");
        let terminal = terminal.give_password();
        await_pause(&m);
        let terminal = terminal
            .ctrl_c()
            .expect("Stopping once the running step has finished")
            .ctrl_c();
        remove_hooks(&m);
        terminal.wait().exits(130).says("No step was cut off");
        assert!(is_installed(&m, "pocl-opencl-icd"));
        m.terminal("cldoctor").wait().exits(0).says("Ready");
        m.root(UNDO).exits(0);
        assert!(!is_installed(&m, "pocl-opencl-icd"));
    }
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn declining_changes_nothing() {
    let m = nvidia_machine(12);
    let before = m.snapshot();
    m.terminal("cldoctor")
        .expect("Which driver")
        .send("q\r")
        .wait()
        .exits(1)
        .says("Nothing was changed");
    // Enter alone is no consent to a kernel driver.
    let asked = m
        .terminal("cldoctor")
        .expect("Which driver")
        .send("\r")
        .expect("Install a kernel driver?");
    asked.send("\r").wait().exits(1).says("Nothing was changed");
    m.assert_unchanged(&before);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn after_a_reboot_the_guided_run_carries_on() {
    let m = nvidia_machine(12);
    let terminal = m
        .terminal("cldoctor")
        .expect("(recommended, proprietary)")
        .send("\r")
        .expect("Ctrl+Alt+F3");
    let terminal = terminal
        .expect("Install a kernel driver?")
        .send("y\r")
        .expect("package source")
        .send("y\r");
    let run = terminal
        .expect("Apply this plan?")
        .send("\r")
        .give_password()
        .wait();
    let run = run.exits(3).says("Not ready yet").says("Next: reboot");
    assert!(
        !run.stdout.replace("\r\n", "").contains('\n'),
        "a line did not start at the left edge\n{run}"
    );

    m.terminal("cldoctor")
        .wait()
        .exits(3)
        .says("Next: reboot")
        .lacks("Plan");
    reboot_into_nvidia(&m);
    m.terminal("cldoctor")
        .wait()
        .exits(0)
        .says("the result was right")
        .lacks("Plan");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn the_cpu_can_be_picked_in_place_of_the_recommended_driver() {
    let m = machine(12);
    m.kernel_release("6.1.0-1-amd64");
    m.gpu(crate::support::Gpu::pci("0000:01:00.0", "10de:1c03").driver("nouveau"));
    let terminal = m
        .terminal("cldoctor")
        .expect("PoCL 3.1 (CPU only)")
        .send("2\r");
    let run = terminal
        .expect("Apply this plan?")
        .send("\r")
        .give_password()
        .wait();
    run.exits(0)
        .says("CPU: OpenCL works")
        .lacks("nvidia-kernel-dkms");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn under_sudo_the_caller_is_checked_and_joins_the_group() {
    let m = machine(13);
    add_radeon(&m);
    let run = m.terminal(&format!("sudo {FIX}")).give_password().wait();
    run.exits(3)
        .says("Checked as tester")
        .says("log out and in again");
    m.user("cldoctor check --require gpu").exits(0);
    m.user("find ~ ! -user tester | grep .").exits(1);
    m.root(UNDO)
        .exits(0)
        .says("Take tester out of the group render");
    m.user("id -nG").lacks("render");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn without_root_the_user_gets_what_they_can_do_alone() {
    let m = machine(12);
    m.sh("rm /usr/bin/sudo");
    m.user(FIX)
        .exits(1)
        .says("For an administrator")
        .says("conda install");

    m.sh("cp /srv/stubs/libpocl.so.2 /usr/lib/x86_64-linux-gnu/; ldconfig");
    let before = m.snapshot();
    let advice = m.user(FIX).exits(1).says("OCL_ICD_VENDORS");
    let commands = advice
        .stderr
        .lines()
        .skip_while(|line| !line.starts_with("Without root"))
        .skip(1);
    m.user(&format!(
        "{}\ncldoctor check",
        Vec::from_iter(commands).join("\n")
    ))
    .exits(0);
    m.assert_unchanged(&before);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn only_a_clear_yes_is_consent() {
    let m = machine(12);
    let before = m.snapshot();
    let mut terminal = m.terminal("cldoctor fix").expect("Apply this plan?");
    for unclear in ["нет", "no way", "q", "yep"] {
        terminal = terminal
            .send(&format!("{unclear}\r"))
            .expect("Please type y or n")
            .expect("Apply this plan?");
    }
    terminal
        .send("No\r")
        .wait()
        .exits(1)
        .says("Nothing was changed");
    // Ctrl-D ends the input.
    m.terminal("cldoctor fix")
        .expect("Apply this plan?")
        .send("\x04")
        .wait()
        .exits(1)
        .says("Nothing was changed");
    m.assert_unchanged(&before);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn an_empty_line_grants_no_new_source() {
    let m = nvidia_machine(12);
    let asked = m
        .terminal("cldoctor fix --allow kernel-driver")
        .expect("package source shown above? [y/N]");
    asked.send("\r").wait().exits(1).says("Nothing was changed");
}

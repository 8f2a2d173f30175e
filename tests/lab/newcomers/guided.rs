//! What the guided run shows on a screen of 24 by 80. The packages and GPUs are stand-ins.

use crate::fix::miniature::{add_radeon, machine, nvidia_machine, pause_at, remove_hooks};
use crate::support::{Gpu, Machine};

pub const LOCALES: [&str; 4] = ["en_US", "ru_RU", "ko_KR", "it_IT"];

fn hybrid() -> Machine {
    let m = nvidia_machine(12);
    m.gpu(
        Gpu::pci("0000:00:02.0", "8086:9a49")
            .driver("i915")
            .boot_vga(),
    );
    m
}

#[track_caller]
fn assert_fits_a_screen(lines: &[String]) {
    let is_narrow = lines
        .iter()
        .all(|line| console::measure_text_width(line) <= 80);
    assert!(lines.len() <= 24 && is_narrow, "{}", lines.join("\n"));
}

fn snapshot_first_screens(name: &str, m: &Machine) {
    let mut screens = String::new();
    for locale in LOCALES {
        // Every language's first prompt names the key that stops.
        let terminal = m
            .terminal(&format!("LANG={locale}.UTF-8 cldoctor"))
            .expect(" q")
            .expect("):");
        let lines = terminal.lines();
        assert_fits_a_screen(&lines);
        screens += &format!("--- {locale}\n{}\n\n", lines.join("\n"));
        terminal.ctrl_c().wait().exits(130);
    }
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, screens);
    });
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn the_first_question_comes_within_one_screen_in_each_language() {
    snapshot_first_screens("cpu-only", &machine(13));
    snapshot_first_screens("nvidia", &nvidia_machine(13));
    let amd = machine(13);
    add_radeon(&amd);
    snapshot_first_screens("amd", &amd);
    snapshot_first_screens("hybrid", &hybrid());
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn each_question_fits_a_screen_with_what_it_asks_about() {
    let m = nvidia_machine(12);
    m.secure_boot(true);
    for locale in LOCALES {
        let mut terminal = m
            .terminal(&format!("LANG={locale}.UTF-8 cldoctor"))
            .expect(" q")
            .expect("):");
        for (answer, about, prompt_end) in [
            ("\r", &["nouveau", "Ctrl+Alt+F3", "MOK"][..], "]"),
            ("y\r", &["non-free"], "]"),
            ("y\r", &["nvidia-kernel-dkms", "GB"], "]"),
        ] {
            let seen = terminal.lines().len();
            terminal = terminal.send(answer).expect(" [").expect(prompt_end);
            let block = &terminal.lines()[seen..];
            assert_fits_a_screen(block);
            let text = block.join("\n");
            assert!(about.iter().all(|word| text.contains(word)), "{text}");
            assert!(!text.contains("--") && !text.contains("apt-get"), "{text}");
        }
        let terminal = terminal
            .send("?\r")
            .expect("$ apt-get")
            .expect("nvidia-opencl-icd");
        terminal.send("n\r").wait().exits(1);
    }
    assert!(!m.exists("/var/lib/cldoctor"));
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn declining_one_gpu_offers_the_other() {
    let m = hybrid();
    m.terminal("cldoctor")
        .expect("Which driver for NVIDIA")
        .send("\r")
        .expect("Install a kernel driver?")
        .send("n\r")
        .expect("Iris Xe Graphics can be set up by itself")
        .expect("[Y/n]")
        .send("y\r")
        .expect("Which driver for Intel")
        .send("\r")
        .expect("Install intel-opencl-icd")
        .expect("Apply this plan?")
        .send("n\r")
        .wait()
        .exits(1);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn an_installation_shows_how_far_it_has_got_and_the_run_ends_with_the_way_back() {
    let m = machine(13);
    pause_at(&m, "libpocl2.postinst");
    let terminal = m.terminal("cldoctor").expect("Which driver").send("\r");
    let terminal = terminal
        .expect("Apply this plan?")
        .send("\r")
        .give_password();
    // Both packages are unpacked, and the first is being set up.
    let terminal = terminal.expect("Installing [=============== ] 75% Setting up libpocl2");
    remove_hooks(&m);
    terminal
        .wait()
        .exits(0)
        .says("cldoctor example hello")
        .says("cldoctor undo")
        .lacks("smoke");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn without_sudo_the_su_line_works() {
    let m = machine(13);
    m.sh("rm /usr/bin/sudo; echo root:secret | chpasswd; install -d /opt/mine; mv /usr/local/bin/cldoctor /opt/mine/");
    let run = m
        .terminal("/opt/mine/cldoctor")
        .expect("Which driver")
        .send("\r")
        .wait()
        .exits(1);
    let run = run.says("Where a command says cldoctor, type /opt/mine/cldoctor");
    let line = run
        .stdout
        .lines()
        .find(|line| line.contains("su -c"))
        .unwrap();
    let terminal = m.terminal(line.trim()).expect("Password:").send("secret\r");
    terminal
        .expect("Apply this plan?")
        .send("y\r")
        .wait()
        .exits(0);
    m.user("/opt/mine/cldoctor check").exits(0);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn the_way_back_from_a_black_screen_names_a_cldoctor_that_sudo_would_not_find() {
    let m = nvidia_machine(12);
    m.user("install -D /usr/local/bin/cldoctor ~/.local/bin/cldoctor; ~/.local/bin/cldoctor fix --dry-run")
        .says("sudo /home/tester/.local/bin/cldoctor undo");
    m.user("cldoctor fix --dry-run").says("sudo cldoctor undo");
}

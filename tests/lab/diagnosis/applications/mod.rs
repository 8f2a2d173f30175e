//! Applications with a profile. Here each is a stand-in program; `real.rs` has Debian's own.

mod real;

use super::*;

const RC: &str = "/home/tester/.config/darktable/darktablerc";

impl Machine {
    /// A program of this name that links to the loader, and waits.
    fn application(&self, name: &str) {
        let source = "#include <unistd.h>\nint main() { return pause(); }";
        self.compile(
            Elf::program(&format!("/usr/bin/{name}"), source).needs("libOpenCL.so.1", None),
        );
    }

    /// An RX 580 with a stand-in for Rusticl, and for darktable.
    fn darktable_on_rusticl() -> Self {
        let m = Self::loader_only();
        m.gpu(Gpu::pci(SLOT, "1002:67df").driver("amdgpu"));
        m.join_render();
        let rusticl = Stub::new("libRusticlOpenCL.so.1")
            .platform("rusticl")
            .memory_mib(8192);
        m.driver(rusticl.gpu("AMD Radeon RX 580 (radeonsi)", 0x1002, Some(SLOT)));
        m.application("darktable");
        m
    }

    fn save_as_user(&self, path: &str, content: &str) {
        let line = format!(
            "mkdir -p $(dirname {path}) && printf %s {} >{path}",
            quote(content)
        );
        self.user(&line).exits(0);
    }
}

impl Run {
    fn line(&self) -> String {
        let line = &self.json()["application"]["line"];
        line.as_str().unwrap_or_default().into()
    }
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_setting_is_changed_as_the_user_while_the_application_is_closed_and_undone_by_key() {
    const FIX: &str = "SUDO_USER=tester cldoctor fix --yes --app darktable";
    let m = Machine::darktable_on_rusticl();
    m.check().ready();
    m.save_as_user(RC, "a=1\r\nopencl=FALSE\r\n");
    m.check_with("", "--app darktable")
        .blames(&["app-setting-off"])
        .says("clplatform_rusticl");

    let running = m.spawn_user("darktable");
    m.await_process("darktable");
    m.root(FIX).exits(1).says("darktable is running");
    assert_eq!(m.read(RC), "a=1\r\nopencl=FALSE\r\n");
    m.sh("kill $(pidof darktable)");
    running.wait();

    m.root(FIX).exits(0).says("darktable accepts");
    assert_eq!(
        m.read(RC),
        "a=1\r\nopencl=true\r\nclplatform_rusticl=true\r\n"
    );
    assert_eq!(m.sh(&format!("stat -c %U {RC}")).trim(), "tester");

    // As darktable writes it back, with something that the user has set since.
    m.save_as_user(RC, "a=2\nclplatform_rusticl=TRUE\nopencl=TRUE\n");
    m.root("cldoctor undo --yes").exits(0);
    assert_eq!(m.read(RC), "a=2\nopencl=FALSE\n");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_settings_file_that_leads_to_roots_is_not_written() {
    let m = Machine::darktable_on_rusticl();
    m.write("/etc/precious", "opencl=false\n");
    m.user(&format!(
        "mkdir -p $(dirname {RC}); ln -s /etc/precious {RC}"
    ))
    .exits(0);
    m.root("SUDO_USER=tester cldoctor fix --yes --app darktable")
        .exits(1)
        .says("Permission denied");
    assert_eq!(m.read("/etc/precious"), "opencl=false\n");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_device_that_darktable_has_disabled_is_noticed() {
    let m = Machine::darktable_on_rusticl();
    let device = "cldevice_v5_rusticlamdradeonrx580=0 250 0 16 16 128 0";
    m.save_as_user(
        RC,
        &format!("opencl=1\nclplatform_rusticl=TRUE\n{device} 1 0.000\n"),
    );
    m.sh(&format!("chgrp root {RC}"));
    m.check_with("", "--app darktable")
        .blames(&["app-setting-off"]);
    m.root("SUDO_USER=tester cldoctor fix --yes --app darktable")
        .exits(0);
    m.root(&format!("cat {RC}"))
        .says(&format!("{device} 0 0.000"));
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn the_guided_run_ends_by_offering_the_installed_applications() {
    let m = Machine::darktable_on_rusticl();
    m.terminal("cldoctor")
        .expect("Check whether one of these")
        .expect("darktable")
        .send("2\r")
        .expect("Apply this plan?")
        .send("\r")
        .give_password()
        .wait()
        .exits(0)
        .says("darktable accepts");
    assert_eq!(m.read(RC), "clplatform_rusticl=true\n");
    m.root("cldoctor undo --yes").exits(0);
    assert!(!m.exists(RC));
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn each_application_counts_devices_in_its_own_way() {
    let m = Machine::geforce(|stub| stub);
    m.driver(
        Stub::new("libcpu.so")
            .platform("First")
            .cpu("A CPU")
            .icd_file("a.icd"),
    );
    let unsorted = format!("OCL_ICD_PLATFORM_SORT=none OCL_ICD_VENDORS={VENDORS}");
    let listing = m.check_with(&unsorted, "").json();
    let position = usize::from(listing["devices"][0]["name"] == "A CPU");
    for (name, line) in [
        ("john", format!("john --devices={}", position + 1)),
        ("katago", format!("openclDeviceToUse = {position}")),
        (
            "lightgbm",
            format!("device_type=gpu gpu_platform_id={position} gpu_device_id=0"),
        ),
    ] {
        m.application(name);
        assert_eq!(
            m.check_with(&unsorted, &format!("--app {name}")).line(),
            line
        );
    }
    m.application("hashcat");
    m.check_with("", "--app hashcat")
        .blames(&["app-refuses-device"])
        .says("atomic");
    m.application("gmx");
    m.check_with("", "--app gromacs")
        .blames(&["app-refuses-device"])
        .says("CUDA build");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn an_app_image_is_found_by_its_name_and_its_libraries_are_not_claimed() {
    let m = Machine::darktable_on_rusticl();
    m.save_as_user(RC, "clplatform_rusticl=true\n");
    m.sh(
        "install -D /usr/bin/darktable /home/tester/Applications/Darktable-5.0.1-x86_64.AppImage
          rm /usr/bin/darktable
          printf 'AI\\002' | dd of=$(echo /home/tester/Applications/*) bs=1 seek=8 conv=notrunc",
    );
    let report = m
        .check_with("", "--app darktable")
        .ready()
        .says("inside the AppImage")
        .json();
    assert_eq!(report["application"]["version"], "5.0.1");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_script_that_starts_an_application_gets_its_rules_and_its_own_settings() {
    let m = Machine::darktable_on_rusticl();
    m.save_as_user(RC, "clplatform_rusticl=true\n");
    m.install("/opt/start", "#!/bin/sh\nexec darktable --disable-opencl");
    m.check_with("", "--app /opt/start")
        .blames(&["app-setting-off"]);
    m.install("/opt/start", "#!/bin/sh\nexec darktable \"$@\"");
    m.check_with("", "--app /opt/start")
        .ready()
        .says("darktable accepts");
    m.install(
        "/opt/start",
        "#!/bin/sh\nHOME=/tmp darktable \"$@\" | tee /tmp/log",
    );
    m.check_with("", "--app /opt/start")
        .blames(&["app-setting-off"])
        .says("/tmp/.config/darktable");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_gpu_that_the_application_passes_over_is_an_error_only_where_all_are_wanted() {
    const OTHER_SLOT: &str = "0000:04:00.0";
    let m = Machine::darktable_on_rusticl();
    m.gpu(Gpu::pci(OTHER_SLOT, "10de:2206").nvidia(NVIDIA_VERSION));
    m.nvidia_driver(NVIDIA_VERSION, |stub| {
        stub.gpu("RTX 3080", 0x10de, Some(OTHER_SLOT))
            .memory_mib(8192)
    });
    m.check_with("", "--app darktable")
        .warns(&["app-setting-off"]);
    for flags in [
        "--require all-gpus",
        "--vendor amd,nvidia",
        "--min-devices 2",
    ] {
        m.check_with("", &format!("--app darktable {flags}"))
            .blames(&["app-setting-off"]);
    }
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn ffmpeg_must_be_told_which_of_two_devices_to_use() {
    let m = Machine::stub_cpu();
    m.driver(Stub::new("libother.so").platform("Other").cpu("Other CPU"));
    m.application("ffmpeg");
    m.check_with("", "--app ffmpeg")
        .says("app-needs-device-choice")
        .says("-init_hw_device opencl=ocl:");
}

/// As in NVIDIA's images, where CUDA brings `libOpenCL.so.1` and the distribution `libOpenCL.so`.
#[test]
#[ignore = "needs the lab: run tests/run"]
fn an_application_that_opens_the_development_link_gets_that_loader() {
    let m = Machine::darktable_on_rusticl();
    m.save_as_user(RC, "clplatform_rusticl=true\n");
    m.check_with("", "--app darktable").ready();
    let finds_nothing =
        "int clGetPlatformIDs(int room, void *out, int *count) { *count = 0; return -1001; }";
    m.compile(Elf::library("/usr/lib/libOpenCL.so", finds_nothing));
    m.check().exits(0);
    m.check_with("", "--app darktable")
        .blames(&["loader-shadowed"])
        .says("/usr/lib/libOpenCL.so");
}

//! cldoctor's verdict against that of Debian's real applications.

use serde_json::Value;

use super::*;

const APPLICATIONS: [Layer; 3] = [
    Layer::Pocl,
    Layer::Rusticl,
    Layer::Packages(&[
        "darktable",
        "hashcat",
        "ffmpeg",
        "python3-pyopencl",
        "python3-opencv",
        "libreoffice-calc",
        "boinc-client",
    ]),
];

/// What is registered with the loader.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Runtimes {
    Pocl,
    Rusticl,
    Both,
    /// PoCL under the name of Intel's runtime for an Arc A770.
    PosingAsGpu,
}
use Runtimes::*;

/// A fresh machine for each set of runtimes, since applications remember what they met.
fn on_each(test: impl Fn(&Machine, Runtimes)) {
    for runtimes in [Pocl, Rusticl, Both, PosingAsGpu] {
        let m = Machine::with(13, &APPLICATIONS);
        m.sh(&format!("cd {VENDORS}; rm -f mesa.icd"));
        match runtimes {
            Pocl => m.sh(&format!("rm {VENDORS}/rusticl.icd")),
            Rusticl => m.sh(&format!("rm {VENDORS}/pocl.icd")),
            Both => String::new(),
            PosingAsGpu => pose_as_gpu(&m),
        };
        println!("on {runtimes:?}");
        test(&m, runtimes);
    }
}

fn pose_as_gpu(m: &Machine) -> String {
    let disguise = Elf::library(
        "/opt/gpu/libigdrcl.so",
        include_str!("../../../drivers/disguise.c"),
    )
    .flag(r#"-DPLATFORM="Intel(R) OpenCL Graphics""#)
    .flag(r#"-DVENDOR="Intel(R) Corporation""#)
    .flag("-DVENDOR_ID=0x8086")
    .flag(r#"-DDEVICE="Intel(R) Arc(TM) A770 Graphics""#)
    .flag(r#"-DDRIVER_VERSION="25.05.32567""#);
    m.compile(disguise);
    m.sh(&format!(
        "cd {VENDORS}; rm *.icd; echo /opt/gpu/libigdrcl.so >intel.icd"
    ))
}

impl Machine {
    /// As the user, with Rusticl computing in software.
    fn run(&self, line: &str) -> Run {
        self.user(&format!("export RUSTICL_ENABLE=llvmpipe; cd; {line}"))
    }

    fn ask_about(&self, application: &str) -> Run {
        self.run(&format!("cldoctor check --format json --app {application}"))
    }
}

impl Run {
    #[track_caller]
    fn agrees(self, application_works: bool) -> Self {
        self.exits(i32::from(!application_works))
    }

    /// The name of the device that the line is for.
    fn device(&self) -> String {
        let report = self.json();
        let mut devices = report["devices"].as_array().unwrap().iter();
        let index = |it: &Value| format!("{}:{}", it["platform_index"], it["device_index"]);
        let device = devices.find(|it| report["application"]["device"] == index(it));
        device.unwrap()["name"].as_str().unwrap().into()
    }
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn ffmpeg_needs_the_line_once_there_are_two_devices() {
    const FILTER: &str = "-v verbose -f lavfi -i testsrc=d=0.1:s=32x32 \
        -vf format=yuv420p,hwupload,transpose_opencl,hwdownload,format=yuv420p -f null -";
    on_each(|m, runtimes| {
        let check = m.ask_about("ffmpeg");
        let plain = m.run(&format!(
            "ffmpeg -init_hw_device opencl=ocl -filter_hw_device ocl {FILTER}"
        ));
        assert_eq!(plain.status == 0, runtimes != Both, "{plain}");
        let check = check.warns(if plain.status == 0 {
            &[]
        } else {
            &["app-needs-device-choice"]
        });
        m.run(&format!("{} {FILTER}", check.line()))
            .exits(0)
            .says(&check.device());
    });
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn pyopencl_takes_the_device_that_the_line_or_its_variable_names() {
    const DEVICE: &str =
        "python3 -c 'import pyopencl; print(pyopencl.create_some_context().devices[0].name)'";
    on_each(|m, _| {
        let check = m.ask_about("pyopencl").ready();
        m.run(&format!("{}; {DEVICE}", check.line()))
            .exits(0)
            .says(&check.device());
        for choice in ["1", "0:1", "RUSTICL", "portable:cpu"] {
            let set = format!("export PYOPENCL_CTX={choice};");
            let own = m.run(&format!("{set} {DEVICE}"));
            let check = m.run(&format!(
                "{set} cldoctor check --format json --app pyopencl"
            ));
            let check = check.agrees(own.status == 0);
            if own.status == 0 {
                own.says(&check.device());
            }
        }
    });
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn opencv_takes_no_cpu_until_it_is_told() {
    const DEVICE: &str = "python3 -c 'import cv2; cv2.UMat(4, 4, 0); \
        print(cv2.ocl.Device.getDefault().name()); exit(not cv2.ocl.useOpenCL())'";
    on_each(|m, runtimes| {
        let works = m.run(DEVICE).status == 0;
        assert_eq!(works, runtimes == PosingAsGpu);
        let check = m.ask_about("opencv").agrees(works);
        let line = check.line();
        m.write("/opt/a.py", "import cv2");
        m.install("/opt/start", "#!/bin/sh\ncd /opt; python3 a.py");
        m.ask_about("/opt/start").agrees(works);
        let lost = format!("{line} OPENCV_OPENCL_RUNTIME=/gone.so;");
        m.run(&format!("{lost} {DEVICE}")).exits(1);
        m.run(&format!("{lost} cldoctor check --app opencv"))
            .exits(1)
            .says("unset OPENCV_OPENCL_RUNTIME");
        m.run(&format!("{line}; {DEVICE}"))
            .exits(0)
            .says(&check.device());
        m.run(&format!("{line}; cldoctor check --app opencv"))
            .exits(0);
    });
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn boinc_counts_only_gpus() {
    // With no network, it can reach no project.
    const START: &str = "unshare --map-current-user --net boinc --dir . --no_gui_rpc --no_info_fetch --show_projects";
    on_each(|m, runtimes| {
        let has_gpu = |run: Run| !run.says("Starting BOINC").stdout.contains("No usable GPUs");
        assert_eq!(has_gpu(m.run(START)), runtimes == PosingAsGpu);
        m.ask_about("boinc").agrees(runtimes == PosingAsGpu);

        let off = "<cc_config><options><no_gpus>1</no_gpus></options></cc_config>\n";
        m.write("/var/lib/boinc/cc_config.xml", off);
        m.write("/home/tester/cc_config.xml", off);
        assert!(!has_gpu(m.run(START)));
        m.ask_about("boinc").agrees(false);
    });
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_hashcat_cracks_on_the_device_that_the_line_names() {
    // The MD5 of "1".
    const CRACK: &str = "-m 0 -a 3 --potfile-disable c4ca4238a0b923820dcc509a6f75849b '?d'";
    on_each(|m, _| {
        let check = m.ask_about("hashcat").ready();
        m.run(&format!("{} {CRACK}", check.line()))
            .exits(0)
            .says("Cracked");
    });
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_darktable_takes_only_the_gpu_and_needs_its_switch_after_a_failure() {
    on_each(|m, runtimes| {
        let has_device = || {
            m.run("darktable-cltest")
                .says("FINALLY")
                .stdout
                .contains("is AVAILABLE")
        };
        let check = m.ask_about("darktable");
        assert_eq!(has_device(), runtimes == PosingAsGpu);
        check.agrees(runtimes == PosingAsGpu);
        if runtimes != PosingAsGpu {
            return;
        }
        m.run("OCL_ICD_VENDORS=/nowhere darktable-cltest")
            .says("NOT AVAILABLE");
        assert!(m.read(RC).contains("\nopencl=FALSE"));
        m.ask_about("darktable").blames(&["app-setting-off"]);
        m.root("SUDO_USER=tester cldoctor fix --yes --app darktable")
            .exits(0);
        m.run("darktable-cltest").says("is AVAILABLE and ENABLED");
    });
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_libreoffice_keeps_opencl_on_only_where_cldoctor_says_so() {
    const SETTINGS: &str = "/home/tester/.config/libreoffice/4/user/registrymodifications.xcu";
    on_each(|m, runtimes| {
        let calculate = || {
            m.run("echo 1,2 >a.csv; soffice --headless --convert-to ods a.csv")
                .exits(0)
        };
        calculate();
        if runtimes == PosingAsGpu {
            m.ask_about("libreoffice").blames(&["app-setting-off"]);
            m.root("SUDO_USER=tester cldoctor fix --yes --app libreoffice")
                .exits(0);
        } else {
            let on = r#"<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="UseOpenCL" oor:op="fuse"><value>true</value></prop></item>"#;
            m.run(&format!("sed -i '/UseOpenCL/d; $i{on}' {SETTINGS}"))
                .exits(0);
        }
        let check = m.ask_about("libreoffice");
        calculate();
        let stays_on = m
            .run(&format!("grep 'UseOpenCL.*>true<' {SETTINGS}"))
            .status
            == 0;
        assert_eq!(stays_on, runtimes == PosingAsGpu);
        check.agrees(stays_on);
    });
}

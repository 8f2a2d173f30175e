//! `--dev` and `example`, with real compilers, build tools and runtimes.

use super::with_tools;
use crate::packaging::{WGET, next_command, serve_release};
use crate::support::{Fault, Layer, Machine, Stage, Stub};

const RIGHT: &str = "1000 of 1000 sums are right";
const STRICT: &str = "-std=c99 -Wall -Wextra -Wpedantic -Wconversion -Werror";

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_bare_debian_13_goes_from_the_install_script_to_a_running_program() {
    let m = Machine::with(13, &[WGET]);
    let script = serve_release(&m);
    let installed = m
        .terminal(&format!("wget -qO- {script} | sh"))
        .wait()
        .exits(0);
    let cldoctor = next_command(&installed);

    let opened = m
        .terminal(cldoctor)
        .expect("No GPU")
        .expect("MB to download")
        .expect("MB on disk");
    let asked = opened
        .expect("Which driver")
        .send("\r")
        .expect("Apply this plan?");
    let working = asked.send("\r").give_password().expect("Installing [=");
    working
        .wait()
        .exits(0)
        .says(&format!("{cldoctor} example hello"));

    m.user(&format!("{cldoctor} check --dev")).exits(1);
    let asked = m
        .terminal(&format!("{cldoctor} fix --dev"))
        .expect("Apply this plan?");
    asked
        .send("\r")
        .give_password()
        .wait()
        .exits(0)
        .lacks("warning");

    let written = m.user(&format!("{cldoctor} example 'my first'")).exits(0);
    let commands = written
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("  "));
    let run = m.user(&format!("set -e; {}", Vec::from_iter(commands).join("; ")));
    assert_eq!(
        run.exits(0)
            .says("Built target hello")
            .stdout
            .matches(RIGHT)
            .count(),
        2
    );
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn each_missing_piece_is_named() {
    let m = with_tools();
    m.user("cldoctor check --dev").exits(0).lacks("warning");
    m.user("CC=/no/cc cldoctor fix --dev --dry-run")
        .says("variable CC")
        .lacks("apt-get");

    m.sh("rm /usr/lib/*/pkgconfig/OpenCL.pc");
    m.user("cldoctor check --dev")
        .exits(0)
        .says("pkg-config does not find OpenCL");
    m.sh("rm /usr/lib/*/libOpenCL.so");
    m.user("cldoctor check --dev")
        .exits(1)
        .says("cannot find -lOpenCL")
        .lacks("CL/cl.h")
        .lacks("warning");
    m.sh("rm /usr/include/CL/cl.h");
    let report = m.user("cldoctor check --dev --format json").exits(1).json();
    assert_eq!(report["development"]["headers"]["state"], "fails");
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    m.user("cldoctor check").exits(0);

    m.root("cldoctor fix --dev --yes")
        .exits(0)
        .says("Reinstall");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_machine_without_a_compiler_gets_one_planned() {
    let m = Machine::with(13, &[Layer::Loader]);
    m.driver(Stub::new("libcpu.so").cpu("cpu"));
    m.user("cldoctor check --dev")
        .exits(1)
        .says("c-compiler-missing")
        .says("cldoctor fix --dev");
    m.user("cldoctor fix --dev --dry-run")
        .says("Install binutils, gcc, libc6-dev, ocl-icd-opencl-dev, pkgconf, cmake, make");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn the_examples_pick_the_working_device_and_respect_its_limit() {
    let m = with_tools();
    // The loader lists a GPU first.
    m.driver(
        Stub::new("libbad.so")
            .gpu("Broken", 0x1002, None)
            .fault(Fault::Error(Stage::Build, -11)),
    );
    m.user("cldoctor example c && cldoctor example --python py")
        .exits(0)
        .says("device 1:0");
    m.user(&format!("cc {STRICT} c/hello.c -o hello -lOpenCL 2>&1"))
        .exits(0)
        .lacks("note");
    for program in ["./hello", "python3 py/hello.py"] {
        m.user(program).exits(0).says(RIGHT);
        m.user(&format!("POCL_MAX_WORK_GROUP_SIZE=24 {program}"))
            .exits(0)
            .says(RIGHT);
        m.user(&format!("{program} 7:0"))
            .exits(1)
            .says("no device 7:0");
    }
    m.user("./hello 0:0").exits(1).says("cldoctor explain -11");
    m.user("sed -i 's/a.i. + b.i.;/a[i];/' c/hello.c; cc c/hello.c -o hello -lOpenCL; ./hello")
        .exits(1)
        .says("0 of 1000");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn example_overwrites_nothing() {
    let m = Machine::debian(13);
    m.user("mkdir a b; echo mine >a/CMakeLists.txt; ln -s gone b/hello.c; touch file")
        .exits(0);
    m.user("cldoctor example a")
        .exits(2)
        .says("a/CMakeLists.txt exists already");
    m.user("cldoctor example b")
        .exits(2)
        .says("b/hello.c exists already");
    m.user("cldoctor example file")
        .exits(2)
        .says("cannot write file/hello.c");
    assert_eq!(
        m.user("cat a/*; ls a b").stdout,
        "mine\na:\nCMakeLists.txt\n\nb:\nhello.c\n"
    );
    m.user("cldoctor example new")
        .exits(0)
        .says("no device works yet");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn explain_takes_what_real_tools_print() {
    let m = with_tools();
    m.user("cldoctor example c; cc c/hello.c -o hello -lOpenCL")
        .exits(0);
    for (line, expected) in [
        ("cc c/hello.c", "undefined-reference"),
        ("echo '#include <CL/cl.h>' | cc -xc -c -", "target-version"),
        (
            "sed s/120/300/ c/hello.c | cc -xc -c -",
            "deprecated-function",
        ),
        ("OCL_ICD_VENDORS=/none ./hello", "CL_PLATFORM_NOT_FOUND_KHR"),
        (
            "PKG_CONFIG_LIBDIR=/none pkg-config --libs OpenCL",
            "package-not-found",
        ),
        ("python3 -S -c 'import pyopencl'", "no-pyopencl"),
    ] {
        m.user(&format!("{{ {line}; }} 2>&1 | cldoctor explain -"))
            .exits(0)
            .says(expected);
    }
    m.user("echo 'Error: -54' | cldoctor explain")
        .exits(0)
        .says("CL_INVALID_WORK_GROUP_SIZE:")
        .lacks("-55");
    m.user("echo hello | cldoctor explain -").exits(2);
    m.user("echo hello | cldoctor explain")
        .exits(0)
        .says("Finding codes")
        .says("holds no error");
    m.user("cldoctor explain cannot find -lOpenCL")
        .exits(0)
        .says("library-not-found");
    m.user("cldoctor explain < <(sleep 20 2>&-)")
        .exits(0)
        .says("Finding codes");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn the_manuals_python_function_names_the_problem() {
    let page = include_str!("../../../docs/embedding.md");
    let function = page
        .split("```")
        .nth(1)
        .unwrap()
        .strip_prefix("python")
        .unwrap();
    let m = with_tools();
    m.write("/ask.py", format!("{function}\nprint(opencl_problems())"));
    assert_eq!(m.user("python3 /ask.py").exits(0).stdout, "[]\n");
    m.user("OCL_ICD_VENDORS=/none python3 /ask.py")
        .exits(0)
        .says("env-var-interferes: ");
}

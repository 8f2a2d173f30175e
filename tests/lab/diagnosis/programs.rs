//! `--app`: it works in the shell, but not in my program.

use super::*;

/// Leaves a mark if it is ever run.
const PROGRAM: &str = "#include <stdio.h>\nint main() { return !fopen(\"/tmp/ran\", \"w\"); }";
const PYTHONS: [Layer; 3] = [
    Layer::Pocl,
    Layer::Packages(&["python3-venv", "ca-certificates"]),
    Layer::Script(
        "python3 -m venv /opt/venv
         /opt/venv/bin/pip install --quiet --no-cache-dir --only-binary :all: pyopencl
         /usr/libexec/micromamba create --quiet --yes --prefix /opt/conda --override-channels -c conda-forge pyopencl 'libblas=*=*netlib'
         /usr/libexec/micromamba create --quiet --yes --prefix /opt/cuda --override-channels -c conda-forge cuda-opencl",
    ),
];

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_programs_own_libraries_are_used_without_running_it() {
    let m = Machine::pocl();
    m.compile(Elf::program("/opt/plain", PROGRAM).needs("libOpenCL.so.1", Some("OPENCL_1.2")));
    m.check_with("", "--app /opt/plain").ready();

    m.compile(
        Elf::library("/opt/app/lib/libstdc++.so.6", "int old;").symbol_version("GLIBCXX_3.4"),
    );
    let bundling = Elf::program("/opt/app/run", PROGRAM)
        .needs("libstdc++.so.6", None)
        .needs("libOpenCL.so.1", None);
    m.compile(bundling.flag("-Wl,-rpath,$ORIGIN/lib"));
    m.check_with("", "--app /opt/app/run")
        .blames(&["shadowed-dependency"])
        .says("/opt/app/lib/libstdc++.so.6");
    m.user("cldoctor devices --app /opt/app/run")
        .says("no OpenCL devices");
    assert!(!m.exists("/tmp/ran"));
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_program_that_gets_too_old_a_loader_or_none_is_told_so() {
    let m = Machine::stub_cpu();
    m.compile(
        Elf::library(
            "/opt/app/libOpenCL.so.1",
            "int clGetPlatformIDs() { return -1001; }",
        )
        .symbol_version("OPENCL_1.2"),
    );
    m.compile(
        Elf::program("/opt/app/run", PROGRAM)
            .needs("libOpenCL.so.1", Some("OPENCL_2.0"))
            .flag("-Wl,-rpath,/opt/app"),
    );
    m.check_with("", "--app /opt/app/run")
        .blames(&["loader-shadowed"])
        .says("needs an OpenCL 2.0 loader");

    m.compile(Elf::program("/opt/unversioned", PROGRAM).needs("libOpenCL.so", None));
    m.check_with("", "--app /opt/unversioned")
        .blames(&["loader-missing"])
        .says("ocl-icd-opencl-dev");
    m.root("cldoctor fix --yes --app /opt/unversioned").exits(0);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn what_cannot_be_probed_is_never_ready() {
    let m = Machine::stub_cpu();
    m.compile(Elf::program("/opt/old", "void _start() {}").bits32());
    m.check_with("", "--app /opt/old")
        .blames(&["not-tested", "bitness-mismatch"]);
    m.install(
        "/opt/start",
        "#!/bin/sh\nexport LD_LIBRARY_PATH=$(uname)\nexec true",
    );
    m.check_with("", "--app /opt/start")
        .blames(&["not-tested"])
        .says("how it sets LD_LIBRARY_PATH");
    m.sh("mkdir -p /var/lib/flatpak/app/org.darktable.Darktable");
    m.user("cldoctor check --app darktable")
        .exits(2)
        .says("flatpak repair");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_name_that_matches_nothing_gets_the_near_misses() {
    let m = Machine::stub_cpu();
    for (flags, complaint) in [
        ("check --app darktabel", "Did you mean: darktable"),
        ("check --app gromacs", "GROMACS was not found"),
        ("recommend --app hashkat", "Did you mean: hashcat"),
        ("check --service jellyfin", "needs systemd"),
        ("check --container box", "neither Docker nor Podman"),
        ("fix --container box", "does not change a container"),
    ] {
        m.user(&format!("cldoctor {flags}"))
            .exits(2)
            .says(complaint);
    }
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_program_without_opencl_is_called_so_and_a_known_one_is_not_ready() {
    let m = Machine::stub_cpu();
    m.check_with("", "--app ls").warns(&["app-without-opencl"]);
    m.sh("cp /usr/bin/ls /usr/bin/john");
    m.check_with("", "--app john")
        .blames(&["app-without-opencl"])
        .says("jumbo");
    let opens_it_late = "const char *loader = \"libOpenCL.so.1\"; int main() { return *loader; }";
    m.compile(Elf::program("/usr/bin/john", opens_it_late));
    m.check_with("", "--app john")
        .ready()
        .says("john --devices=1");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_start_script_is_followed_and_never_run() {
    let m = Machine::pocl();
    m.compile(Elf::program("/opt/app/run", PROGRAM).needs("libOpenCL.so.1", None));
    let script = |line: &str| {
        let start = "#!/bin/sh\ntouch /tmp/ran\nHERE=$(dirname \"$(readlink -f \"$0\")\")";
        m.install(
            "/opt/app/start",
            format!("{start}\n{line}\nexec \"$HERE/run\" \"$@\"\n"),
        );
    };
    script("unset POCL_DEVICES");
    m.sh("ln -s /opt/app/start /usr/local/bin/editor");
    m.check_with("POCL_DEVICES=none", "--app editor")
        .ready()
        .says("/opt/app/run");

    script("export POCL_DEVICES=none");
    m.check_with("", "--app editor")
        .blames(&["env-var-interferes"])
        .says("editor sets POCL_DEVICES")
        .lacks("unset POCL_DEVICES");

    m.compile(
        Elf::library("/opt/app/lib/libstdc++.so.6", "int old;").symbol_version("GLIBCXX_3.4"),
    );
    script("export LD_LIBRARY_PATH=\"$HERE/lib\"");
    m.check_with("", "--app editor")
        .blames(&["shadowed-dependency"])
        .says("remove or update /opt/app/lib/libstdc++.so.6");
    assert!(!m.exists("/tmp/ran"));
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn of_a_programs_libraries_the_one_that_breaks_the_runtime_is_named() {
    const RUSTICL: &str = "RUSTICL_ENABLE=llvmpipe";
    let m = Machine::with(13, &[Layer::Rusticl]);
    let split_path =
        "void _ZNSt10filesystem7__cxx114path14_M_split_cmptsEv() { *(volatile int *)0 = 0; }";
    m.compile(Elf::library("/opt/app/libcodec.so", split_path));
    m.compile(Elf::library(
        "/opt/app/libharmless.so",
        "int getpagesize() { return 4096; }",
    ));
    let editor = |libraries: &[&str]| {
        let source = include_str!("../../drivers/smoke.c");
        let program = Elf::program("/opt/app/run", source).needs("libOpenCL.so.1", None);
        let linked = libraries
            .iter()
            .fold(program, |program, name| program.needs(name, None));
        m.compile(linked.flag("-Wl,-rpath,$ORIGIN"));
        m.user(&format!(
            "{RUSTICL} MESA_SHADER_CACHE_DISABLE=true /opt/app/run"
        ))
    };
    editor(&["libharmless.so"]).exits(0);
    m.check_with(RUSTICL, "--app /opt/app/run").ready();

    assert_ne!(editor(&["libharmless.so", "libcodec.so"]).status, 0);
    m.check_with(RUSTICL, "--app /opt/app/run")
        .blames(&["library-clash"])
        .says("/opt/app/libcodec.so")
        .lacks("libharmless");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn the_library_that_lacks_a_symbol_is_named_and_not_the_one_that_asks_for_it() {
    let m = Machine::loader_only();
    m.compile(Elf::library(
        &format!("{LIB}/libLLVM.so"),
        "int target() { return 1; }",
    ));
    m.compile(Elf::library(
        "/opt/app/libLLVM.so",
        "int other() { return 1; }",
    ));
    let front_end = Elf::library(
        &format!("{LIB}/libfront.so"),
        "int target(); int front() { return target(); }",
    );
    m.compile(front_end.needs("libLLVM.so", None).flag("-Wl,-z,now"));
    m.driver(
        Stub::new("libgood.so")
            .cpu("Good CPU")
            .links("libfront.so", None),
    );
    let program = Elf::program("/opt/app/run", PROGRAM).needs("libOpenCL.so.1", None);
    m.compile(program.flag("-Wl,--disable-new-dtags,-rpath,/opt/app"));
    m.check_with("", "--app /opt/app/run")
        .blames(&["shadowed-dependency"])
        .says("remove or update /opt/app/libLLVM.so")
        .says("lacks target");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_a_32_bit_program_gets_its_packages_and_undo_takes_them_away() {
    const BUILD: &str = "gcc -m32 -w /tmp/smoke.c -o /opt/smoke \
        -Wl,--no-as-needed /tmp/libOpenCL.so.1";
    let m = Machine::with(
        13,
        &[
            Layer::Rusticl,
            Layer::Packages(&["gcc-multilib", "opencl-c-headers"]),
        ],
    );
    m.write("/tmp/smoke.c", include_str!("../../drivers/smoke.c"));
    m.sh(
        "grep -o 'cl[A-Z][A-Za-z]*' /tmp/smoke.c | sort -u | sed 's/.*/void &(){}/' |
          gcc -m32 -xc - -shared -Wl,-soname,libOpenCL.so.1 -o /tmp/libOpenCL.so.1",
    );
    m.sh(BUILD);
    m.user("/opt/smoke").exits(127);
    let before = m.packages();

    m.root("cldoctor fix --yes --app /opt/smoke")
        .exits(1)
        .says("--allow new-source");
    m.root("cldoctor fix --yes --allow new-source --app /opt/smoke")
        .says("--allow removal");
    assert_eq!(m.packages(), before);
    m.root("cldoctor fix --yes --allow new-source,removal --app /opt/smoke")
        .lacks("error:");
    m.user("RUSTICL_ENABLE=llvmpipe /opt/smoke").exits(0);
    m.check_with("", "--app /opt/smoke").blames(&["not-tested"]);
    m.root("cldoctor undo --yes").exits(0);
    assert_eq!(m.packages(), before);
    m.root("cldoctor undo --yes").says("Nothing to undo");
    assert_eq!(m.sh("dpkg --print-foreign-architectures"), "");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn another_user_gets_none_of_the_administrators_variables() {
    let m = Machine::with(13, &[Layer::Rusticl]);
    m.root("RUSTICL_ENABLE=llvmpipe cldoctor check").exits(0);
    m.root("RUSTICL_ENABLE=llvmpipe cldoctor check --user tester --format json")
        .blames(&["rusticl-not-enabled"]);
}

#[track_caller]
fn agrees_with_pyopencl(m: &Machine, variables: &str, python: &str, works: bool) -> Run {
    let script = "import pyopencl as cl; print(*[d.name for p in cl.get_platforms() for d in p.get_devices()], sep='|')";
    let seen = m.user(&format!("{variables} {python} -c {}", quote(script)));
    assert_eq!(seen.status == 0, works, "{seen}");
    let run = m
        .check_with(variables, &format!("--app {python}"))
        .exits(i32::from(!works));
    let report = run.json();
    let names: Vec<_> = report["devices"]
        .as_array()
        .unwrap()
        .iter()
        .map(|device| device["name"].as_str().unwrap())
        .collect();
    assert_eq!(names.join("|"), seen.stdout.trim(), "{run}");
    run
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn pyopencl_from_pip_and_from_conda_is_seen_through() {
    let m = Machine::with(13, &PYTHONS);
    agrees_with_pyopencl(&m, "PATH=/opt/venv/bin:$PATH", "python", true).says("pyopencl");
    agrees_with_pyopencl(&m, "", "/opt/conda/bin/python", false)
        .blames(&["vendor-dir-mismatch"])
        .says("ocl-icd-system");
    m.check_with("CONDA_PREFIX=/opt/conda", "")
        .warns(&["vendor-dir-mismatch"]);
    m.check_with("VIRTUAL_ENV=/opt/venv", "").ready();

    m.sh("/usr/libexec/micromamba install --quiet --yes --prefix /opt/conda --override-channels -c conda-forge ocl-icd-system");
    agrees_with_pyopencl(&m, "", "/opt/conda/bin/python", true);
    m.check_with("CONDA_PREFIX=/opt/conda", "").ready();

    m.sh(&format!("sed -i 's/$/\\r/' {VENDORS}/pocl.icd"));
    agrees_with_pyopencl(&m, "", "/opt/venv/bin/python", false).blames(&["icd-file-malformed"]);
    agrees_with_pyopencl(&m, "", "/opt/conda/bin/python", false).blames(&["icd-file-malformed"]);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn nvidias_loader_is_held_to_its_own_rules() {
    let m = Machine::with(13, &PYTHONS);
    let first = "LD_LIBRARY_PATH=/opt/loader";
    m.sh(&format!(
        "mkdir /opt/loader; cp -L /opt/cuda/targets/x86_64-linux/lib/libOpenCL.so.1 /opt/loader; rm {VENDORS}/pocl.icd"
    ));
    m.driver(Stub::new("libgood.so").cpu("Good CPU"));
    m.check_with(first, "")
        .ready()
        .says("/opt/loader/libOpenCL.so.1");
    m.check_with(&format!("{first} OCL_ICD_VENDORS={VENDORS}"), "")
        .blames(&["env-var-interferes"])
        .says("final slash");
    m.write(&format!("{VENDORS}/good.icd"), "libgood.so\n\n");
    m.check_with(first, "")
        .blames(&["icd-file-malformed"])
        .says("more than one line");
    m.sh(&format!("rm {VENDORS}/good.icd"));
    m.check_with(&format!("{first} OCL_ICD_FILENAMES=libgood.so"), "")
        .ready();
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_program_that_cannot_even_start_is_not_ready() {
    let m = Machine::stub_cpu();
    m.compile(Elf::program("/opt/run", PROGRAM).needs("libgone.so", None));
    m.check_with("", "--app /opt/run")
        .blames(&["not-tested"])
        .says("needs libgone.so");
    for (script, cause) in [
        ("#!/bin/sh\r\nexec true\r\n", "as on Windows"),
        (
            "#!/bin/sh\nexec /opt/gone\n",
            "starts /opt/gone, which does not exist",
        ),
    ] {
        m.install("/opt/start", script);
        m.check_with("", "--app /opt/start")
            .blames(&["not-tested"])
            .says(cause);
    }
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_a_32_bit_program_gets_nvidias_runtime_beside_the_64_bit_one() {
    let m = Machine::with(13, &[Layer::Nvidia]);
    m.compile(Elf::program("/opt/old", "void _start() {}").bits32());
    m.root("cldoctor fix --yes --allow new-source --app /opt/old")
        .lacks("error:");
    for architecture in ["i386", "x86_64"] {
        assert!(m.exists(&format!(
            "/usr/lib/{architecture}-linux-gnu/libnvidia-opencl.so.1"
        )));
    }
    m.check_with("", "--app /opt/old")
        .lacks("no 32-bit OpenCL loader");
}

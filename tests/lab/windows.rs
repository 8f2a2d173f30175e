//! The Windows build under Wine, with Khronos's loader. The GPUs and their drivers are simulated.

use serde_json::Value;

use crate::support::wine::{INTEL_CPU, VENDORS, VENDORS_32, Wine};
use crate::support::{Fault, Stage, Stub, on_host, quote};

const NVIDIA: &str = r"C:\Program Files\NVIDIA\nvopencl64.dll";
const GONE: &str = r"C:\Program Files (x86)\Gone\nvopencl64.dll";
/// Stands in for a program, and writes its arguments to `C:\asked`.
const RECORDER: &str = r#"#include <stdio.h>
int main(int count, char **words) {
    FILE *log = fopen("C:\\asked", "w");
    while (*++words) fprintf(log, "%s ", *words);
}"#;

fn geforce() -> Stub {
    Stub::new("nvopencl64.dll")
        .platform("NVIDIA CUDA")
        .gpu("NVIDIA GeForce RTX 4090", 0x10de, None)
}

/// The GPU's driver is installed, but not registered.
fn with_geforce() -> Wine {
    let windows = Wine::boot();
    windows.gpu("10DE", "2684", Some("nvlddmkm"));
    windows.driver(NVIDIA, &geforce());
    windows
}

/// Each finding as "severity code subject".
fn findings(report: &Value) -> Vec<String> {
    let line = |found: &Value| {
        ["severity", "code", "subject"]
            .map(|key| found[key].as_str().unwrap())
            .join(" ")
    };
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_real_driver_checks_lists_and_builds() {
    let windows = Wine::boot();
    windows
        .run("cldoctor check")
        .exits(1)
        .says("runtime-not-installed")
        .says("Intel CPU Runtime");

    windows.register(INTEL_CPU);
    let report = windows.run("cldoctor check --format json").exits(0).json();
    assert_eq!(report["system"]["os"], "windows");
    assert_eq!(report["loader"]["name"], "Khronos 3.1.0");
    assert_eq!(report["devices"][0]["smoke"]["status"], "passed");
    windows
        .run("cldoctor devices")
        .exits(0)
        .says("Intel(R) OpenCL");
    windows.write(
        r"C:\good.cl",
        "kernel void twice(global int *x) { x[0] *= 2; }\r\n",
    );
    windows.write(
        r"C:\bad.cl",
        "kernel void twice(global int *x) { x[0] *= two; }\r\n",
    );
    windows.run(r"cldoctor build 'C:\good.cl'").exits(0);
    windows
        .run("cldoctor build bad.cl")
        .exits(1)
        .says("undeclared identifier 'two'");

    windows
        .run("cldoctor capture --output capture.json")
        .exits(0);
    windows
        .machine
        .root("cldoctor check --from .wine/drive_c/capture.json")
        .exits(0)
        .says("Windows 10");

    windows
        .run("rm windows/system32/OpenCL.dll; cldoctor check")
        .exits(1)
        .says("loader-missing");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn crashing_and_hanging_dlls_are_named_disabled_and_brought_back() {
    let windows = with_geforce();
    windows.register(NVIDIA);
    windows.driver(
        r"C:\old\crash.dll",
        &Stub::new("crash").fault(Fault::Segfault(Stage::Platforms)),
    );
    windows.driver(
        r"C:\old\hang.dll",
        &Stub::new("hang").fault(Fault::Hang(Stage::Load)),
    );
    windows.register(r"C:\old\crash.dll");
    windows.register(r"C:\old\hang.dll");
    let before = windows.vendors();

    let report = windows
        .run("cldoctor check --timeout 6 --format json")
        .exits(1)
        .json();
    assert_eq!(
        findings(&report),
        [
            r"error runtime-crashed C:\old\crash.dll",
            r"error runtime-hung C:\old\hang.dll"
        ]
    );
    let left: Vec<_> = windows
        .machine
        .processes()
        .into_iter()
        .filter(|line| line.contains("__probe"))
        .collect();
    assert_eq!(left, [""; 0]);

    windows
        .run("cldoctor fix --timeout 6 --yes")
        .exits(0)
        .says("GeForce RTX 4090 ran the smoke kernel");
    assert!(
        windows
            .vendors()
            .contains(r"C:\old\hang.dll    REG_DWORD    0x1")
    );
    windows.run("cldoctor undo --yes").exits(0);
    assert_eq!(windows.vendors(), before);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn registry_faults_are_repaired_and_the_repairs_undone() {
    let windows = with_geforce();
    let round_trip = |expected: &[String]| {
        let before = windows.vendors();
        assert_eq!(
            findings(&windows.run("cldoctor check --format json").exits(1).json()),
            expected
        );
        windows.run("cldoctor fix").exits(1).says("add --yes");
        assert_eq!(windows.vendors(), before);
        windows
            .run("cldoctor fix --yes")
            .exits(0)
            .says("GeForce RTX 4090 ran the smoke kernel");
        windows.run("cldoctor undo --yes").exits(0);
        assert_eq!(windows.vendors(), before);
    };
    windows.set(VENDORS, NVIDIA, "REG_DWORD", "1");
    windows.register(GONE);
    round_trip(&[
        format!("error icd-not-registered {NVIDIA}"),
        format!("error icd-path-unresolvable {GONE}"),
    ]);

    windows
        .run(&format!("wine reg delete '{VENDORS}' /f"))
        .exits(0);
    windows.set(VENDORS, NVIDIA, "REG_SZ", "0");
    round_trip(&[format!("error icd-file-malformed {NVIDIA}")]);

    // The loader stops at the first value that is longer than a DWORD.
    windows.register(NVIDIA);
    windows.set(VENDORS, "A note", "REG_MULTI_SZ", r"left\0by hand");
    round_trip(&["error icd-file-malformed A note".into()]);

    windows.run("cldoctor fix --yes").exits(0);
    windows
        .run("cldoctor fix --yes")
        .exits(0)
        .says("Nothing to do");
    windows.set(VENDORS, "A note", "REG_DWORD", "7");
    windows
        .run("cldoctor undo --yes")
        .exits(0)
        .says("left alone");
    assert!(windows.vendors().contains("A note    REG_DWORD    0x7"));
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_second_copy_is_disabled_but_a_dll_that_users_can_replace_is_never_enabled() {
    let windows = with_geforce();
    let copy = r"C:\users\Public\nvopencl64.dll";
    windows.driver(copy, &geforce().driver_version("0.9"));
    windows.set(VENDORS, copy, "REG_DWORD", "1");
    windows
        .run("cldoctor fix --yes")
        .exits(1)
        .says("outside Windows' protected folders")
        .says("Nothing was changed");

    windows.register(copy);
    windows.register(NVIDIA);
    windows.run("cldoctor check").exits(0).says("duplicate-icd");
    windows
        .run("cldoctor fix --yes")
        .exits(0)
        .lacks("duplicate-icd");
    assert!(
        windows
            .vendors()
            .contains(&format!("{copy}    REG_DWORD    0x1"))
    );
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn dlls_that_cannot_load_and_a_programs_own_loader_are_told_apart() {
    let windows = with_geforce();
    let needy = "int helper(void); int clGetExtensionFunctionAddress(void) { return helper(); }";
    windows.compile(r"C:\helper.dll", "int helper(void) { return 0; }", &[]);
    windows.compile(r"C:\needy\nvopencl64.dll", needy, &["helper.dll".into()]);
    // Only the headers that say "32-bit".
    let pe32 = [
        &b"MZ"[..],
        &[0; 58],
        &[64, 0, 0, 0],
        b"PE\0\0",
        &[0; 20],
        &[0x0b, 0x01],
        &[0; 300],
    ]
    .concat();
    windows.write(r"C:\needy\nvopencl32.dll", &pe32);
    windows.register(r"C:\needy\nvopencl64.dll");
    windows.register(r"C:\needy\nvopencl32.dll");
    let run = windows
        .run("rm helper.dll; cldoctor check")
        .exits(1)
        .says("error[vendor-dependency-missing]");
    run.says("it needs helper.dll")
        .says("error[bitness-mismatch]");

    windows
        .run(&format!("wine reg delete '{VENDORS}' /f"))
        .exits(0);
    windows.register(NVIDIA);
    windows.compile(r"C:\app\app.exe", "int main(void) {}", &[]);
    let check = r"cldoctor check --app 'C:\app\app.exe'";
    windows
        .run(&format!("cp windows/system32/OpenCL.dll app; {check}"))
        .exits(0)
        .lacks("loader-shadowed");
    let blind =
        "int clGetPlatformIDs(int room, void *out, int *count) { *count = 0; return -1001; }";
    windows.compile(r"C:\app\OpenCL.dll", blind, &[]);
    windows
        .run(check)
        .exits(1)
        .says("error[loader-shadowed]")
        .says(r"C:\app\OpenCL.dll");

    windows.write(r"C:\old\app.exe", &pe32);
    windows.set(VENDORS_32, GONE, "REG_DWORD", "0");
    windows
        .run(r"cldoctor check --app 'C:\old\app.exe'")
        .exits(1)
        .says("not-tested")
        .says(VENDORS_32);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_double_click_opens_the_download_page_checks_again_and_waits() {
    let windows = Wine::boot();
    windows.gpu("1002", "6899", None);
    windows.compile(r"C:\browser.exe", RECORDER, &[]);
    windows.run(r#"wine reg delete 'HKCR\https\shell' /f; wine reg add 'HKCR\https\shell\open\command' /ve /d 'C:\browser.exe %1' /f"#).exits(0);

    // Wine's console redraws what it prints, so only single words can be waited for.
    let terminal = windows.double_click().expect("Catalyst").expect("browser?");
    // Wine's console can lose an Enter that comes before the program has begun to read.
    let pause = || std::thread::sleep(std::time::Duration::from_secs(1));
    pause();
    let terminal = terminal.send("y\r").expect("now?");
    windows.driver(
        r"C:\amd\amdocl64.dll",
        &Stub::new("amdocl64").gpu("Cypress", 0x1002, None),
    );
    windows.register(r"C:\amd\amdocl64.dll");
    let terminal = terminal.send("\r").expect("Ready:").expect("window.");
    pause();
    terminal.send("\r").wait().exits(0);
    assert_eq!(
        windows.run("cat asked").stdout,
        "https://www.amd.com/en/support/download/drivers.html "
    );
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn winget_runs_only_with_consent_and_undo_removes_its_package() {
    let windows = Wine::boot();
    windows.gpu("10DE", "2684", Some("BasicDisplay"));
    windows.set(
        &windows.driver_key(),
        "DriverVersion",
        "REG_SZ",
        "10.0.19041.868",
    );
    windows.set(
        &windows.driver_key(),
        "OpenCLDriverName",
        "REG_MULTI_SZ",
        GONE,
    );
    let run = windows
        .run("cldoctor check --format json")
        .exits(1)
        .says("Basic Display");
    assert_eq!(run.json()["gpus"][0]["driver_version"], "10.0.19041.868");
    assert!(findings(&run.json()).contains(&format!("error icd-path-unresolvable {GONE}")));

    let fix = "cldoctor fix --runtime opencl-on-12 --yes";
    windows
        .run(fix)
        .exits(1)
        .says("must be installed by hand, from https://apps.microsoft.com/");
    windows.compile(r"C:\windows\winget.exe", RECORDER, &[]);
    windows.run(fix).exits(1).says("--allow new-source");
    windows.run("test -e asked").exits(1);
    windows
        .run(&format!("{fix} --allow new-source"))
        .exits(1)
        .says("Not ready");
    windows
        .run("cat asked")
        .says("--exact --id Microsoft.OpenCLGLVulkanCompatibilityPack");
    windows.run("cldoctor undo --yes").exits(0);
    windows
        .run("cat asked")
        .says("uninstall")
        .says("--exact --id Microsoft.OpenCLGLVulkanCompatibilityPack");
    windows
        .run("cldoctor undo --yes")
        .exits(0)
        .says("Nothing to undo");
}

#[test]
#[ignore = "needs the lab: run tests/run slow_"]
fn slow_the_zip_holds_a_program_that_runs_by_itself() {
    let dist = tempfile::tempdir().unwrap();
    on_host(&format!(
        "packaging/windows-zip {}",
        quote(dist.path().to_str().unwrap())
    ))
    .exits(0);
    let zip = dist.path().join(concat!(
        "cldoctor-",
        env!("CARGO_PKG_VERSION"),
        "-x86_64-pc-windows-gnu.zip"
    ));

    let windows = Wine::boot();
    windows.register(INTEL_CPU);
    windows.write(r"C:\release.zip", std::fs::read(zip).unwrap());
    windows
        .run("unzip release.zip -d release")
        .exits(0)
        .says("THIRD-PARTY-NOTICES.txt")
        .lacks(".dll");
    windows
        .run("wine release/cldoctor.exe check")
        .exits(0)
        .says("Ready");
}

/// The SDK is laid out as CUDA's is, from Khronos's headers and a link library made for its loader.
#[test]
#[ignore = "needs the lab: run tests/run"]
fn the_example_builds_with_mingw_and_runs_and_an_sdk_is_found() {
    let windows = Wine::boot();
    windows.register(INTEL_CPU);
    windows
        .run("cldoctor check --dev")
        .exits(1)
        .says("c-compiler-missing")
        .says("OpenCL-SDK");

    windows.run("cldoctor example hello").exits(0);
    let source = windows.run("cat hello/hello.c").stdout;
    let calls = regex_lite::Regex::new(r"\bcl[A-Z]\w+").unwrap();
    let exports =
        std::collections::BTreeSet::from_iter(calls.find_iter(&source).map(|call| call.as_str()));
    let folder = tempfile::tempdir().unwrap();
    let definitions = format!(
        "LIBRARY OpenCL.dll\nEXPORTS\n{}\n",
        Vec::from_iter(exports).join("\n")
    );
    std::fs::write(folder.path().join("OpenCL.def"), definitions).unwrap();
    let library = folder.path().join("OpenCL.lib").display().to_string();
    on_host(&format!(
        "cd {}; x86_64-w64-mingw32-dlltool -d OpenCL.def -l OpenCL.lib",
        folder.path().display()
    ))
    .exits(0);
    let flags = ["-Wall", "-Wextra", "-Werror", &library].map(String::from);
    windows.compile(r"C:\hello.exe", &source, &flags);
    windows
        .run("wine hello.exe")
        .exits(0)
        .says("1000 of 1000 sums are right");

    let sdk = r"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v12.4";
    windows.write(
        &format!(r"{sdk}\include\CL\cl.h"),
        std::fs::read("/usr/include/CL/cl.h").unwrap(),
    );
    windows.write(
        &format!(r"{sdk}\lib\x64\OpenCL.lib"),
        std::fs::read(library).unwrap(),
    );
    windows
        .run("cldoctor check --dev")
        .lacks("development-files-missing")
        .says(&format!(r"Additional Include Directories: {sdk}\include"))
        .says(&format!(r"Additional Library Directories: {sdk}\lib\x64 "))
        .says("-DOpenCL_LIBRARY=C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v12.4/lib/x64/OpenCL.lib");
}

//! What `example` has written, and how to run it.

use super::Page;
use crate::diagnose::machine::{ClDevice, Machine};
use crate::facts::{Development, Os, Sdk, shell, text};

/// The program that was written.
pub struct Example<'a> {
    pub folder: String,
    pub files: Vec<&'a str>,
    pub device: Option<&'a ClDevice<'a>>,
}

pub fn render(page: &mut Page, machine: &Machine, example: &Example) {
    let Example { folder, files, .. } = example;
    page.line(
        0,
        &message!(example_written, files = files.join(", "), folder),
    );
    match example.device {
        Some(device) => page.line(
            0,
            &message!(example_device, index = device.index, name = device.name()),
        ),
        None => page.note(0, &message!(example_no_device)),
    }
    page.blank();
    match &machine.facts.development {
        Some(development) => how_to_build(page, machine, development, folder),
        None => how_to_run_python(page, machine, folder),
    }
}

fn how_to_run_python(page: &mut Page, machine: &Machine, folder: &str) {
    let python = if machine.on_windows() {
        "python"
    } else {
        "python3"
    };
    page.line(0, &message!(example_needs_pyopencl));
    page.line(0, &message!(example_run));
    command(page, machine, &["cd", folder]);
    command(page, machine, &[python, "hello.py"]);
}

fn how_to_build(page: &mut Page, machine: &Machine, development: &Development, folder: &str) {
    if !development.can_build() {
        let (advice, verb) = if machine.os_target.manager().is_some() {
            (message!(example_needs_tools), "fix")
        } else {
            (message!(example_see_tools), "check")
        };
        page.line(0, &advice);
        command(page, machine, &[machine.facts.own_program(), verb, "--dev"]);
    }
    let sdk = development.sdks.first();
    let program = if machine.on_windows() {
        r".\hello"
    } else {
        "./hello"
    };
    page.line(0, &message!(example_build));
    command(page, machine, &["cd", folder]);
    command(page, machine, &compile_line(machine, development));
    page.command(2, program);

    let options = Vec::from_iter(sdk.into_iter().flat_map(Sdk::cmake_options));
    let mut configure = vec!["cmake", "-S", ".", "-B", "build"];
    configure.extend(options.iter().map(String::as_str));
    page.line(0, &message!(example_build_with_cmake));
    command(page, machine, &configure);
    command(page, machine, &["cmake", "--build", "build"]);
    if !machine.on_windows() {
        page.command(2, "build/hello");
    }
}

/// With the compiler that was tried, or else the one that is usually installed.
fn compile_line<'a>(machine: &Machine, development: &'a Development) -> Vec<&'a str> {
    let usual = if machine.on_windows() { "gcc" } else { "cc" };
    let compiler = match &development.compiler.path {
        Some(path) if development.compiler_is_chosen => path,
        Some(path) => text::file_name(path),
        None => usual,
    };
    let mut line = vec![compiler, "hello.c"];
    match (machine.os_target.os(), development.sdks.first()) {
        (_, Some(sdk)) if compiler == "cl.exe" => line.extend(["/I", &sdk.include, &sdk.library]),
        (_, Some(sdk)) => line.extend(["-o", "hello", "-I", &sdk.include, &sdk.library]),
        (Os::Macos, None) => line.extend(["-o", "hello", "-framework", "OpenCL"]),
        (_, None) => line.extend(["-o", "hello", "-lOpenCL"]),
    }
    line
}

fn command(page: &mut Page, machine: &Machine, argv: &[&str]) {
    if machine.on_windows() {
        page.command(2, &shell::for_windows(argv));
    } else {
        page.command(2, &shell::command_line(argv));
    }
}

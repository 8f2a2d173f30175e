//! Tries the user's own compiler and build tools on a tiny OpenCL program, in a temporary folder.

mod sdks;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::facts::{Development, Piece, PieceState, Sdk, text};
use crate::system::{files, process};

const SOURCES: [(&str, &str); 4] = [
    (
        "plain.c",
        "#include <stdio.h>\nint main(void) { return puts(\"\"); }\n",
    ),
    ("opencl.c", include_str!("opencl.c")),
    // It needs no header, so that the link library is judged by itself.
    (
        "link.c",
        "int clGetPlatformIDs(unsigned, void *, void *);\nint main(void) { return clGetPlatformIDs(0, 0, 0); }\n",
    ),
    (
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.10)\nproject(trial C)\nfind_package(OpenCL REQUIRED)\n",
    ),
];
const LINES_OF_LOG: usize = 3;

pub fn examine(timeout: Duration) -> Result<Development> {
    let folder = tempfile::tempdir().with_context(|| message!(dev_no_temporary_folder))?;
    for (name, source) in SOURCES {
        fs::write(folder.path().join(name), source)
            .with_context(|| message!(dev_no_temporary_folder))?;
    }
    let trials = Trials {
        folder: folder.path(),
        timeout,
    };
    let chosen = env::var("CC").ok().filter(|line| !line.trim().is_empty());
    let mut development = Development {
        compiler_is_chosen: chosen.is_some(),
        sdks: sdks::installed(),
        ..Development::default()
    };
    trials.with_compiler(chosen.as_deref(), &mut development);
    if cfg!(target_os = "linux") {
        development.pkg_config = Some(trials.tool("pkg-config", &["--cflags", "--libs", "OpenCL"]));
    }
    development.cmake = trials.cmake(development.sdks.first());
    Ok(development)
}

/// Where the trials run, and how long each may take.
struct Trials<'a> {
    folder: &'a Path,
    timeout: Duration,
}

impl Trials<'_> {
    /// `chosen` is the value of `CC`, which may hold options too.
    fn with_compiler(&self, chosen: Option<&str>, development: &mut Development) {
        let usual = ["cc", "gcc", "clang"]
            .into_iter()
            .find(|name| which::which(name).is_ok());
        let line = chosen.or(usual).unwrap_or("cc");
        let compile = |arguments: &[&str]| {
            let mut words = line.split_whitespace();
            let program = words.next().unwrap_or_default();
            self.tool(program, &[&Vec::from_iter(words), arguments].concat())
        };
        let sdk = development.sdks.first();
        development.compiler = compile(&["plain.c", "-o", "plain"]);
        if development.compiler.state != PieceState::Works {
            development.headers = found(sdks::header(sdk));
            development.link_library = found(sdks::link_library(sdk));
            if development.compiler.state == PieceState::Missing && chosen.is_none() {
                development.compiler = found(sdks::visual_studio());
            }
            return;
        }
        let (include, link) = match sdk {
            Some(sdk) => (vec!["-I", &sdk.include], vec![sdk.library.as_str()]),
            None if cfg!(target_os = "macos") => (vec![], vec!["-framework", "OpenCL"]),
            None => (vec![], vec!["-lOpenCL"]),
        };
        // The path that a trial gives is the compiler's.
        development.headers = Piece {
            path: None,
            ..compile(&[&["-c", "opencl.c"], &include[..]].concat())
        };
        development.link_library = Piece {
            path: None,
            ..compile(&[&["link.c", "-o", "link"], &link[..]].concat())
        };
    }

    fn cmake(&self, sdk: Option<&Sdk>) -> Piece {
        let options = Vec::from_iter(sdk.into_iter().flat_map(Sdk::cmake_options));
        let mut arguments = vec!["-S", ".", "-B", "build"];
        arguments.extend(options.iter().map(String::as_str));
        let cmake = self.tool("cmake", &arguments);
        // CMake builds nothing without make, and the two are installed together.
        if cfg!(unix) && cmake.state == PieceState::Fails && which::which("make").is_err() {
            let log = vec![message!(dev_make_missing)];
            return Piece {
                log,
                ..Piece::default()
            };
        }
        cmake
    }

    /// Runs a program from the user's `PATH` with the user's variables, as their own build would.
    fn tool(&self, program: &str, arguments: &[&str]) -> Piece {
        let Ok(path) = which::which(program) else {
            return Piece::default();
        };
        let mut command = Command::new(&path);
        command
            .args(arguments)
            .current_dir(self.folder)
            .stdin(Stdio::null());
        command.env("LC_ALL", "C");
        let (state, log) = match process::output_of(&mut command, self.timeout) {
            Ok(output) if output.succeeded() => (PieceState::Works, Vec::new()),
            Ok(output) => (PieceState::Fails, first_complaints(&output.stderr)),
            Err(error) => (PieceState::Fails, vec![format!("{error:#}")]),
        };
        let path = Some(files::show(path));
        Piece { state, path, log }
    }
}

fn found(path: Option<PathBuf>) -> Piece {
    match path {
        Some(path) => Piece {
            state: PieceState::Found,
            path: Some(files::show(path)),
            log: Vec::new(),
        },
        None => Piece::default(),
    }
}

/// The first lines, less the compiler's quotes of the source and its closing remarks.
fn first_complaints(complaints: &str) -> Vec<String> {
    let is_noise = |line: &str| {
        line.is_empty()
            || line.contains(" | ")
            || line.starts_with("| ")
            || line.starts_with("collect2")
            || line == "compilation terminated."
    };
    let lines = complaints
        .lines()
        .map(str::trim)
        .filter(|line| !is_noise(line));
    lines
        .take(LINES_OF_LOG)
        .map(|line| text::shorten(line, 200))
        .collect()
}

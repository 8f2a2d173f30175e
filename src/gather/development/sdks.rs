//! Where OpenCL's headers and link library lie, for when no compiler can tell.

use std::env;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::facts::Sdk;
use crate::system::files;

/// Each SDK of Windows: its name, a variable that holds a folder, and a pattern of its root below that.
const SDKS: [(&str, &str, &str); 9] = [
    ("OpenCL SDK", "OpenCL_ROOT", ""),
    ("CUDA Toolkit", "CUDA_PATH", ""),
    (
        "CUDA Toolkit",
        "ProgramFiles",
        "NVIDIA GPU Computing Toolkit/CUDA/v*",
    ),
    ("Intel oneAPI", "ONEAPI_ROOT", "compiler/latest"),
    ("Intel SDK for OpenCL", "INTELOCLSDKROOT", ""),
    ("AMD OCL SDK", "OCL_ROOT", ""),
    ("AMD APP SDK", "AMDAPPSDKROOT", ""),
    ("vcpkg", "VCPKG_ROOT", "installed/x64-windows"),
    ("conda", "CONDA_PREFIX", "Library"),
];
const INCLUDE_FOLDERS: [&str; 2] = ["include", r"include\sycl"];
const LINK_LIBRARIES: [&str; 4] = [
    r"lib\x64\OpenCL.lib",
    r"lib\x86_64\OpenCL.lib",
    r"lib\OpenCL.lib",
    r"lib\libOpenCL.dll.a",
];

/// Those that have both parts. Other systems have none.
pub fn installed() -> Vec<Sdk> {
    if !cfg!(windows) {
        return Vec::new();
    }
    let mut sdks = Vec::new();
    for (name, variable, pattern) in SDKS {
        sdks.extend(
            below(variable, pattern)
                .iter()
                .filter_map(|root| sdk_at(name, root)),
        );
    }
    sdks.into_iter()
        .unique_by(|sdk| sdk.library.to_lowercase())
        .collect()
}

fn sdk_at(name: &str, root: &Path) -> Option<Sdk> {
    let includes = INCLUDE_FOLDERS.map(|folder| root.join(folder));
    let libraries = LINK_LIBRARIES.map(|file| root.join(file));
    Some(Sdk {
        name: name.into(),
        include: files::show(includes.iter().find(|it| it.join("CL/cl.h").is_file())?),
        library: files::show(libraries.iter().find(|it| it.is_file())?),
    })
}

/// What matches `pattern` in the folder that `variable` names.
fn below(variable: &str, pattern: &str) -> Vec<PathBuf> {
    match env::var(variable) {
        Ok(folder) if folder.is_empty() => Vec::new(),
        Ok(folder) if pattern.is_empty() => vec![folder.into()],
        Ok(folder) => files::matching(&format!("{}/{pattern}", glob::Pattern::escape(&folder))),
        Err(_) => Vec::new(),
    }
}

/// Its compiler runs only inside its own prompt, so it is not tried.
pub fn visual_studio() -> Option<PathBuf> {
    let pattern = "Microsoft Visual Studio/*/*/VC/Tools/MSVC/*/bin/Host*/*/cl.exe";
    let folders = ["ProgramFiles", "ProgramFiles(x86)"].into_iter();
    folders.flat_map(|variable| below(variable, pattern)).next()
}

pub fn header(sdk: Option<&Sdk>) -> Option<PathBuf> {
    match sdk {
        Some(sdk) => Some(files::native(&sdk.include).join("CL").join("cl.h")),
        None => first_of(&["/usr/include/CL/cl.h", "/usr/local/include/CL/cl.h"]),
    }
}

pub fn link_library(sdk: Option<&Sdk>) -> Option<PathBuf> {
    let multiarch = format!("/usr/lib/{}-linux-gnu/libOpenCL.so", env::consts::ARCH);
    match sdk {
        Some(sdk) => Some(files::native(&sdk.library)),
        None => first_of(&[
            &multiarch,
            "/usr/lib64/libOpenCL.so",
            "/usr/lib/libOpenCL.so",
            "/usr/local/lib/libOpenCL.so",
        ]),
    }
}

fn first_of(paths: &[&str]) -> Option<PathBuf> {
    paths.iter().map(PathBuf::from).find(|path| path.is_file())
}

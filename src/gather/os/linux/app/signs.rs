//! What a program's files give away about it.

use std::io::Read;
use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::system::files::{self, MIB};

/// A program that opens the loader while it runs holds one of these.
const NAMES: [&[u8]; 2] = [b"libOpenCL", b"clGetPlatformIDs"];

/// `linked` are all the libraries that `executable` links to.
pub fn uses_opencl(executable: &Path, linked: &[PathBuf]) -> bool {
    let is_loader = |library: &PathBuf| files::name(library).starts_with("libOpenCL");
    linked.iter().any(is_loader)
        || names_the_loader(executable)
        || has_a_plugin(executable, linked)
        || linked.iter().any(|library| names_the_loader(library))
}

fn names_the_loader(path: &Path) -> bool {
    const OVERLAP: usize = 32;
    let Ok(mut file) = files::open(path) else {
        return false;
    };
    let mut window = Vec::new();
    while let Ok(1..) = (&mut file).take(MIB).read_to_end(&mut window) {
        if NAMES
            .iter()
            .any(|name| memmem::find(&window, name).is_some())
        {
            return true;
        }
        window.drain(..window.len().saturating_sub(OVERLAP));
    }
    false
}

/// Such as llama.cpp's `libggml-opencl.so` beside `libggml.so`.
fn has_a_plugin(executable: &Path, linked: &[PathBuf]) -> bool {
    let executable = PathBuf::from(files::real_path(executable));
    linked.iter().chain([&executable]).any(|file| {
        let name = files::name(file);
        let stem = name.split('.').next().unwrap_or_default();
        let plugin = format!("{stem}-opencl.so");
        let folders = [file.parent(), executable.parent()].into_iter().flatten();
        folders.map(|it| it.join(&plugin)).any(files::exists)
    })
}

/// Its header's padding holds "AI" and the format's version.
pub fn is_app_image(path: &Path) -> bool {
    let mut start = [0; 11];
    let read = files::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && matches!(start, [.., b'A', b'I', 1 | 2])
}

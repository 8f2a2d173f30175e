//! Following the libraries that a program needs, as the dynamic linker would.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use crate::facts::{App, text};
use crate::gather::os::linux::elf;
use crate::gather::os::linux::libraries::{OWN_BITS, Search};
use crate::system::files;

const MAX_LIBRARIES: usize = 500;

/// The folders in which an ELF file asks for its libraries, with `$ORIGIN` filled in.
#[derive(Default)]
struct OwnFolders {
    /// Searched before `LD_LIBRARY_PATH`, and handed down to the libraries that the file loads.
    rpath: Vec<PathBuf>,
    /// Searched after `LD_LIBRARY_PATH`.
    runpath: Vec<PathBuf>,
}

impl OwnFolders {
    fn of(path: &Path, dynamic: &elf::Dynamic) -> Self {
        let real_path = files::real_path(path);
        let origin = text::folder_of(&real_path);
        let mut folders = Self::default();
        // The linker ignores RPATH if both are there.
        if dynamic.runpath.is_empty() {
            folders.rpath = with_origin(&dynamic.rpath, origin);
        } else {
            folders.runpath = with_origin(&dynamic.runpath, origin);
        }
        folders
    }

    fn of_program(path: &Path) -> Self {
        elf::dynamic(path).map_or_else(Self::default, |dynamic| Self::of(path, &dynamic))
    }

    /// A RUNPATH switches off an inherited RPATH too.
    fn rpath_in_force(&self) -> &[PathBuf] {
        if self.runpath.is_empty() {
            &self.rpath
        } else {
            &[]
        }
    }

    fn find(&self, name: &str, bits: u8, search: &Search) -> Option<PathBuf> {
        Search::pick(
            search.candidates(name, self.rpath_in_force(), &self.runpath),
            bits,
        )
    }

    fn hold(&self, library: &Path) -> bool {
        let mut folders = self.rpath_in_force().iter().chain(&self.runpath);
        folders.any(|folder| library.parent() == Some(folder))
    }
}

fn with_origin(folders: &[String], origin: &str) -> Vec<PathBuf> {
    folders
        .iter()
        .map(|folder| {
            folder
                .replace("${ORIGIN}", origin)
                .replace("$ORIGIN", origin)
        })
        .map(|folder| files::native(files::real_path(folder)))
        .collect()
}

/// Notes in `app` the loader and the libraries that `program` brings, with its Python `module` if it
/// has one. Returns all that they link to.
pub fn follow_libraries(
    program: &Path,
    module: Option<PathBuf>,
    bits: u8,
    library_path: &str,
    app: &mut App,
) -> Vec<PathBuf> {
    let search = Search::new(Some(library_path));
    let system = Search::new(None);
    let program_folders = OwnFolders::of_program(program);

    // Each file waits with the RPATH that it inherits.
    let mut queue = VecDeque::from([(program.to_owned(), program_folders.rpath.clone())]);
    if let Some(module) = module {
        queue.push_back((module, program_folders.rpath.clone()));
    }
    let mut followed_names = BTreeSet::new();
    let mut linked = Vec::new();
    while let Some((path, inherited_rpath)) = queue.pop_front() {
        if followed_names.len() >= MAX_LIBRARIES {
            break;
        }
        let Some(dynamic) = elf::dynamic(&path) else {
            continue;
        };
        let mut folders = OwnFolders::of(&path, &dynamic);
        folders.rpath.extend(inherited_rpath);
        for name in &dynamic.needed {
            if followed_names.contains(name) {
                continue;
            }
            followed_names.insert(name.clone());
            let library = folders.find(name, bits, &search);
            linked.push(library.clone().unwrap_or(name.into()));
            if files::name(name).starts_with("libOpenCL") {
                if app.loader.is_none() {
                    app.loader = Some(library.map_or(name.clone(), files::show));
                }
                app.symbol_version = dynamic.opencl_version.clone();
            } else if let Some(library) = library {
                if folders.hold(&library) && system.is_system_library(name) {
                    app.bundled.push(files::show(&library));
                }
                if !system.finds(&library) {
                    app.brought.push(files::show(&library));
                }
                queue.push_back((library, folders.rpath.clone()));
            }
        }
    }
    if app.loader.is_none() {
        // The program opens the loader while it runs, if at all.
        app.loader = program_folders
            .find("libOpenCL.so.1", bits, &search)
            .map(files::show);
    }
    app.bundled.reverse();
    add_rpath_to_environment(&program_folders.rpath, library_path, app);
    linked
}

/// What `program` gets when it opens `libOpenCL.so`.
pub fn development_link(program: &Path, bits: u8, library_path: &str) -> Option<PathBuf> {
    let search = Search::new(Some(library_path));
    OwnFolders::of_program(program).find("libOpenCL.so", bits, &search)
}

/// All that a library links to, as it would be found in a program with this `library_path`.
pub fn needed_by(library: &Path, library_path: &str) -> Vec<PathBuf> {
    follow_libraries(library, None, OWN_BITS, library_path, &mut App::default())
}

/// A program's RPATH, unlike its RUNPATH, also governs what its ICDs load.
fn add_rpath_to_environment(rpath: &[PathBuf], library_path: &str, app: &mut App) {
    if rpath.is_empty() {
        return;
    }
    let mut folders: Vec<_> = rpath.iter().map(files::show).collect();
    if !library_path.is_empty() {
        folders.push(library_path.into());
    }
    app.env.insert("LD_LIBRARY_PATH".into(), folders.join(":"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runpath_hides_the_rpath_and_both_know_their_origin() {
        let program = Path::new("/nowhere/bin/program");
        let mut dynamic = elf::Dynamic {
            rpath: vec!["${ORIGIN}/old".into()],
            ..Default::default()
        };
        assert_eq!(
            OwnFolders::of(program, &dynamic).rpath,
            [Path::new("/nowhere/bin/old")]
        );
        dynamic.runpath = vec!["$ORIGIN/new".into()];
        let folders = OwnFolders::of(program, &dynamic);
        assert!(folders.rpath.is_empty());
        assert_eq!(folders.runpath, [Path::new("/nowhere/bin/new")]);
    }
}

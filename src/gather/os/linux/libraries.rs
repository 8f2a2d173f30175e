//! Finding libraries as the dynamic linker does.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{elf, ld_cache};
use crate::db::Db;
use crate::facts::{Facts, Library, text};
use crate::system::files::{self, MIB};

pub const OWN_BITS: u8 = usize::BITS as u8;

/// The places where the dynamic linker looks for a library.
pub struct Search {
    library_path: Vec<PathBuf>,
    /// Each name in `ld.so.cache`, with its path.
    cache: Vec<(String, PathBuf)>,
    defaults: Vec<PathBuf>,
}

impl Search {
    pub fn new(library_path: Option<&str>) -> Self {
        let cache = files::optional("/etc/ld.so.cache", 16 * MIB).unwrap_or_default();
        let triplet = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
        Self {
            library_path: split_library_path(library_path.unwrap_or_default()),
            cache: ld_cache::parse(&cache)
                .into_iter()
                .map(|(name, path)| (name.into(), path.into()))
                .collect(),
            defaults: [&triplet, "/usr/lib64", "/usr/lib", "/lib64", "/lib"]
                .map(Into::into)
                .into(),
        }
    }

    /// Every file of this bare name, in the order in which the linker tries them.
    /// `before` and `after` are folders to search on either side of `LD_LIBRARY_PATH`.
    pub fn candidates<'a>(
        &'a self,
        name: &'a str,
        before: &'a [PathBuf],
        after: &'a [PathBuf],
    ) -> impl Iterator<Item = PathBuf> {
        let inside = move |folder: &PathBuf| folder.join(files::native(name));
        let first = before
            .iter()
            .chain(&self.library_path)
            .chain(after)
            .map(inside);
        first
            .chain(self.cached(name))
            .chain(self.defaults.iter().map(inside))
            .filter(|path| path.is_file())
    }

    /// Where the linker's cache says that a library of this name is.
    pub fn cached<'a>(&'a self, name: &'a str) -> impl Iterator<Item = PathBuf> {
        let entries = self.cache.iter().filter(move |(cached, _)| cached == name);
        entries.map(|(_, path)| path.clone())
    }

    /// The folders that the linker searches with no configuration.
    pub fn defaults(&self) -> &[PathBuf] {
        &self.defaults
    }

    /// The linker passes over a library of the wrong width, but stops at a damaged one.
    pub fn pick(candidates: impl Iterator<Item = PathBuf>, bits: u8) -> Option<PathBuf> {
        let mut wrong_width = None;
        for path in candidates {
            if elf::bits(&path).is_none_or(|width| width == bits) {
                return Some(path);
            }
            wrong_width.get_or_insert(path);
        }
        wrong_width
    }

    /// What `dlopen(name)` would open.
    pub fn resolve(&self, name: &str) -> Option<Library> {
        self.find(name).map(|path| self.describe(&path))
    }

    fn find(&self, name: &str) -> Option<PathBuf> {
        if name.contains('/') {
            let paths = spellings(name).into_iter().map(files::native);
            return Self::pick(paths.filter(|path| path.exists()), OWN_BITS);
        }
        Self::pick(self.candidates(name, &[], &[]), OWN_BITS)
    }

    /// Whether the linker finds this very file under its bare name.
    pub fn finds(&self, path: &Path) -> bool {
        let by_name = self.find(&files::name(path));
        by_name.is_some_and(|by_name| files::real_path(by_name) == files::real_path(path))
    }

    pub fn describe(&self, path: &Path) -> Library {
        Library {
            path: files::show(path),
            on_search_path: self.finds(path),
            real_path: files::real_path(path),
            bits: elf::bits(path),
            trusted: files::is_root_only(path),
        }
    }

    pub fn is_system_library(&self, name: &str) -> bool {
        self.cache.iter().any(|(cached, _)| cached == name)
    }

    /// The files whose names fit, on the search path first and then in `more` folders.
    pub fn all(&self, patterns: &[String], more: impl Iterator<Item = PathBuf>) -> Vec<Library> {
        let mut listed_folders = BTreeSet::new();
        let mut paths = Vec::new();
        for folder in &self.library_path {
            paths.extend(fitting_files(folder, patterns, &mut listed_folders));
        }
        for (name, path) in &self.cache {
            if text::glob_match_any(patterns, name) {
                paths.push(path.clone());
            }
        }
        for folder in self.defaults.iter().cloned().chain(more) {
            paths.extend(fitting_files(&folder, patterns, &mut listed_folders));
        }
        let distinct: Vec<_> = paths
            .into_iter()
            .filter(|path| path.is_file())
            .unique_by(|path| (files::name(path), files::real_path(path)))
            .collect();
        distinct.iter().map(|path| self.describe(path)).collect()
    }
}

/// The paths that `name` can stand for. The linker fills in `$LIB`, each distribution in its own way.
fn spellings(name: &str) -> Vec<String> {
    let arch = std::env::consts::ARCH;
    let fill_in = |name: &str, token: &str, value: &str| {
        name.replace(&format!("${{{token}}}"), value)
            .replace(&format!("${token}"), value)
    };
    let name = fill_in(name, "PLATFORM", arch);
    [&format!("lib/{arch}-linux-gnu"), "lib64", "lib"]
        .into_iter()
        .map(|folder| fill_in(&name, "LIB", folder))
        .dedup()
        .collect()
}

/// To the linker, an empty entry in a list is the current folder.
fn split_library_path(list: &str) -> Vec<PathBuf> {
    if list.is_empty() {
        return Vec::new();
    }
    list.split([':', ';'])
        .map(|folder| files::native(if folder.is_empty() { "." } else { folder }))
        .collect()
}

/// Nothing for a folder that was listed before under any name, since library folders are large.
fn fitting_files(
    folder: &Path,
    patterns: &[String],
    listed_folders: &mut BTreeSet<String>,
) -> BTreeSet<PathBuf> {
    let is_new = listed_folders.insert(files::real_path(folder));
    if !is_new {
        return BTreeSet::new();
    }
    let Ok(entries) = std::fs::read_dir(folder) else {
        return BTreeSet::new();
    };
    entries
        .flatten()
        .filter(|entry| text::glob_match_any(patterns, &entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect()
}

/// The libraries of every known runtime, and those that the environment registers.
pub fn of_runtimes(facts: &Facts, db: &Db, search: &Search) -> Vec<Library> {
    let known_folders = db
        .runtime
        .iter()
        .flat_map(|runtime| &runtime.folders)
        .flat_map(|pattern| files::matching(pattern));
    let folders = known_folders.chain(folders_near_registered_icds(facts));
    let mut libraries = search.all(&library_patterns(db), folders);
    for variable in ["OCL_ICD_FILENAMES", "OCL_ICD_VENDORS"] {
        let Some(list) = facts.var(variable) else {
            continue;
        };
        for library in list.split(':').filter_map(|name| search.resolve(name)) {
            if library.bits.is_some() && !libraries.contains(&library) {
                libraries.push(library);
            }
        }
    }
    libraries
}

fn library_patterns(db: &Db) -> Vec<String> {
    let mut patterns = Vec::new();
    for runtime in &db.runtime {
        patterns.extend_from_slice(&runtime.libraries);
        for late in &runtime.late_libraries {
            patterns.extend_from_slice(&late.names);
        }
    }
    patterns
}

/// A runtime in a folder of its own keeps its other libraries beside its ICD or one level up.
fn folders_near_registered_icds(facts: &Facts) -> Vec<PathBuf> {
    let icd_folders: BTreeSet<_> = facts
        .vendor_folders
        .iter()
        .flat_map(|folder| folder.files.items())
        .filter_map(|file| file.library.as_ref())
        .map(|icd| files::native(text::folder_of(&icd.real_path)))
        .collect();
    icd_folders
        .iter()
        .flat_map(|folder| folder.ancestors().take(2))
        .map(PathBuf::from)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_entry_is_the_current_folder_but_an_empty_list_is_none() {
        assert_eq!(
            split_library_path("/a::/b;/c"),
            ["/a", ".", "/b", "/c"].map(PathBuf::from)
        );
        assert!(split_library_path("").is_empty());
    }

    #[test]
    fn the_wrong_width_is_passed_over_and_a_damaged_library_is_not() {
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
        for (candidates, picked) in [
            (["elf/loader-32-bit", "elf/loader"], "elf/loader"),
            (["icd/plain", "elf/loader"], "icd/plain"),
            (
                ["elf/loader-32-bit", "elf/loader-32-bit"],
                "elf/loader-32-bit",
            ),
        ] {
            let paths = candidates.iter().map(|name| samples.join(name));
            assert_eq!(Search::pick(paths, 64), Some(samples.join(picked)));
        }
    }
}

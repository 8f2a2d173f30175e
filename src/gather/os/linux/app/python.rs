//! The extension modules that a Python would import. They link to a loader; the interpreter never does.

use std::env;
use std::path::{Path, PathBuf};

use crate::system::files;

pub const PYOPENCL: &str = "pyopencl/_cl*.so";

/// The one that a script gets by `#!/usr/bin/env python3`.
pub fn on_path() -> Option<PathBuf> {
    which::which("python3").or(which::which("python")).ok()
}

/// The first file in its folders of packages that fits one of these glob patterns.
pub fn module(python: &Path, python_path: &str, patterns: &[String]) -> Option<PathBuf> {
    let real_python = PathBuf::from(files::real_path(python));
    let prefixes = package_prefixes(python, prefix_of(&real_python)?);
    let installed = installed_package_patterns(&prefixes, &files::name(&real_python));
    let folders = env::split_paths(python_path)
        .filter(|folder| folder.is_dir())
        .map(|folder| as_pattern(&folder));
    for folder in folders.chain(installed) {
        for pattern in patterns {
            if let Some(module) = files::matching(&format!("{folder}/{pattern}")).pop() {
                return Some(module);
            }
        }
    }
    None
}

/// Whether a script imports the package that has one of these extension modules.
pub fn imports(source: &str, patterns: &[String]) -> bool {
    let Some(package) = patterns
        .first()
        .and_then(|pattern| pattern.split('/').next())
    else {
        return false;
    };
    let lines = source.lines().map(str::trim);
    let mut imports = lines.filter(|line| line.starts_with("import ") || line.starts_with("from "));
    imports.any(|line| line.split([' ', ',', '.', ';']).any(|word| word == package))
}

pub fn conda_prefix(python: &Path) -> Option<String> {
    let real_python = PathBuf::from(files::real_path(python));
    let base = prefix_of(&real_python)?;
    base.join("conda-meta").is_dir().then(|| files::show(base))
}

/// `/usr` for `/usr/bin/python3`.
fn prefix_of(python: &Path) -> Option<&Path> {
    python.parent()?.parent()
}

/// The prefixes whose packages `python` imports, in its order. `base` is that of the real interpreter.
fn package_prefixes(python: &Path, base: &Path) -> Vec<PathBuf> {
    let mut prefixes = Vec::new();
    if let Some(venv) = prefix_of(python)
        && let Some(settings) = files::text(venv.join("pyvenv.cfg"))
    {
        prefixes.push(venv.into());
        if !settings.contains("include-system-site-packages = true") {
            return prefixes;
        }
    }
    if let Some(home) = env::home_dir() {
        prefixes.push(home.join(".local"));
    }
    if base == Path::new("/usr") {
        prefixes.push("/usr/local".into());
    }
    prefixes.push(base.into());
    prefixes
}

/// Glob patterns for the package folders under each prefix.
fn installed_package_patterns(prefixes: &[PathBuf], python_name: &str) -> Vec<String> {
    let versioned = if python_name.contains('.') {
        python_name
    } else {
        "python3*"
    };
    let mut patterns = Vec::new();
    for prefix in prefixes {
        for version in [versioned, "python3"] {
            patterns.push(format!("{}/lib*/{version}/*-packages", as_pattern(prefix)));
        }
    }
    patterns
}

pub fn as_pattern(folder: &Path) -> String {
    glob::Pattern::escape(&files::show(folder))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_virtualenv_sees_the_systems_packages_only_if_it_says_so() {
        let venv = tempfile::tempdir().unwrap();
        let prefixes = |sees_system: bool| {
            let settings = format!("include-system-site-packages = {sees_system}");
            fs::write(venv.path().join("pyvenv.cfg"), settings).unwrap();
            package_prefixes(&venv.path().join("bin/python"), Path::new("/usr"))
        };
        assert_eq!(prefixes(false), [venv.path()]);
        assert!(prefixes(true).ends_with(&["/usr/local".into(), "/usr".into()]));
    }
}

//! Working out which loader and libraries a program would get, without running it.

mod clashes;
mod linking;
pub mod locate;
mod python;
pub mod script;
mod settings;
mod signs;

use std::collections::BTreeMap;
use std::env;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
pub use clashes::{rivals, wrong_supplier};
use locate::Installed;
pub use locate::installed_applications;

use super::elf;
use super::libraries::OWN_BITS;
use crate::db::{Application, Db, variables};
use crate::facts::{App, Version, bytes};
use crate::system::files;

const SHELLS: [&str; 4] = ["sh", "bash", "dash", "zsh"];
/// A start script may start another.
const MAX_SCRIPTS: usize = 8;

type Environment = BTreeMap<String, String>;

/// What its start script does to the `recorded` variables is done to them here too.
pub fn inspect(
    typed: &str,
    known_profile: Option<&Application>,
    db: &Db,
    recorded: &mut Environment,
) -> Result<App> {
    let found = locate::find(typed, db)?;
    let profile = known_profile.or(found.profile);
    let mut app = App {
        program: typed.into(),
        profile: profile.map(|profile| profile.id.clone()),
        ..App::default()
    };
    let Installed::File { path, command } = found.installed else {
        app.untestable = Some(message!(gather_app_sandboxed));
        return Ok(app);
    };
    app.command = vec![command];

    let mut environment: Environment = env::vars_os()
        .map(|(name, value)| (bytes::os_to_text(name), bytes::os_to_text(value)))
        .collect();
    let file = profile.and_then(|it| worker(it, &path)).unwrap_or(path);
    match follow_scripts(file, profile, &mut environment, &mut app) {
        Ok(executable) => inspect_executable(&executable, profile, &environment, &mut app)?,
        Err(why) => app.untestable = Some(why),
    }
    for name in &app.set_by_script {
        recorded.remove(name);
        if let Some(value) = environment.get(name) {
            app.env.entry(name.clone()).or_insert(value.clone());
            if variables::is_recorded(name) {
                recorded.insert(name.clone(), value.clone());
            }
        }
    }
    if let Some(profile) = profile {
        settings::read(profile, &environment, &mut app);
    }
    Ok(app)
}

/// Of several installed versions, the one beside `program`.
fn worker(profile: &Application, program: &Path) -> Option<PathBuf> {
    let real_program = PathBuf::from(files::real_path(program));
    let workers = profile.workers.iter().flat_map(|it| files::matching(it));
    workers.min_by_key(|worker| worker.parent() != real_program.parent())
}

/// The executable that `file` is, or that it starts. The error says why that cannot be told.
fn follow_scripts(
    mut file: PathBuf,
    profile: Option<&Application>,
    environment: &mut Environment,
    app: &mut App,
) -> Result<PathBuf, String> {
    let matters = |name: &str| {
        variables::is_recorded(name)
            || ["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"].contains(&name)
            || profile.is_some_and(|profile| profile.variables().any(|own| own == name))
    };
    for _ in 0..MAX_SCRIPTS {
        let executable = interpreter(&file).unwrap_or(file.clone());
        if !SHELLS.contains(&files::name(&executable).as_str()) {
            return Ok(executable);
        }
        let path = files::show(&file);
        app.script.get_or_insert(path.clone());
        let start =
            script::follow(&path, environment).ok_or(message!(gather_app_script_unclear, path))?;
        for (name, change) in start.changes {
            if matters(&name) && !app.set_by_script.contains(&name) {
                app.set_by_script.push(name.clone());
            }
            match change {
                script::Value::Known(value) => environment.insert(name, value),
                script::Value::Unknown if matters(&name) => {
                    return Err(message!(gather_app_script_variable_unclear, path, name));
                }
                script::Value::Unknown | script::Value::Unset => environment.remove(&name),
            };
        }
        file = start.program;
    }
    Err(message!(gather_app_script_unclear, path = file.display()))
}

fn inspect_executable(
    executable: &Path,
    profile: Option<&Application>,
    environment: &Environment,
    app: &mut App,
) -> Result<()> {
    app.bits = elf::bits(executable);
    let Some(bits) = app.bits else {
        ensure_is_a_program(&app.program, executable)?;
        app.untestable = Some(message!(gather_app_not_for_linux));
        return Ok(());
    };
    if bits != OWN_BITS {
        app.untestable = Some(message!(gather_app_other_width, bits, own_bits = OWN_BITS));
    }
    let name = files::name(executable);
    let module = if name.starts_with("python") {
        python_module(executable, profile, app)
    } else {
        None
    };
    let user_of_opencl = module.as_deref().unwrap_or(executable);
    app.executable = Some(files::real_path(user_of_opencl));
    app.is_packed = signs::is_app_image(executable);
    if app.is_packed {
        let after_name = name.split_once('-').map_or("", |(_, rest)| rest);
        let version = Version::find(after_name).filter(|it| it.to_string().contains('.'));
        app.version = version.map(|version| version.to_string());
    }

    let library_path = environment.get("LD_LIBRARY_PATH");
    let library_path = library_path.map_or("", String::as_str);
    let linked = linking::follow_libraries(executable, module.clone(), bits, library_path, app);
    app.shows_no_opencl = !app.is_packed && !signs::uses_opencl(user_of_opencl, &linked);
    Ok(())
}

fn python_module(python: &Path, profile: Option<&Application>, app: &mut App) -> Option<PathBuf> {
    app.conda_prefix = python::conda_prefix(python);
    let module = match profile {
        Some(profile) => python::module(python, &profile.python_modules)?,
        None => python::module(python, &[python::PYOPENCL.into()])?,
    };
    // pyopencl sets this on import, and the loader in its wheel looks for ICD files there too.
    let package = module.parent()?;
    if package.ends_with("pyopencl") {
        app.env.insert("PYOPENCL_HOME".into(), files::show(package));
    }
    Some(module)
}

/// What is not an ELF file may still be a script or a Windows program.
fn ensure_is_a_program(program: &str, path: &Path) -> Result<()> {
    if files::open(path).is_err() {
        bail!(message!(
            gather_app_unreadable,
            program,
            path = path.display()
        ));
    }
    let is_exe = path.extension().is_some_and(|ending| ending == "exe");
    if interpreter(path).is_none() && !is_exe {
        bail!(message!(
            gather_app_not_a_program,
            program,
            path = path.display()
        ));
    }
    Ok(())
}

/// The Python of the active virtualenv or conda environment, if that gets a loader.
pub fn active_python(db: &Db) -> Option<App> {
    let prefix = env::var("VIRTUAL_ENV")
        .or_else(|_| env::var("CONDA_PREFIX"))
        .ok()?;
    let python = inspect(
        &format!("{prefix}/bin/python"),
        None,
        db,
        &mut Environment::new(),
    );
    let loader = format!("{prefix}/lib/libOpenCL.so.1");
    let has_own_loader = files::exists(&loader);
    if let Ok(python) = python
        && python.loader.is_some()
    {
        return Some(python);
    }
    // A conda environment can have a loader and no Python.
    if !has_own_loader {
        return None;
    }
    Some(App {
        program: prefix.clone(),
        loader: Some(loader),
        conda_prefix: Some(prefix),
        ..App::default()
    })
}

/// The program that a script's `#!` line starts.
fn interpreter(script: &Path) -> Option<PathBuf> {
    let mut start = Vec::new();
    files::open(script)
        .ok()?
        .take(256)
        .read_to_end(&mut start)
        .ok()?;
    let text = String::from_utf8_lossy(start.strip_prefix(b"#!")?);
    let mut words = text.lines().next()?.split_whitespace();
    let program = words.next()?;
    if !program.ends_with("/env") {
        return Some(program.into());
    }
    // env's own options and variables come before the program.
    let name = words.find(|word| !word.starts_with('-') && !word.contains('='))?;
    which::which(name).ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_script_names_its_interpreter() {
        let script = tempfile::NamedTempFile::new().unwrap();
        fs::write(&script, "#! /opt/bin/python3 -u\r\nprint()").unwrap();
        assert_eq!(interpreter(script.path()), Some("/opt/bin/python3".into()));
        fs::write(&script, "#!/usr/bin/env -S A=1 /bin/sh\n").unwrap();
        assert_eq!(interpreter(script.path()), Some("/bin/sh".into()));
        fs::write(&script, "print()").unwrap();
        assert_eq!(interpreter(script.path()), None);
    }
}

//! Working out which loader and libraries a program would get, without running it.

mod clashes;
mod linking;
pub mod locate;
mod python;
pub mod script;
mod settings;
mod signs;
mod start;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
pub use clashes::{rivals, wrong_supplier};
use locate::Installed;
pub use locate::installed_applications;
use start::interpreter;

use super::elf;
use super::libraries::OWN_BITS;
use crate::db::{Application, Db, variables};
use crate::facts::{App, Version, bytes};
use crate::system::files;

type Environment = BTreeMap<String, String>;

/// What is known so far, on the way from a name to the file that uses OpenCL.
struct Inspection<'a> {
    db: &'a Db,
    profile: Option<&'a Application>,
    /// As the program gets it.
    environment: Environment,
    /// The Python script that it runs, if any.
    python_script: Option<PathBuf>,
    app: App,
}

/// What its start script does to the `recorded` variables is done to them here too.
pub fn inspect(
    typed: &str,
    known_profile: Option<&Application>,
    db: &Db,
    recorded: &mut Environment,
) -> Result<App> {
    let found = locate::find(typed, db)?;
    let as_text = |(name, value)| (bytes::os_to_text(name), bytes::os_to_text(value));
    let mut inspection = Inspection {
        db,
        profile: known_profile.or(found.profile),
        environment: env::vars_os().map(as_text).collect(),
        python_script: None,
        app: App {
            program: typed.into(),
            ..App::default()
        },
    };
    let executable = match found.installed {
        Installed::File { path, command } => {
            inspection.app.command = vec![command];
            inspection.follow_scripts(path)
        }
        Installed::Flatpak(_) | Installed::Snap(_) => Err(message!(gather_app_sandboxed)),
    };
    match executable {
        Ok(executable) => inspection.inspect_executable(&executable)?,
        Err(why) => inspection.app.untestable = Some(why),
    }
    Ok(inspection.finish(recorded))
}

impl Inspection<'_> {
    fn variable(&self, name: &str) -> String {
        self.environment.get(name).cloned().unwrap_or_default()
    }

    fn inspect_executable(&mut self, executable: &Path) -> Result<()> {
        self.app.bits = elf::bits(executable);
        let Some(bits) = self.app.bits else {
            ensure_is_a_program(&self.app.program, executable)?;
            self.app.untestable = Some(message!(gather_app_not_for_linux));
            return Ok(());
        };
        let name = files::name(executable);
        let module = if name.starts_with("python") {
            self.python_module(executable)
        } else {
            None
        };
        let library_path = self.variable("LD_LIBRARY_PATH");
        let app = &mut self.app;
        let user_of_opencl = module.as_deref().unwrap_or(executable);
        app.executable = Some(files::real_path(user_of_opencl));
        app.is_packed = signs::is_app_image(executable);
        if app.is_packed {
            let after_name = name.split_once('-').map_or("", |(_, rest)| rest);
            let version = Version::find(after_name).filter(|it| it.to_string().contains('.'));
            app.version = version.map(|version| version.to_string());
        }

        let linked =
            linking::follow_libraries(executable, module.clone(), bits, &library_path, app);
        if self.profile.is_some_and(|profile| profile.opens_link_first)
            && let Some(link) = linking::development_link(executable, bits, &library_path)
        {
            app.loader = Some(files::real_path(link));
        }
        app.shows_no_opencl = !app.is_packed && !signs::uses_opencl(user_of_opencl, &linked);
        let is_lost = |library: &&PathBuf| {
            !library.exists() && !files::name(library).starts_with("libOpenCL")
        };
        if bits != OWN_BITS {
            app.untestable = Some(message!(gather_app_other_width, bits, own_bits = OWN_BITS));
        } else if let Some(library) = linked.iter().find(is_lost)
            // Python's packages load some libraries by hand.
            && module.is_none()
        {
            app.untestable = Some(message!(
                gather_app_lacks_library,
                library = library.display()
            ));
        }
        Ok(())
    }

    fn python_module(&mut self, python: &Path) -> Option<PathBuf> {
        self.app.conda_prefix = python::conda_prefix(python);
        let source = self
            .python_script
            .as_ref()
            .and_then(files::text)
            .unwrap_or_default();
        let mut profiles = self.db.application.iter();
        let imported = profiles.find(|profile| python::imports(&source, &profile.python_modules));
        let patterns = match self.profile.or(imported) {
            Some(profile) => &profile.python_modules,
            None => &vec![python::PYOPENCL.into()],
        };
        let module = python::module(python, &self.variable("PYTHONPATH"), patterns);
        if let Some(profile) = imported {
            if module.is_none() {
                let why = message!(
                    gather_app_lacks_package,
                    name = profile.name,
                    python = python.display()
                );
                self.app.untestable = Some(why);
            }
            if profile
                .python_word
                .as_ref()
                .is_none_or(|word| source.contains(word))
            {
                self.profile = self.profile.or(imported);
            }
        }
        // pyopencl sets this on import, and the loader in its wheel looks for ICD files there too.
        let package = module.as_ref()?.parent()?;
        if package.ends_with("pyopencl") {
            self.app
                .env
                .insert("PYOPENCL_HOME".into(), files::show(package));
        }
        module
    }

    fn finish(self, recorded: &mut Environment) -> App {
        let mut app = self.app;
        for name in &app.set_by_script {
            recorded.remove(name);
            if let Some(value) = self.environment.get(name) {
                app.env.entry(name.clone()).or_insert(value.clone());
                if variables::is_recorded(name) {
                    recorded.insert(name.clone(), value.clone());
                }
            }
        }
        if let Some(profile) = self.profile {
            app.profile = Some(profile.id.clone());
            settings::read(profile, &self.environment, &mut app);
        }
        app
    }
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

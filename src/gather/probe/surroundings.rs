//! The limits, variables, folders and user that a probe's process starts with.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

use tempfile::TempDir;

use super::message::{Request, Work};
use crate::db::variables::{self, LOADER_OVERRIDE};
use crate::facts::{Difference, bytes};
use crate::gather::os;
#[cfg(unix)]
use crate::system::limits;
use crate::system::process;

/// The process that one probe runs in, and what it is asked to do.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub request: Request,
    /// Changes to the environment; `None` unsets.
    pub env: BTreeMap<String, Option<String>>,
    /// Registers these libraries and no others.
    pub only: Option<Vec<String>>,
    /// What it is spared, as far as this process's rights allow. With all [`differences`] it is pristine.
    pub without: Vec<Difference>,
    /// Runs as a user with no rights, which only root can ask for.
    pub as_nobody: bool,
}

/// A [`Setup`] made real.
pub struct Prepared {
    pub command: Command,
    pub request: Request,
    /// The tight limits that the probe will run under.
    pub limits: Vec<String>,
    /// They must outlive the probe.
    _folders: [Option<TempDir>; 2],
}

impl Setup {
    pub fn prepare(&self) -> io::Result<Prepared> {
        let mut command = process::own_command(super::child::COMMAND)?;
        let limits = impose_limits(&mut command, &self.without);
        let home = remove_differences(&mut command, &self.without);
        if self.as_nobody {
            become_nobody(&mut command, home.as_ref())?;
        }
        self.change_environment(&mut command);
        let mut request = self.request.clone();
        let mut vendor_folder = None;
        match &self.only {
            Some(libraries) if cfg!(windows) => {
                request.work = Work::ListDirectly(libraries.clone())
            }
            Some(libraries) => vendor_folder = isolate(&mut command, libraries)?,
            None => {}
        }
        Ok(Prepared {
            command,
            request,
            limits,
            _folders: [home, vendor_folder],
        })
    }

    fn change_environment(&self, command: &mut Command) {
        command.env_remove(LOADER_OVERRIDE);
        for (name, value) in &self.env {
            match value {
                Some(value) => command.env(name, bytes::os_from_text(value)),
                None => command.env_remove(name),
            };
        }
        if let Some(loader) = &self.request.loader {
            command.env(LOADER_OVERRIDE, bytes::os_from_text(loader));
        }
    }
}

/// All that sets this process's surroundings apart from pristine ones, the likeliest culprits first.
/// Device masks are none of it.
#[cfg(unix)]
pub fn differences() -> Vec<Difference> {
    const KEPT: [&str; 4] = ["HOME", "USER", "LOGNAME", "PATH"];
    let limits = limits::set_aside().iter();
    let mut differences: Vec<_> = limits
        .map(|limit| Difference::Limit(limit.command()))
        .collect();
    differences.push(Difference::Variable("PATH".into()));
    let names = variable_names().filter(|name| !KEPT.contains(&name.as_str()));
    differences.extend(names.map(Difference::Variable));
    // A variable that names a bad folder says more than the folder does.
    differences.extend([
        Difference::Cache,
        Difference::Home,
        Difference::WorkingFolder,
    ]);
    differences
}

/// Windows has no such limits, and its programs need most of their environment.
#[cfg(windows)]
pub fn differences() -> Vec<Difference> {
    let names = variable_names().map(|name| name.to_uppercase());
    names
        .filter(|name| variables::is_suspect(name) && !variables::selects_devices(name))
        .map(Difference::Variable)
        .collect()
}

fn variable_names() -> impl Iterator<Item = String> {
    let names = env::vars_os().map(|(name, _)| bytes::os_to_text(name));
    names.filter(|name| !variables::selects_devices(name))
}

/// Gives the probe the limits that cldoctor has set aside, and returns those that will be in force.
#[cfg(unix)]
fn impose_limits(command: &mut Command, without: &[Difference]) -> Vec<String> {
    let mut in_force = Vec::new();
    for &limit in limits::set_aside() {
        if without.contains(&Difference::Limit(limit.command())) {
            in_force.extend(limit.remainder().map(|remainder| remainder.command()));
            continue;
        }
        in_force.push(limit.command());
        let impose = move || {
            limit.impose();
            Ok(())
        };
        // SAFETY: between fork and exec the closure only makes system calls, and allocates nothing.
        unsafe { std::os::unix::process::CommandExt::pre_exec(command, impose) };
    }
    in_force
}

#[cfg(windows)]
fn impose_limits(_: &mut Command, _: &[Difference]) -> Vec<String> {
    Vec::new()
}

/// Returns the fresh folder for the home and the cache. Where none can be made, the old ones stay.
fn remove_differences(command: &mut Command, without: &[Difference]) -> Option<TempDir> {
    for difference in without {
        match difference {
            Difference::Variable(name) if name == "PATH" => {
                command.env(name, format!("/usr/local/bin:{}", process::SYSTEM_PATH));
            }
            Difference::Variable(name) => {
                command.env_remove(bytes::os_from_text(name));
            }
            Difference::WorkingFolder => {
                command.current_dir("/");
            }
            Difference::Limit(_) | Difference::Cache | Difference::Home => {}
        }
    }
    let has_fresh_home = without.contains(&Difference::Home);
    let has_fresh_cache = without.contains(&Difference::Cache);
    if !has_fresh_home && !has_fresh_cache {
        return None;
    }
    let folder = temporary_folder().ok()?;
    if has_fresh_home {
        command.env("HOME", folder.path());
    }
    if has_fresh_cache {
        command.env("XDG_CACHE_HOME", folder.path().join(".cache"));
    }
    Some(folder)
}

/// The fault may be a full disk or a `noexec` mount, so a place that is free of both comes first.
pub fn temporary_folder() -> io::Result<TempDir> {
    let usual = ["/tmp", "/var/tmp", "/dev/shm"].map(PathBuf::from);
    let mut places = usual.into_iter().filter(|place| os::suits_a_cache(place));
    let place = places.next().unwrap_or_else(env::temp_dir);
    tempfile::Builder::new()
        .prefix("cldoctor-")
        .tempdir_in(place)
}

#[cfg(unix)]
fn become_nobody(command: &mut Command, home: Option<&TempDir>) -> io::Result<()> {
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;
    let home = home.ok_or(io::ErrorKind::NotFound)?;
    std::os::unix::fs::chown(home, Some(NOBODY), Some(NOBODY))?;
    command.uid(NOBODY).gid(NOBODY);
    Ok(())
}

#[cfg(windows)]
fn become_nobody(_: &mut Command, _: Option<&TempDir>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Makes the real loader see only `libraries`.
fn isolate(command: &mut Command, libraries: &[String]) -> io::Result<Option<TempDir>> {
    match (vendor_folder_of(libraries), libraries) {
        (Ok(folder), _) => {
            // NVIDIA's loader needs the final slash that joining "" adds.
            command
                .env("OCL_ICD_VENDORS", folder.path().join(""))
                .env_remove("OCL_ICD_FILENAMES");
            Ok(Some(folder))
        }
        // ocl-icd takes one library in the first variable, the other loaders in the second.
        (Err(_), [library]) => {
            let library = bytes::os_from_text(library);
            command
                .env("OCL_ICD_VENDORS", &library)
                .env("OCL_ICD_FILENAMES", &library);
            Ok(None)
        }
        (Err(error), _) => Err(error),
    }
}

/// A temporary folder with one ICD file for each library.
fn vendor_folder_of(libraries: &[String]) -> io::Result<TempDir> {
    let folder = temporary_folder()?;
    for (index, library) in libraries.iter().enumerate() {
        let icd_file = folder.path().join(format!("{index}.icd"));
        fs::write(icd_file, bytes::from_text(&format!("{library}\n")))?;
    }
    Ok(folder)
}

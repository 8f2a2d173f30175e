//! Finds what `--app` names: a file, a program on `PATH`, a known application, a Flatpak or a snap.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::python;
use crate::db::{Application, Db};
use crate::facts::text;
use crate::gather::os::linux::system;
use crate::gather::os::locate_program;
use crate::system::files;

const SYSTEM_FLATPAKS: &str = "/var/lib/flatpak";
pub const SNAP_FOLDERS: [&str; 2] = ["/snap", "/var/lib/snapd/snap"];
/// Below the home folder.
const APP_IMAGE_FOLDERS: [&str; 5] = [
    "Applications",
    "AppImages",
    ".local/bin",
    "bin",
    "Downloads",
];

pub struct Found<'a> {
    pub installed: Installed,
    pub profile: Option<&'a Application>,
}

/// The form in which a program is on this machine.
pub enum Installed {
    /// `command` is what a person types to start it.
    File { path: PathBuf, command: String },
    /// By its id.
    Flatpak(String),
    /// By the name of its command.
    Snap(String),
}

pub fn find<'a>(typed: &str, db: &'a Db) -> Result<Found<'a>> {
    if let Some(installed) = program(typed).or_else(|| flatpak(typed)) {
        let profile = match &installed {
            Installed::File { path, .. } => db.application_of_file(&files::name(path)),
            Installed::Flatpak(name) | Installed::Snap(name) => db.application_called(name),
        };
        return Ok(Found { installed, profile });
    }
    let Some(profile) = db.application_called(typed) else {
        let complaint = message!(gather_app_not_found, program = typed);
        bail!(text::with_near_misses(complaint, typed, known_names(db)));
    };
    match application(profile) {
        Some(installed) => Ok(Found {
            installed,
            profile: Some(profile),
        }),
        None => bail!(message!(
            gather_app_not_installed,
            program = typed,
            name = profile.name,
            id = profile.id
        )),
    }
}

pub fn installed_applications(db: &Db) -> Vec<&Application> {
    let profiles = db.application.iter();
    profiles.filter(|it| application(it).is_some()).collect()
}

fn application(profile: &Application) -> Option<Installed> {
    python_package(profile)
        .or_else(|| profile.programs.iter().find_map(|name| program(name)))
        .or_else(|| flatpak(profile.flatpak.as_ref()?))
        .or_else(|| snap(profile.snap_name()))
        .or_else(|| app_image(profile))
}

fn program(name: &str) -> Option<Installed> {
    let path = locate_program(name)?;
    let is_under = |folder: &str| path.starts_with(Path::new(folder).join("bin"));
    let file_name = files::name(&path);
    if system::sandbox().is_none() {
        if files::show(&path).contains("/flatpak/exports/") {
            return Some(Installed::Flatpak(file_name));
        }
        if SNAP_FOLDERS.into_iter().any(is_under) {
            return Some(Installed::Snap(file_name));
        }
    }
    let command = name.into();
    Some(Installed::File { path, command })
}

fn python_package(profile: &Application) -> Option<Installed> {
    let path = python::on_path()?;
    let python_path = env::var("PYTHONPATH").unwrap_or_default();
    python::module(&path, &python_path, &profile.python_modules)?;
    let command = files::name(&path);
    Some(Installed::File { path, command })
}

/// The user's own comes first.
pub fn flatpak_installations() -> [PathBuf; 2] {
    let data = match env::var_os("XDG_DATA_HOME") {
        Some(folder) if !folder.is_empty() => PathBuf::from(folder),
        _ => env::home_dir().unwrap_or_default().join(".local/share"),
    };
    [data.join("flatpak"), SYSTEM_FLATPAKS.into()]
}

fn flatpak(id: &str) -> Option<Installed> {
    let mut ids = flatpak_ids();
    ids.find(|own| own == id).map(Installed::Flatpak)
}

fn flatpak_ids() -> impl Iterator<Item = String> {
    let folders = flatpak_installations().into_iter();
    let applications = folders.flat_map(|folder| files::entries(folder.join("app")));
    applications.map(files::name)
}

fn snap(name: &str) -> Option<Installed> {
    let has_it = |folder| files::entry(format!("{folder}/bin/{name}")).is_ok();
    let is_installed = SNAP_FOLDERS.into_iter().any(has_it);
    is_installed.then(|| Installed::Snap(name.into()))
}

/// The last by name, which is most often the newest.
fn app_image(profile: &Application) -> Option<Installed> {
    let home = env::home_dir()?;
    let folders = APP_IMAGE_FOLDERS.map(|folder| home.join(folder));
    let path = (folders.into_iter().chain(["/opt".into()]))
        .flat_map(files::entries)
        .filter(|path| profile.has_app_image(&files::name(path)))
        .max_by_key(|path| files::name(path))?;
    let command = files::show(&path);
    Some(Installed::File { path, command })
}

fn known_names(db: &Db) -> Vec<String> {
    let path = env::var_os("PATH").unwrap_or_default();
    let programs = env::split_paths(&path).flat_map(files::entries);
    let applications = db.application.iter().map(|profile| profile.id.clone());
    let names = applications.chain(flatpak_ids());
    names.chain(programs.map(files::name)).collect()
}

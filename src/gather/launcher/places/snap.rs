//! Looks around under a snap's own confinement.

use std::env;

use anyhow::{Context, Result};

use super::{Launcher, copy_own_binary, users_command};
use crate::facts::{Facts, Place, Sandbox, shell};
use crate::gather::Options;
use crate::gather::launcher::COMMAND;
use crate::gather::os::app::locate::SNAP_FOLDERS;
use crate::system::{files, snaps};

impl Launcher<'_> {
    /// `typed` is its command: `SNAP`, `SNAP.APP`, or an alias of one.
    pub(super) fn in_snap(&self, typed: &str, mut options: Options) -> Result<Facts> {
        let command = without_alias(typed);
        let (name, app_name) = command.split_once('.').unwrap_or((&command, &command));
        let mut folders = SNAP_FOLDERS.iter();
        let manifest = folders
            .find_map(|folder| files::text(format!("{folder}/{name}/current/meta/snap.yaml")))
            .with_context(|| message!(launcher_snap_damaged, name))?;
        let program = program_in(&manifest, app_name);
        options.app = program.map(|program| format!("/snap/{name}/current/{program}"));

        // A strict snap may run programs from its own folder in the home, and from hardly anywhere else.
        let common = env::home_dir()
            .unwrap_or_default()
            .join("snap")
            .join(name)
            .join("common");
        let folder = std::fs::create_dir_all(&common)
            .and_then(|()| tempfile::tempdir_in(&common))
            .with_context(|| message!(launcher_cannot_copy, folder = common.display()))?;
        let line = format!(
            "exec {} {COMMAND}",
            shell::quote(&copy_own_binary(folder.path())?)
        );
        let mut inside = users_command("snap", &["run", "--shell", &command, "-c", &line])?;
        let mut facts = self.look_inside(&mut inside, options)?;

        // A classic snap sees the system's runtimes and devices, as any program does.
        let is_classic = top_level(&manifest, "confinement") == Some("classic");
        let connections = self.ask("snap", &["connections", name])?;
        let snap = snaps::with_connections(name, &connections.stdout);
        self.take_from_host(&mut facts, Sandbox::Snap);
        facts.place = (!is_classic).then_some(Place::Snap(snap));
        if let Some(app) = &mut facts.app {
            app.command = vec![typed.into()];
            app.version = top_level(&manifest, "version").map(String::from);
        }
        Ok(facts)
    }
}

/// An alias is a link to the command beside it. The commands themselves are links to `/usr/bin/snap`.
fn without_alias(command: &str) -> String {
    let mut folders = SNAP_FOLDERS.iter();
    match folders.find_map(|it| std::fs::read_link(format!("{it}/bin/{command}")).ok()) {
        Some(target) if target.is_relative() => files::name(target),
        _ => command.into(),
    }
}

fn top_level<'a>(manifest: &'a str, key: &str) -> Option<&'a str> {
    manifest.lines().find_map(|line| value_on(line, key))
}

fn value_on<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let value = line.strip_prefix(key)?.strip_prefix(':')?;
    Some(value.trim().trim_matches(['"', '\'']))
}

/// The path, within the snap, of the program that one of its apps starts.
fn program_in<'a>(manifest: &'a str, app: &str) -> Option<&'a str> {
    let lines = manifest.lines().skip_while(|line| *line != "apps:");
    let mut of_app = lines
        .map(str::trim)
        .skip_while(|line| value_on(line, app) != Some(""));
    let command = of_app.find_map(|line| value_on(line, "command"))?;
    command.split(' ').next()
}

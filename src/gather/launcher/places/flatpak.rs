//! Looks around inside a Flatpak application's own sandbox.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Launcher, copy_own_binary, missing_variables, users_command};
use crate::diagnose::machine::Machine;
use crate::facts::{Facts, Flatpak, Place, ProbeResult, Relief, Sandbox};
use crate::gather::launcher::COMMAND;
use crate::gather::os::app::locate::flatpak_installations;
use crate::gather::{Options, cure, probe};
use crate::system::files;

/// Each graphics driver is an extension whose name starts so.
const DRIVERS: &str = "org.freedesktop.Platform.GL";

impl Launcher<'_> {
    pub(super) fn in_flatpak(&self, id: &str, mut options: Options) -> Result<Facts> {
        let (installation, metadata) = metadata_of(&format!("app/{id}/current"))
            .with_context(|| message!(launcher_flatpak_damaged, id))?;
        options.app = value_in(&metadata, "Application", "command").map(String::from);

        let folder = probe::temporary_folder()?;
        let share = format!("--filesystem={}:ro", files::show(folder.path()));
        let start = format!("--command={}", copy_own_binary(folder.path())?);
        let command_with = |overrides: &[String]| {
            let mut command = users_command("flatpak", &["run", &share, &start])?;
            command.args(overrides).args([id, COMMAND]);
            anyhow::Ok(command)
        };
        let mut facts = self.look_inside(&mut command_with(&[])?, options.clone())?;
        self.take_from_host(&mut facts, Sandbox::Flatpak);

        let (remote, version) = self.origin_and_version(id).unwrap_or_default();
        let nvidia = facts.kernel.nvidia.loaded_version.as_ref();
        let nvidia = nvidia.map(|version| format!("nvidia-{}", version.replace('.', "-")));
        let [users_own, _] = flatpak_installations();
        facts.place = Some(Place::Flatpak(Flatpak {
            id: id.into(),
            is_users_own: installation == users_own,
            remote,
            missing_nvidia_extension: nvidia.and_then(|it| missing_extension(&metadata, &it)),
            missing_mesa_extension: missing_extension(&metadata, "default"),
            overrides_file: files::show(users_own.join("overrides").join(id)),
        }));
        if let Some(app) = &mut facts.app {
            app.command = ["flatpak", "run", id].map(String::from).into();
            app.version = version;
        }

        let machine = Machine::new(&facts, self.db);
        if self.is_worth_trials(&machine) {
            let with =
                |overrides: &[String]| self.trial(&mut command_with(overrides).ok()?, &options);
            facts.relief = fewest_overrides(&machine, with);
        }
        Ok(facts)
    }

    fn origin_and_version(&self, id: &str) -> Option<(Option<String>, Option<String>)> {
        let columns = "--columns=application,origin,version";
        let listing = self
            .ask("flatpak", &["list", "--app", columns])
            .ok()?
            .stdout;
        let mut rows = listing.lines().map(|line| line.split('\t'));
        let row = rows.find(|row| row.clone().next() == Some(id))?;
        let mut fields = row
            .skip(1)
            .map(|field| (!field.is_empty()).then(|| field.into()));
        Some((fields.next()?, fields.next().flatten()))
    }
}

fn fewest_overrides(
    machine: &Machine,
    trial: impl Fn(&[String]) -> Option<ProbeResult>,
) -> Option<Relief> {
    let variables = missing_variables(machine).into_iter();
    let mut candidates: Vec<_> = variables.map(|it| format!("--env={it}")).collect();
    // Before Flatpak 1.18, only the second lets ROCm's node in.
    candidates.extend(["--device=dri", "--device=all"].map(String::from));
    let (changes, answer) = cure::least_change(&candidates, machine.baseline, trial)?;
    Some(Relief {
        changes,
        answer,
        ..Relief::default()
    })
}

/// The installation that holds `deployment`, such as `app/ID/current`, and its metadata there.
fn metadata_of(deployment: &str) -> Option<(PathBuf, String)> {
    flatpak_installations().into_iter().find_map(|folder| {
        let metadata = files::text(folder.join(deployment).join("active/metadata"))?;
        Some((folder, metadata))
    })
}

fn value_in<'a>(metadata: &'a str, section: &str, key: &str) -> Option<&'a str> {
    let (_, rest) = metadata.split_once(&format!("[{section}]\n"))?;
    let mut lines = rest.lines().take_while(|line| !line.starts_with('['));
    lines.find_map(|line| line.strip_prefix(key)?.strip_prefix('='))
}

/// What to install for this driver, unless the application's runtime has it or takes none.
fn missing_extension(metadata: &str, driver: &str) -> Option<String> {
    let runtime = value_in(metadata, "Application", "runtime")?;
    let architecture = Path::new(runtime).iter().nth(1)?.to_str()?;
    let (_, of_runtime) = metadata_of(&format!("runtime/{runtime}"))?;
    let of_drivers = |key| value_in(&of_runtime, &format!("Extension {DRIVERS}"), key);
    let branches: Vec<_> = of_drivers("versions")?.split(';').collect();

    let name = format!("{DRIVERS}.{driver}");
    let has = |branch| metadata_of(&format!("runtime/{name}/{architecture}/{branch}")).is_some();
    // Mesa is built for each runtime, and NVIDIA's driver once for all.
    let branch = if driver == "default" {
        branches[0]
    } else {
        "1.4"
    };
    (!branches.iter().any(has)).then(|| format!("{name}//{branch}"))
}

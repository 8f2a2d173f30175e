//! Looks around with a service's user, variables and sandbox, in a passing unit of cldoctor's own.
//! The service itself is never started, stopped or entered.

mod relief;

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use tempfile::TempDir;

use super::{Launcher, copy_own_binary};
use crate::diagnose::machine::Machine;
use crate::facts::{Facts, Place, Service, text};
use crate::gather::launcher::COMMAND;
use crate::gather::probe;
use crate::system::units::{self, Directive};
use crate::system::{files, process, user};

/// systemd adds up the lines of these in a file, and takes only the last from `systemd-run`.
const ADDED_UP: [&str; 3] = [
    "CapabilityBoundingSet",
    "AmbientCapabilities",
    "RestrictNamespaces",
];

type Properties = BTreeMap<String, String>;

/// What it takes to start cldoctor as if it were the service.
struct Double {
    directives: Vec<Directive>,
    binary: String,
    /// Holds `binary`, unless that is where every service can see it.
    folder: Option<TempDir>,
}

impl Launcher<'_> {
    /// The unit that the application runs in, if this machine uses that.
    pub(super) fn usual_service(&self) -> Option<String> {
        let profile = self.db.application_called(self.options.app.as_ref()?)?;
        let unit = profile.service.clone().filter(|_| has_systemd())?;
        let properties = self.properties_of(&unit).ok()?;
        let is = |key, value| properties.get(key).is_some_and(|own| own == value);
        (is("UnitFileState", "enabled") || is("ActiveState", "active")).then_some(unit)
    }

    pub(super) fn in_service(&self, typed: &str) -> Result<Facts> {
        ensure!(has_systemd(), message!(launcher_service_without_systemd));
        let properties = self.loaded_service(typed)?;
        let property = |key: &str| properties.get(key).cloned().unwrap_or_default();
        let unit = property("Id");
        ensure!(user::is_root(), message!(launcher_service_needs_root, unit));

        let directives = self.directives_of(&unit, &properties)?;
        let own_root = directives
            .iter()
            .find(|it| it.gives_own_root())
            .map(Directive::line);
        let double = Double::of(directives)?;
        let mut facts = match own_root {
            Some(directive) => {
                let why = message!(launcher_service_has_own_root, directive);
                self.untested(why, self.options.app.clone())
            }
            None => self.look_inside(&mut double.command(&[])?, self.options.clone())?,
        };
        let account = Some(property("User")).filter(|name| !name.is_empty());
        self.complete_as_root(&mut facts, account.unwrap_or("root".into()));
        if let Some(app) = &mut facts.app {
            app.unchecked_service = None;
        }
        let drop_in = files::edited_text(Service::drop_in_file(&unit)).unwrap_or_default();
        facts.place = Some(Place::Service(Service {
            drop_in: drop_in
                .lines()
                .filter(|it| it.contains('='))
                .map(String::from)
                .collect(),
            runs_old_settings: runs_old_settings(
                &unit,
                &property("DropInPaths"),
                &property("FragmentPath"),
            ),
            unit: unit.clone(),
        }));

        let machine = Machine::new(&facts, self.db);
        if self.is_worth_trials(&machine) {
            let trial =
                |lines: &[String]| self.trial(&mut double.command(lines).ok()?, self.options);
            facts.relief = relief::find(&machine, &unit, &double.directives, trial);
        }
        Ok(facts)
    }

    fn properties_of(&self, unit: &str) -> Result<Properties> {
        let shown = self.ask("systemctl", &["show", "--", unit])?;
        let pairs = shown.stdout.lines().filter_map(|line| line.split_once('='));
        Ok(pairs
            .map(|(key, value)| (key.into(), value.into()))
            .collect())
    }

    fn loaded_service(&self, typed: &str) -> Result<Properties> {
        let name = typed.trim_end_matches(".service");
        ensure!(
            !name.ends_with('@'),
            message!(launcher_service_is_template, name)
        );
        // systemctl takes these for patterns, and would answer for several units.
        let is_plain = !name.is_empty() && !name.contains(['*', '?', '[', '/']);
        let mut properties = Properties::new();
        if is_plain {
            properties = self.properties_of(&format!("{name}.service"))?;
        }
        match properties.get("LoadState").map(String::as_str) {
            Some("loaded") => Ok(properties),
            Some("not-found") | None => {
                let listing = ["list-unit-files", "--type=service", "--no-legend"];
                let listing = self.ask("systemctl", &listing)?.stdout;
                let known = listing
                    .lines()
                    .filter_map(|line| line.split(".service").next());
                let complaint = message!(launcher_service_not_found, typed);
                bail!(text::with_near_misses(complaint, name, known))
            }
            Some(state) => bail!(message!(launcher_service_not_loaded, name, state)),
        }
    }

    fn directives_of(&self, unit: &str, properties: &Properties) -> Result<Vec<Directive>> {
        let files = self.ask("systemctl", &["cat", "--", unit])?;
        ensure!(files.succeeded(), files.stderr);
        let mut directives = units::directives(&files.stdout);
        for directive in &mut directives {
            directive.value = match properties.get(&directive.key) {
                Some(sum) if ADDED_UP.contains(&directive.key.as_str()) => sum.clone(),
                _ => units::with_specifiers(&directive.value, unit),
            };
        }
        // A dynamic user is named after its unit. Under another name it would take over the service's folders.
        let account = properties.get("User").map(|name| format!("User={name}"));
        directives.extend(account.and_then(|line| Directive::parse(&line)));
        Ok(units::in_force(directives))
    }
}

impl Double {
    fn of(mut directives: Vec<Directive>) -> Result<Self> {
        directives.retain(Directive::is_copied);
        let own_path = process::own_path()?;
        if own_path.starts_with("/usr")
            && files::closed_to_others_at(&files::show(&own_path)).is_none()
        {
            let binary = files::show(own_path);
            return Ok(Self {
                directives,
                binary,
                folder: None,
            });
        }
        let folder = probe::temporary_folder()?;
        let binary = copy_own_binary(folder.path())?;
        Ok(Self {
            directives,
            binary,
            folder: Some(folder),
        })
    }

    /// With these lines as if they were in a drop-in.
    fn command(&self, lines: &[String]) -> Result<Command> {
        let added = lines.iter().filter_map(|line| Directive::parse(line));
        let directives = units::in_force(self.directives.iter().cloned().chain(added));
        let has = |keys| directives.iter().any(|directive| directive.is_among(keys));

        let mut properties: Vec<_> = directives.iter().map(Directive::line).collect();
        // The folder may be in use by the service, and would go when this unit ends.
        properties.push("RuntimeDirectoryPreserve=yes".into());
        if self.folder.is_some() && has("PrivateTmp DynamicUser TemporaryFileSystem") {
            properties.push(format!(
                "BindReadOnlyPaths={}",
                text::folder_of(&self.binary)
            ));
        }
        if has("NoExecPaths") {
            properties.push(format!("ExecPaths={}", self.binary));
        }
        let mut argv = Vec::from(["systemd-run", "--wait", "--pipe", "--collect", "--quiet"]);
        argv.push("--description=cldoctor's check of a service");
        argv.extend(properties.iter().flat_map(|line| ["--property", line]));
        argv.extend([&self.binary, COMMAND]);
        process::system_command(&argv)
    }
}

fn has_systemd() -> bool {
    files::exists("/run/systemd/system")
}

/// systemd makes a link when a unit starts, and removes it when that stops.
fn runs_old_settings(unit: &str, drop_ins: &str, own_file: &str) -> bool {
    let Some(started) = files::modified(format!("/run/systemd/units/invocation:{unit}")) else {
        return false;
    };
    let mut paths = drop_ins.split(' ').chain([own_file]);
    paths.any(|path| files::modified(path).is_some_and(|changed| changed > started))
}

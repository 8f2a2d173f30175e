//! Looks around with a service's user, variables and sandbox, in a passing unit of cldoctor's own.
//! The service itself is never started, stopped or entered.

mod copy;
mod relief;

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use copy::{UnitCopy, why_not_copy};

use super::Launcher;
use crate::diagnose::machine::Machine;
use crate::facts::{Facts, Place, Service, text};
use crate::system::units::{self, Directive};
use crate::system::{files, user};

/// systemd adds up the lines of these in a file, and takes only the last from `systemd-run`.
const ADDED_UP: [&str; 3] = [
    "CapabilityBoundingSet",
    "AmbientCapabilities",
    "RestrictNamespaces",
];

type Properties = BTreeMap<String, String>;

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
        let obstacle = why_not_copy(&directives, &properties);
        let copy = UnitCopy::of(directives)?;
        let mut facts = match obstacle {
            Some(why) => self.untested(why, self.options.app.clone()),
            None => self.look_inside(&mut copy.command_with(&[])?, self.options.clone())?,
        };
        let account = Some(property("User")).filter(|name| !name.is_empty());
        self.complete_as_root(&mut facts, account.unwrap_or("root".into()));
        if let Some(app) = &mut facts.app {
            app.unchecked_service = None;
        }
        let is_taken = |number: &u32| files::exists(Service::drop_in_file(&unit, *number));
        facts.place = Some(Place::Service(Service {
            earlier_drop_ins: (0..).find(|number| !is_taken(number)).unwrap_or_default(),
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
                |lines: &[String]| self.trial(&mut copy.command_with(lines).ok()?, self.options);
            facts.relief = relief::find(&machine, &unit, &copy.directives, trial);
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

//! The parts of `check`'s JSON that say which program was checked, and where.

use schemars::JsonSchema;
use serde::Serialize;

use crate::db::ProfileBasis;
use crate::diagnose::application::{Scope, version_of_application};
use crate::diagnose::machine::Machine;
use crate::diagnose::verdict::Verdict;
use crate::facts::Place;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Application")]
pub struct JsonApplication {
    /// As it was named.
    program: String,
    /// Null for a program that cldoctor has no profile of.
    id: Option<String>,
    /// Null where it is unknown, or makes no difference.
    version: Option<String>,
    verified: Option<ProfileBasis>,
    /// What the profile was taken from.
    source: Option<String>,
    /// The device that it should use, as "platform:device".
    device: Option<String>,
    /// What makes it use that device.
    line: Option<String>,
    checked: Vec<String>,
    not_checked: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Place")]
pub struct JsonPlace {
    /// "service", "flatpak", "snap" or "container". Later releases may add kinds.
    kind: &'static str,
    name: String,
}

pub fn application(machine: &Machine, verdict: &Verdict) -> Option<JsonApplication> {
    let app = machine.facts.app.as_ref()?;
    let usage = verdict.usage.as_ref();
    let scope = Scope::of(machine).unwrap_or_default();
    Some(JsonApplication {
        program: app.program.clone(),
        id: app.profile.clone(),
        version: version_of_application(machine).map(|version| version.to_string()),
        verified: machine.profile().map(|profile| profile.verified),
        source: machine.profile().map(|profile| profile.source.clone()),
        device: usage.map(|usage| usage.device.to_string()),
        line: usage.and_then(|usage| usage.line.clone()),
        checked: scope.checked,
        not_checked: scope.not_checked,
    })
}

pub fn place(place: &Place) -> JsonPlace {
    let (kind, name) = match place {
        Place::Service(service) => ("service", &service.unit),
        Place::Flatpak(flatpak) => ("flatpak", &flatpak.id),
        Place::Snap(snap) => ("snap", &snap.name),
        Place::Container(container) => ("container", &container.name),
    };
    JsonPlace {
        kind,
        name: name.clone(),
    }
}

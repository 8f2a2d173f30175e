//! The passing unit that stands in for a service.

use std::ops::RangeInclusive;
use std::process::Command;

use anyhow::Result;
use itertools::Itertools;
use tempfile::TempDir;

use super::super::copy_own_binary;
use super::Properties;
use crate::facts::text;
use crate::gather::launcher::COMMAND;
use crate::gather::probe;
use crate::system::units::{self, Directive};
use crate::system::{files, process, user};

/// The ids that systemd hands to dynamic users.
const DYNAMIC_IDS: RangeInclusive<u32> = 61184..=65519;

/// What it takes to start cldoctor as if it were the service.
pub struct UnitCopy {
    pub directives: Vec<Directive>,
    binary: String,
    /// Holds `binary`, unless that is where every service can see it.
    folder: Option<TempDir>,
}

impl UnitCopy {
    pub fn of(mut directives: Vec<Directive>) -> Result<Self> {
        // A unit that ends takes this folder with it, and one that keeps it may move it.
        for directive in directives
            .iter_mut()
            .filter(|it| it.key == "RuntimeDirectory")
        {
            let names = directive.value.split_whitespace();
            directive.value = names
                .map(|name| format!("-/run/{}", name.split(':').next().unwrap_or(name)))
                .join(" ");
            directive.key = "ReadWritePaths".into();
        }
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

    /// `lines` count as if they were in a drop-in.
    pub fn command_with(&self, lines: &[String]) -> Result<Command> {
        let added = lines.iter().filter_map(|line| Directive::parse(line));
        let directives = units::in_force(self.directives.iter().cloned().chain(added));
        let has = |keys| directives.iter().any(|directive| directive.is_among(keys));

        let mut properties: Vec<_> = directives.iter().map(Directive::line).collect();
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

/// Why a copy of this service could do it harm.
pub fn why_not_copy(directives: &[Directive], properties: &Properties) -> Option<String> {
    if let Some(directive) = directives.iter().find(|it| it.gives_own_root()) {
        return Some(message!(
            launcher_service_has_own_root,
            directive = directive.line()
        ));
    }
    // A unit that starts is given its folders, and the running service would lose them.
    let has_folders = directives
        .iter()
        .any(|it| it.is_among("StateDirectory CacheDirectory"));
    let is_running = properties.get("MainPID").is_some_and(|id| id != "0");
    let would_lose_them = has_folders && is_running && !runs_as_configured(directives, properties);
    would_lose_them.then(|| message!(launcher_service_changed_user))
}

fn runs_as_configured(directives: &[Directive], properties: &Properties) -> bool {
    let id_now = |key: &str| {
        properties
            .get(key)
            .and_then(|id| id.parse().ok())
            .unwrap_or(0)
    };
    let configured = |key| units::value_of(directives, key);
    let is_its_group = |group: &str| {
        group.parse() == Ok(id_now("GID"))
            || user::group_name(id_now("GID")).as_deref() == Some(group)
    };
    let account = user::named(configured("User").unwrap_or("root"));
    if DYNAMIC_IDS.contains(&id_now("UID")) {
        return units::is_on(directives, "DynamicUser");
    }
    account.is_ok_and(|account| {
        account.uid.as_raw() == id_now("UID")
            && configured("Group").map_or(account.gid.as_raw() == id_now("GID"), is_its_group)
    })
}

//! Gives a Flatpak a permission or a variable, and installs the extension with its runtime.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Act, ActionContext, Reversal, Revert};
use crate::db::{Db, variables};
use crate::facts::{Flatpak, SettingsFormat, UserSetting, text};
use crate::fix::helper::Helper;
use crate::fix::operations::Operations;
use crate::fix::receipt::{ExtensionInstalled, SettingChanged};
use crate::fix::undo::UndoContext;
use crate::system::packages::{Argv, argv};
use crate::system::{process, settings, user};

/// Runs `flatpak override --user` with one option.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct OverrideFlatpak {
    pub user: String,
    pub id: String,
    /// Where that command keeps the application's overrides.
    pub file: String,
    pub option: String,
}

/// Installs an extension, such as `org.freedesktop.Platform.GL.default//24.08`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct InstallExtension {
    /// `None` for the system's installation.
    pub user: Option<String>,
    pub remote: Option<String>,
    pub extension: String,
}

/// `verb`, on the installation of `user` or on the system's.
fn flatpak(user: Option<&str>, verb: &str, arguments: &[&str]) -> Argv {
    // Flatpak aborts in a locale that is not UTF-8.
    let command = |scope| {
        argv(
            &format!("env LC_ALL=C.UTF-8 flatpak {verb} {scope}"),
            arguments,
        )
    };
    match user {
        Some(user) => [argv("runuser -u", &[user, "--"]), command("--user")].concat(),
        None => command("--system"),
    }
}

fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

impl OverrideFlatpak {
    pub fn of(flatpak: &Flatpak, user: &str, option: String) -> Self {
        Self {
            user: user.into(),
            id: flatpak.id.clone(),
            file: flatpak.overrides_file.clone(),
            option,
        }
    }

    /// The key that the option changes in the file. `None` for an option that cldoctor never gives.
    fn key(&self) -> Option<&str> {
        if ["--device=dri", "--device=all"].contains(&self.option.as_str()) {
            return Some("devices");
        }
        let (name, value) = self.option.strip_prefix("--env=")?.split_once('=')?;
        let is_safe =
            variables::is_recorded(name) && value.split(',').all(variables::is_plain_entry);
        is_safe.then_some(name)
    }
}

impl Act for OverrideFlatpak {
    type Change = SettingChanged;

    fn describe(&self, _: &Db) -> String {
        message!(
            flatpak_override_step,
            id = self.id,
            option = self.option,
            user = self.user
        )
    }

    fn operations(&self, _: &ActionContext) -> Result<Operations> {
        let arguments = [self.option.as_str(), &self.id];
        Ok(Operations::running([flatpak(
            Some(&self.user),
            "override",
            &arguments,
        )]))
    }

    fn validate(&self, _: &ActionContext) -> Result<()> {
        let Self {
            id, file, option, ..
        } = self;
        let is_valid = is_plain(id) && text::file_name(file) == id && self.key().is_some();
        ensure!(
            is_valid,
            message!(flatpak_invalid, text = format!("{option:?} {id:?}"))
        );
        // Otherwise the override would go where Flatpak does not look for it, and undo would miss it.
        let home = user::home_of(&user::named(&self.user)?);
        let usual = format!("{home}/.local/share/flatpak/overrides/{id}");
        ensure!(*file == usual, message!(flatpak_unusual_folder, file));
        Ok(())
    }

    fn apply(&self, operations: &Operations, helper: &mut Helper) -> Result<()> {
        let setting = UserSetting {
            user: self.user.clone(),
            file: self.file.clone(),
            format: SettingsFormat::KeyValue,
            key: self.key().unwrap_or_default().into(),
        };
        let mut change = SettingChanged {
            before: settings::get(&setting)?,
            after: None,
            programs: Vec::new(),
            setting,
        };
        helper.record::<Self>(change.clone())?;
        helper.runner.run_all(&operations.commands)?;
        change.after = settings::get(&change.setting)?.value;
        helper.amend::<Self>(change)
    }
}

impl Act for InstallExtension {
    type Change = ExtensionInstalled;

    fn describe(&self, _: &Db) -> String {
        message!(flatpak_install_step, extension = self.extension)
    }

    fn operations(&self, _: &ActionContext) -> Result<Operations> {
        let mut arguments = vec!["--noninteractive", "--no-related"];
        arguments.extend(self.remote.as_deref());
        arguments.push(&self.extension);
        Ok(Operations::running([flatpak(
            self.user.as_deref(),
            "install",
            &arguments,
        )]))
    }

    fn validate(&self, _: &ActionContext) -> Result<()> {
        let is_valid = self.extension.starts_with("org.freedesktop.Platform.GL.")
            && self.extension.split("//").all(is_plain)
            && self.remote.as_deref().is_none_or(is_plain);
        ensure!(
            is_valid,
            message!(flatpak_invalid, text = format!("{:?}", self.extension))
        );
        self.user
            .iter()
            .try_for_each(|name| user::named(name).map(drop))
    }

    fn apply(&self, operations: &Operations, helper: &mut Helper) -> Result<()> {
        let change = ExtensionInstalled {
            user: self.user.clone(),
            extension: self.extension.clone(),
        };
        if change.is_installed() {
            return Ok(());
        }
        helper.record::<Self>(change)?;
        // Flatpak deploys in one step once it has downloaded everything, so it is safe to cut off.
        operations
            .commands
            .iter()
            .try_for_each(|it| helper.runner.run_stoppable(it))
    }
}

impl ExtensionInstalled {
    fn is_installed(&self) -> bool {
        let question = flatpak(self.user.as_deref(), "info", &[&self.extension]);
        process::query(&question, Duration::from_secs(120)).is_ok_and(|it| it.succeeded())
    }
}

impl Revert for ExtensionInstalled {
    fn reversal(&self, _: &UndoContext) -> Result<Reversal> {
        // Only root can ask as another user.
        let can_tell = self.user.is_none() || user::is_root();
        if can_tell && !self.is_installed() {
            return Ok(Reversal::default());
        }
        let extension = &self.extension;
        let arguments = ["--noninteractive", "--no-related", extension];
        let command = flatpak(self.user.as_deref(), "uninstall", &arguments);
        Ok(Reversal::doing(
            message!(flatpak_install_undo, extension),
            [command],
        ))
    }
}

//! Changes one setting of an application, as its user, and takes that back.

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Act, ActionContext, Reversal, Revert};
use crate::db::Db;
use crate::facts::{UserSetting, text};
use crate::fix::helper::Helper;
use crate::fix::operations::Operations;
use crate::fix::receipt::SettingChanged;
use crate::fix::undo::UndoContext;
use crate::system::settings::{self, SettingState};
use crate::system::{process, user};

/// Gives one of an application's switches this value.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct ChangeSetting {
    pub application: String,
    pub setting: UserSetting,
    pub value: String,
}

impl Act for ChangeSetting {
    type Change = SettingChanged;

    fn describe(&self, _: &Db) -> String {
        let UserSetting {
            user, file, key, ..
        } = &self.setting;
        message!(change_setting_step, key, value = self.value, file, user)
    }

    /// No command could do this for every format.
    fn operations(&self, _: &ActionContext) -> Result<Operations> {
        Ok(Operations::default())
    }

    fn validate(&self, context: &ActionContext) -> Result<()> {
        let UserSetting {
            file, format, key, ..
        } = &self.setting;
        let unknown = || message!(change_setting_unknown, key, application = self.application);
        let profile = context
            .db
            .application(&self.application)
            .with_context(unknown)?;
        let settings = profile.settings.as_ref().with_context(unknown)?;
        let is_its_file = |own: &String| text::file_name(own) == text::file_name(file);
        let is_plain = |c: char| c.is_ascii_alphanumeric() || " .-".contains(c);
        ensure!(
            settings.format == *format
                && settings.files.iter().any(is_its_file)
                && settings
                    .switches
                    .iter()
                    .any(|switch| switch.may_have_key(key))
                && self.value.chars().all(is_plain),
            unknown()
        );
        ensure_closed(&self.programs(context.db), &self.setting.user)
    }

    fn apply(&self, _: &Operations, helper: &mut Helper) -> Result<()> {
        let programs = self.programs(helper.db);
        // It may have been started while packages were installed.
        ensure_closed(&programs, &self.setting.user)?;
        helper.record::<Self>(SettingChanged {
            setting: self.setting.clone(),
            before: settings::get(&self.setting)?,
            after: Some(self.value.clone()),
            programs,
        })?;
        let state = SettingState {
            has_file: true,
            value: Some(self.value.clone()),
        };
        settings::put(&self.setting, &state)
    }
}

impl ChangeSetting {
    fn programs(&self, db: &Db) -> Vec<String> {
        let profile = db.application(&self.application).into_iter();
        profile
            .flat_map(|it| it.program_names())
            .map(String::from)
            .collect()
    }
}

/// Applications write all their settings back as they end.
fn ensure_closed(programs: &[String], user: &str) -> Result<()> {
    match process::running_among(programs, &user::named(user)?) {
        Some(program) => bail!(message!(change_setting_is_running, program)),
        None => Ok(()),
    }
}

impl Revert for SettingChanged {
    fn reversal(&self, _: &UndoContext) -> Result<Reversal> {
        let UserSetting {
            user, file, key, ..
        } = &self.setting;
        let step = Reversal::doing(message!(change_setting_undo, key, file), []);
        let now = match settings::get(&self.setting) {
            Ok(state) => state.value,
            // Only its user, or root, can tell.
            Err(_) if !user::is_root() => return Ok(step),
            Err(_) if user::named(user).is_err() => return Ok(Reversal::default()),
            Err(error) => return Err(error),
        };
        // An application writes "true" back as "TRUE".
        let is_now = |value: &Option<String>| {
            value.as_deref().map(str::to_lowercase) == now.as_deref().map(str::to_lowercase)
        };
        if is_now(&self.before.value) {
            Ok(Reversal::default())
        } else if self.after.is_none() || is_now(&self.after) {
            Ok(step)
        } else {
            Ok(Reversal::changed_since(&message!(
                change_setting_subject,
                key,
                file
            )))
        }
    }

    fn revert(&self, _: &mut Helper, context: &UndoContext) -> Result<Vec<String>> {
        self.reversal(context)?.carry_out(|| {
            ensure_closed(&self.programs, &self.setting.user)?;
            settings::put(&self.setting, &self.before)
        })
    }
}

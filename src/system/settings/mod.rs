//! An application's settings file. Root never opens a user's: a process that is that user does.

pub mod formats;

use std::fs;
use std::io::{self, Write};
use std::process::Stdio;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use super::files::{self, MIB, Rights};
use super::process::{self, Group};
use super::user;
use crate::facts::{UserSetting, bytes, text};

pub const COMMAND: &str = "__setting";
pub const SIZE_LIMIT: u64 = 16 * MIB;

/// What a file says of one setting.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct SettingState {
    pub has_file: bool,
    pub value: Option<String>,
}

pub fn get(setting: &UserSetting) -> Result<SettingState> {
    as_its_user(setting, None)
}

/// Without `state.has_file`, a file that is left with no setting is deleted.
pub fn put(setting: &UserSetting, state: &SettingState) -> Result<()> {
    as_its_user(setting, Some(state)).map(drop)
}

fn as_its_user(setting: &UserSetting, new_state: Option<&SettingState>) -> Result<SettingState> {
    if !user::is_root() {
        return read_and_change(setting, new_state);
    }
    let mut command = process::own_command(COMMAND)?;
    user::run_as(&mut command, &user::named(&setting.user)?);
    let mut group = Group::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
    let (Some(mut input), Some(output)) = (group.child.stdin.take(), group.child.stdout.take())
    else {
        return Err(io::Error::from(io::ErrorKind::BrokenPipe).into());
    };
    input.write_all(&serde_json::to_vec(&(setting, new_state))?)?;
    drop(input);
    let reply: Result<SettingState, String> =
        serde_json::from_slice(&files::read_limited(output, MIB)?)?;
    reply.map_err(|error| anyhow!(error))
}

/// The user's process: the request comes on standard input, and the earlier state leaves on standard output.
pub fn main() -> Result<()> {
    let (setting, new_state): (UserSetting, Option<SettingState>) =
        serde_json::from_reader(io::stdin())?;
    let reply = read_and_change(&setting, new_state.as_ref()).map_err(|error| format!("{error:#}"));
    Ok(serde_json::to_writer(io::stdout(), &reply)?)
}

fn read_and_change(
    setting: &UserSetting,
    new_state: Option<&SettingState>,
) -> Result<SettingState> {
    let path = &setting.file;
    let content = match files::read(path, SIZE_LIMIT) {
        Ok(content) => Some(bytes::to_text(&content)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error).with_context(|| message!(settings_unreadable, path)),
    };
    let old_text = content.as_deref().unwrap_or_default();
    let old_state = SettingState {
        has_file: content.is_some(),
        value: formats::parse(setting.format, old_text)?.remove(&setting.key),
    };
    if let Some(state) = new_state {
        change(setting, old_text, state).with_context(|| message!(settings_unwritable, path))?;
    }
    Ok(old_state)
}

fn change(setting: &UserSetting, old_text: &str, state: &SettingState) -> Result<()> {
    let value = state.value.as_deref();
    let new_text = formats::with_setting(setting.format, old_text, &setting.key, value)?;
    // People link such files into a folder of their own, and the link must stay.
    let path = files::real_path(&setting.file);
    let native_path = files::native(&path);
    if !state.has_file && formats::is_empty(&new_text) {
        return Ok(fs::remove_file(native_path)?);
    }
    let content = bytes::from_text(&new_text);
    let Ok(old) = fs::metadata(&native_path) else {
        fs::create_dir_all(files::native(text::folder_of(&path)))?;
        return Ok(fs::write(native_path, content)?);
    };
    match files::replace(
        &native_path,
        &content[..],
        Rights::of(&old),
        SystemTime::now(),
    ) {
        // Only a write in place keeps a group that the user is not in.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            Ok(fs::write(native_path, content)?)
        }
        result => Ok(result?),
    }
}

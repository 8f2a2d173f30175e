//! The findings that say why an application passes over a device that works.

use super::acceptance::SwitchedOff;
use crate::db::Application;
use crate::diagnose::machine::{ClDevice, Machine};
use crate::diagnose::recommend::advise;
use crate::diagnose::{Finding, Impact, Repair};
use crate::facts::{App, Code, Observed, Place, SettingsFormat, UserSetting, shell, text};

/// What keeps it from every device: its build, a variable, or settings that cannot be read.
pub fn to_all_devices(profile: &Application, app: &App) -> Option<Finding> {
    let name = &profile.name;
    let about = |code, message| Finding::new(code, Impact::Machine, name, message);
    if app.shows_no_opencl
        && let Some(advice) = &profile.optional_build
    {
        let path = app.executable.as_ref().unwrap_or(&app.program);
        let finding = about(
            Code::AppWithoutOpencl,
            message!(app_built_without_opencl, name),
        );
        return Some(
            finding
                .with_evidence(message!(app_no_sign_in, path))
                .advise(advice),
        );
    }
    if let Some(setting) = profile.off_flag.as_ref().filter(|_| app.gets_off_flag) {
        let finding = about(Code::AppSettingOff, message!(app_vetoed, setting, name));
        let script = app.script.as_ref().unwrap_or(&app.program);
        return Some(finding.advise(message!(environment_edit_script, script)));
    }
    for (variable, pattern) in profile.vetoes() {
        if let Some(value) = app.variables.get(variable)
            && text::glob_match(pattern, value)
        {
            let setting = format!("{variable}={}", shell::quote(value));
            let finding = about(Code::EnvVarInterferes, message!(app_vetoed, setting, name));
            return Some(
                finding
                    .advise(message!(environment_unset))
                    .command(format!("unset {variable}")),
            );
        }
    }
    if let (Observed::Unreadable(why), Some(path)) = (&app.settings, &app.settings_file) {
        let finding = about(
            Code::NotTested,
            message!(app_settings_unreadable, name, path, why),
        );
        return Some(finding.advise(message!(app_check_as_its_user)));
    }
    None
}

pub fn refused(machine: &Machine, profile: &Application, device: &ClDevice, why: &str) -> Finding {
    let target = device.target();
    let name = &profile.name;
    let runtime = device
        .runtime
        .map_or(&device.platform.name, |runtime| &runtime.name);
    let message = message!(app_refuses, name, device = device.name(), runtime, why);
    let finding = Finding::new(
        Code::AppRefusesDevice,
        target,
        machine.subject(target),
        message,
    );

    let is_in_use = |id: &String| {
        let mut devices = machine.devices_of(target);
        devices.any(|other| other.runtime.is_some_and(|runtime| runtime.id == *id))
    };
    // What is installed outside does not reach into a sandbox or a container.
    let can_install = matches!(machine.facts.place, None | Some(Place::Service(_)));
    let advice = advise(machine, target);
    match advice
        .best()
        .filter(|choice| can_install && !is_in_use(&choice.runtime.id))
    {
        Some(choice) if choice.is_automatic(&machine.os_target) => finding
            .advise(message!(
                app_install_accepted,
                runtime = choice.name(),
                name
            ))
            .repair([Repair::Runtime(target)]),
        Some(choice) => finding
            .advise(message!(
                app_install_accepted,
                runtime = choice.name(),
                name
            ))
            .command(format!(
                "cldoctor recommend --app {}",
                shell::quote(&profile.id)
            )),
        None if device.is_gpu() => finding.advise(message!(app_no_other_runtime, name)),
        None => finding.advise(message!(app_needs_a_gpu, name)),
    }
}

pub fn switched_off(
    machine: &Machine,
    (profile, app): (&Application, &App),
    device: &ClDevice,
    switch: SwitchedOff,
) -> Option<Finding> {
    let settings = profile.settings.as_ref()?;
    let name = &profile.name;
    let key = switch.key.rsplit('/').next().unwrap_or_default();
    let message = message!(app_switched_off, name, device = device.name(), key);
    let file = app
        .settings_file
        .clone()
        .unwrap_or(message!(app_its_settings));
    let evidence = match &switch.value {
        Some(value) => message!(app_setting_is, file, key, value),
        None => message!(app_setting_starts_off, file, key),
    };
    let finding =
        Finding::new(Code::AppSettingOff, device.target(), key, message).with_evidence(evidence);

    let Some(value) = switch.value_when_on else {
        return Some(finding.advise(message!(app_take_off_list, key, file, name)));
    };
    let mut finding = finding.advise(match &settings.menu {
        Some(menu) => message!(app_switch_on_in_menu, menu, name, key, value, file),
        None => message!(app_switch_on_in_file, name, key, value, file),
    });
    let is_in_container = matches!(machine.facts.place, Some(Place::Container(_)));
    if let (Some(user), Some(file)) = (&machine.facts.user.name, &app.settings_file)
        && settings.format != SettingsFormat::Xml
        && !is_in_container
    {
        let setting = UserSetting {
            user: user.clone(),
            file: file.clone(),
            format: settings.format,
            key: switch.key.clone(),
        };
        let application = profile.id.clone();
        finding = finding.repair([Repair::ChangeSetting {
            application,
            setting,
            value,
        }]);
    }
    Some(finding)
}

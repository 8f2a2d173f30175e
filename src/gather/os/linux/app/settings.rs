//! What an application's settings file and its own variables say.

use std::collections::BTreeMap;
use std::io;

use super::Environment;
use super::python::as_pattern;
use crate::db::{Application, Settings};
use crate::facts::{App, Observed, text};
use crate::system::files;
use crate::system::settings::{SIZE_LIMIT, formats};

pub fn read(profile: &Application, environment: &Environment, app: &mut App) {
    for name in profile.variables() {
        if let Some(value) = environment.get(name) {
            app.variables.insert(name.into(), value.clone());
        }
    }
    let own_loader = profile
        .loader_variable
        .as_ref()
        .and_then(|name| app.variables.get(name));
    if let Some(loader) = own_loader.filter(|value| value.contains(".so")) {
        app.loader = Some(loader.clone());
    }
    let Some(settings) = &profile.settings else {
        return;
    };
    app.settings_file = file_of(settings, environment);
    if let Some(path) = &app.settings_file {
        app.settings = Observed::from(switches_in(path, settings));
    }
}

/// The first that is there, or else the one that the application would make.
fn file_of(settings: &Settings, environment: &Environment) -> Option<String> {
    let variable = |name: &str| environment.get(name).filter(|it| !it.is_empty()).cloned();
    let home = variable("HOME").or(std::env::home_dir().map(files::show));
    let config = variable("XDG_CONFIG_HOME").or(home.map(|home| format!("{home}/.config")))?;
    let mut paths = Vec::new();
    for template in &settings.files {
        if template.contains('*') {
            let folder =
                text::folder_of(template).replace("{config}", &as_pattern(config.as_ref()));
            let newest = files::matching(&folder).pop();
            paths.extend(newest.map(|it| files::show(it.join(text::file_name(template)))));
        } else {
            paths.push(template.replace("{config}", &config));
        }
    }
    // One in a closed folder may be there too.
    let is_absent = |path: &&String| {
        files::entry(path).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    };
    let first = paths.iter().find(|path| !is_absent(path));
    first.or(paths.first()).cloned()
}

fn switches_in(path: &str, settings: &Settings) -> io::Result<BTreeMap<String, String>> {
    let content = files::read(path, SIZE_LIMIT)?;
    let mut all = formats::parse(settings.format, &text::decode(&content))
        .map_err(|error| io::Error::other(format!("{error:#}")))?;
    all.retain(|key, _| settings.switches.iter().any(|it| it.may_have_key(key)));
    Ok(all)
}

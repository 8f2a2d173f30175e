//! The device that an application takes as things stand, and the line that makes it take another.

use itertools::Itertools;

use super::acceptance::{Candidate, number_of};
use crate::db::{Application, ChoiceSyntax, DefaultPick};
use crate::diagnose::machine::{ClDevice, Machine};
use crate::facts::{App, DeviceIndex, DeviceKind, shell};

/// What an application does about devices if it is started as it is.
pub enum Pick<'m> {
    /// It finds one that it accepts.
    Suitable,
    Device(&'m ClDevice<'m>),
    /// It wants to be told, since there are several.
    Undecided,
    Nothing,
}

/// Its variables that name a device, as they would be typed. `None` if none is set.
pub fn choice_made(profile: &Application, app: &App) -> Option<String> {
    let names = profile.choice.iter().flat_map(|choice| &choice.variables);
    let assignment = |name| Some(format!("{name}={}", shell::quote(app.variables.get(name)?)));
    Some(names.filter_map(assignment).join(" ")).filter(|all| !all.is_empty())
}

pub fn pick<'m>(machine: &'m Machine, profile: &Application, app: &App) -> Pick<'m> {
    let mut devices = machine.devices.iter();
    let picked = if let Some(choice) = &profile.choice
        && choice_made(profile, app).is_some()
    {
        let values = choice.variables.iter().map(|name| app.variables.get(name));
        let value = values
            .map(|value| value.map_or("", String::as_str))
            .join(":");
        let parts: Vec<_> = value.split(':').collect();
        match choice.syntax {
            ChoiceSyntax::NumbersOrNames => by_numbers_or_names(machine, &parts),
            ChoiceSyntax::NamesAndKind => by_names_and_kind(machine, &parts),
        }
    } else {
        match profile.picks {
            DefaultPick::Best => return Pick::Suitable,
            DefaultPick::Only if machine.devices.len() > 1 => return Pick::Undecided,
            DefaultPick::Only => devices.next(),
            DefaultPick::First => devices.find(|it| it.index == DeviceIndex::default()),
            DefaultPick::FirstGpu => devices.find(|it| it.device.kind == DeviceKind::Gpu),
        }
    };
    picked.map_or(Pick::Nothing, Pick::Device)
}

fn by_numbers_or_names<'m>(machine: &'m Machine, parts: &[&str]) -> Option<&'m ClDevice<'m>> {
    // Of several devices, the first is the one that is sure to be used.
    let part = |position: usize| parts.get(position).and_then(|it| it.split(',').next());
    let position_among = |names: Vec<&String>, typed: &str| {
        let by_number = typed.parse().ok().filter(|number| *number < names.len());
        let typed = typed.to_lowercase();
        by_number.or(names
            .iter()
            .position(|name| name.to_lowercase().contains(&typed)))
    };
    let platforms = &machine.baseline.platforms;
    let platform = position_among(platforms.iter().map(|it| &it.name).collect(), part(0)?)?;
    let names = platforms[platform]
        .devices
        .iter()
        .map(|it| &it.name)
        .collect();
    let device = position_among(names, part(1).unwrap_or_default())?;
    let index = DeviceIndex { platform, device };
    machine.devices.iter().find(|it| it.index == index)
}

fn by_names_and_kind<'m>(machine: &'m Machine, parts: &[&str]) -> Option<&'m ClDevice<'m>> {
    let part = |position: usize| parts.get(position).copied().unwrap_or_default();
    let (platform, kinds, device) = (part(0), part(1).to_lowercase(), part(2));
    let number = device.parse::<usize>().ok().filter(|_| device.len() == 1);
    let kinds = match kinds.as_str() {
        "" if number.is_some() => "all",
        "" => "gpu|cpu",
        kinds => kinds,
    };
    kinds.split('|').find_map(|kind| {
        let mut fitting = machine.devices.iter().filter(|it| {
            // "dgpu" and "igpu" end with it too.
            let is_of_kind = kind == "all" || kind.ends_with(&it.device.kind.to_string());
            is_of_kind && it.platform.name.contains(platform)
        });
        match number {
            Some(number) => fitting.nth(number),
            None => fitting.find(|it| it.device.name.contains(device)),
        }
    })
}

/// What makes the application use `device`. `None` for one that cannot be told.
pub fn line(
    machine: &Machine,
    profile: &Application,
    app: &App,
    device: &ClDevice,
) -> Option<String> {
    let fill_in = |word: &str| {
        let values = [
            ("{number}", number_of(machine, profile, device).to_string()),
            ("{platform}", device.index.platform.to_string()),
            ("{device}", device.index.device.to_string()),
            ("{kind}", device.device.kind.to_string().to_uppercase()),
        ];
        let word = values.iter().fold(word.to_owned(), |word, (name, value)| {
            word.replace(name, value)
        });
        // Foreign text goes in last, so that nothing in it is taken for a placeholder.
        match word.as_str() {
            "{program}" => shell::command_line(&app.command),
            _ => word.replace("{platform_name}", &shell::quote(&device.platform.name)),
        }
    };
    let mut words: Vec<_> = profile.line.as_ref()?.split(' ').map(fill_in).collect();
    for flag in &profile.flags {
        let has_vendor = |vendor| machine.gpus.iter().any(|gpu| gpu.info.vendor == vendor);
        if flag.beside.is_none_or(has_vendor)
            && Candidate::listed(machine, device).fits(&flag.when, &None)
        {
            words.push(flag.text.clone());
        }
    }
    Some(words.join(" "))
}

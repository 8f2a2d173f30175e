//! The facts of a Windows machine.

mod adapters;
mod pe;
mod registrations;

use std::path::PathBuf;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::{locate_program, system};
use crate::db::Db;
use crate::facts::{App, Facts, Loader, Observed, User, Windows};
use crate::gather::Options;
use crate::system::windows::libraries;
use crate::system::{files, user};

const LOADER: &str = "OpenCL.dll";

pub fn before_probing(facts: &mut Facts, options: &Options, _: &Db) -> Result<()> {
    facts.app = options.app.as_deref().map(inspect).transpose()?;
    Ok(())
}

pub fn while_probing(facts: &mut Facts, _: &Db) {
    facts.system = system();
    facts.user = User {
        name: user::current().map(|account| account.name),
        root: user::is_root(),
        can_elevate: true,
        ..User::default()
    };
    facts.loaders = loaders(facts.app.as_ref());
    facts.windows = Windows {
        winget: which::which("winget").is_ok(),
        ..Windows::default()
    };
    registrations::of_variable(facts);
    facts.gpus = match adapters::gpus(&mut facts.windows) {
        Ok(gpus) => Observed::Known(gpus),
        Err(error) => Observed::Unreadable(message!(gather_devices_unlistable, error).into()),
    };
    registrations::of_package(&mut facts.windows);
    registrations::of_vendors_key(&mut facts.windows);
}

fn inspect(program: &str) -> Result<App> {
    let path = locate_program(program).with_context(|| message!(gather_app_not_found, program))?;
    let bits = pe::library(&path).bits;
    let bits = bits.with_context(|| message!(gather_app_not_for_windows, program))?;
    let mut app = App {
        program: program.into(),
        bits: Some(bits),
        ..App::default()
    };
    let own_loader = std::path::absolute(&path)?.with_file_name(LOADER);
    if own_loader.is_file() {
        app.loader = Some(files::show(&own_loader));
    }
    if bits == 32 {
        app.untestable = Some(message!(gather_app_other_width, bits, own_bits = 64));
    }
    Ok(app)
}

/// In the order in which Windows looks, so the first is the one in use.
fn loaders(app: Option<&App>) -> Vec<Loader> {
    let own_loader = app.and_then(|app| app.loader.as_ref()).map(PathBuf::from);
    let wow64 = app.is_some_and(|app| app.bits == Some(32));
    own_loader
        .into_iter()
        .chain(libraries::candidates(LOADER, wow64))
        .map(|path| pe::library(&path))
        .unique_by(|library| library.real_path.to_lowercase())
        .enumerate()
        .map(|(index, library)| Loader {
            library,
            in_use: index == 0,
            ..Loader::default()
        })
        .collect()
}

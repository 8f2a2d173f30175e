//! `cldoctor example`: writes a first program for the device that works here.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::args::{ExampleArgs, ViewArgs};
use super::{Session, Status, terminal};
use crate::diagnose::machine::Machine;
use crate::facts::DeviceIndex;
use crate::gather::Task;
use crate::report::example::{self, Example};
use crate::system::files;

/// A file's name and its text, which names device 0:0.
type Template = (&'static str, &'static str);

const IN_C: &[Template] = &[
    ("hello.c", include_str!("hello.c")),
    ("CMakeLists.txt", include_str!("CMakeLists.txt")),
];
const IN_PYTHON: &[Template] = &[("hello.py", include_str!("hello.py"))];

pub fn run(session: &Session, args: &ExampleArgs) -> Result<Status> {
    let templates = if args.python { IN_PYTHON } else { IN_C };
    for (name, _) in templates {
        let path = args.folder.join(name);
        ensure!(
            files::entry(&path).is_err(),
            message!(example_exists, path = files::show(&path))
        );
    }
    let facts = session.examine(&ViewArgs::default(), &[], Task::check(!args.python))?;
    let machine = Machine::new(&facts, &session.db);
    let working = machine.devices.iter().filter(|device| device.passed());
    let device = working.min_by_key(|device| machine.rank_of(device));
    let index = device.map(|device| device.index).unwrap_or_default();
    for (name, template) in templates {
        let path = args.folder.join(name);
        write_new(&args.folder, &path, &for_device(template, index))
            .with_context(|| message!(example_cannot_write, path = files::show(&path)))?;
    }
    let written = Example {
        folder: files::show(std::path::absolute(&args.folder)?),
        files: templates.iter().map(|(name, _)| *name).collect(),
        device,
    };
    terminal::print_page(|page| example::render(page, &machine, &written))?;
    Ok(Status::Done)
}

fn for_device(template: &str, index: DeviceIndex) -> String {
    let DeviceIndex { platform, device } = index;
    template
        .replace(
            "#define PLATFORM 0",
            &format!("#define PLATFORM {platform}"),
        )
        .replace("#define DEVICE 0", &format!("#define DEVICE {device}"))
        .replace("PLATFORM = 0", &format!("PLATFORM = {platform}"))
        .replace("DEVICE = 0", &format!("DEVICE = {device}"))
}

fn write_new(folder: &Path, path: &Path, text: &str) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    File::create_new(path)?.write_all(text.as_bytes())
}

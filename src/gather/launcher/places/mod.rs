//! What entering a service, a sandbox and a container have in common.

mod container;
mod flatpak;
mod service;
mod snap;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Launched, Launcher, Viewpoint};
use crate::diagnose::machine::{Availability, ClDevice, Machine};
use crate::facts::{App, Experiment, Facts, Probe, ProbeResult, Sandbox, bytes};
use crate::gather::os::app::locate::{self, Installed};
use crate::gather::{self, Options, Task, os, probe};
use crate::system::process::{self, Output};
use crate::system::{files, user};

const OWN_BINARY: &str = "/proc/self/exe";
/// Of the time that is left, the first look inside leaves the rest for trials.
const SHARE_OF_FIRST_LOOK: f32 = 0.6;
/// Of the time that it is waited for, the rest goes into entering and leaving.
const SHARE_INSIDE: f32 = 0.85;

impl Launcher<'_> {
    /// `None` if the viewpoint names neither, and the application runs in no service.
    pub(super) fn in_service_or_container(&self, viewpoint: &Viewpoint) -> Result<Option<Facts>> {
        if let Some(name) = viewpoint.container {
            return self.in_container(name).map(Some);
        }
        let usual_service = || self.usual_service().filter(|_| user::is_root());
        let unit = viewpoint.service.map(String::from).or_else(usual_service);
        unit.map(|unit| self.in_service(&unit)).transpose()
    }

    /// Inside the application's sandbox, if it has one.
    pub(super) fn as_own_user(&self) -> Result<Facts> {
        let Some(typed) = &self.options.app else {
            return gather::examine(self.options, self.db);
        };
        let found = locate::find(typed, self.db)?;
        let options = Options {
            profile: found.profile.map(|profile| profile.id.clone()),
            ..self.options.clone()
        };
        let mut facts = match found.installed {
            Installed::File { .. } => gather::examine(self.options, self.db)?,
            Installed::Flatpak(id) => self.in_flatpak(&id, options)?,
            Installed::Snap(name) => self.in_snap(&name, options)?,
        };
        if let Some(app) = &mut facts.app {
            app.program = typed.clone();
            app.unchecked_service = self.usual_service();
        }
        Ok(facts)
    }

    fn time_left(&self) -> Duration {
        self.options
            .time_limit
            .saturating_sub(self.started.elapsed())
    }

    /// Asks a program that may have to wait for its daemon.
    fn ask(&self, program: &str, arguments: &[&str]) -> Result<Output> {
        let mut command = users_command(program, arguments)?;
        // Flatpak aborts in a locale that is not UTF-8.
        command.env("LC_ALL", "C.UTF-8").stdin(Stdio::null());
        process::output_of(&mut command, self.time_left())
    }

    /// The facts from inside. Where there are none, nothing was tested.
    fn look_inside(&self, command: &mut Command, options: Options) -> Result<Facts> {
        let wait = self.time_left().mul_f32(SHARE_OF_FIRST_LOOK);
        let app = options.app.clone();
        let mut facts = match self.launch_inside(command, options, wait)? {
            Launched::Facts(facts) => *facts,
            Launched::Nothing(why) => self.untested(why, app),
        };
        facts.host_nodes = os::nodes();
        facts.relief = None;
        Ok(facts)
    }

    fn launch_inside(
        &self,
        command: &mut Command,
        options: Options,
        wait: Duration,
    ) -> Result<Launched> {
        let options = Options {
            time_limit: wait.mul_f32(SHARE_INSIDE),
            ..options
        };
        self.launch(command.stderr(Stdio::piped()), &options, wait)
    }

    /// What one probe gets inside. `None` if it cannot be started there, or not in time.
    fn trial(&self, command: &mut Command, options: &Options) -> Option<ProbeResult> {
        let options = Options {
            task: Task::Smoke,
            ..options.clone()
        };
        let wait = Some(self.time_left()).filter(|time| !time.is_zero())?;
        match self.launch_inside(command, options, wait) {
            Ok(Launched::Facts(facts)) => facts.answer(&Experiment::Application).cloned(),
            Ok(Launched::Nothing(_)) | Err(_) => None,
        }
    }

    fn untested(&self, why: String, app: Option<String>) -> Facts {
        let mut facts = Facts {
            user: os::system::user(),
            app: app.map(|program| App {
                program,
                ..App::default()
            }),
            probes: vec![Probe {
                experiment: Experiment::Application,
                answer: probe::not_run(why),
            }],
            ..Facts::default()
        };
        os::hardware(&mut facts, self.db);
        facts
    }

    /// A sandbox hides parts of `/sys`, and has the os-release and the groups of its own runtime.
    fn take_from_host(&self, facts: &mut Facts, sandbox: Sandbox) {
        facts.kernel = os::nvidia_kernel_state();
        os::hardware(facts, self.db);
        facts.user = os::system::user();
        for node in &mut facts.nodes {
            if let Some(outside) = facts.host_nodes.iter().find(|it| it.path == node.path) {
                node.gid = outside.gid;
                node.group = outside.group.clone();
            }
        }
        if let Some(app) = &mut facts.app {
            app.sandbox = Some(sandbox);
        }
    }

    /// Whether a trial could get further than the first look did.
    fn is_worth_trials(&self, machine: &Machine) -> bool {
        let mut gpus = machine.gpus.iter();
        let lacks_a_gpu = gpus.any(|gpu| {
            !matches!(gpu.availability, Availability::Unsupported(_))
                && !machine.works(gpu.target())
        });
        let all_pass = !machine.devices.is_empty() && machine.devices.iter().all(ClDevice::passed);
        let is_sound = machine.baseline.survived() && all_pass && !lacks_a_gpu;
        matches!(self.options.task, Task::Check) && !machine.is_untested() && !is_sound
    }
}

/// The variables, as `NAME=value`, that the registered runtimes need before they list what is missing.
fn missing_variables(machine: &Machine) -> Vec<String> {
    let mut targets = machine.unlisted();
    targets.extend(machine.gpus.iter().map(|gpu| gpu.target()));
    let mut assignments = Vec::new();
    for target in targets.into_iter().filter(|it| !machine.works(*it)) {
        let registered = machine.icds_for(target).filter(|icd| icd.is_registered());
        for runtime in registered.filter_map(|icd| icd.runtime) {
            let settings = machine.settings_for(runtime, target).into_iter();
            assignments.extend(settings.map(|(name, value)| format!("{name}={value}")));
        }
    }
    assignments.sort();
    assignments.dedup();
    assignments
}

/// A system program that keeps the caller's environment, as it would if they started it.
fn users_command(program: &str, arguments: &[&str]) -> Result<Command> {
    let path = process::system_program(program).or_else(|| which::which(program).ok());
    let mut command = Command::new(path.with_context(|| message!(process_not_installed, program))?);
    command.args(arguments.iter().map(|word| bytes::os_from_text(word)));
    Ok(command)
}

/// Puts a copy of this binary into `folder`, where everybody can run it, and returns its path.
fn copy_own_binary(folder: &Path) -> Result<String> {
    let copy = folder.join("cldoctor");
    let copied = fs::copy(OWN_BINARY, &copy).and_then(|_| {
        fs::set_permissions(&copy, Permissions::from_mode(0o755))?;
        fs::set_permissions(folder, Permissions::from_mode(0o755))
    });
    copied.with_context(|| message!(launcher_cannot_copy, folder = folder.display()))?;
    Ok(files::show(copy))
}

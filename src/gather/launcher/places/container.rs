//! Looks around inside a running Docker or Podman container.

use std::fs::File;

use anyhow::{Result, bail, ensure};

use super::{Launcher, OWN_BINARY, users_command};
use crate::facts::{Container, Facts, Place, RunningContainer, text};
use crate::gather::launcher::COMMAND;
use crate::system::{process, user};

/// Podman comes first, since its `docker` command would pass for Docker.
const ENGINES: [(&str, Container); 2] =
    [("podman", Container::Podman), ("docker", Container::Docker)];
/// Saves its input in the first folder that programs can be run from, and prints where.
const RECEIVE: &str = r#"for folder in /tmp /var/tmp /run /dev/shm "$HOME"; do
    file=$folder/.cldoctor-$0
    if true >"$file" && chmod 700 "$file" && [ -x "$file" ] && cat >"$file"; then echo "$file"; exit; fi
    rm -f "$file"
done; exit 1"#;

impl Launcher<'_> {
    pub(super) fn in_container(&self, name: &str) -> Result<Facts> {
        let (program, engine) = self.engine_of(name)?;
        let in_shell = |script: &str, argument: &str| {
            users_command(
                program,
                &["exec", "-i", "--", name, "sh", "-c", script, argument],
            )
        };
        let mut receiver = in_shell(RECEIVE, &fastrand::u64(..).to_string())?;
        let received =
            process::output_of(receiver.stdin(File::open(OWN_BINARY)?), self.time_left())?;
        let mut facts = if received.succeeded() {
            let run_and_remove = format!(r#""$0" {COMMAND}; status=$?; rm -f "$0"; exit $status"#);
            let mut inside = in_shell(&run_and_remove, received.stdout.trim())?;
            self.look_inside(&mut inside, self.options.clone())?
        } else {
            let reasons = text::last_lines(&(received.stdout + &received.stderr), 1).concat();
            let why = message!(launcher_container_takes_no_copy, reasons);
            self.untested(why, self.options.app.clone())
        };
        facts.system.container = Some(engine);
        facts.place = Some(Place::Container(RunningContainer {
            name: name.into(),
            engine,
            has_toolkit: process::system_program("nvidia-ctk").is_some(),
        }));
        Ok(facts)
    }

    fn engine_of(&self, name: &str) -> Result<(&'static str, Container)> {
        let mut complaint = message!(launcher_container_without_engine, name);
        let mut obstacles = Vec::new();
        let mut known = Vec::new();
        for (program, engine) in ENGINES {
            let inspect = [
                "container",
                "inspect",
                "--format",
                "{{.State.Running}}",
                "--",
                name,
            ];
            let Ok(state) = self.ask(program, &inspect) else {
                continue;
            };
            if state.succeeded() {
                let is_running = state.stdout.trim() == "true";
                ensure!(
                    is_running,
                    message!(launcher_container_stopped, name, program)
                );
                return Ok((program, engine));
            }
            let listing = self.ask(program, &["ps", "--format", "{{.Names}}"])?;
            known.extend(listing.stdout.lines().map(String::from));
            if !listing.succeeded() {
                let reason = text::last_lines(&listing.stderr, 1).concat();
                obstacles.push(message!(launcher_container_engine_says, program, reason));
            }
            complaint = if user::is_root() {
                message!(launcher_container_not_roots, name)
            } else {
                message!(launcher_container_not_yours, name)
            };
        }
        obstacles.insert(0, text::with_near_misses(complaint, name, known));
        bail!(obstacles.join("\n"))
    }
}

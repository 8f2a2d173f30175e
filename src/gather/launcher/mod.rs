//! Gathers the facts from somewhere else: as another user, or inside a service, sandbox or container.
//!
//! Each of those has a module that starts a second cldoctor there, which sends back what it saw.

#[cfg(target_os = "linux")]
mod places;
mod user;

use std::io::{self, BufRead, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::Options;
use crate::db::{Db, Overlay};
use crate::facts::{Facts, Switch, text};
use crate::system::process::{self, Group};
use crate::system::user as accounts;

pub const COMMAND: &str = "__examine";

/// Whose view to take. At most one is set.
pub struct Viewpoint<'a> {
    pub user: Option<&'a str>,
    pub service: Option<&'a str>,
    pub container: Option<&'a str>,
}

pub struct Launcher<'a> {
    options: &'a Options,
    db: &'a Db,
    overlay: Option<&'a Overlay>,
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    started: Instant,
}

/// What came of starting a second cldoctor.
enum Launched {
    Facts(Box<Facts>),
    /// With a clause that says what happened instead.
    Nothing(String),
}

impl<'a> Launcher<'a> {
    pub fn new(options: &'a Options, db: &'a Db, overlay: Option<&'a Overlay>) -> Self {
        Self {
            options,
            db,
            overlay,
            started: Instant::now(),
        }
    }

    /// With no viewpoint, as the user who called sudo, or else as this process's own user.
    pub fn examine(&self, viewpoint: &Viewpoint) -> Result<Facts> {
        if let Some(name) = viewpoint.user {
            return self.as_user(accounts::named(name)?, Switch::Requested);
        }
        if let Some(facts) = self.in_service_or_container(viewpoint)? {
            return Ok(facts);
        }
        match accounts::sudo_caller() {
            // An image is judged as whoever builds it.
            Some(caller) if self.options.image.is_empty() => self.as_user(caller, Switch::Sudo),
            _ => self.as_own_user(),
        }
    }

    /// `command` must lead to the hidden command. An error is the second cldoctor's own.
    fn launch(&self, command: &mut Command, options: &Options, wait: Duration) -> Result<Launched> {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut group = Group::spawn(command).with_context(|| message!(launcher_cannot_start))?;
        let output = process::read_in_background(group.child.stdout.take())?;
        let complaints = process::read_in_background(group.child.stderr.take())?;
        // It ends itself when its standard input closes, so that stays open to the end.
        if let Some(lifeline) = &mut group.child.stdin {
            let request = serde_json::to_string(&(options, self.overlay))?;
            let _ = writeln!(lifeline, "{request}");
        }
        let Ok(output) = output.recv_timeout(wait) else {
            return Ok(Launched::Nothing(message!(gather_out_of_time)));
        };
        // Whatever starts it may print first.
        let output = output?;
        let last_line = output.trim_ascii().rsplit(|byte| *byte == b'\n').next();
        match serde_json::from_slice::<Result<Facts, String>>(last_line.unwrap_or_default()) {
            Ok(Ok(facts)) => Ok(Launched::Facts(facts.into())),
            Ok(Err(error)) => Err(anyhow!(error)),
            Err(_) => {
                let status = group.wait_briefly();
                let complaints = complaints.recv_timeout(Duration::from_secs(1));
                let complaints = complaints.ok().and_then(Result::ok).unwrap_or_default();
                Ok(Launched::Nothing(why_nothing(status, &complaints)))
            }
        }
    }
}

fn why_nothing(status: Option<ExitStatus>, complaints: &[u8]) -> String {
    let mut reasons = text::last_lines(&text::decode(complaints), 2);
    reasons.extend(status.map(|it| process::end_of(it).describe(&message!(probe_the_process))));
    message!(launcher_no_result, reasons = reasons.join("; "))
}

#[cfg(not(target_os = "linux"))]
impl Launcher<'_> {
    fn in_service_or_container(&self, viewpoint: &Viewpoint) -> Result<Option<Facts>> {
        let names_one = viewpoint.service.or(viewpoint.container).is_some();
        anyhow::ensure!(!names_one, message!(launcher_only_on_linux));
        Ok(None)
    }

    fn as_own_user(&self) -> Result<Facts> {
        super::examine(self.options, self.db)
    }
}

/// The second cldoctor: options come on standard input, and facts leave on standard output.
pub fn main() -> Result<()> {
    let mut line = String::new();
    io::stdin().lock().read_line(&mut line)?;
    let (options, overlay): (Options, Option<Overlay>) = serde_json::from_str(&line)?;
    options.language.adopt();
    // Standard input closes when the parent has gone.
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(1)
    });
    // Compilers look for headers here first, and fail if the user may not.
    if std::fs::metadata(".").is_err() {
        let _ = std::env::set_current_dir("/");
    }
    let overlay = overlay.as_ref();
    let facts =
        Db::load(overlay).and_then(|db| Launcher::new(&options, &db, overlay).as_own_user());
    let reply = serde_json::to_string(&facts.map_err(|error| format!("{error:#}")))?;
    Ok(writeln!(io::stdout(), "\n{reply}")?)
}

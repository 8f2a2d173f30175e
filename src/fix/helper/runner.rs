//! The helper's lock, its log, and the programs that it runs.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, ExitStatus, Stdio};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail, ensure};

use super::message::{Event, emit};
use super::output::{ProgramOutput, telling_lines};
use crate::facts::{shell, text};
use crate::fix::receipt::state_folder;
use crate::system::interrupt::{self, Stopped};
use crate::system::packages::tally::Tally;
use crate::system::packages::{Argv, Backend, Invocation};
use crate::system::{files, process};

pub const LOCK_WAIT: Duration = Duration::from_secs(30);
const PROGRESS_PAUSE: Duration = Duration::from_millis(250);

/// Every command of the latest run with its output, less any passwords.
pub fn log_path() -> PathBuf {
    state_folder().join("last.log")
}

/// What the running program prints. It outlives only a kill, and its time then tells when the program last lived.
pub fn output_path() -> PathBuf {
    state_folder().join("running")
}

pub fn was_stopped(error: &anyhow::Error) -> bool {
    error.is::<Stopped>()
}

/// The error when another program has held the package manager's lock for all of [`LOCK_WAIT`].
#[derive(Debug)]
pub struct PackageManagerLocked;

impl fmt::Display for PackageManagerLocked {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&message!(helper_package_manager_locked))
    }
}

impl std::error::Error for PackageManagerLocked {}

/// What becomes of a running program when the user interrupts.
#[derive(Clone, Copy, PartialEq)]
enum OnInterrupt {
    /// Cutting it off could break the system.
    Finish,
    Stop,
}

/// Runs programs and logs them. While it lives, no other cldoctor can change the machine.
pub struct Runner {
    lock: File,
    /// Opened by the first command, since until then the old log is a trace of the run before.
    log: OnceCell<File>,
    /// The user has been told that an interrupt must wait.
    has_warned: Cell<bool>,
    /// See [`Self::insist`].
    insists: Cell<bool>,
}

impl Runner {
    pub fn start() -> Result<Self> {
        let folder = files::show(state_folder());
        fs::create_dir_all(&folder)
            .with_context(|| message!(helper_cannot_create_folder, folder))?;
        ensure!(
            files::is_root_only(&folder),
            message!(helper_untrusted_folder, folder)
        );
        let lock = open_private(&state_folder().join("lock"))?;
        let locked = lock.try_lock();
        ensure!(locked.is_ok(), message!(helper_already_running));
        Ok(Self {
            lock,
            log: OnceCell::new(),
            has_warned: Cell::new(false),
            insists: Cell::new(false),
        })
    }

    /// For a rollback: from now on an interrupt ends only a download, and only a new interrupt does.
    pub fn insist(&self) {
        self.insists.set(true);
        interrupt::forget();
    }

    pub fn check_interrupt(&self) -> Result<()> {
        if self.insists.get() {
            Ok(())
        } else {
            Ok(interrupt::check()?)
        }
    }

    /// Waits until no other program holds the package manager's lock. Returns whether one did.
    pub fn wait_for(&self, backend: &dyn Backend) -> Result<bool> {
        if !backend.is_busy() {
            return Ok(false);
        }
        let started = Instant::now();
        let seconds = LOCK_WAIT.as_secs();
        emit(Event::Note(message!(helper_waiting_for_lock, seconds)));
        while backend.is_busy() {
            self.check_interrupt()?;
            if started.elapsed() >= LOCK_WAIT {
                return Err(PackageManagerLocked.into());
            }
            std::thread::sleep(interrupt::PULSE);
        }
        Ok(true)
    }

    /// Stops at the first that fails.
    pub fn run_all(&self, commands: &[Argv]) -> Result<()> {
        for command in commands {
            self.run(&command.clone().into())?;
        }
        Ok(())
    }

    pub fn run(&self, command: &Invocation) -> Result<()> {
        self.execute("$", command, None, OnInterrupt::Finish)
    }

    pub fn run_with_input(&self, command: &Argv, input: &str) -> Result<()> {
        self.execute(
            "$",
            &command.clone().into(),
            Some(input),
            OnInterrupt::Finish,
        )
    }

    /// For a command that is safe to cut off.
    pub fn run_stoppable(&self, command: &Argv) -> Result<()> {
        self.execute("$", &command.clone().into(), None, OnInterrupt::Stop)
    }

    /// Downloads ahead of a transaction, so that the transaction itself never waits for a server.
    pub fn fetch(&self, command: &Invocation) -> Result<()> {
        let label = message!(helper_log_fetch_label);
        self.execute(&label, command, None, OnInterrupt::Stop)
    }

    fn execute(
        &self,
        label: &str,
        invocation: &Invocation,
        input: Option<&str>,
        on_interrupt: OnInterrupt,
    ) -> Result<()> {
        if on_interrupt == OnInterrupt::Stop {
            interrupt::check()?;
        }
        let argv = &invocation.argv;
        let mut log = self.log()?;
        let _ = writeln!(log, "{label} {}", shell::command_line(argv));
        let mut output = ProgramOutput::start(log, Tally::of(invocation.package_count))?;
        let mut child = self.spawn(invocation, input, &output.file)?;
        let status = self.watch(&mut child, &mut output, on_interrupt)?;
        let mut lines = telling_lines(&output.finish());
        let is_harmless = status
            .code()
            .is_some_and(|code| invocation.harmless_statuses.contains(&code));
        if status.success() || is_harmless {
            return Ok(());
        }
        let ended = process::end_of(status).describe(&argv[0]);
        // On a full disk the program could not log its own complaint.
        if let Err(error) = writeln!(log, "{ended}") {
            lines.push(message!(helper_cannot_write_log, error));
        }
        let quoted: String = lines.iter().map(|line| format!("| {line}\n")).collect();
        let see_log = message!(helper_whole_output, path = log_path().display());
        bail!("{ended}:\n{quoted}{see_log}")
    }

    fn spawn(&self, invocation: &Invocation, input: Option<&str>, output: &File) -> Result<Child> {
        let Invocation { argv, guards, .. } = invocation;
        let mut command = process::system_command(&[&argv[..], guards].concat())?;
        if input.is_some() {
            command.stdin(Stdio::piped());
        } else {
            // As its standard input the empty lock file stays locked for as long as the program lives.
            command.stdin(self.lock.try_clone()?);
        }
        command.stdout(output.try_clone()?);
        command.stderr(output.try_clone()?);
        // The program outlives the helper and the terminal, since a package manager must never be cut off.
        let mut child = process::detach(&mut command).spawn()?;
        if let Some(mut pipe) = child.stdin.take()
            && let Some(input) = input
        {
            let _ = pipe.write_all(input.as_bytes());
        }
        Ok(child)
    }

    /// Waits for the program to end, and reports its progress meanwhile.
    fn watch(
        &self,
        child: &mut Child,
        output: &mut ProgramOutput,
        on_interrupt: OnInterrupt,
    ) -> Result<ExitStatus> {
        let mut reported = Instant::now();
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            if interrupt::requested() && on_interrupt == OnInterrupt::Stop {
                process::kill_group(child);
                child.wait()?;
                return Err(Stopped.into());
            }
            if interrupt::requested() && !self.has_warned.get() {
                self.has_warned.set(true);
                emit(Event::Note(message!(helper_stopping_after_step)));
            }
            // After a kill, this time tells how long the program lived.
            let _ = output.file.set_modified(SystemTime::now());
            output.take_whole_lines();
            if reported.elapsed() > PROGRESS_PAUSE
                && let Some(line) = output.last_line()
            {
                emit(Event::Progress {
                    line: text::shorten(line, 300),
                    percent: output.tally.percent(),
                });
                reported = Instant::now();
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn log(&self) -> Result<&File> {
        if let Some(log) = self.log.get() {
            return Ok(log);
        }
        let log = open_private(&log_path())?;
        // Windows does not let a handle that appends truncate.
        fs::write(log_path(), "")?;
        Ok(self.log.get_or_init(|| log))
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // A daemon that a package started may have inherited the lock.
        let _ = self.lock.unlock();
    }
}

/// Whoever can open the lock can hold it, and a program's output may show a mirror's password.
pub(super) fn open_private(path: &Path) -> Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
        .read(true)
        .append(true)
        .create(true)
        .open(path)
        .with_context(|| message!(helper_cannot_write, path = path.display()))
}

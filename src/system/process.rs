//! Starting programs, and making sure that they end.

use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, bail};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate};

use super::files::{self, MIB};
use super::interrupt::{self, Stopped};
use crate::facts::ProcessEnd;
use crate::facts::bytes;

pub const SYSTEM_PATH: &str = "/usr/sbin:/usr/bin:/sbin:/bin";
const OUTPUT_LIMIT: u64 = 64 * MIB;
const THREAD_STACK: usize = 256 << 10;
const PROXY_VARIABLES: [&str; 4] = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"];
/// A process stuck inside a GPU's kernel driver cannot be killed, so no wait may be endless.
const GRACE: Duration = Duration::from_secs(2);

/// Looks only in the system's own folders, never along the caller's `PATH`.
pub fn system_program(name: &str) -> Option<PathBuf> {
    #[cfg(windows)]
    let folders = super::windows::libraries::system_folder(false)?;
    #[cfg(unix)]
    let folders = SYSTEM_PATH;
    which::which_in(name, Some(folders), "/").ok()
}

/// sudo finds only the system's programs, and an installation without root is none of them.
pub fn own_path_off_the_system_path() -> Option<String> {
    let own = files::real_path(own_path().ok()?);
    let is_found = ["/usr/local/bin/cldoctor", "/usr/bin/cldoctor"]
        .into_iter()
        .any(|path| files::real_path(path) == own);
    (cfg!(unix) && !is_found).then_some(own)
}

/// A system program with a fixed environment, so that its output can be parsed.
pub fn system_command(argv: &[impl AsRef<str>]) -> Result<Command> {
    let (name, arguments) = argv
        .split_first()
        .with_context(|| message!(process_empty_command))?;
    let program = name.as_ref();
    let path = system_program(program).with_context(|| message!(process_not_installed, program))?;
    let mut command = Command::new(path);
    for argument in arguments {
        command.arg(bytes::os_from_text(argument.as_ref()));
    }
    set_fixed_environment(&mut command);
    command.current_dir("/").stdin(Stdio::null());
    Ok(command)
}

/// Of the caller's variables, only the proxies are passed on.
fn set_fixed_environment(command: &mut Command) {
    command.env_clear().envs([
        ("PATH", SYSTEM_PATH),
        ("LC_ALL", "C"),
        ("DEBIAN_FRONTEND", "noninteractive"),
    ]);
    for (name, value) in env::vars_os() {
        if PROXY_VARIABLES
            .iter()
            .any(|proxy| name.eq_ignore_ascii_case(proxy))
        {
            command.env(name, value);
        }
    }
    // Much of Windows fails without it.
    if cfg!(windows)
        && let Some(root) = env::var_os("SystemRoot")
    {
        command.env("SystemRoot", root);
    }
}

/// What a query printed, and how it ended.
pub struct Output {
    /// `None` if a signal ended it, or if it did not end.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.status == Some(0)
    }
}

/// Runs a system program that changes nothing, and gives up on it after `limit`.
pub fn query(argv: &[impl AsRef<str>], limit: Duration) -> Result<Output> {
    query_while(argv, limit, || Ok(()))
}

/// The same for one that may wait for a server, and that an interrupt therefore stops.
pub fn stoppable_query(argv: &[impl AsRef<str>], limit: Duration) -> Result<Output> {
    query_while(argv, limit, interrupt::check)
}

fn query_while(
    argv: &[impl AsRef<str>],
    limit: Duration,
    go_on: fn() -> Result<(), Stopped>,
) -> Result<Output> {
    output_while(&mut system_command(argv)?, limit, go_on)
}

/// The same for a command that is set up already.
pub fn output_of(command: &mut Command, limit: Duration) -> Result<Output> {
    output_while(command, limit, || Ok(()))
}

fn output_while(
    command: &mut Command,
    limit: Duration,
    go_on: fn() -> Result<(), Stopped>,
) -> Result<Output> {
    let mut group = Group::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
    let program = files::name(command.get_program());
    let deadline = Instant::now() + limit;
    let stdout_reader = read_in_background(group.child.stdout.take())?;
    let stderr_reader = read_in_background(group.child.stderr.take())?;
    let wait_for = |reader: PipeContent| -> Result<String> {
        while Instant::now() < deadline {
            go_on()?;
            let Ok(output) = reader.recv_timeout(interrupt::PULSE) else {
                continue;
            };
            let output = output.with_context(|| message!(process_output_unreadable, program))?;
            return Ok(bytes::to_text(&output));
        }
        bail!(message!(
            process_no_answer,
            program,
            seconds = limit.as_secs()
        ))
    };
    let stdout = wait_for(stdout_reader)?;
    let stderr = wait_for(stderr_reader)?;
    let status = group.wait_briefly().and_then(|status| status.code());
    Ok(Output {
        status,
        stdout,
        stderr,
    })
}

/// Delivers all that came through a pipe, once that has closed.
type PipeContent = mpsc::Receiver<io::Result<Vec<u8>>>;

pub fn read_in_background(pipe: Option<impl Read + Send + 'static>) -> io::Result<PipeContent> {
    let (sender, receiver) = mpsc::channel();
    if let Some(pipe) = pipe {
        in_background(move || sender.send(files::read_limited(pipe, OUTPUT_LIMIT)))?;
    }
    Ok(receiver)
}

/// Starts a thread that tends a pipe. Its stack is small, since there can be a hundred of them,
/// also under a cap on memory.
pub fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<()> {
    thread::Builder::new()
        .stack_size(THREAD_STACK)
        .spawn(work)
        .map(drop)
}

/// glibc reserves 64 MiB for each thread's own heap, which a `ulimit -v` counts as used.
pub fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call only sets a parameter of the allocator.
    unsafe {
        nix::libc::mallopt(nix::libc::M_ARENA_MAX, 1);
    }
}

/// This binary, running one of its hidden commands.
pub fn own_command(hidden: &str) -> io::Result<Command> {
    // The link works even after an upgrade, or for a user who cannot enter the binary's folder.
    let link = "/proc/self/exe";
    let program = if cfg!(unix) && files::exists(link) {
        link.into()
    } else {
        own_path()?
    };
    let mut command = Command::new(program);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, own_path().unwrap_or("cldoctor".into()));
    command.arg(hidden);
    Ok(command)
}

/// Where this binary is. Without `/proc`, the name that it was started by has to do.
pub fn own_path() -> io::Result<PathBuf> {
    let error = match env::current_exe() {
        Ok(path) => return Ok(path),
        Err(error) => error,
    };
    let Some(typed) = env::args_os().next() else {
        return Err(error);
    };
    which::which(typed).map_err(|_| error)
}

/// The first of these programs that `account` is running.
#[cfg(unix)]
pub fn running_among(programs: &[String], account: &super::user::Account) -> Option<String> {
    /// The kernel cuts a process's name off after so many bytes.
    const NAME_LENGTH: usize = 15;
    let mut system = sysinfo::System::new().ok()?;
    let wanted = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_user(sysinfo::UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, wanted);
    let is_running = |program: &&String| {
        let name = program.get(..NAME_LENGTH).unwrap_or(program);
        let mut processes = system.processes_by_exact_name(name.as_ref());
        processes.any(|process| {
            process
                .user_id()
                .is_some_and(|id| **id == account.uid.as_raw())
        })
    };
    programs.iter().find(is_running).cloned()
}

/// No application's settings are changed on Windows.
#[cfg(windows)]
pub fn running_among(_: &[String], _: &super::user::Account) -> Option<String> {
    None
}

/// Keeps the terminal's Ctrl-C from reaching the program.
pub fn detach(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        command,
        windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP,
    );
    command
}

/// Kills a [`detach`]ed child, and on Unix all that it started.
pub fn kill_group(child: &mut Child) {
    #[cfg(unix)]
    if let Ok(id) = child.id().try_into() {
        let _ = nix::sys::signal::killpg(nix::unistd::Pid::from_raw(id), nix::sys::signal::SIGKILL);
    }
    let _ = child.kill();
}

/// A child and everything that it starts; all are killed on drop.
pub struct Group {
    pub child: Child,
    #[cfg(windows)]
    job: super::windows::job::Job,
}

impl Group {
    #[cfg(unix)]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Ok(Self {
            child: detach(command).spawn()?,
        })
    }

    /// A probe waits for its order, so it is in the job before it loads anything.
    #[cfg(windows)]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let group = Self {
            job: super::windows::job::Job::new()?,
            child: detach(command).spawn()?,
        };
        group.job.adopt(&group.child)?;
        Ok(group)
    }

    pub fn kill(&mut self) {
        #[cfg(windows)]
        self.job.kill();
        kill_group(&mut self.child);
    }

    /// What the child and its running children have used of the CPU. Zero where the system does not tell.
    pub fn cpu_time(&self) -> Duration {
        let Ok(mut system) = sysinfo::System::new() else {
            return Duration::ZERO;
        };
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::All, false, wanted);
        let child = Pid::from_u32(self.child.id());
        let processes = system.processes().values();
        let milliseconds = processes
            .filter(|process| process.pid() == child || process.parent() == Some(child))
            .map(sysinfo::Process::accumulated_cpu_time);
        Duration::from_millis(milliseconds.sum())
    }

    /// `None` if the child has not ended within [`GRACE`].
    pub fn wait_briefly(&mut self) -> Option<ExitStatus> {
        let start = Instant::now();
        while start.elapsed() < GRACE {
            if let Some(status) = self.child.try_wait().ok()? {
                return Some(status);
            }
            thread::sleep((start.elapsed() / 20).max(Duration::from_micros(200)));
        }
        None
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        self.wait_briefly();
    }
}

#[cfg(unix)]
pub fn died_of_ctrl_c(status: ExitStatus) -> bool {
    std::os::unix::process::ExitStatusExt::signal(&status) == Some(nix::libc::SIGINT)
}

#[cfg(windows)]
pub fn died_of_ctrl_c(_: ExitStatus) -> bool {
    false
}

pub fn end_of(status: ExitStatus) -> ProcessEnd {
    const ACCESS_VIOLATION: i32 = 0xc000_0005_u32.cast_signed();
    #[cfg(unix)]
    if let Some(number) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return match nix::sys::signal::Signal::try_from(number) {
            Ok(signal) => ProcessEnd::Signal(signal.as_str().into()),
            Err(_) => ProcessEnd::UnknownSignal,
        };
    }
    let code = status.code().unwrap_or_default();
    match u8::try_from(code) {
        Ok(status) => ProcessEnd::Status(status),
        Err(_) if code == ACCESS_VIOLATION => ProcessEnd::AccessViolation,
        Err(_) => ProcessEnd::Code(format!("{code:#x}")),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_query_has_its_status_both_outputs_and_a_fixed_environment() {
        let script = "echo $LC_ALL $PWD ${HOME-none}; echo oops >&2; exit 3";
        let output = query(&["sh", "-c", script], Duration::from_secs(60)).unwrap();
        assert_eq!(output.status, Some(3));
        assert_eq!(output.stdout, "C / none\n");
        assert_eq!(output.stderr, "oops\n");
    }

    #[test]
    fn a_query_is_given_up_at_its_limit() {
        assert!(query(&["sleep", "0"], Duration::from_secs(60)).is_ok());
        assert!(query(&["sleep", "30"], Duration::from_millis(20)).is_err());
    }

    #[test]
    fn a_stopped_query_ends_with_that_error() {
        let result = query_while(&["sleep", "30"], Duration::from_secs(60), || Err(Stopped));
        assert!(result.is_err_and(|error| error.is::<Stopped>()));
    }
}

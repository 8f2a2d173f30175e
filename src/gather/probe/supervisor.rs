//! Runs one probe child to its end or its deadline.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Stdio;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use super::message::{Message, ProbeOrder};
use super::patience::{Patience, Watch};
use super::surroundings::{Prepared, Setup};
use super::{cache, kernel};
use crate::facts::{HealthTest, Outcome, ProbeExit, ProbeResult, ProcessEnd};
use crate::system::process::{self, Group};
use crate::system::progress;

const OUTPUT_KEPT: usize = 8 << 10;
const CHANNEL_LIMIT: u64 = 32 << 20;
/// How often to look whether the child has died while something it started holds its pipe open.
const PULSE: Duration = Duration::from_millis(100);
/// The pulses for which a dead child's pipe is still read, should something outside its group hold it open.
const LAST_WORDS: u32 = 20;

pub fn run(setup: &Setup, patience: Patience) -> ProbeResult {
    let mut prepared = match setup.prepare() {
        Ok(prepared) => prepared,
        Err(error) => return not_run(error.to_string()),
    };
    let salt = fastrand::u32(..);
    let started = SystemTime::now();
    let mut answer = match supervise(&mut prepared, salt, patience) {
        Ok(answer) => answer,
        Err(error) => not_run(error.to_string()),
    };
    // Root must not tidy a folder that another user could have filled with links.
    if !setup.as_nobody {
        cache::forget(
            &cache::pocl_folder_of(&prepared.command),
            &kernel::smoke_name(salt),
            &failure_logs(&answer),
            started,
        );
    }
    answer.limits = prepared.limits;
    answer
}

/// The result of a probe that never started.
pub fn not_run(why: String) -> ProbeResult {
    ProbeResult {
        ending: ProbeExit::NotRun(why),
        ..ProbeResult::default()
    }
}

fn failure_logs(answer: &ProbeResult) -> Vec<&str> {
    let mut logs = Vec::new();
    for (.., device) in answer.devices() {
        if let Some(Outcome::Failed { log, .. }) = &device.outcome {
            logs.push(log.as_str());
        }
    }
    logs
}

fn supervise(prepared: &mut Prepared, salt: u32, patience: Patience) -> io::Result<ProbeResult> {
    let mut group = Group::spawn(
        prepared
            .command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped()),
    )?;
    let child = &mut group.child;
    let (Some(mut lifeline), Some(channel), Some(noise)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };
    let (output, drained) = keep_tail(noise)?;
    let messages = listen(channel)?;
    let request = prepared.request.clone();
    let order = serde_json::to_string(&ProbeOrder { request, salt })?;
    // A child that died at once is reported by its exit status below.
    let _ = writeln!(lifeline, "{order}");

    let mut answer = ProbeResult::default();
    answer.ending = follow(&mut group, &messages, &mut answer, patience)?;
    if answer.ending == ProbeExit::Finished {
        // The next thing to hear of it is its end.
        let exit = follow(&mut group, &messages, &mut answer, patience)?;
        answer.at_exit = Some(exit).filter(is_bad_exit);
    }
    drop(group);
    let _ = drained.recv_timeout(PULSE);
    if let Ok(bytes) = output.lock() {
        answer.output = String::from_utf8_lossy(&bytes).into();
    }
    Ok(answer)
}

/// A GPU's kernel driver can take its time to let a process go, which then counts as a closed pipe.
fn is_bad_exit(exit: &ProbeExit) -> bool {
    let is_harmless = matches!(
        exit,
        ProbeExit::Crashed(ProcessEnd::Status(0) | ProcessEnd::ClosedPipe)
    );
    exit.is_fatal() && !is_harmless
}

/// Records the child's messages in `answer` until it is done, dead, silent or out of time.
fn follow(
    group: &mut Group,
    messages: &mpsc::Receiver<Message>,
    answer: &mut ProbeResult,
    patience: Patience,
) -> io::Result<ProbeExit> {
    let mut watch = Watch::new(patience);
    let mut pulses_since_exit = 0;
    loop {
        match messages.recv_timeout(PULSE) {
            Ok(Message::Done) => return Ok(ProbeExit::Finished),
            Ok(Message::GaveUp(why)) => return Ok(ProbeExit::NotRun(why)),
            Ok(message) => {
                watch.heard();
                if let Message::Testing(test) = message {
                    progress::show(test.activity());
                }
                message.record(answer);
                let health = answer.health.as_ref();
                watch.has_heartbeat = health.is_some_and(|it| it.test != HealthTest::Compiling);
            }
            Err(RecvTimeoutError::Timeout) => {
                let exit_status = group.child.try_wait()?;
                if exit_status.is_some() {
                    if pulses_since_exit >= LAST_WORDS {
                        return Ok(crash_of(group));
                    }
                    // On a busy machine the child's last words can still be on their way here after it has ended.
                    group.kill();
                    pulses_since_exit += 1;
                    continue;
                }
            }
            Err(RecvTimeoutError::Disconnected) => return Ok(crash_of(group)),
        }
        if let Some(ending) = watch.give_up(|| group.cpu_time()) {
            return Ok(ending);
        }
    }
}

fn crash_of(group: &mut Group) -> ProbeExit {
    ProbeExit::Crashed(match group.wait_briefly() {
        Some(status) => process::end_of(status),
        None => ProcessEnd::ClosedPipe,
    })
}

/// Reads the child's messages on a thread of their own.
pub fn listen(channel: impl Read + Send + 'static) -> io::Result<mpsc::Receiver<Message>> {
    let (sender, receiver) = mpsc::sync_channel(64);
    process::in_background(move || {
        let mut reader = BufReader::new(channel.take(CHANNEL_LIMIT));
        while let Some(Ok(line)) = reader.by_ref().split(b'\n').next() {
            // A preloaded library can print before the child has moved its channel out of the way.
            let Ok(message) = serde_json::from_slice(&line) else {
                continue;
            };
            // These replace the one before and so fill no memory, and a soak sends any number of them.
            if matches!(message, Message::Health(_) | Message::Testing(_)) {
                reader.get_mut().set_limit(CHANNEL_LIMIT);
            }
            let sent = sender.send(message);
            if sent.is_err() {
                break;
            }
        }
    })?;
    Ok(receiver)
}

/// The latest bytes of a pipe that another thread reads.
type Tail = Arc<Mutex<Vec<u8>>>;

/// Drains `pipe` for as long as it flows, keeping only its end. The receiver hears when it closes.
fn keep_tail(mut pipe: impl Read + Send + 'static) -> io::Result<(Tail, mpsc::Receiver<()>)> {
    let tail = Arc::new(Mutex::new(Vec::new()));
    let (closed, drained) = mpsc::channel();
    let shared = Arc::clone(&tail);
    process::in_background(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            let Ok(mut tail) = shared.lock() else { break };
            tail.extend_from_slice(&buffer[length.saturating_sub(OUTPUT_KEPT)..length]);
            let excess = tail.len().saturating_sub(OUTPUT_KEPT);
            tail.drain(..excess);
        }
        closed.send(())
    })?;
    Ok((tail, drained))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::facts::{Access, Stage};

    #[test]
    fn a_childs_messages_become_its_result_whatever_is_printed_between() {
        let sample = include_str!("../../../tests/samples/messages/one-device");
        let mut answer = ProbeResult::default();
        for message in listen(io::Cursor::new(sample.replace('\n', "\nnoise\n"))).unwrap() {
            message.record(&mut answer);
        }
        assert!(answer.listed);
        let device = &answer.platforms[0].devices[0];
        assert_eq!(device.name, "NVIDIA H100");
        assert_eq!(device.stage, Some(Stage::Build));
        assert_eq!(failure_logs(&answer), ["error"]);
        assert_eq!(answer.platforms[1].devices_error, Some(-1));
        assert_eq!(answer.nodes["/dev/kfd"], Access::Denied);
    }

    #[test]
    fn only_the_end_of_a_flood_is_kept() {
        let flood = io::repeat(b'a').take(1 << 20).chain(&b"end"[..]);
        let (tail, drained) = keep_tail(flood).unwrap();
        drained.recv().unwrap();
        let tail = tail.lock().unwrap();
        assert_eq!(tail.len(), OUTPUT_KEPT);
        assert!(tail.ends_with(b"aend"));
    }
}

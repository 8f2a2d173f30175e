//! How long to wait for a probe: a silent one is hung only if it has stopped using the CPU.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::facts::ProbeExit;

/// A longer gap between two looks at a probe means that cldoctor itself was not running.
const LONGEST_GAP: Duration = Duration::from_secs(1);
/// The system counts CPU time in hundredths of a second, so a shorter sample shows nothing.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(200);
/// A probe that gets less than one part in so many of a core is only polling.
const BUSY_SHARE: u32 = 100;

/// The time that a check has taken, less the time for which it was stopped, frozen or suspended.
pub struct Clock {
    started: Instant,
    pauses: Mutex<Pauses>,
}

struct Pauses {
    total: Duration,
    latest_end: Instant,
}

impl Clock {
    pub fn start() -> Self {
        let started = Instant::now();
        let pauses = Pauses {
            total: Duration::ZERO,
            latest_end: started,
        };
        Self {
            started,
            pauses: Mutex::new(pauses),
        }
    }

    pub fn elapsed(&self) -> Duration {
        let paused = self.pauses.lock().map(|pauses| pauses.total);
        self.started
            .elapsed()
            .saturating_sub(paused.unwrap_or_default())
    }

    /// Several probes' watchers notice the same pause, and it counts once.
    fn note_pause(&self, from: Instant, to: Instant) {
        if let Ok(mut pauses) = self.pauses.lock() {
            let not_yet_counted = to.saturating_duration_since(from.max(pauses.latest_end));
            pauses.total += not_yet_counted;
            pauses.latest_end = to.max(pauses.latest_end);
        }
    }
}

/// The bounds on one probe's time.
#[derive(Clone, Copy)]
pub struct Patience<'a> {
    pub clock: &'a Clock,
    /// For how long it may be silent while it does nothing.
    pub silence: Duration,
    /// The reading of the clock at which it is ended, whatever it does.
    pub deadline: Duration,
}

impl Patience<'_> {
    pub fn is_used_up(&self) -> bool {
        self.clock.elapsed() >= self.deadline
    }
}

/// Follows one probe's silences.
pub struct Watch<'a> {
    patience: Patience<'a>,
    /// It speaks often, so that silence is a hang even while it uses the CPU, as some runtimes do to wait.
    pub has_heartbeat: bool,
    last_look: Instant,
    heard_at: Duration,
    sampled_at: Duration,
    cpu_time: Option<Duration>,
    /// Between the two latest samples of this silence.
    was_busy: Option<bool>,
}

impl<'a> Watch<'a> {
    /// For a probe that has just been heard of.
    pub fn new(patience: Patience<'a>) -> Self {
        let now = patience.clock.elapsed();
        Self {
            patience,
            has_heartbeat: false,
            last_look: Instant::now(),
            heard_at: now,
            sampled_at: now,
            cpu_time: None,
            was_busy: None,
        }
    }

    /// The clock's reading, which must be taken often enough for a pause to stand out.
    fn now(&mut self) -> Duration {
        let previous_look = std::mem::replace(&mut self.last_look, Instant::now());
        if self.last_look - previous_look > LONGEST_GAP {
            self.patience
                .clock
                .note_pause(previous_look, self.last_look);
            // What the probe did meanwhile says nothing about it.
            self.cpu_time = None;
            self.was_busy = None;
        }
        self.patience.clock.elapsed()
    }

    pub fn heard(&mut self) {
        self.now();
        *self = Self::new(self.patience);
    }

    /// Why to give the probe up now, if at all.
    pub fn give_up(&mut self, cpu_time: impl FnOnce() -> Duration) -> Option<ProbeExit> {
        let now = self.now();
        let Patience {
            silence, deadline, ..
        } = self.patience;
        let since_sample = now.saturating_sub(self.sampled_at);
        if since_sample >= (silence / 4).max(SHORTEST_SAMPLE) {
            self.sample(cpu_time(), since_sample);
            self.sampled_at = now;
            self.last_look = Instant::now();
        }
        let silent_for = now.saturating_sub(self.heard_at);
        match self.was_busy {
            Some(false) if silent_for >= silence => Some(ProbeExit::Hung(seconds(silence))),
            _ if self.has_heartbeat && silent_for >= silence => {
                Some(ProbeExit::Hung(seconds(silence)))
            }
            _ if now < deadline => None,
            Some(true) => Some(ProbeExit::Busy(seconds(silent_for))),
            _ => Some(ProbeExit::NotRun(message!(gather_out_of_time))),
        }
    }

    fn sample(&mut self, cpu_time: Duration, since_sample: Duration) {
        if let Some(before) = self.cpu_time.replace(cpu_time) {
            // The sum falls when a helper such as the linker ends, which is a sign of life too.
            self.was_busy = Some(cpu_time.abs_diff(before) * BUSY_SHARE > since_sample);
        }
    }
}

fn seconds(time: Duration) -> u64 {
    time.as_secs_f64().ceil() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Watches a probe that uses the CPU for this many hundredths of the time.
    fn ending_of_a_silent_probe(percent: u32) -> ProbeExit {
        let clock = Clock::start();
        let mut watch = Watch::new(Patience {
            clock: &clock,
            silence: Duration::from_millis(100),
            deadline: Duration::from_millis(1500),
        });
        loop {
            std::thread::sleep(Duration::from_millis(20));
            if let Some(ending) = watch.give_up(|| clock.elapsed() * percent / 100) {
                return ending;
            }
        }
    }

    #[test]
    fn only_an_idle_probe_is_hung() {
        assert_eq!(ending_of_a_silent_probe(0), ProbeExit::Hung(1));
        assert_eq!(ending_of_a_silent_probe(5), ProbeExit::Busy(2));
    }

    #[test]
    fn a_pause_that_two_watchers_notice_counts_once() {
        let clock = Clock::start();
        let at = |seconds| clock.started + Duration::from_secs(seconds);
        clock.note_pause(at(1), at(60));
        clock.note_pause(at(2), at(61));
        assert_eq!(clock.pauses.lock().unwrap().total.as_secs(), 60);
    }
}

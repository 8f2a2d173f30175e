//! What the user sees of the helper: its steps as they go, and why it stopped.

use anyhow::Result;
use indicatif::ProgressBar;

use super::{Status, terminal};
use crate::fix::helper::client;
use crate::fix::helper::message::{Event, HelperRequest, HelperResult};
use crate::report::Tone;
use crate::system::progress;

/// What the helper said that is needed after it has ended.
pub struct Heard {
    pub result: HelperResult,
    pub reminders: Vec<String>,
    pub not_restored: Vec<String>,
    /// The number of the receipt that it wrote.
    pub receipt: Option<u32>,
}

pub fn run(request: HelperRequest) -> Result<Heard> {
    let mut reminders = Vec::new();
    let mut not_restored = Vec::new();
    let mut receipt = None;
    // Nothing is drawn before the first step, since sudo may be asking.
    let mut bar = ProgressBar::hidden();
    let mut phase = String::new();
    let result = client::run(request, |event| match event {
        Event::Began(step) => {
            bar.finish_and_clear();
            terminal::say("==> ", Tone::Strong, &step);
            phase.clear();
            bar = terminal::spinner("");
        }
        Event::Phase(name) => {
            progress::show(name.clone());
            phase = name;
        }
        Event::Progress { line, percent } => progress::show(activity(&phase, percent, &line)),
        Event::Note(note) => say_note(&bar, &note),
        Event::Reminder(note) if !reminders.contains(&note) => {
            say_note(&bar, &note);
            reminders.push(note);
        }
        Event::NotRestored(limit) if !not_restored.contains(&limit) => not_restored.push(limit),
        Event::Recorded(number) => receipt = Some(number),
        Event::Reminder(_) | Event::NotRestored(_) | Event::Ended(_) => {}
    })?;
    Ok(Heard {
        result,
        reminders,
        not_restored,
        receipt,
    })
}

/// "Installing [========            ] 42% Unpacking libpocl2".
fn activity(phase: &str, percent: Option<u8>, line: &str) -> String {
    let Some(percent) = percent else {
        return format!("{phase} {line}").trim_start().into();
    };
    let filled = "=".repeat(usize::from(percent / 5));
    format!("{phase} [{filled:<20}] {percent}% {line}")
}

fn say_note(bar: &ProgressBar, note: &str) {
    bar.suspend(|| terminal::say(&message!(fix_label_note), Tone::Caution, note));
}

/// Says why the helper did not finish, if it did not.
/// `unchanged` is the sentence for when it did nothing, and `way_on` the one for when it was interrupted half-way.
pub fn stopped(result: &HelperResult, unchanged: &str, way_on: &str) -> Option<Status> {
    let (status, explanation) = match result {
        HelperResult::Done => return None,
        HelperResult::Cancelled => (Status::Interrupted, unchanged.into()),
        HelperResult::Interrupted => (
            Status::Interrupted,
            format!("{} {way_on}", message!(helper_no_step_cut_off)),
        ),
        HelperResult::Failed(why) => (Status::NotReady, why.clone()),
        HelperResult::Refused(why) => (
            Status::NotReady,
            format!("{} {unchanged}", describe_refusal(why)),
        ),
    };
    if status == Status::Interrupted {
        terminal::say(
            &message!(helper_label_interrupted),
            Tone::Caution,
            &explanation,
        );
    } else {
        terminal::say(&message!(fix_label_error), Tone::Bad, &explanation);
    }
    Some(status)
}

fn describe_refusal(why: &str) -> String {
    if cfg!(windows) {
        message!(helper_refused_administrator, why)
    } else {
        message!(helper_refused_root, why)
    }
}

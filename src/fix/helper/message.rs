//! What cldoctor and its helper say to each other, one JSON value a line.

use std::io::{self, Write};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::fix::actions::Action;
use crate::fix::consent::Granted;
use crate::messages::Language;

/// What the helper is asked to do: the one line that it reads.
#[derive(Debug, Deserialize, Serialize)]
pub enum HelperRequest {
    Fix(FixRequest),
    Undo(UndoRequest),
}

impl HelperRequest {
    /// The user's, since sudo may drop their variables.
    pub fn language(&self) -> Language {
        match self {
            Self::Fix(request) => request.language,
            Self::Undo(request) => request.language,
        }
    }
}

/// One round of a `fix`.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct FixRequest {
    pub actions: Vec<Action>,
    pub granted: Granted,
    /// The folder of `--db`. The helper reads it for itself, and only if root owns it.
    pub overlay: Option<String>,
    /// The folder with what the user's process downloaded, which the helper copies and then checks.
    pub downloaded: Option<String>,
    /// The receipt of this run's earlier rounds.
    pub receipt: Option<u32>,
    /// What to note if the kernel driver does not compile.
    pub build_line: Option<String>,
    /// For each stage of a probe.
    pub timeout: Duration,
    pub language: Language,
}

/// The fix that an `undo` takes back.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct UndoRequest {
    pub receipt: u32,
    /// Why winget, which runs as the user, could not remove its package.
    pub winget_failure: Option<String>,
    pub language: Language,
}

/// What the helper tells the user's process as it works.
#[derive(Debug, Deserialize, Serialize)]
pub enum Event {
    /// The description of a step that starts now.
    Began(String),
    /// What the step is busy with now, such as "Downloading".
    Phase(String),
    /// The latest line of the running program, and how far it has got.
    Progress {
        line: String,
        percent: Option<u8>,
    },
    /// Something that the user must read.
    Note(String),
    /// A note that must not scroll away.
    Reminder(String),
    /// Something that an undo or a rollback leaves different from how it was.
    NotRestored(String),
    /// The number of the receipt that holds this run's changes.
    Recorded(u32),
    Ended(HelperResult),
}

/// How the helper's work ended.
#[derive(Debug, Deserialize, Serialize)]
pub enum HelperResult {
    Done,
    Failed(String),
    /// Interrupted between two steps.
    Interrupted,
    /// Interrupted before anything was changed.
    Cancelled,
    /// sudo or doas did not start the helper.
    Refused(String),
}

impl HelperResult {
    pub fn no_way_to_root() -> Self {
        Self::Refused(message!(helper_no_way_to_root))
    }
}

/// Tells the user's process. The work goes on even if nobody is listening any more.
pub fn emit(event: Event) {
    if let Ok(line) = serde_json::to_string(&event) {
        let _ = writeln!(io::stdout(), "{line}");
    }
}

//! What the guided run does only on Windows.

use anyhow::Result;

use super::{prompts, terminal};
use crate::diagnose::verdict::Verdict;
use crate::system::windows::shell;

/// Offers the page of a runtime that must be installed by hand. Returns whether to check again.
pub fn offer_download(verdict: &Verdict) -> Result<bool> {
    let Some(page) = verdict
        .errors()
        .find_map(|error| error.remedy.as_ref()?.page.as_ref())
    else {
        return Ok(false);
    };
    terminal::print("\n")?;
    let wants_page = prompts::confirm(&message!(cli_windows_open_download_page), true, None)?;
    if !wants_page {
        return Ok(false);
    }
    if let Err(error) = shell::open_page(page) {
        terminal::say_note(&message!(cli_windows_no_browser, error, page));
    }
    prompts::confirm(&message!(cli_windows_check_again), true, None)
}

/// A double click opens a window that would close before it could be read.
pub fn hold_window() {
    if std::env::args_os().len() == 1 && terminal::is_interactive() && shell::owns_console() {
        // The process ends next, whatever fails here.
        let _ = terminal::print(&format!("\n{}\n", message!(cli_windows_press_enter)));
        let _ = std::io::stdin().read_line(&mut String::new());
    }
}

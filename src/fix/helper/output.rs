//! What a program prints: cleared of passwords, logged, and searched for the cause of a failure.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::time::SystemTime;

use anyhow::Result;

use super::runner::{open_private, output_path};
use crate::facts::text;
use crate::system::packages::apt_sources;
use crate::system::packages::tally::Tally;

/// How much of a program's output is searched for the cause of its failure.
const LINES_KEPT: usize = 2000;
/// How package managers begin a line about an error.
const COMPLAINTS: [&str; 5] = ["E:", "Err:", "Error", "error:", "dpkg: error"];

/// One program's output, on its way from [`output_path`] into the log.
pub struct ProgramOutput<'a> {
    /// Where the program writes.
    pub file: File,
    reader: File,
    log: &'a File,
    private_addresses: Vec<String>,
    /// What was read after the last line's end.
    rest: Vec<u8>,
    /// The latest lines that are not blank.
    lines: Vec<String>,
    pub tally: Tally,
}

impl<'a> ProgramOutput<'a> {
    pub fn start(log: &'a File, tally: Tally) -> Result<Self> {
        let _ = fs::remove_file(output_path());
        let file = open_private(&output_path())?;
        let reader = File::open(output_path())?;
        let private_addresses = apt_sources::private_addresses();
        Ok(Self {
            file,
            reader,
            log,
            private_addresses,
            rest: Vec::new(),
            lines: Vec::new(),
            tally,
        })
    }

    /// Only a whole line can be cleared of passwords.
    pub fn take_whole_lines(&mut self) {
        let _ = self.reader.read_to_end(&mut self.rest);
        let Some(end) = self.rest.iter().rposition(|byte| b"\r\n".contains(byte)) else {
            return;
        };
        let whole: Vec<_> = self.rest.drain(..=end).collect();
        let mut whole = text::without_passwords(&String::from_utf8_lossy(&whole));
        for address in &self.private_addresses {
            whole = whole.replace(address, "***");
        }
        let _ = self.log.write_all(whole.as_bytes());
        for line in whole.split(['\r', '\n']).map(str::trim) {
            if !line.is_empty() {
                self.tally.read(line);
                self.lines.push(line.into());
            }
        }
        let excess = self.lines.len().saturating_sub(LINES_KEPT);
        self.lines.drain(..excess);
    }

    pub fn last_line(&self) -> Option<&String> {
        self.lines.last()
    }

    /// Logs the rest, and returns the latest lines.
    pub fn finish(mut self) -> Vec<String> {
        let _ = self.reader.read_to_end(&mut self.rest);
        if self.rest.last().is_some_and(|byte| *byte != b'\n') {
            self.rest.push(b'\n');
        }
        self.take_whole_lines();
        std::mem::take(&mut self.lines)
    }
}

impl Drop for ProgramOutput<'_> {
    fn drop(&mut self) {
        // The log's time now stands for the program's last sign of life.
        let _ = self.log.set_modified(SystemTime::now());
        let _ = fs::remove_file(output_path());
    }
}

/// A package manager ends with a summary, so the cause is looked for around its first complaint.
pub fn telling_lines(lines: &[String]) -> Vec<String> {
    let is_complaint = |line: &String| COMPLAINTS.iter().any(|start| line.starts_with(start));
    let first = match lines.iter().position(is_complaint) {
        Some(complaint) => complaint.saturating_sub(2),
        None => lines.len().saturating_sub(5),
    };
    lines
        .iter()
        .skip(first)
        .take(6)
        .map(|line| text::shorten(line, 300))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quoted(output: &str) -> String {
        let lines: Vec<_> = output.split(' ').map(String::from).collect();
        telling_lines(&lines).join(" ")
    }

    #[test]
    fn the_quote_starts_two_lines_before_the_first_complaint() {
        assert_eq!(quoted("1 2 3 E:4 5 E:6 7 8 9"), "2 3 E:4 5 E:6 7");
        assert_eq!(quoted("E:1 2"), "E:1 2");
    }

    #[test]
    fn without_a_complaint_the_last_five_lines_are_quoted() {
        assert_eq!(quoted("1 2 3 4 5 6 7"), "3 4 5 6 7");
    }
}

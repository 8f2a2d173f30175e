//! `check --format markdown`: a report to paste into a bug report.

use super::check::{self, Detail};
use super::{Page, Style, devices, github};
use crate::diagnose::machine::Machine;
use crate::diagnose::verdict::Verdict;

/// The summary is for all to see. What a maintainer may need is folded away below it.
pub fn render(machine: &Machine, verdict: &Verdict) -> String {
    let mut page = Page::new(Style::FILE);
    let detail = Detail {
        verbose: true,
        suggest_fix: false,
    };
    check::render(&mut page, machine, verdict, detail);
    if !machine.devices.is_empty() {
        devices::render(&mut page, machine, true);
    }
    let summary = github::summary(machine, verdict);
    let title = message!(report_markdown_details, version = env!("CARGO_PKG_VERSION"));
    let details = fenced(&page.finish());
    format!("{summary}\n<details><summary>{title}</summary>\n\n{details}\n</details>\n")
}

/// The fence is longer than any run of backticks in the text, which therefore cannot end it.
fn fenced(text: &str) -> String {
    let mut fence = String::from("```");
    while text.contains(&fence) {
        fence.push('`');
    }
    format!("{fence}text\n{text}{fence}\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_runtimes_text_cannot_end_the_block() {
        assert_eq!(super::fenced("a\n"), "```text\na\n```\n");
        assert_eq!(super::fenced("````\n"), "`````text\n````\n`````\n");
    }
}

//! A verdict in one line, for a monitoring system's status or a node's reason for draining.

use super::inert_line;
use crate::diagnose::Finding;
use crate::diagnose::verdict::Severity;

/// The codes come first, since some systems keep only the first 80 characters.
pub fn line(label: &str, summary: &str, findings: &[(Severity, Finding)]) -> String {
    let mut codes = Vec::new();
    for (severity, finding) in findings {
        let code = format!("{severity}[{}] ", finding.code);
        if *severity != Severity::Note && !codes.contains(&code) {
            codes.push(code);
        }
    }
    let first_error = findings
        .iter()
        .find(|(severity, _)| *severity == Severity::Error);
    let reason = first_error.map_or(summary, |(_, error)| &error.message);
    inert_line(&format!("{label} {}{reason}", codes.concat())) + "\n"
}

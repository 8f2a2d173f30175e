//! `cldoctor compare`: reads many machines' reports, and names the odd ones out.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::args::{CompareArgs, Format};
use super::{Status, terminal};
use crate::diagnose::fleet::{self, Member, Report};
use crate::facts::text;
use crate::report;
use crate::system::files::{self, MIB};

const DEEPEST_FOLDER: usize = 8;

pub fn run(args: &CompareArgs) -> Result<Status> {
    let paths = args
        .files
        .iter()
        .flat_map(|path| reports_at(path, DEEPEST_FOLDER))
        .unique();
    let members: Vec<_> = paths.map(|path| member(&path)).collect();
    if members.iter().all(|member| member.report.is_err()) {
        let reason = |member: &Member| {
            Some(format!(
                "\n{}: {}",
                member.file,
                member.report.as_ref().err()?
            ))
        };
        let reasons: String = members.iter().filter_map(reason).take(5).collect();
        bail!("{}{reasons}", message!(fleet_no_reports));
    }
    let comparison = fleet::compare(&members);
    match args.format {
        Format::Text => terminal::print_page(|page| report::fleet::render(page, &comparison))?,
        Format::Json => terminal::print_json(&report::fleet::json(&comparison))?,
    }
    Ok(Status::of(comparison.odd_ones.is_empty()))
}

/// A folder stands for the JSON files below it. One with none stands for itself, and is named as unreadable.
fn reports_at(path: &Path, depth: usize) -> Vec<PathBuf> {
    let mut reports = Vec::new();
    for entry in files::list(path).unwrap_or_default() {
        if depth > 0 && entry.is_dir() && !entry.is_symlink() {
            reports.extend(reports_at(&entry, depth - 1));
        } else if entry
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("json"))
        {
            reports.push(entry);
        }
    }
    if reports.is_empty() {
        reports.push(path.into());
    }
    reports
}

fn member(path: &Path) -> Member {
    let file = files::show(path);
    let report = read(path).map_err(|error| format!("{error:#}"));
    let label = report.as_ref().ok().and_then(|report| report.label.clone());
    Member {
        name: label.unwrap_or(file.clone()),
        file,
        report,
    }
}

fn read(path: &Path) -> Result<Report> {
    ensure!(!path.is_dir(), message!(fleet_folder_without_reports));
    let content = files::read(path, 16 * MIB)?;
    ensure!(!content.is_empty(), message!(fleet_empty));
    let report: Report = serde_json::from_str(&text::decode(&content))
        .with_context(|| message!(fleet_not_a_report))?;
    ensure!(
        !report.has_impossible_speed(),
        message!(fleet_impossible_speed)
    );
    Ok(report)
}

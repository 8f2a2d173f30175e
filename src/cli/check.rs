//! `cldoctor check`: judges the machine, and writes the report in the format that was asked for.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::args::{CheckArgs, CheckFormat};
use super::delivery::{Delivery, Document};
use super::{Session, Status, terminal};
use crate::diagnose::machine::Machine;
use crate::diagnose::verdict::{Requirements, Verdict};
use crate::report::check::Detail;
use crate::report::wire::{self, JsonRun};
use crate::report::{self, Tone, github, junit, markdown, prometheus, quiet};

const RETRY_PAUSE: Duration = Duration::from_secs(1);

pub fn run(session: &Session, args: &CheckArgs) -> Result<Status> {
    let wanted = requirements(args);
    let started = Instant::now();
    let deadline = started + args.wait.unwrap_or_default();
    loop {
        let facts = session.facts(&args.scope)?;
        let time_left = deadline.saturating_duration_since(Instant::now());
        let judged = session.judge(&facts, &wanted);
        // An error is waited out too, since the GPU that `--gpu` names may yet appear.
        let is_ready = judged.as_ref().is_ok_and(|(_, verdict)| verdict.ready);
        if is_ready || time_left.is_zero() {
            let (machine, verdict) = judged?;
            let is_live = args.scope.from.is_none();
            let run = is_live.then(|| JsonRun::since(started, args.report.label.as_ref()));
            write_report(session, args, &machine, &verdict, run)?;
            return Ok(Status::of(verdict.ready));
        }
        std::thread::sleep(time_left.min(RETRY_PAUSE));
    }
}

fn requirements(args: &CheckArgs) -> Requirements {
    Requirements {
        min_devices: args.min_devices,
        min_opencl: args.min_opencl.clone(),
        min_memory: args.min_memory,
        extensions: args.extension.clone(),
        deny_warnings: args.deny.is_some(),
        ..args.scope.requirements()
    }
}

fn write_report(
    session: &Session,
    args: &CheckArgs,
    machine: &Machine,
    verdict: &Verdict,
    run: Option<JsonRun>,
) -> Result<()> {
    let detail = Detail {
        verbose: session.verbose,
        suggest_fix: true,
    };
    let document = match args.format {
        CheckFormat::Text => Document::Text,
        CheckFormat::Json => {
            let mut document = wire::check(machine, verdict);
            document.run = run;
            Document::Whole(wire::json(&document)?)
        }
        CheckFormat::Junit => Document::Whole(junit::render(machine, verdict)?),
        CheckFormat::Github => Document::Annotations(github::annotations(verdict)),
        CheckFormat::Markdown => Document::Whole(markdown::render(machine, verdict)),
        CheckFormat::Prometheus => {
            Document::Metrics(prometheus::check(machine, verdict, run.as_ref()))
        }
    };
    let label = if verdict.ready {
        message!(report_check_ready)
    } else {
        message!(report_check_not_ready)
    };
    let delivery = Delivery {
        text: &|page| report::check::render(page, machine, verdict, detail),
        line: quiet::line(&label, &verdict.summary, &verdict.findings),
        document,
    };
    delivery.send(&args.report)?;
    if args.format == CheckFormat::Github {
        add_to_step_summary(machine, verdict);
    }
    Ok(())
}

fn add_to_step_summary(machine: &Machine, verdict: &Verdict) {
    let path = std::env::var_os("GITHUB_STEP_SUMMARY").unwrap_or_default();
    if path.is_empty() {
        return;
    }
    // A job in a container may lack the right, which says nothing about its GPU.
    if let Err(error) = append(Path::new(&path), &github::summary(machine, verdict)) {
        let warning = message!(cli_check_cannot_write_summary, path = path.display(), error);
        terminal::say_tagged(&message!(cli_terminal_warning), Tone::Caution, &warning);
    }
}

fn append(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(path)?;
    file.write_all(text.as_bytes())
}

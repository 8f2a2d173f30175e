//! A plan as a POSIX shell script, for people who apply changes their own way.

use itertools::Itertools;

use super::inert_line;
use crate::facts::shell::{self, quote};
use crate::facts::text::{self, printable};
use crate::fix::actions::Action;
use crate::fix::consent::Consent;
use crate::fix::operations::{Fetch, Pin, Write};
use crate::fix::plan::{Plan, Step};

pub fn render(plan: &Plan) -> String {
    let mut lines = vec![
        "#!/bin/sh".into(),
        comment(&message!(report_script_usage)),
        comment(&message!(report_script_no_receipt)),
        // A repository's file can hold a `$` that is meant for the package manager.
        "# shellcheck disable=SC2016".into(),
        "set -eu".into(),
    ];
    if let Some(step) = plan.steps.iter().find(|step| step.operations.has_secret()) {
        lines.push(complain(&message!(
            report_script_has_secret,
            step = step.description
        )));
        lines.push("exit 1".into());
    } else {
        lines.extend(body(plan));
    }
    lines.join("\n") + "\n"
}

fn body(plan: &Plan) -> Vec<String> {
    let mut lines = Vec::new();
    if !plan.steps.is_empty() {
        lines.extend(preconditions(plan));
        lines.push("umask 022".into());
        lines.push("export DEBIAN_FRONTEND=noninteractive".into());
    }
    for step in &plan.steps {
        lines.push(String::new());
        lines.extend(step_lines(step));
    }
    for obstacle in &plan.obstacles {
        lines.push(String::new());
        lines.push(complain(&message!(report_script_not_planned, obstacle)));
    }
    if !plan.obstacles.is_empty() {
        lines.push("exit 1".into());
    }
    lines
}

/// Stops the script before it has changed anything, not half-way.
fn preconditions(plan: &Plan) -> Vec<String> {
    let fetches: Vec<_> = plan
        .steps
        .iter()
        .flat_map(|step| &step.operations.fetches)
        .collect();
    let mut lines = vec![require(
        r#"[ "$(id -u)" = 0 ]"#,
        &message!(report_script_needs_root),
    )];
    if !fetches.is_empty() {
        lines.push(require_program("curl"));
    }
    if fetches.into_iter().any(needs_gpg) {
        lines.push(require_program("gpg"));
    }
    lines
}

fn needs_gpg(fetch: &Fetch) -> bool {
    matches!(fetch.pin, Pin::Keys(_)) || is_binary_keyring(fetch)
}

fn is_binary_keyring(fetch: &Fetch) -> bool {
    fetch.path.ends_with(".gpg")
}

fn require_program(program: &str) -> String {
    let test = format!("command -v {program} >/dev/null");
    require(&test, &message!(report_script_needs_program, program))
}

fn require(test: &str, complaint: &str) -> String {
    format!("{test} || {{ {}; exit 1; }}", complain(complaint))
}

fn step_lines(step: &Step) -> Vec<String> {
    let mut lines = vec![comment(&step.description)];
    if !step.consent.is_empty() {
        let flag = Consent::flag(&step.consent);
        lines.push(comment(&message!(report_script_would_ask, flag)));
    }
    if matches!(step.action, Action::ChangeSetting(_)) {
        lines.push(complain(&message!(
            report_script_by_hand,
            step = step.description
        )));
    }
    lines.extend(step.operations.fetches.iter().flat_map(download));
    lines.extend(step.operations.writes.iter().flat_map(write_file));
    for argv in &step.operations.commands {
        let command = shell::command_line(argv);
        match certificate_made_by(step) {
            // A key that is there may be enrolled already, and must not be replaced.
            Some(certificate) => lines.push(format!("[ -e {} ] || {command}", quote(certificate))),
            None => lines.push(command),
        }
    }
    lines
}

/// openssl names the certificate in its very last word. The distributions' programs spare a key by themselves.
fn certificate_made_by(step: &Step) -> Option<&String> {
    match step.action {
        Action::MakeKey(_) => {
            let command = step.operations.commands.last()?;
            command.last().filter(|_| command[0] == "openssl")
        }
        _ => None,
    }
}

fn write_file(file: &Write) -> Vec<String> {
    let path = quote(&file.path);
    let content = file.content.lines().map(quote).join(" ");
    vec![
        make_folder_for(&file.path),
        format!("rm -f {path}"),
        format!("printf '%s\\n' {content} >{path}"),
    ]
}

/// The file gets its real name only once it has been checked.
fn download(fetch: &Fetch) -> Vec<String> {
    let draft_path = format!("{}.part", fetch.path);
    let draft = quote(&draft_path);
    let path = quote(&fetch.path);
    let url = quote(&fetch.url);
    let mut lines = vec![
        make_folder_for(&fetch.path),
        format!("curl --fail --location --retry 2 --output {draft} {url}"),
    ];
    match &fetch.pin {
        Pin::Sha256(sum) => {
            let expected = quote(&format!("{sum}  {draft_path}"));
            lines.push(format!("echo {expected} | sha256sum --check"));
        }
        Pin::Keys(fingerprints) => lines.extend(keep_pinned_keys(fetch, fingerprints, &draft)),
    }
    lines.push(format!("mv {draft} {path}"));
    lines
}

/// Leaves only the pinned keys in the file `draft`, and ends the script if it has none.
fn keep_pinned_keys(fetch: &Fetch, fingerprints: &[String], draft: &str) -> Vec<String> {
    const GPG: &str = "gpg --homedir \"$keys\" --batch --no-autostart";
    let armour = if is_binary_keyring(fetch) {
        ""
    } else {
        " --armor"
    };
    let pinned = fingerprints.join(" ");
    let complaint = message!(report_script_wrong_key, url = fetch.shown_url());
    vec![
        "keys=$(mktemp -d)".into(),
        format!("{GPG} --import {draft} || true"),
        format!("{GPG}{armour} --export {pinned} >{draft}"),
        "rm -r \"$keys\"".into(),
        format!("[ -s {draft} ] || {{ {}; exit 1; }}", complain(&complaint)),
    ]
}

fn make_folder_for(path: &str) -> String {
    format!("mkdir -p {}", quote(text::folder_of(path)))
}

fn comment(text: &str) -> String {
    format!("# {}", inert_line(text))
}

fn complain(text: &str) -> String {
    format!("echo {} >&2", quote(&printable(text)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fix::actions::Install;
    use crate::fix::operations::Operations;

    fn plan_with(operations: Operations) -> Plan<'static> {
        let step = Step {
            description: "first line\nsecond line".into(),
            action: Install::default().into(),
            operations,
            effects: Default::default(),
            consent: Default::default(),
            provisional: false,
        };
        Plan {
            steps: vec![step],
            ..Plan::default()
        }
    }

    #[test]
    fn a_download_is_checked_before_it_gets_its_name() {
        let fetch = Fetch {
            url: "https://example.org/a.deb".into(),
            pin: Pin::Sha256("abc".into()),
            path: "/var/a.deb".into(),
        };
        assert_eq!(
            download(&fetch),
            [
                "mkdir -p /var",
                "curl --fail --location --retry 2 --output /var/a.deb.part https://example.org/a.deb",
                "echo 'abc  /var/a.deb.part' | sha256sum --check",
                "mv /var/a.deb.part /var/a.deb",
            ]
        );
    }

    #[test]
    fn a_plan_with_a_password_gives_a_script_that_only_fails() {
        let file = Write::new("/etc/a.list", "deb https://me:hunter2@example.org/ x");
        let script = render(&plan_with(Operations::writing([file])));
        assert!(!script.contains("hunter2") && !script.contains("/etc/a.list"));
        assert!(script.ends_with("\nexit 1\n"));
    }

    #[test]
    fn a_description_stays_inside_its_comment() {
        let script = render(&plan_with(Operations::default()));
        let line = script.lines().find(|line| line.contains("second line"));
        assert!(line.unwrap().starts_with("# first line"));
    }

    #[test]
    fn an_obstacle_makes_the_script_fail() {
        let mut plan = plan_with(Operations::default());
        assert!(!render(&plan).ends_with("\nexit 1\n"));
        plan.obstacles.push("an obstacle".into());
        assert!(render(&plan).ends_with("\nexit 1\n"));
    }
}

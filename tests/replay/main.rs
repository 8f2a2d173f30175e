//! Replays each saved machine, and compares what cldoctor prints with a snapshot.
//!
//! `tests/README.md` says how to save a machine, and how to accept a changed snapshot.

mod formats;

use std::collections::BTreeSet;
use std::fs;
use std::process::{Command, ExitCode, Output};

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;

const MACHINES: &str = "tests/replay/machines";

fn main() -> ExitCode {
    let mut trials = vec![trial(
        "every_finding_code_is_produced",
        every_finding_code_is_produced,
    )];
    for machine in saved_machines() {
        trials.push(trial(machine.clone(), move || {
            snapshot_reports_and_plan(&machine)
        }));
    }
    for (name, line) in formats::ALL {
        let words: Vec<_> = line.split(' ').collect();
        trials.push(trial(name, move || {
            assert_snapshot(name, transcript(&words))
        }));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trial(name: impl Into<String>, test: impl FnOnce() + Send + 'static) -> Trial {
    let trial = Trial::test(name, || {
        test();
        Ok(())
    });
    // Elsewhere the help and the terminal's symbols differ.
    trial.with_ignored_flag(!cfg!(target_os = "linux"))
}

fn saved_machines() -> BTreeSet<String> {
    let paths = fs::read_dir(MACHINES)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned())
        .collect()
}

fn path_of(machine: &str) -> String {
    format!("{MACHINES}/{machine}.json")
}

/// The flags of each check that the machine's lab test made. A plain capture gets one check without flags.
fn flag_sets(machine: &str) -> Vec<Vec<String>> {
    let capture: Value = serde_json::from_slice(&fs::read(path_of(machine)).unwrap()).unwrap();
    match capture.get("checked_with") {
        Some(sets) => serde_json::from_value(sets.clone()).unwrap(),
        None => vec![Vec::new()],
    }
}

fn snapshot_reports_and_plan(machine: &str) {
    let path = path_of(machine);
    let replay = |words: &[&str]| transcript(&[words, &["--from", &path]].concat());
    let mut snapshot = String::new();
    for flags in flag_sets(machine) {
        let flags: Vec<_> = flags.iter().map(String::as_str).collect();
        snapshot += &replay(&[&["check"], &flags[..]].concat());
    }
    snapshot += &replay(&["check", "--format", "json"]);
    snapshot += &replay(&["fix", "--dry-run"]);
    assert_snapshot(machine, snapshot.replace(&format!(" --from {path}"), ""));
}

fn every_finding_code_is_produced() {
    let mut missing = BTreeSet::new();
    for entry in json_list(&["explain"], "entries") {
        // The entries with a number are OpenCL's errors.
        if entry["number"].is_null() {
            missing.insert(entry["name"].to_string());
        }
    }
    // A capture holds no test of health, so the lab and the rules' own tests produce these.
    let of_health = "memory-errors transfer-corrupt inexact-function hardware-errors health-test-failed \
        link-degraded slower-than-expected memory-partly-tested";
    for code in of_health.split(' ') {
        assert!(missing.remove(&format!("{code:?}")), "{code}");
    }
    assert!(missing.len() > 30, "{missing:?}");
    for machine in saved_machines() {
        for finding in json_list(
            &["check", "--deny", "warnings", "--from", &path_of(&machine)],
            "findings",
        ) {
            missing.remove(&finding["code"].to_string());
        }
    }
    assert!(missing.is_empty(), "no saved machine has {missing:?}");
}

fn json_list(words: &[&str], field: &str) -> Vec<Value> {
    let output = cldoctor(&[words, &["--format", "json"]].concat());
    let document: Value = serde_json::from_slice(&output.stdout).unwrap();
    document[field].as_array().unwrap().clone()
}

/// Runs it the same way on every machine.
fn cldoctor(words: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cldoctor"));
    command
        .env_clear()
        .env("LANG", "C.UTF-8")
        .args(words)
        .output()
        .unwrap()
}

fn transcript(words: &[&str]) -> String {
    let output = cldoctor(words);
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let printed = printed.replace(env!("CARGO_PKG_VERSION"), "VERSION");
    let status = output.status.code().unwrap();
    format!(
        "$ cldoctor {}\n{printed}[exit status {status}]\n\n",
        words.join(" ")
    )
}

fn assert_snapshot(name: &str, text: String) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

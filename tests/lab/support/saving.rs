//! With `CLDOCTOR_SAVE_MACHINES=FOLDER`, saves each machine that a test checks as a capture, for `tests/replay`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::machine::Machine;
use super::quote;

/// These choose what is observed. All other flags only judge it.
const CAPTURE_FLAGS: [&str; 3] = ["--app", "--user", "--timeout"];
/// With these, a replay would differ or is not possible.
const UNREPLAYABLE_FLAGS: [&str; 5] = ["--image", "--from", "--wait", "--output", "--db"];

impl Machine {
    /// Does nothing unless `line` is a plain `cldoctor check`, perhaps with variables before it.
    pub(super) fn save_if_checked(&self, user: &str, line: &str) {
        let Some(folder) = std::env::var_os("CLDOCTOR_SAVE_MACHINES") else {
            return;
        };
        let Some((prefix, flags)) = line.split_once("cldoctor check") else {
            return;
        };
        let Some(flags) = shlex::split(flags) else {
            return;
        };
        if line.contains(['|', ';', '>', '&'])
            || flags
                .iter()
                .any(|flag| UNREPLAYABLE_FLAGS.contains(&flag.as_str()))
        {
            return;
        }
        let (capture_flags, check_flags) = split_flags(flags);
        let run = self
            .namespace
            .start(user, &format!("{prefix}cldoctor capture {capture_flags}"))
            .wait();
        // The kernel is the host's, which has no place in a fixture.
        let host_kernel = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap();
        if let Ok(capture) =
            serde_json::from_str(&run.stdout.replace(host_kernel.trim(), "6.12.0-lab"))
        {
            save(folder.into(), capture, check_flags);
        }
    }
}

fn split_flags(flags: Vec<String>) -> (String, Vec<String>) {
    let (mut capture_flags, mut check_flags) = (String::new(), Vec::new());
    let mut flags = flags.into_iter();
    while let Some(flag) = flags.next() {
        if CAPTURE_FLAGS.contains(&flag.as_str()) {
            capture_flags += &format!(" {flag} {}", quote(&flags.next().unwrap()));
        } else if flag == "--dev" {
            capture_flags += " --dev";
        } else if flag == "--format" {
            flags.next();
        } else if flag != "--verbose" && flag != "-v" {
            check_flags.push(flag);
        }
    }
    (capture_flags, check_flags)
}

/// A machine that the test has not changed since an earlier check only gets another set of flags.
fn save(folder: PathBuf, mut capture: Value, flags: Vec<String>) {
    let test = std::thread::current()
        .name()
        .unwrap()
        .replace("diagnosis::", "")
        .replace("::", "-");
    for number in 1.. {
        let path = folder.join(format!("{}-{number}.json", &test[..test.len().min(70)]));
        let Ok(earlier) = std::fs::read(&path) else {
            capture["checked_with"] = json!([flags]);
            return std::fs::write(path, format!("{capture}\n")).unwrap();
        };
        let mut earlier: Value = serde_json::from_slice(&earlier).unwrap();
        if earlier["facts"] == capture["facts"] {
            let sets = earlier["checked_with"].as_array_mut().unwrap();
            if !sets.contains(&json!(flags)) {
                sets.push(json!(flags));
            }
            return std::fs::write(path, format!("{earlier}\n")).unwrap();
        }
    }
}

//! `compare`, on copies of a report from a real H200.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const HEALTH: &str = include_str!("samples/report/h200-health.json");
const CHECK: &str = include_str!("samples/report/h200-check.json");

fn save(folder: &Path, name: &str, content: impl AsRef<[u8]>) {
    std::fs::write(folder.join(format!("{name}.json")), content).unwrap();
}

/// The report, labelled `name`, with one value changed.
fn save_changed(folder: &Path, name: &str, pointer: &str, value: Value) {
    let mut report: Value = serde_json::from_str(HEALTH).unwrap();
    report["label"] = name.into();
    *report.pointer_mut(pointer).unwrap() = value;
    save(folder, name, report.to_string());
}

fn compare(folder: &Path) -> (i32, Value) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cldoctor"));
    command
        .current_dir(folder)
        .args(["compare", ".", "--format", "json"]);
    let output = command.output().unwrap();
    let comparison = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (output.status.code().unwrap(), comparison)
}

#[test]
fn the_odd_ones_are_named_and_a_damaged_report_stops_nothing() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    save(folder, "cut", &HEALTH[..200]);
    assert_eq!(compare(folder).0, 2);

    save(folder, "usual", HEALTH);
    save(folder, "only-checked", CHECK);
    save_changed(
        folder,
        "a-little-slow",
        "/devices/0/speed/memory_gbps",
        json!(4400),
    );
    save_changed(folder, "slow", "/devices/0/speed/memory_gbps", json!(2300));
    save_changed(folder, "old", "/devices/0/driver_version", json!("570.1"));
    save_changed(folder, "broken", "/verdict", json!("unhealthy"));
    let (status, comparison) = compare(folder);
    let odd_ones = comparison["odd_ones"].as_array().unwrap();
    let reasons: Vec<_> = odd_ones.iter().map(|it| &it["reason"]).collect();
    assert_eq!(reasons, ["damaged", "unhealthy", "other-version", "slower"]);
    assert!(odd_ones[0]["file"].as_str().unwrap().ends_with("cut.json"));
    assert_eq!(odd_ones[3]["name"], "slow");
    assert_eq!(status, 1);
}

#[test]
fn a_machine_that_passed_stands_out_by_a_missing_gpu_or_a_rare_warning() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = &temporary.path().join("as/ansible/fetches");
    std::fs::create_dir_all(folder).unwrap();
    let gpu = serde_json::from_str::<Value>(HEALTH).unwrap()["devices"][0].clone();
    for name in ["a", "b", "c"] {
        save_changed(folder, name, "/devices", json!([gpu, gpu]));
    }
    assert_eq!(compare(temporary.path()).0, 0);

    let warning = json!({"code": "link-degraded", "severity": "warning", "message": "x4"});
    save_changed(folder, "d", "/findings", json!([warning]));
    save_changed(folder, "e", "/devices/0/type", json!("cpu"));
    save_changed(folder, "f", "/devices/0/speed/fp32_gflops", json!(1e308));
    let comparison = compare(temporary.path()).1;
    let odd_ones = comparison["odd_ones"].as_array().unwrap();
    let messages: Vec<_> = odd_ones.iter().map(|it| &it["message"]).collect();
    assert_eq!(
        messages,
        [
            "cannot be read: it gives a speed that no device has",
            "has 1 x NVIDIA H200, where others have 2",
            "has a warning that most do not: x4",
            "has 1 x NVIDIA H200, where others have 2",
            "has no GPU, where most have one"
        ]
    );
}

#[test]
fn a_report_that_powershell_saved_is_like_any_other() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("\u{feff}{}", HEALTH.replace('\n', "\r\n"));
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    save(folder.path(), "utf-8", text);
    save(folder.path(), "utf-16", utf16);
    let (status, comparison) = compare(folder.path());
    assert_eq!(
        (status, &comparison["groups"][0]["devices"]),
        (0, &json!(2))
    );
}

#[test]
fn slow_ten_thousand_reports_take_under_five_seconds_and_time_grows_linearly() {
    let time_for = |count: usize| {
        let folder = tempfile::tempdir().unwrap();
        for number in 0..count {
            let speed = json!(2000 + number % 3000);
            save_changed(
                folder.path(),
                &number.to_string(),
                "/devices/0/speed/memory_gbps",
                speed,
            );
        }
        let started = Instant::now();
        assert_eq!(compare(folder.path()).1["reports"], count);
        started.elapsed()
    };
    let (small, large) = (time_for(2_500), time_for(10_000));
    println!("2,500 reports: {small:?}; 10,000: {large:?}");
    assert!(large < Duration::from_secs(5) && large < small * 8);
}

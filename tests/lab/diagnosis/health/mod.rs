//! `health` on real runtimes, and on real PoCL with a fault injected.

mod fleet;

use nix::sys::signal::Signal;

use super::*;

impl Machine {
    /// Registers PoCL with one of the faults in tests/drivers/faulty.c, in the folder that it returns.
    fn faulty_pocl(&self, fault: &str) -> String {
        let folder = format!("/opt/{fault}");
        let library = format!("{folder}/libfaulty.so");
        let source = include_str!("../../../drivers/faulty.c");
        self.compile(Elf::library(&library, source).flag(&format!("-DFAULT={fault}")));
        self.write(&format!("{folder}/faulty.icd"), &library);
        folder
    }

    fn health_with(&self, variables: &str, flags: &str) -> Run {
        let line = format!("{variables} cldoctor health --format json {flags}");
        self.spawn_user(&line).patience(180).wait()
    }

    /// `check` must not notice the fault, or it would prove nothing about `health`.
    #[track_caller]
    fn health_with_fault(&self, fault: &str, flags: &str) -> Run {
        let variables = format!("OCL_ICD_VENDORS={}", self.faulty_pocl(fault));
        self.check_with(&variables, "").exits(0);
        self.health_with(&variables, flags)
    }
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn pocl_and_rusticl_are_healthy_and_what_cannot_be_read_is_not_zero() {
    let machines = [
        (Machine::pocl(), ""),
        (
            Machine::with(13, &[Layer::Rusticl]),
            "RUSTICL_ENABLE=llvmpipe",
        ),
    ];
    for (m, variables) in machines {
        let report = m.health_with(variables, "--label rack-7").exits(0).json();
        assert_eq!(report["label"], "rack-7");
        let device = &report["devices"][0];
        assert_eq!(device["verdict"], "healthy");
        assert!(device["memory"]["tested_bytes"].as_u64() >= Some(64 << 20));
        assert!(device["speed"]["fp32_gflops"].as_f64() > Some(0.0));
        let counters = device["counters"].as_object().unwrap();
        assert!(!counters.is_empty() && counters.values().all(|it| it.is_null()));
    }
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn faults_of_memory_are_found_with_their_places_and_bits() {
    let m = Machine::pocl();
    let stuck = m.health_with_fault("STUCK_BIT", "");
    let stuck = stuck.blames(&["memory-errors"]).says("only bit 13").json();
    let memory = &stuck["devices"][0]["memory"];
    assert_eq!(memory["places"], serde_json::json!([5 << 20]));
    // Once for each pattern, or for its inverse.
    assert_eq!(memory["errors"], 2);

    m.health_with_fault("ALIASED", "")
        .blames(&["memory-errors"])
        .says("aliased addresses");

    let full = m.health_with_fault("FULL", "").exits(0);
    let full = full.says("memory-partly-tested").json();
    assert_eq!(full["devices"][0]["memory"]["tested_bytes"], 160 << 20);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn wrong_results_and_transfers_are_named() {
    let m = Machine::pocl();
    m.health_with_fault("CORRUPT_TRANSFER", "")
        .blames(&["transfer-corrupt"])
        .says("pinned to device: 1 of")
        .lacks("device to pinned");
    m.health_with_fault("INEXACT_FUNCTION", "")
        .blames(&["inexact-function"])
        .says("float exp is less exact");
    m.health_with_fault("RARE_WRONG_RESULT", "")
        .blames(&["wrong-result"])
        .says("integers");
    m.health_with_fault("LOST_LAUNCHES", "")
        .blames(&["wrong-result"])
        .says("memory check");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_hang_is_ended_and_a_slowdown_is_a_warning_until_a_floor_is_set() {
    let m = Machine::pocl();
    m.health_with_fault("SLOWDOWN", "")
        .warns(&["slower-than-expected"])
        .says("slowed down during the tests");
    m.health_with("", "--min-fp32-gflops 1000000")
        .blames(&["requirement-unmet"]);
    m.health_with_fault("HANG", "--timeout 15")
        .blames(&["health-test-failed"])
        .says("while testing memory");
    m.assert_idle();
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_soak_shows_progress_and_ctrl_c_frees_the_device() {
    let m = Machine::pocl();
    m.terminal("cldoctor health --duration 600")
        .expect("testing memory")
        .ctrl_c()
        .wait()
        .lacks("Healthy");
    m.await_idle();

    // Nothing may go on holding the device, however cldoctor ends.
    let soak = m.spawn("exec cldoctor health --duration 600");
    m.await_process("health");
    soak.signal(Signal::SIGKILL);
    soak.wait();
    m.await_idle();
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_limit_on_memory_shrinks_the_test_and_one_that_ends_it_is_named() {
    let m = Machine::pocl();
    let report = m.health_with("ulimit -d 1500000;", "").exits(0).json();
    let tested_bytes = report["devices"][0]["memory"]["tested_bytes"].as_u64();
    assert!(tested_bytes < Some(1_500_000 * 1024 / 8), "{report}");
    m.health_with("ulimit -t 12;", "--duration 150")
        .blames(&["health-test-failed"])
        .says("ulimit -t 12");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_machine_without_a_device_is_unhealthy_for_the_reason_that_check_gives() {
    let m = Machine::loader_only();
    m.user("cldoctor health --quiet")
        .exits(1)
        .says("Unhealthy: error[runtime-not-installed]");
}

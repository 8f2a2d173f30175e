//! The commands in the GitHub Action, the GitLab job and the Kubernetes job, run as their runners would.

use serde_json::Value;

use super::{READERS, runner};
use crate::support::{Machine, Stub, quote};

fn parse(m: &Machine, yaml: &str) -> Value {
    m.write("/tmp/recipe.yml", yaml);
    let program = "import json, yaml; print(json.dumps(yaml.safe_load(open('/tmp/recipe.yml'))))";
    m.user(&format!("python3 -c {}", quote(program)))
        .exits(0)
        .json()
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.as_str().unwrap())
        .collect()
}

/// Puts the action on the machine, as a runner does.
pub fn check_out_action(m: &Machine) -> Value {
    m.write("/action/Cargo.toml", include_str!("../../../Cargo.toml"));
    parse(m, include_str!("../../../action.yml"))
}

/// A shell line that runs the action's steps with these inputs, and values such as `github.action_ref`.
pub fn with_inputs(action: &Value, inputs: &[(&str, &str)]) -> String {
    let mut line = String::from(
        "export GITHUB_ACTION_PATH=/action RUNNER_TEMP=$(mktemp -d) GITHUB_PATH=$(mktemp)",
    );
    for step in action["runs"]["steps"].as_array().unwrap() {
        line += r#" && env PATH="$(tr '\n' : <$GITHUB_PATH)$PATH""#;
        for (variable, expression) in step["env"].as_object().into_iter().flatten() {
            let name = expression
                .as_str()
                .unwrap()
                .strip_prefix("${{ ")
                .unwrap()
                .strip_suffix(" }}")
                .unwrap();
            let (input, default) = match name.strip_prefix("inputs.") {
                Some(input) => (
                    input,
                    action["inputs"].get(input).expect(input)["default"].as_str(),
                ),
                None => (name, None),
            };
            let given = inputs
                .iter()
                .find(|(name, _)| *name == input)
                .map(|(_, value)| *value);
            line += &format!(
                " {variable}={}",
                quote(given.or(default).unwrap_or_default())
            );
        }
        line += &format!(
            " bash -eo pipefail -c {}",
            quote(step["run"].as_str().unwrap())
        );
    }
    line
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn the_action_passes_on_each_input_as_data() {
    let m = runner(READERS);
    let action = check_out_action(&m);
    let run = |inputs: &[(&str, &str)]| m.user(&with_inputs(&action, inputs));
    run(&[]).exits(0);
    for (input, met, unmet, status) in [
        ("require", "all-gpus", "some", 2),
        ("vendor", "nvidia", "amd", 1),
        ("min-devices", "1", "2", 1),
        ("min-opencl", "3.0", "3.1", 1),
        ("min-memory", "8 GiB", "9 GiB", 1),
        (
            "extensions",
            "cl_khr_icd\ncl_khr_fp64",
            "cl_khr_icd cl_khr_fp16",
            1,
        ),
        ("deny", "warnings", "notes", 2),
        ("wait", "1", "$(touch /tmp/ran)", 2),
    ] {
        run(&[(input, met)]).exits(0);
        run(&[(input, unmet)]).exits(status);
    }
    assert!(!m.exists("/tmp/ran"));

    m.sh("rm /etc/OpenCL/vendors/nvidia.icd");
    run(&[]).exits(1).says("::error title=");
    m.sh("rm /usr/local/bin/cldoctor");
    run(&[]).exits(2).says("Install cldoctor");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn the_gitlab_job_and_the_init_container_pass_only_with_a_gpu() {
    let m = runner(READERS);
    let job = &parse(&m, include_str!("../../../packaging/ci/gitlab-ci.yml"))["opencl-ready"];
    let pod = &parse(&m, include_str!("../../../packaging/ci/kubernetes.yaml"))["spec"]["template"]
        ["spec"];
    let gates = [
        strings(&job["script"]).join(" && "),
        strings(&pod["initContainers"][0]["command"]).join(" "),
    ];
    for gate in &gates {
        m.user(gate).exits(0).says("Ready: NVIDIA");
    }
    m.user(&format!("cat {}", job["artifacts"]["reports"]["junit"]))
        .says("<testcase");

    // The runner loses its card, and keeps a CPU device.
    m.sh("rm -r /etc/OpenCL/vendors/nvidia.icd /sys/bus/pci/devices/* /dev/nvidia* /proc/driver/nvidia");
    m.driver(Stub::new("libcpu.so").cpu("Xeon"));
    m.user("cldoctor check").exits(0);
    for gate in &gates {
        m.user(&gate.replace("--wait 60", "")).exits(1);
    }
}

#[test]
fn every_documented_gate_passes_require() {
    let gates = Vec::from_iter(
        include_str!("../../../docs/ci.md")
            .lines()
            .filter(|it| it.contains("cldoctor check")),
    );
    assert!(
        !gates.is_empty()
            && gates
                .iter()
                .all(|line| line.contains("--require") || line.contains("--image")),
        "{gates:#?}"
    );
}

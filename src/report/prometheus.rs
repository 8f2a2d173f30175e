//! Metrics in Prometheus's text format. Alerts depend on their names: add, and never rename or drop.

use itertools::Itertools;

use super::wire::{self, JsonRun};
use crate::diagnose::Finding;
use crate::diagnose::health::{HealthVerdict, Tested};
use crate::diagnose::machine::Machine;
use crate::diagnose::verdict::{Severity, Verdict};
use crate::facts::{Health, text};

type Labels = Vec<(&'static str, String)>;

/// The gauges of one command. Their names differ between commands, so both files can be served together.
struct Gauges {
    command: &'static str,
    /// From `--label`.
    common: Labels,
    text: String,
}

impl Gauges {
    fn new(command: &'static str, run: Option<&JsonRun>, findings: &[(Severity, Finding)]) -> Self {
        let label = run.and_then(|run| run.label.clone());
        let common = label.map(|label| ("label", label)).into_iter().collect();
        let mut gauges = Self {
            command,
            common,
            text: String::new(),
        };
        if let Some(run) = run {
            let version = vec![("version", run.cldoctor_version.into())];
            gauges.add(
                "info",
                "The release of cldoctor that ran.",
                [(version, 1.0)],
            );
            gauges.add_one(
                "timestamp_seconds",
                "When it ended.",
                run.time.as_second() as f64,
            );
            gauges.add_one(
                "duration_seconds",
                "How long it took.",
                run.duration_seconds,
            );
        }
        let kinds = findings
            .iter()
            .map(|(severity, finding)| (*severity, finding.code))
            .sorted();
        let counts = kinds.dedup_with_count().map(|(count, (severity, code))| {
            (
                vec![
                    ("severity", severity.to_string()),
                    ("code", code.to_string()),
                ],
                count as f64,
            )
        });
        gauges.add("findings", "The findings of each code.", counts);
        gauges
    }

    fn add_one(&mut self, name: &str, help: &str, value: f64) {
        self.add(name, help, [(Labels::new(), value)]);
    }

    /// With no sample there is no gauge, since zero would be untrue.
    fn add(&mut self, name: &str, help: &str, samples: impl IntoIterator<Item = (Labels, f64)>) {
        let name = format!("cldoctor_{}_{name}", self.command);
        for (position, (labels, value)) in samples.into_iter().enumerate() {
            if position == 0 {
                self.text += &format!("# HELP {name} {help}\n# TYPE {name} gauge\n");
            }
            let labels = self.common.iter().chain(&labels);
            let labels = labels
                .map(|(key, value)| format!("{key}=\"{}\"", escaped(value)))
                .join(",");
            let labels = if labels.is_empty() {
                labels
            } else {
                format!("{{{labels}}}")
            };
            self.text += &format!("{name}{labels} {value}\n");
        }
    }
}

fn escaped(value: &str) -> String {
    text::printable(value)
        .replace('\\', r"\\")
        .replace('"', "\\\"")
}

pub fn check(machine: &Machine, verdict: &Verdict, run: Option<&JsonRun>) -> String {
    let mut gauges = Gauges::new("check", run, &verdict.findings);
    gauges.add_one("ready", "1 if the machine is ready.", verdict.ready.into());
    let gpus = machine.gpus.iter().map(|gpu| {
        let status = wire::status(machine, gpu).to_string();
        let labels = vec![
            ("gpu", gpu.info.id.clone()),
            ("name", gpu.name.clone()),
            ("status", status),
        ];
        (labels, machine.works(gpu.target()).into())
    });
    gauges.add("gpu_working", "1 if the GPU ran the smoke kernel.", gpus);
    gauges.text
}

/// Each gauge's name, its help, and its value in Prometheus's base units.
type DeviceGauge = (&'static str, &'static str, fn(&Health) -> Option<f64>);

const OF_A_DEVICE: [DeviceGauge; 10] = [
    ("memory_tested_bytes", "The memory that was tested.", |it| {
        Some(it.memory.tested_bytes as f64)
    }),
    ("memory_errors", "The wrong words in it.", |it| {
        (it.memory.tested_bytes > 0).then_some(it.memory.errors as f64)
    }),
    ("memory_bytes_per_second", "Memory bandwidth.", |it| {
        Some(it.speed.memory_gbps? * 1e9)
    }),
    (
        "fp32_operations_per_second",
        "Speed in single precision.",
        |it| Some(it.speed.fp32_gflops? * 1e9),
    ),
    (
        "fp64_operations_per_second",
        "Speed in double precision.",
        |it| Some(it.speed.fp64_gflops? * 1e9),
    ),
    (
        "to_device_bytes_per_second",
        "Transfers from pinned memory.",
        |it| Some(it.speed.to_device_gbps? * 1e9),
    ),
    (
        "from_device_bytes_per_second",
        "Transfers to pinned memory.",
        |it| Some(it.speed.from_device_gbps? * 1e9),
    ),
    (
        "launch_latency_seconds",
        "The time for the smallest kernel.",
        |it| Some(it.speed.launch_latency_us? / 1e6),
    ),
    ("link_generation", "The PCIe generation under load.", |it| {
        Some(it.link?.generation.into())
    }),
    ("link_lanes", "The PCIe width under load.", |it| {
        Some(it.link?.width.into())
    }),
];

pub fn health(verdict: &HealthVerdict, run: &JsonRun) -> String {
    let mut gauges = Gauges::new("health", Some(run), &verdict.findings);
    gauges.add_one(
        "healthy",
        "1 if every test passed on every device.",
        verdict.healthy.into(),
    );
    let devices = || {
        verdict
            .devices
            .iter()
            .map(|tested| (labels_of(tested), tested))
    };
    let verdicts = devices().map(|(labels, tested)| (labels, tested.is_healthy.into()));
    gauges.add(
        "device_healthy",
        "1 if the device passed every test.",
        verdicts,
    );
    for (name, help, value_of) in OF_A_DEVICE {
        gauges.add(
            name,
            help,
            devices().filter_map(|(labels, it)| Some((labels, value_of(&it.health)?))),
        );
    }
    let counters = devices().flat_map(|(labels, tested)| {
        tested
            .health
            .counters_after
            .iter()
            .map(move |(counter, count)| {
                (
                    [labels.clone(), vec![("counter", counter.to_string())]].concat(),
                    *count as f64,
                )
            })
    });
    gauges.add(
        "hardware_errors",
        "The hardware's own counts after the tests.",
        counters,
    );
    gauges.text
}

fn labels_of(tested: &Tested) -> Labels {
    let device = tested.device;
    vec![
        ("device", device.index.to_string()),
        ("name", device.device.name.clone()),
        (
            "pci_address",
            device.device.pci_address.clone().unwrap_or_default(),
        ),
    ]
}

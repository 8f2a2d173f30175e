//! The JSON of `check`.

use schemars::JsonSchema;
use serde::Serialize;

use super::devices::{JsonDevice, device_list};
use super::program::{self, JsonApplication, JsonPlace};
use super::{JsonRun, SCHEMA_VERSION};
use crate::diagnose::Finding;
use crate::diagnose::machine::{Availability, Gpu, Icd, Machine};
use crate::diagnose::verdict::{Severity, Verdict};
use crate::facts::{Development, LoaderKind, Os, Restart, Vendor};

/// The result of `cldoctor check --format json`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Check")]
pub struct JsonCheck {
    schema_version: u32,
    verdict: JsonReadiness,
    summary: String,
    /// The restart that is all that the machine still needs.
    awaits: Option<Restart>,
    /// Only from `check` on a live machine.
    #[serde(flatten)]
    pub run: Option<JsonRun>,
    system: JsonSystem,
    loader: Option<JsonLoader>,
    runtimes: Vec<JsonRuntime>,
    gpus: Vec<JsonGpu>,
    devices: Vec<JsonDevice>,
    findings: Vec<JsonFinding>,
    /// Only with `--app`.
    #[serde(skip_serializing_if = "Option::is_none")]
    application: Option<JsonApplication>,
    /// Only where the check ran inside a service, a sandbox or a container.
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<JsonPlace>,
    /// Only with `--dev`.
    #[serde(skip_serializing_if = "Option::is_none")]
    development: Option<Development>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Readiness")]
enum JsonReadiness {
    Ready,
    NotReady,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "System")]
struct JsonSystem {
    os: Os,
    /// Such as "Debian 13".
    name: String,
    id: String,
    version: Option<String>,
    kernel: String,
    arch: String,
    container: Option<String>,
    wsl: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Loader")]
struct JsonLoader {
    name: String,
    path: Option<String>,
    version: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Runtime")]
struct JsonRuntime {
    /// What `--runtime` takes; null for a runtime that cldoctor does not know.
    id: Option<String>,
    name: String,
    version: Option<String>,
    library: String,
    /// ICD files and variables; empty for a runtime that is not registered.
    registered_by: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Gpu")]
struct JsonGpu {
    id: String,
    pci_address: Option<String>,
    pci_id: Option<String>,
    vendor: Vendor,
    name: String,
    architecture: Option<String>,
    kernel_driver: Option<String>,
    /// On Windows, as Device Manager shows it.
    driver_version: Option<String>,
    /// On Windows, Device Manager's problem code.
    problem_code: Option<u32>,
    status: JsonStatus,
}

#[derive(Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[schemars(rename = "Status")]
pub enum JsonStatus {
    Working,
    NotWorking,
    NotAllotted,
    Unsupported,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Finding")]
pub struct JsonFinding {
    /// Later releases may add codes.
    code: String,
    severity: Severity,
    subject: String,
    message: String,
    evidence: Vec<String>,
    remedy: Option<JsonRemedy>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Remedy")]
struct JsonRemedy {
    summary: String,
    commands: Vec<String>,
    /// `cldoctor fix`, given the same flags, would make this repair.
    automatic: bool,
    /// Where a graphics driver is downloaded by hand.
    page: Option<String>,
    /// Only with `--container`: the same remedy as lines of a service in a Compose file.
    #[serde(skip_serializing_if = "Option::is_none")]
    compose: Option<String>,
}

pub fn check(machine: &Machine, verdict: &Verdict) -> JsonCheck {
    let readiness = if verdict.ready {
        JsonReadiness::Ready
    } else {
        JsonReadiness::NotReady
    };
    JsonCheck {
        schema_version: SCHEMA_VERSION,
        verdict: readiness,
        summary: verdict.summary.clone(),
        awaits: verdict.awaits(),
        run: None,
        development: machine.facts.development.clone(),
        system: system(machine),
        loader: loader(machine),
        runtimes: machine
            .icds
            .iter()
            .map(|icd| runtime(machine, icd))
            .collect(),
        gpus: machine
            .gpus
            .iter()
            .map(|gpu| json_gpu(machine, gpu))
            .collect(),
        devices: device_list(machine),
        findings: findings(machine, verdict),
        application: program::application(machine, verdict),
        place: machine.facts.place.as_ref().map(program::place),
    }
}

fn system(machine: &Machine) -> JsonSystem {
    let system = &machine.facts.system;
    JsonSystem {
        os: system.os,
        name: machine.os_target.name.clone(),
        id: system.release.id.clone(),
        version: system.release.version.clone(),
        kernel: system.kernel.clone(),
        arch: system.arch.clone(),
        container: system.container.map(|container| container.to_string()),
        wsl: system.wsl,
    }
}

fn loader(machine: &Machine) -> Option<JsonLoader> {
    Some(JsonLoader {
        name: loader_name(machine)?,
        path: loader_path(machine),
        version: loader_version(machine),
    })
}

/// "ocl-icd 2.3.3", or the path of a loader that does not say what it is.
pub fn loader_name(machine: &Machine) -> Option<String> {
    let kind = machine.facts.loader().map(|loader| &loader.kind);
    match (kind, loader_version(machine)) {
        (Some(LoaderKind::OclIcd), Some(version)) => Some(format!("ocl-icd {version}")),
        (Some(LoaderKind::OclIcd), None) => Some("ocl-icd".into()),
        (_, Some(version)) => Some(format!("Khronos {version}")),
        (_, None) => loader_path(machine),
    }
}

fn loader_path(machine: &Machine) -> Option<String> {
    match machine.facts.loader() {
        Some(loader) => Some(loader.library.path.clone()),
        None => machine.baseline.loader.as_ref()?.path.clone(),
    }
}

fn loader_version(machine: &Machine) -> Option<String> {
    machine.baseline.loader.as_ref()?.version.clone()
}

fn runtime(machine: &Machine, icd: &Icd) -> JsonRuntime {
    JsonRuntime {
        id: icd.runtime.map(|runtime| runtime.id.clone()),
        name: icd.name().into(),
        version: machine.version_of(icd).map(|version| version.to_string()),
        library: icd.library.path.clone(),
        registered_by: icd.registered_by.iter().map(ToString::to_string).collect(),
    }
}

fn json_gpu(machine: &Machine, gpu: &Gpu) -> JsonGpu {
    let adapter = machine.adapter(gpu);
    JsonGpu {
        id: gpu.info.id.clone(),
        pci_address: gpu.info.pci_address.clone(),
        pci_id: gpu.info.pci_id.map(String::from),
        vendor: gpu.info.vendor,
        name: gpu.name.clone(),
        architecture: gpu.family.map(|family| family.architecture.clone()),
        kernel_driver: gpu.info.kernel_driver.clone(),
        driver_version: adapter.and_then(|adapter| adapter.driver_version.clone()),
        problem_code: adapter.and_then(|adapter| adapter.problem),
        status: status(machine, gpu),
    }
}

pub fn status(machine: &Machine, gpu: &Gpu) -> JsonStatus {
    match gpu.availability {
        Availability::Expected if machine.works(gpu.target()) => JsonStatus::Working,
        Availability::Expected => JsonStatus::NotWorking,
        Availability::NotAllotted(_) => JsonStatus::NotAllotted,
        Availability::Unsupported(_) => JsonStatus::Unsupported,
    }
}

pub fn findings(machine: &Machine, verdict: &Verdict) -> Vec<JsonFinding> {
    verdict
        .findings
        .iter()
        .map(|(severity, finding)| json_finding(machine, *severity, finding))
        .collect()
}

pub fn json_finding(machine: &Machine, severity: Severity, finding: &Finding) -> JsonFinding {
    JsonFinding {
        code: finding.code.to_string(),
        severity,
        subject: finding.subject.clone(),
        message: finding.message.clone(),
        evidence: finding.evidence.clone(),
        remedy: remedy(machine, severity, finding),
    }
}

fn remedy(machine: &Machine, severity: Severity, finding: &Finding) -> Option<JsonRemedy> {
    let remedy = finding.remedy.as_ref()?;
    let automatic = machine.os_target.is_repairable() && Verdict::is_repaired(severity, finding);
    let mut commands = remedy.commands.clone();
    if automatic && commands.is_empty() {
        commands.push("cldoctor fix".into());
    }
    Some(JsonRemedy {
        summary: remedy.summary.clone(),
        commands,
        automatic,
        page: remedy.page.clone(),
        compose: remedy.compose.clone(),
    })
}

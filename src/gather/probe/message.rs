//! What the supervisor and its child say to each other, one JSON value a line.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::facts::{
    Access, BuiltProgram, Device, DeviceIndex, Health, HealthTest, LoadedLoader, Outcome, Platform,
    ProbeResult, Stage,
};

/// Far more than any machine has; an ICD that reports more is not believed.
pub const MAX_PLATFORMS: usize = 256;
pub const MAX_DEVICES: usize = 1024;

/// What a probe loads, and what it then does.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Request {
    /// `None` for the one that the dynamic linker finds.
    pub loader: Option<String>,
    /// Loaded first, as the application would have them.
    pub preload: Vec<String>,
    /// Loaded before those, so that their symbols win over every later library's.
    pub rivals: Vec<String>,
    pub work: Work,
    /// Releases what a smoke kernel that passed has needed.
    pub is_tidy: bool,
}

/// What a probe does.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub enum Work {
    #[default]
    List,
    Smoke(Selection),
    Build {
        device: DeviceIndex,
        source: String,
        options: String,
    },
    Health(HealthOrder),
    /// Lists the devices of these ICDs, with no loader.
    ListDirectly(Vec<String>),
    OpenLibraries(Vec<String>),
    OpenNodes(Vec<String>),
    /// Makes memory that it has written executable.
    NewCode,
}

/// The device to test, and for how long at least.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct HealthOrder {
    pub device: DeviceIndex,
    /// It is known to have no memory of its own, whatever it says.
    pub shares_memory: bool,
    pub duration: Duration,
}

/// The devices that run the smoke kernel.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub enum Selection {
    All,
    CpuOnly,
    One(DeviceIndex),
}

/// The one line that the supervisor sends to its child.
#[derive(Debug, Deserialize, Serialize)]
pub struct ProbeOrder {
    pub request: Request,
    /// Makes this probe's smoke kernel one that no cache has seen.
    pub salt: u32,
}

/// One thing that the child reports, sent at once so that a later crash cannot lose it.
#[derive(Debug, Deserialize, Serialize)]
pub enum Message {
    Loader(LoadedLoader),
    LoaderFailed(String),
    PlatformsFailed(i32),
    Platform(Platform),
    /// Of the latest platform.
    DevicesFailed(i32),
    Device(Box<Device>),
    Listed,
    Began(DeviceIndex, Stage),
    Ended(DeviceIndex, Outcome),
    Program(BuiltProgram),
    Opened(String, Option<String>),
    Node(String, Access),
    NewCodeRefused(String),
    Health(Box<Health>),
    /// A sign of life, with no new result.
    Testing(HealthTest),
    Loaded(Vec<String>),
    /// Only its exit is left.
    Done,
    /// The child itself could not go on, which is no ICD's fault.
    GaveUp(String),
}

impl Message {
    /// A message that fits nowhere is dropped: the child's memory is at its ICDs' mercy.
    pub fn record(self, answer: &mut ProbeResult) {
        match self {
            Self::Loader(loader) => answer.loader = Some(loader),
            Self::LoaderFailed(error) => answer.loader_error = Some(error),
            Self::PlatformsFailed(code) => answer.platforms_error = Some(code),
            Self::Platform(platform) => {
                if answer.platforms.len() < MAX_PLATFORMS {
                    answer.platforms.push(platform);
                }
            }
            Self::DevicesFailed(code) => {
                if let Some(platform) = answer.platforms.last_mut() {
                    platform.devices_error = Some(code);
                }
            }
            Self::Device(device) => {
                if let Some(platform) = answer.platforms.last_mut()
                    && platform.devices.len() < MAX_DEVICES
                {
                    platform.devices.push(*device);
                }
            }
            Self::Listed => answer.listed = true,
            Self::Began(index, stage) => {
                if let Some(device) = device_at(answer, index) {
                    device.stage = Some(stage);
                }
            }
            Self::Ended(index, outcome) => {
                if let Some(device) = device_at(answer, index) {
                    device.outcome = Some(outcome);
                }
            }
            Self::Opened(library, error) => {
                answer.opened.insert(library, error);
            }
            Self::Node(path, access) => {
                answer.nodes.insert(path, access);
            }
            Self::Program(program) => answer.program = Some(program),
            Self::NewCodeRefused(error) => answer.new_code_error = Some(error),
            Self::Health(health) => answer.health = Some(health),
            Self::Testing(test) => answer.health.get_or_insert_default().test = test,
            Self::Loaded(libraries) => answer.loaded = libraries,
            Self::Done | Self::GaveUp(_) => {}
        }
    }
}

fn device_at(answer: &mut ProbeResult, index: DeviceIndex) -> Option<&mut Device> {
    let platform = answer.platforms.get_mut(index.platform)?;
    platform.devices.get_mut(index.device)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_fits_nowhere_is_dropped() {
        let mut answer = ProbeResult::default();
        Message::Device(Box::default()).record(&mut answer);
        Message::Began(DeviceIndex::default(), Stage::Run).record(&mut answer);
        assert!(answer.platforms.is_empty());
        for _ in 0..=MAX_PLATFORMS {
            Message::Platform(Platform::default()).record(&mut answer);
        }
        for _ in 0..=MAX_DEVICES {
            Message::Device(Box::default()).record(&mut answer);
        }
        assert_eq!(answer.platforms.len(), MAX_PLATFORMS);
        assert_eq!(answer.devices().count(), MAX_DEVICES);
    }
}

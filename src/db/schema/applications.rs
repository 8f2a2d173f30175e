//! The shape of an application's profile.

use serde::{Deserialize, Serialize};

use crate::facts::{DeviceKind, SettingsFormat, Vendor, Version};
use crate::messages::Prose;

/// What one application asks of OpenCL, and how it is told which device to use.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Application {
    /// What `--app` takes, in any letter case, as it takes `name` and the `aliases`.
    pub id: String,
    pub name: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    /// Its programs' names on `PATH`, or their whole paths. The first that is there is checked.
    #[serde(default)]
    pub programs: Vec<String>,
    /// The executable that uses OpenCL, where a program only starts that: a whole path, or the name
    /// of a file beside the program.
    pub worker: Option<String>,
    /// Glob patterns of its extension module, inside a folder of Python's packages.
    #[serde(default)]
    pub python_modules: Vec<String>,
    /// Set where a Python script that imports it is subject to its rules only if it has this word.
    pub python_word: Option<String>,
    pub flatpak: Option<String>,
    /// Needed only where the snap's name is not `id`.
    pub snap: Option<String>,
    /// The systemd unit that it usually runs in.
    pub service: Option<String>,
    /// Set where only some of its builds have OpenCL: a clause that says which one to get.
    pub optional_build: Option<Prose>,

    #[serde(default)]
    pub refuses: Vec<Refusal>,
    pub settings: Option<Settings>,
    /// Variables that switch its OpenCL off, each as `NAME=value`. The value is a glob pattern.
    #[serde(default)]
    pub vetoes: Vec<String>,
    /// The argument that does the same.
    pub off_flag: Option<String>,
    /// It tries `libOpenCL.so` before `libOpenCL.so.1`, and the two can be different loaders.
    #[serde(default)]
    pub opens_link_first: bool,
    /// The variable that gives it another loader.
    pub loader_variable: Option<String>,
    #[serde(default)]
    pub picks: DefaultPick,
    pub choice: Option<ChoiceVariables>,

    /// What `{number}` counts.
    #[serde(default)]
    pub numbering: Numbering,
    #[serde(default)]
    pub first_number: usize,
    /// What makes it use one device. It may hold `{program}`, `{number}`, the loader's indices
    /// `{platform}` and `{device}`, `{platform_name}`, and `{kind}` such as `GPU`.
    pub line: Option<String>,
    /// A clause that says what to do with the line, and leads up to it.
    pub usage: Option<Prose>,
    /// Added to the line where they apply.
    #[serde(default)]
    pub flags: Vec<Flag>,

    /// A command with which it tests OpenCL itself. It is shown, and never run.
    pub own_test: Option<String>,
    /// What else decides whether it uses a device, as words that can follow "Not checked:".
    pub not_checked: Option<Prose>,
    pub source: String,
    pub verified: ProfileBasis,
}

// How far a profile has been checked. A doc comment here would enter the JSON Schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ProfileBasis {
    /// Compared with the running application.
    Lab,
    /// Read from its source code.
    Source,
    /// Taken from what other projects say of it.
    SecondHand,
}

/// Devices that an application will not use, whatever its settings are.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Refusal {
    pub when: Option<DeviceTest>,
    pub unless: Option<DeviceTest>,
    /// The application's versions that this holds for. An unknown version counts as the newest.
    pub min: Option<Version>,
    pub below: Option<Version>,
    /// A clause that calls the application "it".
    pub why: Prose,
}

/// Passes if each field that is given holds. Of a list, any one entry will do.
///
/// The first four are known before a runtime is installed, so only tests that keep to them steer
/// `recommend --app`.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct DeviceTest {
    pub kinds: Vec<DeviceKind>,
    /// Their ids.
    pub runtimes: Vec<String>,
    pub vendors: Vec<Vendor>,
    /// Glob patterns of a family's `architecture`.
    pub architectures: Vec<String>,

    /// Fragments of `CL_DEVICE_NAME`, in lower case.
    pub name: Vec<String>,
    /// Fragments of `CL_DEVICE_VERSION`, in lower case.
    pub version: Vec<String>,
    pub opencl_below: Option<Version>,
    /// Of `CL_DRIVER_VERSION`.
    pub driver_below: Option<Version>,
    pub memory_below_mib: Option<u64>,
    pub local_memory_below_kib: Option<u64>,
    pub work_group_below: Option<u64>,
    /// Glob patterns, of which the device has none.
    pub lacks_extension: Vec<String>,
    pub lacks_images: bool,
    pub lacks_pci_address: bool,
    /// Its platform has OpenCL's embedded profile.
    pub is_embedded: bool,
}

/// Where an application keeps the switches that bear on OpenCL.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The first that is there counts. `{config}` is the user's `~/.config`. A folder's
    /// name may be a glob pattern, whose last match counts.
    pub files: Vec<String>,
    pub format: SettingsFormat,
    /// Where its own window has them.
    pub menu: Option<String>,
    pub switches: Vec<AppSwitch>,
}

/// A setting that must be on before the application uses the devices that it is for.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AppSwitch {
    /// `{device}` stands for the letters and digits of the platform's and the device's names.
    pub key: String,
    /// The one value that means "on", in any letter case.
    #[serde(default)]
    pub on: String,
    /// Where the value is a row of words: the one that is the switch, counted from 1.
    pub word: Option<usize>,
    /// The value is no switch, but the numbers of the devices to leave out.
    #[serde(default)]
    pub lists_ignored: bool,
    /// It is on where the file does not name it.
    #[serde(default)]
    pub starts_on: bool,
    pub when: Option<DeviceTest>,
    pub unless: Option<DeviceTest>,
}

/// The device that an application takes when it is told none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DefaultPick {
    /// The best that it accepts, or all of them.
    #[default]
    Best,
    /// The first platform's first.
    First,
    FirstGpu,
    /// None at all, if there are several.
    Only,
}

/// The variables that tell an application which device to take.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChoiceVariables {
    /// Several are read as if they were one, with colons between their values.
    pub variables: Vec<String>,
    pub syntax: ChoiceSyntax,
}

/// How such a variable names a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChoiceSyntax {
    /// `PLATFORM:DEVICE`, each an index or a part of the name in any letter case.
    NumbersOrNames,
    /// `PLATFORM:KIND:DEVICE`, with parts of the names. The device may be one digit instead.
    NamesAndKind,
}

/// The devices among which an application counts, in the loader's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Numbering {
    #[default]
    All,
    Gpus,
    /// One vendor's GPUs.
    Vendor,
    PlatformAndKind,
}

/// A part of an application's line that only some machines need.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flag {
    pub text: String,
    /// Of the device that the line names.
    pub when: Option<DeviceTest>,
    /// The machine has a GPU of this vendor.
    pub beside: Option<Vendor>,
}

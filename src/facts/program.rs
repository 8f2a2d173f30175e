//! The program that a check is about, as far as its files tell.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Observed, Sandbox};

/// How one program reaches OpenCL.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct App {
    /// As it was named.
    pub program: String,
    /// The id of its application in the database.
    pub profile: Option<String>,
    /// The words that start it.
    pub command: Vec<String>,
    /// The start script that was followed to the executable.
    pub script: Option<String>,
    /// The file whose libraries were followed: a program, or an extension module of Python's.
    pub executable: Option<String>,
    /// Where a Flatpak, a snap or a file's name gives it. A package's is among the packages' facts.
    pub version: Option<String>,
    pub bits: Option<u8>,
    pub loader: Option<String>,
    /// Its own copies of system libraries, which a runtime would have to share.
    pub bundled: Vec<String>,
    /// All the libraries that it brings with it, in the order in which it loads them.
    pub brought: Vec<String>,
    /// What the program adds to its environment, its RPATH as `LD_LIBRARY_PATH` included.
    pub env: BTreeMap<String, String>,
    /// The variables that its start script sets. One that `env` lacks, it unsets.
    pub set_by_script: Vec<String>,
    /// That script gives it arguments of its own.
    pub gets_arguments: bool,
    /// Among them is the one that switches its OpenCL off.
    pub gets_off_flag: bool,
    /// The `OPENCL_x.y` symbol version that it was linked against.
    pub symbol_version: Option<String>,
    /// None of its files links to a loader, or names one.
    pub shows_no_opencl: bool,
    /// It is an AppImage, whose own libraries cannot be seen.
    pub is_packed: bool,
    pub conda_prefix: Option<String>,
    pub sandbox: Option<Sandbox>,
    /// The unit that it runs in on this machine, and that it was not checked in.
    pub unchecked_service: Option<String>,
    /// Why no probe can stand in for it.
    pub untestable: Option<String>,
    /// Where its settings are, or would be saved.
    pub settings_file: Option<String>,
    /// Only those that its profile names.
    pub settings: Observed<BTreeMap<String, String>>,
    /// Those of its profile's variables that are set.
    pub variables: BTreeMap<String, String>,
}

/// How an application writes its settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SettingsFormat {
    /// Lines of `key=value`.
    KeyValue,
    /// Lines of `(key value)`.
    Lisp,
    /// Elements `<key>value</key>`. cldoctor only reads these.
    Xml,
    /// LibreOffice's, with an item on each line. A key is the item's path and the property's name.
    Xcu,
}

/// One setting in one of a user's files.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct UserSetting {
    pub user: String,
    pub file: String,
    pub format: SettingsFormat,
    pub key: String,
}

/// A library of a program's that defines symbols which a runtime's libraries use too.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Rival {
    pub library: String,
    /// A few of them.
    pub symbols: Vec<String>,
}

/// A library that takes the place of the system's copy, and lacks a symbol that the copy has.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct WrongSupplier {
    pub symbol: String,
    pub library: String,
    pub system_copy: String,
}

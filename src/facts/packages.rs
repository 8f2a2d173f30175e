//! What the package manager knows.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Observed, PciId};

/// The package manager's answers. Whatever is missing was not asked.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Packages {
    pub inventory: Option<Observed<Inventory>>,
    /// A path, or a glob pattern of a file name, to the installed package that owns it.
    pub owners: BTreeMap<String, Option<Package>>,
    pub simulations: Vec<Simulation>,
    /// A package to those that have files missing or altered: itself, or else the ones that it needs.
    pub damaged: BTreeMap<String, Result<Vec<String>, String>>,
    /// The files behind `damaged`, and those that this user may not read.
    pub bad_files: Vec<BadFile>,
}

/// A file that keeps a package from working.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct BadFile {
    /// The package that was verified. The file is its own, or of one that it needs.
    pub needed_by: String,
    pub path: String,
    pub kind: FileFault,
}

/// What is wrong with a package's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileFault {
    Missing,
    Altered,
    /// This user may not read it. It may be a folder.
    Closed,
}

impl Packages {
    pub fn inventory(&self) -> Option<&Inventory> {
        self.inventory.as_ref()?.known()
    }

    pub fn is_installed(&self, name: &str) -> bool {
        self.inventory()
            .is_some_and(|inventory| inventory.installed.contains_key(name))
    }

    pub fn index(&self) -> Option<&PackageIndex> {
        Some(&self.inventory()?.index)
    }

    pub fn owner(&self, file: &str) -> Option<&Package> {
        self.owners.get(file)?.as_ref()
    }

    /// The packages that a reinstallation of `names` is about. One that was not verified yet stands for itself.
    pub fn to_reinstall(&self, names: &[String]) -> Vec<String> {
        let mut packages = BTreeSet::new();
        for name in names {
            match self.damaged.get(name) {
                None => packages.extend([name.clone()]),
                Some(Ok(damaged)) => packages.extend(damaged.clone()),
                Some(Err(_)) => {}
            }
        }
        packages.into_iter().collect()
    }

    /// Why reinstalling `name` is not planned, once it has been verified.
    pub fn why_not_reinstall(&self, name: &str) -> String {
        match self.damaged.get(name) {
            Some(Err(error)) => message!(facts_package_not_verified, name, error),
            _ => message!(facts_package_intact, name),
        }
    }

    pub fn simulation(&self, transaction: &Transaction) -> Option<&Result<Effects, String>> {
        let found = self
            .simulations
            .iter()
            .find(|done| done.transaction == *transaction)?;
        Some(&found.result)
    }
}

/// The installed packages and the configured sources.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Inventory {
    /// Name to version.
    pub installed: BTreeMap<String, String>,
    /// Those that the administrator keeps as they are.
    pub held: BTreeSet<String>,
    /// What is wrong with the package database.
    pub broken: Option<String>,
    /// An earlier `fix` or `undo` left a transaction unfinished.
    pub interrupted: bool,
    /// The packages that it had asked for, and that are not there yet.
    pub cut_off: Vec<String>,
    pub has_lists: bool,
    /// The distribution's own apt sources.
    pub archives: Vec<AptSource>,
    /// This user may not read some file of apt's sources, so `archives` may lack some.
    pub has_unreadable_sources: bool,
    /// The addresses of every configured repository.
    pub repository_urls: Vec<String>,
    /// The ids of the enabled rpm repositories, some of which have no fixed address.
    pub repository_ids: Vec<String>,
    /// apt's sources for the release's backports.
    pub backports: Vec<AptSource>,
    /// dpkg has been told to take packages for 32-bit x86 too.
    pub takes_i386: bool,
    pub index: PackageIndex,
}

/// What the machine's package lists and its own tools say of the recipes' packages.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct PackageIndex {
    /// By the packages' names.
    pub offers: BTreeMap<String, Offer>,
    /// On apt, what follows `linux-image-` in the metapackage that keeps the kernel up to date.
    pub kernel_series: Option<String>,
    /// The package that `ubuntu-drivers` recommends.
    pub recommended: Option<String>,
    /// This run has just fetched the lists.
    pub is_fresh: bool,
}

/// The version of a package that an installation would take.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Offer {
    pub version: String,
    /// The kernel packages that it needs.
    pub kernel_needs: Vec<String>,
    /// Those of this machine's GPUs that it says it drives.
    pub drives: Vec<PciId>,
    pub support: Option<BranchSupport>,
    pub prefers_open: Option<bool>,
    /// Patterns of all the hardware that it drives, from which `drives` is worked out.
    #[serde(skip)]
    pub modaliases: Vec<String>,
}

/// How NVIDIA maintains a branch, in the words of Ubuntu's `Support` field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
pub enum BranchSupport {
    #[strum(serialize = "PB")]
    Production,
    #[strum(serialize = "LTSB")]
    LongTerm,
    #[strum(serialize = "NFB")]
    NewFeatures,
    Legacy,
}

/// One suite at one address in apt's sources.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
pub struct AptSource {
    pub uri: String,
    pub suite: String,
    pub components: Vec<String>,
    pub signed_by: Option<String>,
    /// Other options that hold for the whole suite, by their deb822 names.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, String>,
    /// Not every user may read the file that it stands in.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
}

/// An installed package.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Package {
    pub name: String,
    pub version: String,
}

/// A request to install packages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
pub struct Transaction {
    pub packages: Vec<String>,
    pub reinstall: bool,
    /// The apt suite to take them from, such as `trixie-backports`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suite: Option<String>,
}

/// What the package manager said that a transaction would do.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Simulation {
    pub transaction: Transaction,
    pub result: Result<Effects, String>,
}

/// The packages that a transaction changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
pub struct Effects {
    pub installs: Vec<String>,
    pub upgrades: Vec<String>,
    pub removes: Vec<String>,
    /// Those of `removes` that no configured source has, so that they could not be installed again.
    pub lost: Vec<String>,
    /// The version that each of `installs` and `upgrades` gets.
    pub versions: BTreeMap<String, String>,
    /// On apt, the archives that have that version.
    pub origins: BTreeMap<String, Vec<String>>,
    /// Known to a plan's simulation, which is made for the user to see.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<InstallSize>,
}

/// The bytes that an installation takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct InstallSize {
    pub download: u64,
    /// dnf 4 does not tell where packages are upgraded or removed too.
    pub disk: Option<u64>,
}

/// One package as the package database has it. Receipts hold this type too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
pub struct PackageState {
    pub version: String,
    pub status: PackageStatus,
    /// Somebody asked for it by name, so it is not there only as a dependency.
    pub manual: bool,
    pub held: bool,
    /// When its files were last put in place.
    pub installed_at: Option<jiff::Timestamp>,
}

/// By the packages' names.
pub type PackageStates = BTreeMap<String, PackageState>;

/// How much of a package is installed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PackageStatus {
    #[default]
    Installed,
    /// Its installation or its removal stopped half-way.
    Unfinished,
    /// It is gone but for its configuration.
    ConfigOnly,
}

impl PackageState {
    pub fn is_present(&self) -> bool {
        self.status != PackageStatus::ConfigOnly
    }
}

/// A name that no package manager can take for an option, a file, a pattern or a removal.
pub fn is_package_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+-._:".contains(c))
        && ![".deb", ".rpm", "-"]
            .iter()
            .any(|ending| name.ends_with(ending))
}

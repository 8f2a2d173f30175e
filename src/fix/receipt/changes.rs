//! The kinds of change that a receipt records. The action that makes one also says how to revert it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::PackageChange;
use crate::facts::{RegistryEdit, RegistryValue, UserSetting};
use crate::system::files::Rights;
use crate::system::settings::SettingState;

/// One thing that a fix did to the machine.
#[derive(Clone, Debug, Deserialize, Serialize, derive_more::From)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Change {
    Folder(FolderMade),
    File(FileWritten),
    Claimed(FileClaimed),
    Moved(FileMoved),
    Mode(ModeWidened),
    Group(GroupJoined),
    NodesShared(NodesShared),
    UvmLoaded(UvmLoaded),
    LinkerUpdated(LinkerUpdated),
    SigningKey(KeyMade),
    KeyQueued(KeyQueued),
    RpmKey(RpmKeyImported),
    Vendors(RegistryEdited),
    Winget(WingetInstalled),
    FabricManager(FabricManagerEnabled),
    ProfileFiles(ProfileFiles),
    Packages(PackageChange),
    I386(I386Added),
    Setting(SettingChanged),
    UnitsReloaded(UnitsReloaded),
    Extension(ExtensionInstalled),
    Plug(PlugConnected),
}

/// A folder was created.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct FolderMade {
    pub path: String,
}

/// A file was created or replaced.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct FileWritten {
    pub path: String,
    pub before: Before,
    /// Of the new content, if that is public.
    pub sha256: Option<String>,
    /// A copy of the new content, if that is private: a checksum would let others test their guesses at a password.
    #[serde(default)]
    pub private_copy: Option<String>,
    /// The time that the file was given. With another, the same content is somebody else's, such as a package's.
    #[serde(default)]
    pub modified: Option<jiff::Timestamp>,
}

/// An ICD file that belonged to no package, until one that was installed claimed its name.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct FileClaimed {
    pub path: String,
    pub copy: String,
}

/// What was in a file's place.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Before {
    Nothing,
    /// A file, of which `copy` has the content, owner, mode and time.
    Kept {
        copy: String,
    },
    /// A file, as format 1 kept it.
    File {
        base64: String,
        mode: u32,
    },
    Link {
        target: String,
        #[serde(default)]
        rights: Rights,
    },
}

/// A file was renamed.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct FileMoved {
    pub from: String,
    pub to: String,
    /// Format 1 renamed a file that was at `to` already, to `to.~1~` or the next such name.
    #[serde(default)]
    pub made_backup: bool,
}

/// A file's permissions were widened from the mode `before`.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct ModeWidened {
    pub path: String,
    pub before: u32,
}

/// A user was added to a group.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct GroupJoined {
    pub user: String,
    pub group: String,
}

/// udev gave the GPU's device nodes to the group `render`.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct NodesShared {}

/// NVIDIA's `nvidia-uvm` module was loaded.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct UvmLoaded {}

/// The dynamic linker's cache was rebuilt.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct LinkerUpdated {
    pub added_a_folder: bool,
}

/// A key for signing kernel drivers was made, with its certificate.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct KeyMade {
    pub key: String,
    pub certificate: String,
    /// The certificate's, once it has been made.
    pub sha256: Option<String>,
    /// Where the two paths are links, the files that they lead to.
    #[serde(default)]
    pub linked: Vec<String>,
}

/// A certificate was queued for enrolment with Secure Boot at the next boot.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct KeyQueued {
    pub certificate: String,
    /// Somebody else's key was waiting too. The queue has one password, which then became ours.
    #[serde(default)]
    pub joined_others: bool,
}

/// A repository's key was imported into rpm's database.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct RpmKeyImported {
    pub fingerprint: String,
}

/// An ICD's entry in the Windows registry was changed.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct RegistryEdited {
    pub edit: RegistryEdit,
    pub before: RegistryValue,
}

/// winget installed a package.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct WingetInstalled {
    pub id: String,
}

/// The service of NVIDIA's Fabric Manager was enabled.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct FabricManagerEnabled {}

/// The files that a distribution's driver manager made or changed, each with a fingerprint.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct ProfileFiles {
    pub before: BTreeMap<String, String>,
    /// `None` until it has ended.
    pub after: Option<BTreeMap<String, String>>,
}

/// dpkg was told to take packages for 32-bit x86.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct I386Added {}

/// One key in a user's file was changed.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct SettingChanged {
    pub setting: UserSetting,
    pub before: SettingState,
    /// `None` until the program that changes it has ended.
    pub after: Option<String>,
    /// They must not be running while it is changed.
    pub programs: Vec<String>,
}

/// systemd read its units again, for the sake of this one.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct UnitsReloaded {
    pub unit: String,
}

/// An extension was installed with Flatpak.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct ExtensionInstalled {
    /// `None` for the system's installation.
    pub user: Option<String>,
    pub extension: String,
}

/// A snap's plug was connected.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct PlugConnected {
    pub plug: String,
}

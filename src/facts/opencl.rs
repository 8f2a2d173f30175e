//! The files that make up OpenCL: loaders, ICD files and libraries.

use serde::{Deserialize, Serialize};

use super::Observed;

/// A shared library or DLL on disk.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Library {
    pub path: String,
    /// With links resolved.
    pub real_path: String,
    /// The dynamic linker finds this very file under its bare name.
    pub on_search_path: bool,
    /// `None` for a file that is no library.
    pub bits: Option<u8>,
    /// Root owns it and every folder above it, and nobody else can write there.
    pub trusted: bool,
}

/// A library that the dynamic linker could not open, with the copies that a search turned up.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct LostLibrary {
    /// The name that was asked for, or a glob pattern of it.
    pub file: String,
    pub copies: Vec<LibraryCopy>,
}

/// A file that would do for a [`LostLibrary`].
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct LibraryCopy {
    pub library: Library,
    /// The file itself, or the folder above it, that this user may not open.
    pub closed_at: Option<String>,
    /// `ldconfig` reads its folder, so only the linker's cache or a link is out of date.
    pub in_linker_folder: bool,
    /// Every program could be given its folder: root alone controls that, and it holds no
    /// library that the system has too.
    pub can_be_shared: bool,
}

/// One copy of the library that programs call, and that finds the runtimes.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Loader {
    pub library: Library,
    pub in_use: bool,
    pub kind: LoaderKind,
    /// The vendor folder that is compiled into it.
    pub folder: Option<String>,
    /// The newest `OPENCL_x.y` symbol version that it defines.
    pub symbol_version: Option<String>,
}

/// Which implementation a loader is. They read ICD files by different rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum LoaderKind {
    OclIcd,
    /// Khronos's, or a vendor's build of it.
    Khronos,
    #[default]
    Unknown,
}

/// A folder of ICD files, such as `/etc/OpenCL/vendors`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct VendorFolder {
    pub path: String,
    /// Every entry, whatever its name, those of sub-folders included.
    pub files: Observed<Vec<IcdFile>>,
}

/// One entry of a vendor folder. A sound one names an ICD on its first line.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct IcdFile {
    pub path: String,
    pub kind: FileKind,
    /// The bytes as a loader takes them, not decoded.
    pub content: Observed<String>,
    /// The bytes with the invisible ones spelled out.
    pub shown: String,
    /// The library that its author meant.
    pub named: Option<String>,
    pub library: Option<Library>,
    /// This user may not read that library, which may be sound for others.
    pub library_is_closed: bool,
}

/// What an entry of a vendor folder is on disk.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileKind {
    #[default]
    Regular,
    /// A link, with the target that does not exist.
    Dangling(String),
    Folder,
    /// A device, socket or FIFO.
    Special,
    Oversized,
}

/// Where PoCL keeps compiled kernels, and what keeps it from that.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct CacheFolder {
    pub path: String,
    pub problem: Option<String>,
}

//! What there is for building a C program that uses OpenCL.

use serde::{Deserialize, Serialize};

/// What `--dev` has seen.
#[derive(Clone, Debug, Default, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Development {
    pub compiler: Piece,
    /// The variable `CC` named the compiler.
    pub compiler_is_chosen: bool,
    pub headers: Piece,
    pub link_library: Piece,
    /// Looked for on Linux only.
    pub pkg_config: Option<Piece>,
    pub cmake: Piece,
    /// On Windows, where no compiler finds OpenCL by itself. The trials use the first.
    pub sdks: Vec<Sdk>,
}

/// One of the things that building needs.
#[derive(Clone, Debug, Default, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Piece {
    pub state: PieceState,
    pub path: Option<String>,
    /// The lines of a failed trial that tell why.
    pub log: Vec<String>,
}

/// How a piece fared.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum PieceState {
    /// A trial with it succeeded.
    Works,
    /// Its file is there, and it could not be tried.
    Found,
    #[default]
    Missing,
    /// A trial with it failed.
    Fails,
}

/// A folder with OpenCL's headers and link library.
#[derive(Clone, Debug, Default, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Sdk {
    pub name: String,
    /// The folder that holds `CL`.
    pub include: String,
    /// The link library's file.
    pub library: String,
}

impl Piece {
    pub fn is_usable(&self) -> bool {
        matches!(self.state, PieceState::Works | PieceState::Found)
    }
}

impl Development {
    pub fn can_build(&self) -> bool {
        self.compiler.is_usable() && self.has_opencl_files()
    }

    pub fn has_opencl_files(&self) -> bool {
        self.headers.is_usable() && self.link_library.is_usable()
    }
}

impl Sdk {
    /// What tells CMake's `find_package(OpenCL)` of it. CMake takes forward slashes everywhere.
    pub fn cmake_options(&self) -> [String; 2] {
        [
            format!("-DOpenCL_INCLUDE_DIR={}", self.include.replace('\\', "/")),
            format!("-DOpenCL_LIBRARY={}", self.library.replace('\\', "/")),
        ]
    }
}

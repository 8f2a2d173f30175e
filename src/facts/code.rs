//! The list of finding codes.

use serde::{Deserialize, Serialize};

/// A finding code. Its kebab-case name is part of the public contract: never rename one.
///
/// A report lists findings of equal severity in this order.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Deserialize,
    Serialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    GpuNotAllotted,
    NoVendorRuntime,
    FirmwareOrTopology,
    GpuSwitchedOff,
    GpuPartitioned,
    KernelDriverNotBound,
    SecureBootBlocksModule,
    NvidiaVersionMismatch,
    NvidiaUvmUnavailable,
    FabricManagerMissing,
    DeviceNodeMissing,
    DeviceNodePermission,
    ConfinedProcess,
    RuntimeNotInstalled,
    GpuUnsupportedByRuntime,
    RuntimeVersionSkew,
    VendorDependencyMissing,
    ShadowedDependency,
    LibraryClash,
    RuntimeFileDamaged,
    RuntimeFileClosed,
    RuntimeCrashed,
    RuntimeHung,
    RuntimeSlow,
    RuntimeFailsAtExit,
    RuntimeConflict,
    RusticlNotEnabled,
    CacheDirUnusable,
    IcdNotRegistered,
    IcdFileUnreadable,
    IcdFileMalformed,
    IcdPathUnresolvable,
    DuplicateIcd,
    BitnessMismatch,
    LoaderMissing,
    LoaderShadowed,
    VendorDirMismatch,
    EnvVarInterferes,
    SessionInterferes,
    PlatformWithoutDevices,
    KernelCompilerIncomplete,
    PoclUnknownCpu,
    WrongResult,
    SmokeKernelFailed,
    MemoryErrors,
    TransferCorrupt,
    InexactFunction,
    HardwareErrors,
    HealthTestFailed,
    LinkDegraded,
    SlowerThanExpected,
    MemoryPartlyTested,
    AppWithoutOpencl,
    AppRefusesDevice,
    AppSettingOff,
    AppNeedsDeviceChoice,
    ServiceNotRestarted,
    CCompilerMissing,
    DevelopmentFilesMissing,
    BuildToolMissing,
    WorksOnlyForRoot,
    NoImageSupport,
    NoDoublePrecision,
    EmptyPlatform,
    GpuNotFirst,
    NotTested,
    RequirementUnmet,
}

/// One link of the chain that leads from a GPU to a kernel that ran. Each is a row of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    KernelDriver,
    DeviceAccess,
    Runtime,
    Registration,
    Loader,
    SmokeKernel,
}

impl Code {
    /// `fix` repairs errors, and leaves untidiness alone, except for these codes.
    pub fn is_repaired_as_a_warning(self) -> bool {
        // A duplicate crashes some programs, and an application or the build tools were asked about by name.
        matches!(
            self,
            Self::DuplicateIcd | Self::AppSettingOff | Self::BuildToolMissing
        )
    }

    /// Whether it says only what a probe ran into, which many causes can bring about.
    pub fn is_symptom(self) -> bool {
        matches!(
            self,
            Self::RuntimeCrashed
                | Self::RuntimeHung
                | Self::RuntimeFailsAtExit
                | Self::RuntimeConflict
                | Self::PlatformWithoutDevices
                | Self::SmokeKernelFailed
        )
    }

    /// The link that a finding with this code shows as broken.
    pub fn link(self) -> Link {
        match self {
            Self::GpuNotAllotted
            | Self::NoVendorRuntime
            | Self::FirmwareOrTopology
            | Self::GpuSwitchedOff
            | Self::GpuPartitioned
            | Self::KernelDriverNotBound
            | Self::SecureBootBlocksModule
            | Self::NvidiaVersionMismatch
            | Self::FabricManagerMissing => Link::KernelDriver,
            Self::NvidiaUvmUnavailable
            | Self::DeviceNodeMissing
            | Self::DeviceNodePermission
            | Self::ConfinedProcess => Link::DeviceAccess,
            Self::RuntimeNotInstalled
            | Self::GpuUnsupportedByRuntime
            | Self::RuntimeVersionSkew
            | Self::VendorDependencyMissing
            | Self::ShadowedDependency
            | Self::LibraryClash
            | Self::RuntimeFileDamaged
            | Self::RuntimeFileClosed
            | Self::RuntimeSlow
            | Self::RuntimeFailsAtExit
            | Self::RuntimeCrashed
            | Self::RuntimeHung
            | Self::RuntimeConflict
            | Self::RusticlNotEnabled
            | Self::CacheDirUnusable
            | Self::PlatformWithoutDevices => Link::Runtime,
            Self::IcdNotRegistered
            | Self::IcdFileUnreadable
            | Self::IcdFileMalformed
            | Self::IcdPathUnresolvable
            | Self::DuplicateIcd
            | Self::BitnessMismatch => Link::Registration,
            Self::LoaderMissing
            | Self::LoaderShadowed
            | Self::VendorDirMismatch
            | Self::EnvVarInterferes
            | Self::SessionInterferes => Link::Loader,
            Self::KernelCompilerIncomplete
            | Self::PoclUnknownCpu
            | Self::WrongResult
            | Self::SmokeKernelFailed
            | Self::MemoryErrors
            | Self::TransferCorrupt
            | Self::InexactFunction
            | Self::HardwareErrors
            | Self::HealthTestFailed
            | Self::LinkDegraded
            | Self::SlowerThanExpected
            | Self::MemoryPartlyTested
            | Self::AppWithoutOpencl
            | Self::AppRefusesDevice
            | Self::AppSettingOff
            | Self::AppNeedsDeviceChoice
            | Self::ServiceNotRestarted
            | Self::CCompilerMissing
            | Self::DevelopmentFilesMissing
            | Self::BuildToolMissing
            | Self::WorksOnlyForRoot
            | Self::EmptyPlatform
            | Self::GpuNotFirst
            | Self::NoImageSupport
            | Self::NoDoublePrecision
            | Self::NotTested
            | Self::RequirementUnmet => Link::SmokeKernel,
        }
    }
}

//! Each cause of broken OpenCL: made on a machine, named by `check`, and where possible cured by `fix`.

mod access;
mod applications;
mod boards;
mod bug_reports;
mod commands;
mod detection;
mod differences;
mod differential;
mod health;
mod icd_files;
mod kernel;
mod lost_libraries;
mod misbehaving;
mod mixtures;
mod other_users;
mod programs;
mod runtimes;
mod slowness;
mod surroundings;
mod untidy;

use std::collections::BTreeSet;

use crate::support::*;

const LIB: &str = "/usr/lib/x86_64-linux-gnu";
const VENDORS: &str = "/etc/OpenCL/vendors";
const SLOT: &str = "0000:03:00.0";
const NVIDIA_VERSION: &str = "550.163.01";

impl Run {
    #[track_caller]
    fn has(self, severity: &str, codes: &[&str]) -> Self {
        let report = self.json();
        let findings = report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|found| found["severity"] == severity);
        let found: BTreeSet<_> = findings
            .map(|found| found["code"].as_str().unwrap())
            .collect();
        assert!(
            found == codes.iter().copied().collect(),
            "expected {severity}s {codes:?}, not {found:?}\n{self}"
        );
        self
    }

    /// Not ready, with exactly these errors.
    #[track_caller]
    fn blames(self, codes: &[&str]) -> Self {
        self.has("error", codes).exits(1)
    }

    /// Ready, with exactly these warnings.
    #[track_caller]
    fn warns(self, codes: &[&str]) -> Self {
        self.has("error", &[]).has("warning", codes).exits(0)
    }

    #[track_caller]
    fn ready(self) -> Self {
        self.warns(&[])
    }

    #[track_caller]
    fn statuses(self, expected: &[&str]) -> Self {
        let report = self.json();
        let statuses: Vec<_> = report["gpus"]
            .as_array()
            .unwrap()
            .iter()
            .map(|gpu| &gpu["status"])
            .collect();
        assert!(statuses == expected, "expected {expected:?}\n{self}");
        self
    }
}

impl Machine {
    fn loader_only() -> Self {
        Self::with(13, &[Layer::Loader])
    }

    fn pocl() -> Self {
        Self::with(13, &[Layer::Pocl])
    }

    /// With a healthy stand-in for a CPU runtime.
    fn stub_cpu() -> Self {
        let m = Self::loader_only();
        m.driver(Stub::new("libgood.so").platform("Good").cpu("Good CPU"));
        m
    }

    fn check(&self) -> Run {
        self.check_with("", "")
    }

    /// As the ordinary user, with these variables and flags.
    fn check_with(&self, variables: &str, flags: &str) -> Run {
        self.user(&format!("{variables} cldoctor check --format json {flags}"))
    }

    /// `fix` ends with `status` and leaves a machine that is ready at the next login; `undo` restores it.
    #[track_caller]
    fn cures(&self, flags: &str, status: i32) {
        let before = self.snapshot();
        self.root(&format!("SUDO_USER=tester cldoctor fix --yes {flags}"))
            .exits(status);
        self.user("sh -lc 'cldoctor check --format json'")
            .has("error", &[])
            .exits(0);
        self.root("cldoctor undo --yes").exits(0);
        // usermod and gpasswd keep backups of their own.
        let changes: Vec<_> = self
            .changes_since(&before)
            .into_iter()
            .filter(|it| !it.contains("/etc/group-") && !it.contains("shadow-"))
            .collect();
        assert!(changes.is_empty(), "undo left {changes:#?}");
    }

    /// A stand-in for NVIDIA's driver with its compiler, laid out as the real one is.
    fn nvidia_driver(&self, version: &str, stub: impl FnOnce(Stub) -> Stub) {
        for name in ["libnvidia-nvvm.so.4", "libnvidia-ptxjitcompiler.so.1"] {
            self.compile(Elf::library(&format!("{LIB}/{name}"), ""));
        }
        let base = Stub::new("libnvidia-opencl.so.1")
            .platform("NVIDIA CUDA")
            .icd_file("nvidia.icd")
            .driver_version(version);
        self.driver(stub(base));
        self.sh(&format!(
            "cd {LIB}; mv libnvidia-opencl.so.1 libnvidia-opencl.so.{version}; ldconfig"
        ));
    }

    /// An RTX 3080 whose driver has the needs of the real one.
    fn geforce(stub: impl FnOnce(Stub) -> Stub) -> Self {
        let m = Self::loader_only();
        m.gpu(Gpu::pci(SLOT, "10de:2206").nvidia(NVIDIA_VERSION));
        m.nvidia_driver(NVIDIA_VERSION, |it| {
            stub(it.gpu("NVIDIA GeForce RTX 3080", 0x10de, Some(SLOT)))
                .requires(Need::Node("/dev/nvidia-uvm"), Otherwise::NoPlatform)
                .requires(Need::Mask("CUDA_VISIBLE_DEVICES"), Otherwise::NoPlatform)
                .requires(Need::Library("libnvidia-nvvm.so.4"), Otherwise::BuildFails)
        });
        m
    }

    /// An RX 6800 with a stand-in for ROCm. The user is not in the group of its nodes.
    fn radeon() -> Self {
        let m = Self::loader_only();
        m.gpu(Gpu::pci(SLOT, "1002:73bf").driver("amdgpu"));
        m.compile(Elf::library(&format!("{LIB}/libamd_comgr.so.2"), ""));
        m.driver(
            Stub::new("libamdocl64.so")
                .platform("AMD Accelerated Parallel Processing")
                .gpu("gfx1030", 0x1002, Some(SLOT))
                .requires(Need::Node("/dev/kfd"), Otherwise::NoDevices)
                .requires(Need::Node("/dev/dri/renderD128"), Otherwise::NoDevices)
                .requires(Need::Library("libamd_comgr.so.2"), Otherwise::NoDevices),
        );
        m
    }

    /// An Iris Xe with a stand-in for Intel's runtime, which lacks its compiler's libraries so far.
    fn iris_without_compiler(stub: impl FnOnce(Stub) -> Stub) -> Self {
        let m = Self::loader_only();
        m.gpu(Gpu::pci(SLOT, "8086:9a49").driver("i915"));
        m.join_render();
        let runtime = Stub::new("libigdrcl.so")
            .folder(&format!("{LIB}/intel-opencl"))
            .platform("Intel(R) OpenCL Graphics")
            .driver_version("25.05.32567")
            .gpu("Iris Xe", 0x8086, Some(SLOT));
        m.driver(stub(runtime));
        m
    }

    fn join_render(&self) {
        self.sh("usermod -aG render tester");
    }
}

//! Healthy machines that look suspicious must be ready, with no error.

use super::*;

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_slurm_job_with_one_of_eight_gpus_is_ready() {
    let m = Machine::loader_only();
    let slots: Vec<_> = (1..=8).map(|bus| format!("0000:0{bus}:00.0")).collect();
    slots.iter().for_each(|slot| {
        m.gpu(
            Gpu::pci(slot, "10de:2330")
                .class(0x030200)
                .nvidia(NVIDIA_VERSION),
        )
    });
    m.nvidia_driver(NVIDIA_VERSION, |stub| {
        let stub = slots.iter().fold(stub, |stub, slot| {
            stub.gpu("NVIDIA H100", 0x10de, Some(slot))
        });
        stub.requires(Need::Mask("CUDA_VISIBLE_DEVICES"), Otherwise::NoPlatform)
    });
    let mut expected = ["not-allotted"; 8];
    expected[2] = "working";
    m.check_with(
        "SLURM_JOB_ID=7 CUDA_VISIBLE_DEVICES=2",
        "--require all-gpus",
    )
    .ready()
    .statuses(&expected);
    assert!(m.kernel_runs().iter().all(|slot| *slot == slots[2]));
    m.check_with("SLURM_JOB_ID=7 CUDA_VISIBLE_DEVICES=", "--require gpu")
        .blames(&["gpu-not-allotted", "requirement-unmet"]);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn leftovers_and_idle_hardware_raise_no_error() {
    let m = Machine::with(13, &[Layer::Pocl, Layer::Rusticl]);
    m.gpu(Gpu::pci("0000:02:00.0", "1a03:2000").driver("ast"));
    m.gpu(Gpu::pci(SLOT, "10de:2206").driver("vfio-pci"));
    m.compile(Elf::library("/usr/lib32/libpocl.so.2", "").bits32());
    m.sh(&format!(
        "cd {VENDORS}; echo /usr/lib32/libpocl.so.2 >pocl32.icd; cp pocl.icd pocl.icd.dpkg-old; echo notes >README
         echo /opt/rocm-5.4.3/lib/libamdocl64.so >amdocl64.icd"
    ));
    m.check_with("LANG=de_DE.UTF-8 LC_ALL=tr_TR.ISO-8859-9", "")
        .ready()
        .statuses(&["unsupported", "not-allotted"]);
    assert_eq!(
        m.user("cldoctor fix --dry-run --format json")
            .exits(0)
            .json()["steps"],
        serde_json::json!([])
    );
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_driver_for_a_gpu_that_is_not_there_is_harmless() {
    let m = Machine::with(13, &[Layer::Nvidia]);
    m.driver(Stub::new("libgood.so").cpu("Good CPU"));
    m.check().ready();
    m.sh(&format!("rm {VENDORS}/good.icd {LIB}/libgood.so"));
    m.check().blames(&["runtime-not-installed"]).says("PoCL");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_ready_report_is_short_and_still_helps() {
    let m = Machine::geforce(|stub| stub);
    let run = m
        .user("cldoctor")
        .exits(0)
        .says("cldoctor build FILE")
        .lacks("check --dev");
    assert!(run.stdout.lines().count() <= 8, "{run}");
    m.user("cldoctor check --verbose")
        .exits(0)
        .says("cldoctor check --dev")
        .says("nvidia.icd");
}

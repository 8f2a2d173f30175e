//! Where the obvious advice is wrong.

use super::{assert_has, best, json, ranking, recommend, text};

const KEPLER: &str = "10de:1180";
const PASCAL: &str = "10de:1c03";
const ADA: &str = "10de:2684";
const BLACKWELL: &str = "10de:2b85";

#[test]
fn intels_newest_runtime_drops_gen8_to_gen11() {
    let generations = ["8086:1616", "8086:5916", "8086:8a52"];
    assert_eq!(
        best(&generations, "ubuntu:26.04", &[]),
        ["ubuntu-26.04-intel-neo-legacy"; 3]
    );
    assert_eq!(best(&generations, "fedora:44", &[]), ["fedora-rusticl"; 3]);
    assert_eq!(
        best(&generations, "debian:12", &[]),
        ["debian-12-intel-neo"; 3]
    );
}

#[test]
fn debian_13_has_no_intel_package() {
    let recipes = best(&["8086:5916", "8086:56a0"], "debian:13", &[]);
    assert_eq!(
        recipes,
        ["deb-intel-neo-legacy-download", "deb-intel-neo-download"]
    );
    assert_has(
        &text("8086:56a0", "debian:13"),
        &["--allow new-source", "sha256 ", "have not tried this way"],
    );
}

#[test]
fn rocm_drops_polaris() {
    let parts = [
        "1. Mesa Rusticl",
        "Not ROCm: this GPU needs a version before 6.0",
        "RUSTICL_ENABLE=radeonsi",
    ];
    assert_has(&text("Radeon RX 580", "arch"), &parts);
}

#[test]
fn debian_13s_rocm_predates_rdna_4_and_removes_the_other_runtimes() {
    assert_eq!(
        best(&["1002:73bf", "1002:7550"], "debian:13", &[]),
        ["debian-13-rocm", "debian-13-rocm-vendor"]
    );
    assert_has(
        &text("1002:73bf", "debian:13"),
        &["cannot be installed beside mesa-opencl-icd or pocl-opencl-icd"],
    );
}

#[test]
fn kepler_ends_at_470() {
    assert_eq!(best(&[KEPLER], "debian:12", &[]), ["debian-12-nvidia-470"]);
    assert_has(
        &text(KEPLER, "debian:13"),
        &["1. PoCL", "Debian 12 is the last release that has one"],
    );
}

#[test]
fn pascal_ends_at_580_with_the_proprietary_module() {
    assert_eq!(best(&[PASCAL], "ubuntu:26.04", &[]), ["ubuntu-nvidia-580"]);
    assert_eq!(best(&[PASCAL], "fedora:45", &[]), ["fedora-nvidia-580"]);
    assert_eq!(best(&[PASCAL], "debian:13", &[]), ["debian-13-nvidia-550"]);
    assert_has(
        &text(PASCAL, "arch"),
        &["nvidia-580xx-dkms", "from the AUR"],
    );
}

#[test]
fn blackwell_needs_an_open_module_newer_than_debians() {
    assert_eq!(
        best(&[BLACKWELL], "debian:13", &[]),
        ["debian-13-nvidia-vendor"]
    );
    assert_eq!(
        best(&[BLACKWELL], "ubuntu:24.04", &[]),
        ["ubuntu-nvidia-595-open"]
    );
    assert_has(
        &text(BLACKWELL, "debian:13"),
        &["Add NVIDIA's CUDA repository", "a reboot is needed"],
    );
}

#[test]
fn all_nvidia_cards_of_a_machine_get_one_driver() {
    assert_eq!(best(&[ADA], "fedora:45", &[]), ["fedora-nvidia"]);
    assert_eq!(
        best(&[ADA, PASCAL], "fedora:45", &[]),
        ["fedora-nvidia-580"; 2]
    );
    assert_eq!(
        best(&[KEPLER, PASCAL], "ubuntu:22.04", &[]),
        ["ubuntu-nvidia-470"; 2]
    );

    assert_eq!(
        best(&[PASCAL, BLACKWELL], "ubuntu:24.04", &[]),
        ["", "ubuntu-nvidia-595-open"]
    );
    let both = recommend(&[PASCAL, BLACKWELL], "ubuntu:24.04", &[]).succeeds();
    assert_has(
        &both,
        &[
            "none serves both this card and the newer one",
            "GTX 1060 6GB will not work",
        ],
    );
}

#[test]
fn the_architecture_limits_the_choice() {
    let arm = ["--arch", "aarch64"];
    assert_eq!(
        best(&["10de:2342"], "debian:12", &arm),
        ["debian-12-nvidia-535-open"]
    );
    let answer = json(&["1002:7550"], "debian:13", &arm);
    assert_eq!(
        ranking(&answer["recommendations"][0]),
        ["debian-13-rusticl"]
    );
    assert!(!answer.to_string().contains("intel-cpu"), "{answer:#}");
}

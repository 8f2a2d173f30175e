//! The examples in `packaging/docker`, built by buildah on a base image made of the machine's own root.

use std::fs;

use crate::support::{Layer, Machine};

const BUILD: &str =
    "buildah bud --isolation chroot --layers --pull-never --tag built --file /Dockerfile /context";

fn dockerfile(vendor: &str) -> String {
    fs::read_to_string(format!(
        "{}/packaging/docker/{vendor}.Dockerfile",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

/// A machine with the vendor's example in /Dockerfile, and a local image under the name of its base.
fn builder(release: u32, vendor: &str) -> Machine {
    let m = Machine::with(release, &[Layer::Packages(&["buildah", "netavark"])]);
    m.write("/Dockerfile", dockerfile(vendor));
    m.write(
        "/etc/containers/storage.conf",
        "[storage]\ndriver = 'overlay'\ngraphroot = '/run/images'\nrunroot = '/run/containers'\n",
    );
    // By default buildah asks for higher limits than a host may grant.
    m.write(
        "/etc/containers/containers.conf",
        "[containers]\ndefault_ulimits = ['nofile=4096', 'nproc=4096']\n",
    );
    m.sh(&format!(
        "mkdir /context; mv /usr/local/bin/cldoctor /context/
        base=$(buildah from scratch)
        tar -C / -c --one-file-system --exclude ./context --exclude './var/lib/apt/lists/*' \
            --exclude './var/cache/apt/*.bin' --exclude ./usr/bin/buildah . | tar -C $(buildah mount $base) -x
        buildah config --env PATH=$PATH $base
        buildah commit --rm $base debian:{release}-slim"
    ));
    m
}

/// A shell line that runs the built image's own command.
const START: &str = "buildah run --isolation chroot $(buildah from built) -- \
    $(buildah inspect --type image --format '{{range .OCIv1.Config.Cmd}}{{.}} {{end}}' built)";

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_the_cpu_image_computes_and_does_not_build_without_its_icd_file() {
    let m = builder(13, "cpu");
    m.root(BUILD).exits(0);
    assert_eq!(
        m.root(&format!("{START} --format json")).exits(0).json()["devices"][0]["smoke"]["status"],
        "passed"
    );

    let careless =
        dockerfile("cpu").replace("# Add your own", "RUN rm /etc/OpenCL/vendors/pocl.icd\n#");
    m.write("/Dockerfile", careless);
    m.root(BUILD).exits(1).says("error[icd-not-registered]");
}

#[track_caller]
fn assert_builds_but_needs_a_gpu(release: u32, vendor: &str, flags: &str) {
    let m = builder(release, vendor);
    m.root(BUILD)
        .exits(0)
        .says(flags)
        .says("o kernel ran on a GPU");
    assert!(dockerfile(vendor).contains(flags));
    m.root(START).exits(1).says("Not ready");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn the_nvidia_image_builds() {
    assert_builds_but_needs_a_gpu(13, "nvidia", "--gpus all");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_the_amd_image_builds() {
    assert_builds_but_needs_a_gpu(13, "amd", "--device /dev/kfd --device /dev/dri");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_the_intel_image_builds() {
    assert_builds_but_needs_a_gpu(12, "intel", "--device /dev/dri");
}

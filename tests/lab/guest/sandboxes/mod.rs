//! Real systemd units, Flatpak, snapd, Podman and Docker. The oracle is `smoke`, run inside each.

use serde_json::Value;

use super::image::Disks;
use super::qemu::{self, Guest};
use crate::support::{Run, quote};

/// Emulation is slow.
const CLDOCTOR: &str = "cldoctor --timeout 400";
const REGISTER_NVIDIA: &str = "mkdir /srv/pocl; mv /etc/OpenCL/vendors/pocl.icd /srv/pocl/
    echo /srv/stubs/libnvidia-opencl.so.1 >/etc/OpenCL/vendors/nvidia.icd";
const ON_POCL: &str = "Environment=OCL_ICD_VENDORS=/srv/pocl";

impl Guest<'_> {
    fn set_up(&mut self, scripts: &[(&str, &str)]) {
        self.root(REGISTER_NVIDIA).exits(0);
        let small_root = ("small_root.sh", include_str!("small_root.sh"));
        for (name, script) in scripts.iter().chain([&small_root]) {
            let save = format!(
                "printf %s {} | install /dev/stdin /usr/local/bin/{name}",
                quote(script)
            );
            self.root(&save).exits(0);
        }
    }

    fn add_service(&mut self, name: &str, lines: &[&str]) {
        let unit = format!(
            "[Service]\nType=oneshot\nExecStart=/usr/local/bin/smoke\n{}\n",
            lines.join("\n")
        );
        let save = format!(
            "printf %s {} >/etc/systemd/system/{name}.service",
            quote(&unit)
        );
        self.root(&format!("{save}; systemctl daemon-reload"))
            .exits(0);
    }
}

fn check(flags: &str) -> String {
    format!("{CLDOCTOR} check --format json {flags}")
}

/// The remedy of the first finding.
fn remedy(run: &Run) -> Value {
    run.json()["findings"][0]["remedy"].clone()
}

#[test]
#[ignore = "needs the lab: run tests/run slow_"]
fn slow_services_get_their_programs_verdict_and_the_drop_in_cures_them() {
    let host = qemu::host(Disks::Sandboxes);
    let guest = &mut Guest::boot(&host);
    guest.set_up(&[]);
    guest
        .root("useradd --system --no-create-home media")
        .exits(0);
    let hardened =
        "User=media\nProtectSystem=strict\nNoNewPrivileges=yes\nSystemCallFilter=@system-service";

    for (name, lines) in [("home", "ProtectHome=yes"), ("dynamic", "DynamicUser=yes")] {
        guest.add_service(name, &[lines]);
        guest.root(&format!("systemctl start {name}")).exits(0);
        guest.root(&check(&format!("--service {name}"))).exits(0);
    }
    for (name, lines, flags, blamed, cure) in [
        (
            "private",
            [hardened, "PrivateDevices=yes"],
            "",
            "PrivateDevices=yes",
            "BindPaths=",
        ),
        (
            "allow",
            [hardened, "DeviceAllow=/dev/null rw"],
            "",
            "DeviceAllow=/dev/null",
            "DeviceAllow=/dev/nvidia0 rw",
        ),
        (
            "home-cpu",
            [ON_POCL, "User=tester\nProtectHome=yes"],
            "--vendor cpu",
            "ProtectHome=yes",
            "POCL_CACHE_DIR",
        ),
        (
            "dynamic-cpu",
            [ON_POCL, "DynamicUser=yes\nEnvironment=HOME=/"],
            "--vendor cpu",
            "no home",
            "POCL_CACHE_DIR",
        ),
    ] {
        guest.add_service(name, &lines);
        let start = format!("systemctl start {name}");
        guest.root(&start).exits(1);
        let fix = guest.root(&format!("{CLDOCTOR} fix --yes --service {name} {flags}"));
        fix.exits(0)
            .says(blamed)
            .says(cure)
            .lacks("=no")
            .says("restart the service");
        guest.root(&start).exits(0);
        guest.root("cldoctor undo --yes").exits(0);
        guest.root(&start).exits(1);
    }
}

#[test]
#[ignore = "needs the lab: run tests/run slow_"]
fn slow_a_running_service_is_left_alone_and_the_printed_commands_cure_it() {
    let host = qemu::host(Disks::Sandboxes);
    let guest = &mut Guest::boot(&host);
    guest.set_up(&[]);
    guest
        .root("chgrp render /dev/nvidia*; chmod 660 /dev/nvidia*")
        .exits(0);
    let stays =
        "Type=simple\nExecStart=\nExecStart=sh -c 'smoke && touch /run/busy/ran; sleep 9999'";
    guest.add_service(
        "busy",
        &[
            "DynamicUser=yes\nRuntimeDirectory=busy\nStateDirectory=busy",
            stays,
        ],
    );
    let state = "systemctl show --property MainPID,InvocationID busy; stat -c '%U %N' /run/busy /var/lib/busy /var/lib/private/busy";
    let before = guest
        .root(&format!("systemctl start busy; sleep 20; {state}"))
        .exits(0)
        .stdout;
    let run = guest
        .root(&check("--service busy"))
        .exits(1)
        .says("not in the group render");
    assert_eq!(guest.root(state).stdout, before);
    let commands = &remedy(&run)["commands"];
    guest.root(commands[0].as_str().unwrap()).exits(0);
    guest.root("systemctl daemon-reload").exits(0);
    guest
        .root(&check("--service busy"))
        .exits(0)
        .says("service-not-restarted");
    let replay =
        format!("{CLDOCTOR} capture --service busy | tee /dev/stderr | cldoctor check --from -");
    let replayed = guest.root(&replay).exits(0).says("service-not-restarted");
    println!("{}", replayed.stderr);
    guest.root(commands[1].as_str().unwrap()).exits(0);
    guest.root("sleep 20; test -e /run/busy/ran").exits(0);

    // The copy would take the running service's folder from it.
    guest.add_service("busy", &["User=tester\nStateDirectory=busy", stays]);
    let before = guest.root(state).stdout;
    guest
        .root(&check("--service busy"))
        .exits(1)
        .says("running as another user");
    assert_eq!(guest.root(state).stdout, before);

    guest
        .root(&check("--service bussy"))
        .exits(2)
        .says("Did you mean: busy");
    guest
        .user(&check("--service busy"))
        .exits(2)
        .says("needs root");
}

#[test]
#[ignore = "needs the lab: run tests/run slow_"]
fn slow_a_flatpak_gets_its_extension_and_its_permission() {
    const START: &str = "flatpak run org.lab.App";
    let host = qemu::host(Disks::Sandboxes);
    let guest = &mut Guest::boot(&host);
    guest.set_up(&[("flatpak.sh", include_str!("flatpak.sh"))]);
    guest.root("flatpak.sh").exits(0);
    let fix = format!("SUDO_USER=tester {CLDOCTOR} fix --yes --app org.lab.App");

    guest.user(START).exits(1);
    let run = guest.user(&check("--app org.lab.App")).exits(1).json();
    guest.root(&fix).exits(0);
    guest.user(START).exits(0);
    guest.root("cldoctor undo --yes").exits(0);
    guest.root("flatpak list --all").lacks("nvidia");
    assert_eq!(guest.user("ls .local/share/flatpak/overrides").stdout, "");

    let command = |finding: usize| {
        run["findings"][finding]["remedy"]["commands"][0]
            .as_str()
            .unwrap()
    };
    guest.root(&format!("{} --assumeyes", command(1))).exits(0);
    guest.user(START).exits(1);
    guest
        .user(&check("--app org.lab.App"))
        .exits(1)
        .says("the smoke kernel ran in its sandbox");
    guest.user(command(0)).exits(0);
    guest.user(START).exits(0);
    guest.user(&check("--app org.lab.App")).exits(0);

    let inside = "flatpak run --filesystem=/srv/own --command=/srv/own/cldoctor org.lab.App check --timeout 400";
    guest
        .root("install -D /usr/local/bin/cldoctor /srv/own/cldoctor")
        .exits(0);
    guest.user(inside).says("running inside a Flatpak");
}

#[test]
#[ignore = "needs the lab: run tests/run slow_"]
fn slow_a_strict_snap_gets_its_plug_connected() {
    let host = qemu::host(Disks::Sandboxes);
    let guest = &mut Guest::boot(&host);
    guest.set_up(&[("snap.sh", include_str!("snap.sh"))]);
    guest.root("snap.sh && snap disconnect lab:opengl").exits(0);

    guest.root("/snap/bin/lab").exits(1);
    guest
        .root(&check("--app lab"))
        .exits(1)
        .says("sudo snap connect lab:opengl");
    guest
        .root(&format!("{CLDOCTOR} fix --yes --app lab"))
        .exits(0);
    guest.root("/snap/bin/lab").exits(0);
    guest.root("cldoctor undo --yes").exits(0);
    guest.root("/snap/bin/lab").exits(1);
    assert_eq!(guest.root("ls -A /root/snap/lab/common").stdout, "");
}

#[test]
#[ignore = "needs the lab: run tests/run slow_"]
fn slow_a_container_is_told_the_flags_that_it_lacks() {
    /// What NVIDIA's Container Toolkit would write, less the libraries.
    const CDI: &str = r#"{"cdiVersion": "0.5.0", "kind": "nvidia.com/gpu", "devices": [{"name": "all", "containerEdits":
        {"deviceNodes": [{"path": "/dev/nvidia0"}, {"path": "/dev/nvidiactl"}, {"path": "/dev/nvidia-uvm"}]}}]}"#;
    const NODES: &str = "--device /dev/nvidia0 --device /dev/nvidiactl --device /dev/nvidia-uvm";
    let host = qemu::host(Disks::Sandboxes);
    let guest = &mut Guest::boot(&host);
    guest.set_up(&[("image.sh", include_str!("image.sh"))]);
    guest
        .root(&format!(
            "mkdir -p /etc/cdi; echo {} >/etc/cdi/nvidia.json",
            quote(CDI)
        ))
        .exits(0);
    guest
        .root("chgrp render /dev/nvidia*; chmod 660 /dev/nvidia*; usermod -aG render tester")
        .exits(0);

    // Root's Podman with an ordinary user inside, and then rootless Podman.
    for (as_owner, own_flags) in [
        (Guest::root as fn(&mut _, &str) -> Run, "--user 1234"),
        (Guest::user, ""),
    ] {
        let rest = format!(
            "{own_flags} --detach --network none --replace --name box --stop-timeout 0 lab sleep 9999"
        );
        as_owner(guest, &format!("image.sh podman && podman run {rest}")).exits(0);
        as_owner(guest, "podman exec box smoke").exits(1);
        let remedy = remedy(&as_owner(guest, &check("--container box")).exits(1));
        assert!(remedy["compose"].as_str().unwrap().contains("group_add"));
        let again = remedy["commands"][0]
            .as_str()
            .unwrap()
            .replace("...", &rest);
        as_owner(guest, &again).exits(0);
        as_owner(guest, "podman exec box smoke").exits(0);
        as_owner(guest, &check("--container box")).exits(0);
        as_owner(guest, "podman exec box sh -c 'echo /tmp/.*'").lacks("cldoctor");
    }

    let daemon = "dockerd --bridge none --iptables=false --ip6tables=false >/dev/null 2>&1 & until docker info; do sleep 2; done";
    guest.root(&format!("{daemon}; image.sh docker")).exits(0);
    let start = |name: &str, flags: &str| {
        format!(
            "docker run --detach --network none --user 1234 --name {name} {flags} lab sleep 9999"
        )
    };
    guest.root(&start("closed", NODES)).exits(0);
    guest.root("docker exec closed smoke").exits(1);
    let gid = guest.root("stat -c %g /dev/nvidia0").stdout;
    let group = format!("--group-add {}", gid.trim());
    guest
        .root(&check("--container closed"))
        .exits(1)
        .says(&group);
    guest
        .root(&start("open", &format!("{NODES} {group}")))
        .exits(0);
    guest.root("docker exec open smoke").exits(0);
    guest.root(&check("--container open")).exits(0);
    guest
        .root(&check("--container opne"))
        .exits(2)
        .says("Did you mean: open");
}

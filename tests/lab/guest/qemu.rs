//! A running guest, driven over its serial line.

use std::os::fd::AsRawFd;
use std::thread;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::image::Disks;
use super::mock_gpu;
use crate::support::{Elf, Layer, Machine, Need, Otherwise, Process, Run, Stub};

/// Where `qemu.sh` plugs in the GPU.
pub const SLOT: &str = "0000:00:05.0";

const READY: &str = "<ready>";
const MOK_MANAGER: &str = "Press any key to perform MOK management";
const DOWN: &str = "\x1b[B";
const ENTER: &str = "\r";

/// The machine that QEMU runs in, so that it ends with the test and stays off the host.
///
/// It is Debian 12 for QEMU 7.2. Debian 13's QEMU crashes on an emulated `x-pci-proxy-dev`.
pub fn host(disks: Disks) -> Machine {
    let host = Machine::with(12, &[Layer::Packages(&["qemu-system-x86", "ovmf"])]);
    host.install("/usr/local/bin/qemu.sh", include_str!("qemu.sh"));
    disks.copy_into(&host);
    // The guest's `nvidia-opencl-icd` registers this.
    host.driver(
        Stub::new("libnvidia-opencl.so.1")
            .platform("NVIDIA CUDA")
            .gpu("GTX 1060", 0x10de, Some(SLOT))
            .requires(Need::Node("/dev/nvidiactl"), Otherwise::NoPlatform)
            .folder("/srv/stubs")
            .unregistered(),
    );
    let smoke = Elf::program(
        "/usr/local/bin/smoke",
        include_str!("../../drivers/smoke.c"),
    );
    host.compile(smoke.needs("libOpenCL.so.1", None));
    host
}

/// Debian 13 with a GeForce GTX 1060.
pub struct Guest<'host> {
    qemu: Process<'host>,
    /// How much of the serial line's output has been dealt with.
    seen: usize,
}

impl<'host> Guest<'host> {
    #[track_caller]
    pub fn boot(host: &'host Machine) -> Self {
        let gpu = mock_gpu::serve(0x10de, 0x1c03);
        let socket = gpu.as_raw_fd();
        let line = format!("qemu.sh {socket} /usr/local/bin/{{cldoctor,smoke}} /srv/stubs");
        let qemu = host.spawn(&line).patience(900);
        let mut guest = Self { qemu, seen: 0 };
        guest.read_until(READY);
        guest
    }

    #[track_caller]
    pub fn root(&mut self, line: &str) -> Run {
        self.run("root", line)
    }

    #[track_caller]
    pub fn user(&mut self, line: &str) -> Run {
        self.run("tester", line)
    }

    /// Reboots, and insists that the enrolment screen does not appear.
    #[track_caller]
    pub fn reboot(&mut self) {
        self.start_reboot();
        let output = self.read_until(READY);
        assert!(!output.contains(MOK_MANAGER), "a key was still queued");
    }

    /// Reboots, and lets the enrolment screen time out.
    #[track_caller]
    pub fn reboot_past_the_screen(&mut self) {
        self.start_reboot();
        let output = self.read_until(READY);
        assert!(output.contains(MOK_MANAGER), "no key was queued");
    }

    /// Reboots, and takes the steps through MokManager that `fix` gives.
    #[track_caller]
    pub fn reboot_and_enrol(&mut self, password: &str) {
        self.start_reboot();
        self.answer(MOK_MANAGER, &[" "]);
        self.answer("Enroll MOK", &[DOWN, ENTER]);
        self.answer("View key 0", &[DOWN, ENTER]); // Continue
        self.answer("Enroll the key", &[DOWN, ENTER]); // Yes
        self.answer("Password", &[password, ENTER]);
        self.answer("Reboot", &[ENTER]);
        self.read_until(READY);
    }

    #[track_caller]
    fn start_reboot(&mut self) {
        // The agent may be stopped before it replies.
        self.request("root", "systemctl reboot");
    }

    #[track_caller]
    fn answer(&mut self, screen: &str, keys: &[&str]) {
        self.read_until(screen);
        for key in keys {
            // MokManager drops what is typed while it draws.
            thread::sleep(Duration::from_secs(1));
            self.qemu.send(key.as_bytes());
        }
    }

    /// `agent.sh` is the other end.
    #[track_caller]
    fn run(&mut self, account: &str, line: &str) -> Run {
        let started = Instant::now();
        self.request(account, line);
        self.read_until("<reply>");
        let reply = self.read_until("</reply>");
        let [status, stdout, stderr] = Vec::from_iter(reply.split(','))[..] else {
            panic!("a garbled reply to {line}: {reply}");
        };
        Run {
            command: format!("{account}@guest$ {line}"),
            status: status.parse().unwrap(),
            stdout: decode(stdout),
            stderr: decode(stderr),
            elapsed: started.elapsed(),
        }
    }

    #[track_caller]
    fn request(&mut self, account: &str, line: &str) {
        let request = format!("{account} {}\n", BASE64_STANDARD.encode(line));
        self.qemu.send(request.as_bytes());
    }

    /// Waits for `text`, and returns what came between the previous match and it.
    #[track_caller]
    fn read_until(&mut self, text: &str) -> String {
        let before = self.qemu.await_output(text, |output| {
            let (before, _) = output.get(self.seen..)?.split_once(text)?;
            Some(before.to_owned())
        });
        self.seen += before.len() + text.len();
        before
    }
}

fn decode(base64: &str) -> String {
    String::from_utf8_lossy(&BASE64_STANDARD.decode(base64).unwrap()).into_owned()
}

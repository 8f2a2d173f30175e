//! Package managers other than apt, downloads and added repositories, against a server on loopback.
//!
//! `repositories.sh` makes the packages. They prove the commands and their parsing, not a distribution's names.

mod downloads;
mod families;
mod pacman;
mod recommend;
mod repositories;
mod rpm;

use std::ops::Deref;

use serde_json::Value;

use crate::support::{Layer, Machine, Stub};

const TOOLS: Layer = Layer::Packages(&[
    "ca-certificates",
    "createrepo-c",
    "dnf",
    "gpg",
    "gpg-agent",
    "libarchive-tools",
    "makepkg",
    "mokutil",
    "openssl",
    "pacman-package-manager",
    "rpm",
    "zypper",
]);
const REPOSITORIES: Layer = Layer::Script(include_str!("repositories.sh"));
const COMPILER: &str = "lab-compiler-with-a-name-too-long-for-the-first-column-of-a-table";
const FIX: &str = "cldoctor --db /srv/db fix --yes --allow new-source";

/// A machine with no GPU, so that it gets PoCL, and with a server that is its only source of packages.
struct Site {
    machine: Machine,
    http: String,
    https: String,
}

impl Deref for Site {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.machine
    }
}

impl Site {
    fn new() -> Self {
        Self::with(&[])
    }

    fn with(more: &[Layer]) -> Self {
        let machine = Machine::with(13, &[&[Layer::Loader, TOOLS, REPOSITORIES], more].concat());
        machine.driver(
            Stub::new("libpocl.so.2")
                .cpu("lab CPU")
                .folder("/srv/stub")
                .unregistered(),
        );
        machine.write("/srv/server.py", include_str!("server.py"));
        let ports = machine
            .sh("rm -rf /etc/apt/sources.list.d/* /var/lib/apt/lists/*; python3 /srv/server.py 2>/dev/null </dev/null");
        let (plain, secure) = ports.trim().split_once(' ').unwrap();
        Self {
            machine,
            http: format!("http://127.0.0.1:{plain}"),
            https: format!("https://127.0.0.1:{secure}"),
        }
    }

    /// Makes the overlay give PoCL on `os` a recipe with these lines, which may go on to other tables.
    fn recipe(&self, os: &str, lines: &str) {
        let head = "[[recipe]]\nid = 'lab'\nruntime = 'pocl'\nsource = 'lab'\ndate = '2026-01-01'\nverified = 'lab'";
        self.write(
            "/srv/db/lab.toml",
            format!("{head}\nos = ['{os}']\n{lines}\n"),
        );
    }

    /// A recipe that installs from the repository at `path`, and pins the vendor's key whatever `key` holds.
    fn repository_recipe(&self, os: &str, path: &str, key: &str) {
        let (server, fingerprint) = (&self.http, self.read("/srv/keys/vendor.fingerprint"));
        let suite = if path.starts_with("apt") {
            "suite = '/'\npriority = 600"
        } else {
            ""
        };
        let lines = format!(
            "packages = ['vendor-opencl']\nrepositories = ['lab']\n\
            [[repository]]\nid = 'lab'\nname = 'the lab repository'\nsource = 'lab'\n{suite}\n\
            url = '{server}/{path}'\nkey_url = '{server}/{key}'\nfingerprints = ['{fingerprint}']"
        );
        self.recipe(os, &lines);
    }

    /// The installs, upgrades and removals that root's dry run has simulated, each sorted.
    #[track_caller]
    fn simulated(&self) -> [Vec<String>; 3] {
        let plan = self
            .root("cldoctor fix --dry-run --format json")
            .exits(0)
            .json();
        let step = plan["steps"].as_array().unwrap().last().unwrap();
        assert_eq!(step["provisional"], Value::Bool(false), "{plan:#}");
        self.root("cldoctor fix --dry-run").says("MB to download");
        ["installs", "upgrades", "removes"].map(|list| {
            let mut names: Vec<String> = serde_json::from_value(step[list].clone()).unwrap();
            names.sort();
            names
        })
    }

    /// The words that a listing prints, sorted.
    fn listed(&self, command: &str) -> Vec<String> {
        self.sh(&format!("{command} | sort"))
            .lines()
            .map(Into::into)
            .collect()
    }
}

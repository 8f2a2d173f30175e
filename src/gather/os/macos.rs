//! macOS has one OpenCL, its own framework, so there is no loader or registration to find.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::{system, system_profiler};
use crate::db::Db;
use crate::facts::{Facts, Observed, User};
use crate::gather::Options;
use crate::system::{process, user};

const PATIENCE: Duration = Duration::from_secs(20);

pub fn before_probing(_: &mut Facts, options: &Options, _: &Db) -> Result<()> {
    ensure!(
        options.app.is_none(),
        message!(gather_app_unavailable_on_macos)
    );
    Ok(())
}

pub fn while_probing(facts: &mut Facts, _: &Db) {
    facts.system = system();
    let hypervisor = process::query(&["sysctl", "-n", "kern.hv_vmm_present"], PATIENCE);
    facts.system.virtual_machine = hypervisor.is_ok_and(|output| output.stdout.trim() == "1");
    facts.user = User {
        name: user::current().map(|account| account.name),
        root: user::is_root(),
        ..User::default()
    };
    let listing = process::query(
        &["system_profiler", "-json", "SPDisplaysDataType"],
        PATIENCE,
    );
    facts.gpus = match listing.and_then(|output| system_profiler::gpus(&output.stdout)) {
        Ok(gpus) => Observed::Known(gpus),
        Err(error) => Observed::Unreadable(format!("{error:#}").into()),
    };
}

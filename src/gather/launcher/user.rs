//! Root examines the machine as the user it was asked about, in a process that is that user.

use std::env;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::{COMMAND, Launched, Launcher};
use crate::facts::{Facts, Observed, Place, Switch};
use crate::gather::os;
use crate::system::process;
use crate::system::user::{self, Account};

impl Launcher<'_> {
    pub(super) fn as_user(&self, account: Account, switch: Switch) -> Result<Facts> {
        if user::current().is_some_and(|current| current.name == account.name) {
            return self.as_own_user();
        }
        let name = account.name.clone();
        ensure!(
            user::is_root(),
            message!(launcher_user_needs_root, user = name)
        );

        let mut command = process::own_command(COMMAND)?;
        match switch {
            Switch::Sudo => restore_login_env(&mut command),
            Switch::Requested => clean_environment(&mut command),
        }
        user::run_as(&mut command, &account);
        // That process keeps to the time limit by itself.
        let mut facts = match self.launch(&mut command, self.options, Duration::MAX)? {
            Launched::Facts(facts) => *facts,
            Launched::Nothing(why) => bail!(message!(launcher_user_failed, user = name, why)),
        };
        self.complete_as_root(&mut facts, name);
        facts.user.switched = Some(switch);
        // Only root's own look at a service may lead to a drop-in.
        facts
            .place
            .take_if(|place| matches!(place, Place::Service(_)));
        Ok(facts)
    }

    /// Overwrites the facts that root must not take from a user's process, and adds those that only it sees.
    pub(super) fn complete_as_root(&self, facts: &mut Facts, user_name: String) {
        // The name goes into commands that root runs.
        facts.user.name = Some(user_name);
        facts.user.can_elevate = true;
        // That process has no say in what the package manager is thought to have said.
        facts.packages.inventory = None;
        facts.packages.simulations = Vec::new();
        if matches!(facts.kernel.log, Observed::Unreadable(_)) {
            facts.kernel.log = os::kernel_log(self.db);
        }
        // akmods keeps its certificate from other users.
        if let Some(state) = os::signing_key(facts, self.db) {
            facts.kernel.signing_key = Some(state);
        }
    }
}

/// sudo drops what an earlier fix set for every login.
fn restore_login_env(command: &mut Command) {
    for (name, value) in os::login_env() {
        if env::var_os(&name).is_none() {
            command.env(name, value);
        }
    }
}

/// Another account does not have the variables of the administrator who asks about it.
fn clean_environment(command: &mut Command) {
    let kept = env::vars_os().filter(|(name, _)| os::is_for_all_users(&name.to_string_lossy()));
    let path = format!("/usr/local/sbin:/usr/local/bin:{}", process::SYSTEM_PATH);
    command.env_clear().envs(kept).env("PATH", path);
}

//! Has dpkg take packages for 32-bit x86 beside its own.

use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Act, ActionContext, Reversal, Revert};
use crate::db::Db;
use crate::fix::consent::Consent;
use crate::fix::helper::Helper;
use crate::fix::operations::Operations;
use crate::fix::receipt::I386Added;
use crate::fix::undo::UndoContext;
use crate::system::packages::{argv, dpkg};
use crate::system::process;

/// Adds the architecture. The package lists must be refreshed afterwards.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct AddI386;

impl Act for AddI386 {
    type Change = I386Added;

    fn describe(&self, _: &Db) -> String {
        message!(add_i386_step)
    }

    fn consent(&self) -> Option<Consent> {
        Some(Consent::NewSource)
    }

    fn operations(&self, _: &ActionContext) -> Result<Operations> {
        Ok(Operations::running([argv(
            "dpkg --add-architecture i386",
            &[],
        )]))
    }

    /// It takes nothing from the request.
    fn validate(&self, _: &ActionContext) -> Result<()> {
        Ok(())
    }

    fn apply(&self, operations: &Operations, helper: &mut Helper) -> Result<()> {
        if dpkg::takes_i386() {
            return Ok(());
        }
        helper.record::<Self>(I386Added {})?;
        helper.runner.run_all(&operations.commands)
    }
}

impl Revert for I386Added {
    fn reversal(&self, _: &UndoContext) -> Result<Reversal> {
        if !dpkg::takes_i386() {
            return Ok(Reversal::default());
        }
        let command = argv("dpkg --remove-architecture i386", &[]);
        Ok(Reversal::doing(message!(add_i386_undo), [command]))
    }

    /// Only now is it known whether the user has 32-bit packages of their own.
    fn revert(&self, helper: &mut Helper, context: &UndoContext) -> Result<Vec<String>> {
        let question = ["dpkg-query", "--show", "--showformat=${Architecture} "];
        let architectures = process::query(&question, Duration::from_secs(120))?.stdout;
        if architectures.split(' ').any(|name| name == "i386") {
            return Ok(vec![message!(add_i386_stays)]);
        }
        let reversal = self.reversal(context)?;
        reversal.carry_out(|| helper.runner.run_all(&reversal.commands))
    }
}

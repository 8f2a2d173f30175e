//! Connects a snap's plug for the `opengl` interface.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Act, ActionContext, Reversal, Revert};
use crate::db::Db;
use crate::fix::helper::Helper;
use crate::fix::operations::Operations;
use crate::fix::receipt::PlugConnected;
use crate::fix::undo::UndoContext;
use crate::system::packages::argv;
use crate::system::{process, snaps};

/// Holds the plug as `SNAP:PLUG`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct ConnectPlug(pub String);

impl Act for ConnectPlug {
    type Change = PlugConnected;

    fn describe(&self, _: &Db) -> String {
        message!(connect_plug_step, plug = self.0)
    }

    fn operations(&self, _: &ActionContext) -> Result<Operations> {
        Ok(Operations::running([argv("snap connect", &[&self.0])]))
    }

    fn validate(&self, _: &ActionContext) -> Result<()> {
        let plug = &self.0;
        ensure!(
            is_connected(plug).is_some(),
            message!(connect_plug_unknown, plug = format!("{plug:?}"))
        );
        Ok(())
    }

    fn apply(&self, operations: &Operations, helper: &mut Helper) -> Result<()> {
        if is_connected(&self.0) == Some(true) {
            return Ok(());
        }
        helper.record::<Self>(PlugConnected {
            plug: self.0.clone(),
        })?;
        helper.runner.run_all(&operations.commands)
    }
}

impl Revert for PlugConnected {
    fn reversal(&self, _: &UndoContext) -> Result<Reversal> {
        let plug = &self.plug;
        if is_connected(plug) != Some(true) {
            return Ok(Reversal::default());
        }
        Ok(Reversal::doing(
            message!(connect_plug_undo, plug),
            [argv("snap disconnect", &[plug])],
        ))
    }
}

/// `None` if it is no plug for `opengl`.
fn is_connected(plug: &str) -> Option<bool> {
    let (name, plug) = plug.split_once(':')?;
    let listing = process::query(
        &["snap", "connections", "--", name],
        Duration::from_secs(120),
    )
    .ok()?;
    let snap = snaps::with_connections(name, &listing.stdout);
    (snap.plug? == plug).then_some(snap.is_connected)
}

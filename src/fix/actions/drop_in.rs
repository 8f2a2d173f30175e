//! Writes a drop-in for a systemd service. The service itself is never restarted.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Act, ActionContext, Reversal, Revert, write_files};
use crate::db::Db;
use crate::facts::Service;
use crate::fix::helper::Helper;
use crate::fix::operations::{Operations, Write};
use crate::fix::receipt::UnitsReloaded;
use crate::fix::undo::UndoContext;
use crate::system::packages::argv;
use crate::system::units::Directive;

const RELOAD: &str = "systemctl daemon-reload";

/// It holds every line of cldoctor's for this unit, those of earlier runs too.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct WriteDropIn {
    pub unit: String,
    pub lines: Vec<String>,
}

impl Act for WriteDropIn {
    type Change = UnitsReloaded;

    fn describe(&self, _: &Db) -> String {
        message!(drop_in_step, unit = self.unit)
    }

    fn operations(&self, _: &ActionContext) -> Result<Operations> {
        let content = format!("[Service]\n{}\n", self.lines.join("\n"));
        Ok(Operations {
            writes: vec![Write::new(Service::drop_in_file(&self.unit), content)],
            ..Operations::running([argv(RELOAD, &[])])
        })
    }

    fn validate(&self, _: &ActionContext) -> Result<()> {
        let unit = &self.unit;
        let is_unit =
            unit.ends_with(".service") && !unit.contains(|c: char| c == '/' || c.is_control());
        ensure!(
            is_unit,
            message!(drop_in_invalid, text = format!("{unit:?}"))
        );
        for line in &self.lines {
            let is_allowed = Directive::parse(line).is_some_and(|it| it.may_be_in_drop_in());
            let is_one_line = !line.contains(char::is_control) && !line.ends_with('\\');
            ensure!(
                is_allowed && is_one_line,
                message!(drop_in_invalid, text = format!("{line:?}"))
            );
        }
        Ok(())
    }

    fn apply(&self, operations: &Operations, helper: &mut Helper) -> Result<()> {
        // Recorded first, so that `undo` reloads once the file has gone.
        helper.record::<Self>(UnitsReloaded {
            unit: self.unit.clone(),
        })?;
        write_files::write_all(helper, &operations.writes)?;
        helper.runner.run_all(&operations.commands)
    }
}

impl Revert for UnitsReloaded {
    fn reversal(&self, _: &UndoContext) -> Result<Reversal> {
        let description = message!(drop_in_undo, unit = self.unit);
        Ok(Reversal::doing(description, [argv(RELOAD, &[])]))
    }
}

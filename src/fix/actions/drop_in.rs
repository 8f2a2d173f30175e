//! Writes a drop-in for a systemd service. The service itself is never restarted.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Act, ActionContext, Reversal, Revert, write_files};
use crate::db::{Db, variables};
use crate::facts::Service;
use crate::facts::bounds::POWERFUL_GROUPS;
use crate::fix::helper::Helper;
use crate::fix::operations::{Operations, Write};
use crate::fix::receipt::UnitsReloaded;
use crate::fix::undo::UndoContext;
use crate::gather::os;
use crate::system::packages::argv;
use crate::system::units::Directive;

const RELOAD: &str = "systemctl daemon-reload";

/// Writes these lines, after so many `earlier` drop-ins of cldoctor's.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct WriteDropIn {
    pub unit: String,
    pub earlier: u32,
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
            writes: vec![Write::new(
                Service::drop_in_file(&self.unit, self.earlier),
                content,
            )],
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
            let is_allowed = Directive::parse(line).is_some_and(|it| is_harmless(&it));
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

/// Whether a line is of a kind that trials come up with. None of those runs code or grants root.
fn is_harmless(line: &Directive) -> bool {
    let value = line.value.as_str();
    let is_plain = |text: &str| !text.contains("..") && !text.contains([' ', ':', '%']);
    let is_in_cache = |path: &str| path.starts_with("/var/cache/") && is_plain(path);
    let is_gpu_node = |path: &str| os::nodes().iter().any(|node| node.path == path);
    match line.key.as_str() {
        "SupplementaryGroups" => {
            os::nodes()
                .iter()
                .any(|node| node.group.as_deref() == Some(value))
                && !POWERFUL_GROUPS.contains(&value)
        }
        "Environment" => match value.split_once('=') {
            Some(("POCL_CACHE_DIR", path)) => is_in_cache(path),
            Some((name, list)) => {
                variables::is_suspect(name)
                    && !name.starts_with("LD_")
                    && list.split(',').all(variables::is_plain_entry)
            }
            None => false,
        },
        "CacheDirectory" => is_plain(value),
        "ExecPaths" => is_in_cache(value),
        "ReadWritePaths" => value == "/tmp",
        "BindPaths" => value
            .split(' ')
            .all(|path| is_gpu_node(path.trim_start_matches('-'))),
        "DeviceAllow" => value.is_empty() || value.strip_suffix(" rw").is_some_and(is_gpu_node),
        "SystemCallFilter" => !value.contains(' '),
        _ => line.is_restriction() && line.line() == line.lifted(),
    }
}

impl Revert for UnitsReloaded {
    fn reversal(&self, _: &UndoContext) -> Result<Reversal> {
        let description = message!(drop_in_undo, unit = self.unit);
        Ok(Reversal::doing(description, [argv(RELOAD, &[])]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_would_give_a_service_more_than_opencl_needs_is_refused() {
        let is_allowed = |line| is_harmless(&Directive::parse(line).unwrap());
        for line in [
            "Environment=RUSTICL_ENABLE=iris",
            "ProtectHome=no",
            "ExecPaths=/var/cache/a",
        ] {
            assert!(is_allowed(line), "{line}");
        }
        for line in [
            "ExecStartPre=/bin/sh",
            "Environment=LD_PRELOAD=x",
            "Environment=OCL_ICD_VENDORS=/tmp",
            "Environment=POCL_CACHE_DIR=/var/cache/a LD_PRELOAD=/x",
            "SupplementaryGroups=disk",
            "BindPaths=/:/x",
            "DeviceAllow=/dev/sda rw",
            "User=root",
        ] {
            assert!(!is_allowed(line), "{line}");
        }
    }
}

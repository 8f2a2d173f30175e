//! Checks an application's profile.

use anyhow::{Result, ensure};

use super::values::{check_pattern, check_range, is_one_line};
use super::{check_runtime_exists, is_plain_word};
use crate::db::{Application, Db, DeviceTest, quoted};

pub fn check_application(db: &Db, profile: &Application) -> Result<()> {
    let is_findable = !profile.programs.is_empty()
        || !profile.python_modules.is_empty()
        || profile.flatpak.is_some();
    ensure!(is_findable, message!(db_application_without_program));
    ensure!(
        profile.line.is_some() == profile.usage.is_some(),
        message!(db_application_line_without_usage)
    );
    ensure!(
        profile.line.as_deref().is_none_or(is_one_line),
        message!(db_application_line_not_one_line)
    );
    for veto in &profile.vetoes {
        ensure!(
            veto.contains('='),
            message!(db_application_veto_without_value, veto = quoted(veto))
        );
    }
    for pattern in &profile.python_modules {
        check_pattern(pattern)?;
    }
    for refusal in &profile.refuses {
        check_range(&profile.name, refusal.min.as_ref(), refusal.below.as_ref())?;
        check_tests(db, [&refusal.when, &refusal.unless])?;
    }
    for flag in &profile.flags {
        check_tests(db, [&flag.when])?;
    }
    for switch in profile.switches() {
        ensure!(
            switch.lists_ignored || (is_plain_word(&switch.on) && switch.word != Some(0)),
            message!(db_application_switch_invalid, key = quoted(&switch.key))
        );
        check_tests(db, [&switch.when, &switch.unless])?;
    }
    Ok(())
}

fn check_tests<const N: usize>(db: &Db, tests: [&Option<DeviceTest>; N]) -> Result<()> {
    for test in tests.into_iter().flatten() {
        for id in &test.runtimes {
            check_runtime_exists(db, id)?;
        }
        for pattern in test.architectures.iter().chain(&test.lacks_extension) {
            check_pattern(pattern)?;
        }
    }
    Ok(())
}

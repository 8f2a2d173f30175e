//! What serde cannot check: references between tables, and values that end up in a command.

mod applications;
mod recipes;
mod values;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use applications::check_application;
use recipes::{check_derivative, check_distribution, check_recipe, check_repository};
pub use values::is_plain_word;
use values::{
    check_hex, check_pattern, check_range, check_url, check_variable, is_one_line,
    is_runtime_variable,
};

use super::{
    Db, Family, GpuSwitch, KnownBad, Runtime, Signature, SoftwareRenderer, VersionMarker,
    WindowsGeneration, Workaround, quoted,
};
use crate::facts::{Code, Vendor, text};

/// Checks the ids of one table, and each of its entries with `$check`.
macro_rules! check_table {
    ($db:ident.$table:ident, $check:expr) => {
        check_entries(stringify!($table), &$db.$table, |entry| &entry.id, $check)
    };
}

/// Checks each entry of `own`. `db` is the whole database, in which they may refer to others.
pub fn entries(own: &Db, db: &Db) -> Result<()> {
    check_table!(own.family, |family| check_family(db, family))?;
    check_table!(own.runtime, check_runtime)?;
    check_table!(own.windows_runtime, check_library_patterns)?;
    check_table!(own.windows_generation, |entry| check_generation(db, entry))?;
    check_table!(own.distribution, check_distribution)?;
    check_table!(own.derivative, |entry| check_derivative(db, entry))?;
    check_table!(own.vgpu, |vgpu| check_hex(&vgpu.id, 4))?;
    check_table!(own.repository, check_repository)?;
    check_table!(own.recipe, |recipe| check_recipe(db, recipe))?;
    check_table!(own.known_bad, |bad| check_known_bad(db, bad))?;
    check_table!(own.signature, check_signature)?;
    check_table!(own.application, |entry| check_application(db, entry))?;
    check_table!(own.container_flags, |entry| check_flags(&entry.flags))?;
    check_table!(own.image_flags, |entry| check_flags(&entry.flags))?;
    check_table!(own.gpu_switch, check_switch)?;
    check_table!(own.version_marker, |entry| check_marker(db, entry))?;
    check_table!(own.workaround, |entry| check_workaround(db, entry))?;
    check_table!(own.software_renderer, |entry| check_renderer(db, entry))
}

fn check_entries<T>(
    table: &str,
    entries: &[T],
    id_of: impl Fn(&T) -> &String,
    check: impl Fn(&T) -> Result<()>,
) -> Result<()> {
    let mut earlier_ids = BTreeSet::new();
    for entry in entries {
        let id = id_of(entry);
        ensure!(
            is_plain_word(id),
            message!(db_id_not_plain, table, id = quoted(id))
        );
        let is_new = earlier_ids.insert(id);
        ensure!(is_new, message!(db_id_twice, table, id = quoted(id)));
        check(entry).with_context(|| format!("{table} {id:?}"))?;
    }
    Ok(())
}

fn check_family(db: &Db, family: &Family) -> Result<()> {
    let takes_ids = family.catch_all || !family.ids.is_empty();
    let is_on_pci = family.pci_vendor.is_some() || (family.vendor != Vendor::Other && takes_ids);
    ensure!(
        is_on_pci || !family.compatible.is_empty(),
        message!(db_family_matches_nothing)
    );
    for (model, id) in &family.models {
        ensure!(
            family.ids.iter().any(|range| range.contains(id.device)),
            message!(db_model_outside_family, model = quoted(model))
        );
    }
    for support in &family.runtimes {
        check_runtime_exists(db, &support.runtime)?;
        check_range(
            &support.runtime,
            support.min.as_ref(),
            support.below.as_ref(),
        )?;
        for (name, value) in &support.env {
            check_variable(name, value, is_runtime_variable)?;
        }
    }
    Ok(())
}

fn check_runtime(runtime: &Runtime) -> Result<()> {
    ensure!(
        is_plain_word(&runtime.icd_file) && runtime.icd_file.ends_with(".icd"),
        message!(db_icd_file_invalid)
    );
    check_library_patterns(runtime)
}

fn check_library_patterns(runtime: &Runtime) -> Result<()> {
    let late = runtime.late_libraries.iter().flat_map(|late| &late.names);
    for pattern in runtime.libraries.iter().chain(&runtime.folders).chain(late) {
        check_pattern(pattern)?;
    }
    Ok(())
}

fn check_generation(db: &Db, generation: &WindowsGeneration) -> Result<()> {
    for pattern in &generation.families {
        ensure!(
            db.family
                .iter()
                .any(|family| text::glob_match(pattern, &family.id)),
            message!(db_no_such_family, id = quoted(pattern))
        );
    }
    if let Some(page) = &generation.page {
        check_url(page)?;
    }
    Ok(())
}

fn check_known_bad(db: &Db, bad: &KnownBad) -> Result<()> {
    check_runtime_exists(db, &bad.runtime)?;
    for id in &bad.families {
        ensure!(
            db.family.iter().any(|family| family.id == *id),
            message!(db_no_such_family, id = quoted(id))
        );
    }
    check_range(&bad.runtime, bad.min.as_ref(), bad.below.as_ref())?;
    check_range("Linux", bad.kernel_min.as_ref(), bad.kernel_below.as_ref())
}

fn check_signature(signature: &Signature) -> Result<()> {
    ensure!(
        signature.code.parse::<Code>().is_ok(),
        message!(db_no_such_code, code = quoted(&signature.code))
    );
    check_fragments(&signature.text)
}

fn check_switch(switch: &GpuSwitch) -> Result<()> {
    check_fragments(&switch.lines)?;
    for pattern in &switch.lines {
        check_pattern(pattern)?;
    }
    ensure!(
        switch.program.as_deref().is_none_or(is_plain_word),
        message!(db_program_not_plain)
    );
    check_flags(&switch.command)
}

fn check_marker(db: &Db, marker: &VersionMarker) -> Result<()> {
    check_runtime_exists(db, &marker.runtime)?;
    check_fragments(&marker.after)
}

fn check_workaround(db: &Db, workaround: &Workaround) -> Result<()> {
    check_runtime_exists(db, &workaround.runtime)?;
    ensure!(
        !workaround.env.is_empty(),
        message!(db_workaround_without_variables)
    );
    for (name, value) in &workaround.env {
        check_variable(name, value, is_workaround_variable)?;
    }
    Ok(())
}

/// Intel's debug keys have no prefix of the runtime's own.
fn is_workaround_variable(name: &str) -> bool {
    is_runtime_variable(name) || name.starts_with("Override")
}

/// An empty fragment would match every text.
fn check_fragments(fragments: &[String]) -> Result<()> {
    ensure!(
        !fragments.is_empty() && !fragments.iter().any(String::is_empty),
        message!(db_text_empty)
    );
    Ok(())
}

fn check_flags(flags: &str) -> Result<()> {
    ensure!(is_one_line(flags), message!(db_flags_not_one_line));
    Ok(())
}

fn check_renderer(db: &Db, renderer: &SoftwareRenderer) -> Result<()> {
    if let Some(runtime) = &renderer.runtime {
        check_runtime_exists(db, runtime)?;
    }
    ensure!(is_one_line(&renderer.name), message!(db_name_not_one_line));
    for (name, value) in &renderer.env {
        check_variable(name, value, is_runtime_variable)?;
    }
    Ok(())
}

fn check_runtime_exists(db: &Db, id: &str) -> Result<()> {
    ensure!(
        db.runtime(id).is_some(),
        message!(db_no_such_runtime, id = quoted(id))
    );
    Ok(())
}

//! Merges the built-in files with an overlay.

use anyhow::{Context, Result, anyhow};

use super::{Db, Log, Overlay, Signature, validate};
use crate::facts::Vendor;

/// Each file's name, and its tables as JSON.
pub const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/vendor_db.rs"));

/// Runs `$body` on each table of `$left` with the same table of `$right`, which it uses up.
macro_rules! for_each_table {
    ($left:ident, $right:ident, |$ours:ident, $theirs:ident| $body:expr) => {
        for_each_table!($left, $right, $ours, $theirs, $body;
            family runtime distribution derivative repository recipe known_bad signature windows_runtime
            windows_generation container_flags image_flags version_marker workaround
            software_renderer vgpu gpu_switch application);
    };
    ($left:ident, $right:ident, $ours:ident, $theirs:ident, $body:expr; $($table:ident)*) => {
        // This does not compile if the list above lacks a table.
        let Db { $($table),* } = $right;
        $({
            let $ours = &mut $left.$table;
            let $theirs = $table;
            $body;
        })*
    };
}

/// The built-in database, loaded once for all tests.
#[cfg(any(test, fuzzing))]
pub static DB: std::sync::LazyLock<Db> = std::sync::LazyLock::new(|| Db::load(None).unwrap());

impl Db {
    pub fn load(overlay: Option<&Overlay>) -> Result<Self> {
        let mut built_in = Self::default();
        for &(name, json) in BUILT_IN {
            built_in.append(serde_json::from_str(json).context(name)?);
        }
        // A test validates the built-in files, which spares every start the work.
        let Some(overlay) = overlay else {
            return Ok(built_in);
        };
        // The overlay's entries come first, since the first match wins everywhere.
        let mut db = Self::of_overlay(overlay)?;
        for_each_table!(db, built_in, |ours, theirs| append_new_ids(
            ours,
            theirs,
            |entry| &entry.id
        ));
        // Only its own entries are judged. A built-in recipe may name a release that is newer than
        // the overlay's list of them.
        validate::entries(&Self::of_overlay(overlay)?, &db)
            .with_context(|| message!(db_overlay_invalid, folder = overlay.folder.display()))?;
        Ok(db)
    }

    fn of_overlay(overlay: &Overlay) -> Result<Self> {
        let mut db = Self::default();
        for (name, text) in &overlay.files {
            db.append(parse(name, text)?);
        }
        db.signature.iter_mut().for_each(fill_in_what_is_implied);
        Ok(db)
    }

    /// Keeps an id that comes twice, so that validation can report it.
    fn append(&mut self, other: Self) {
        for_each_table!(self, other, |ours, theirs| ours.extend(theirs));
    }
}

/// An overlay may leave these two fields out, and mean them all the same.
fn fill_in_what_is_implied(signature: &mut Signature) {
    signature.needs_firmware |= signature.id.ends_with("-firmware");
    if signature.log == Log::Kernel {
        signature.vendor.get_or_insert(Vendor::Nvidia);
    }
}

fn append_new_ids<T>(table: &mut Vec<T>, mut entries: Vec<T>, id: fn(&T) -> &String) {
    entries.retain(|entry| table.iter().all(|present| id(present) != id(entry)));
    table.extend(entries);
}

fn parse(file: &str, text: &str) -> Result<Db> {
    toml::from_str(text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        let line = text.get(..start).unwrap_or_default().matches('\n').count() + 1;
        anyhow!(message!(
            db_overlay_syntax_error,
            file,
            line,
            error = error.message()
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::facts::Vendor;

    fn load(toml: &str) -> Result<Db> {
        let overlay = Overlay {
            files: vec![("test.toml".into(), toml.into())],
            ..Overlay::default()
        };
        Db::load(Some(&overlay))
    }

    #[test]
    fn the_built_in_database_is_valid() {
        validate::entries(&DB, &DB).unwrap();
    }

    #[test]
    fn a_replaced_runtime_keeps_its_special_cases() {
        let db = load(
            "runtime = [{ id = 'rocm', name = 'Mine', libraries = ['a.so'], icd_file = 'a.icd' }]",
        )
        .unwrap();
        let rocm = db.runtime("rocm").unwrap();
        assert_eq!(rocm.name, "Mine");
        assert_eq!(db.runtime.len(), Db::load(None).unwrap().runtime.len());
        assert_eq!(db.version_marker(rocm).unwrap().after, ["/rocm-", "/core-"]);
    }

    #[test]
    fn an_overlays_new_entry_comes_first() {
        let db = load("image_flags = [{ id = 'mine', vendor = 'amd', flags = 'run' }]").unwrap();
        assert_eq!(db.image_flags(Vendor::Amd), "run");
        assert_ne!(db.image_flags(Vendor::Intel), "run");
    }

    #[test]
    fn a_gpu_switch_must_be_recognisable() {
        let switch = |fields| {
            load(&format!(
                "gpu_switch = [{{ id = 'a', file = '/a', command = 'a on', remedy = 'b', {fields} }}]"
            ))
        };
        assert!(switch("lines = ['* off'], program = 'a'").is_ok());
        // With no line to look for, every machine's GPU would count as switched off.
        assert!(switch("lines = []").is_err());
        assert!(switch("lines = ['[off']").is_err());
        assert!(switch("lines = ['off'], program = 'a --status'").is_err());
    }

    #[test]
    fn an_id_may_not_come_twice() {
        let renderers = |second| {
            format!(
                "software_renderer = [{{ id = 'a', name = 'A' }}, {{ id = '{second}', name = 'B' }}]"
            )
        };
        assert!(load(&renderers("b")).is_ok());
        assert!(load(&renderers("a")).is_err());
    }

    #[test]
    fn a_workaround_sets_only_a_runtimes_variables_to_plain_values() {
        for (env, is_valid) in [
            ("HSA_ENABLE_SDMA = '0'", true),
            ("LD_PRELOAD = 'a.so'", false),
            ("PATH = 'bin'", false),
            ("HSA_ENABLE_SDMA = '0; ls'", false),
            ("", false),
        ] {
            let toml = format!(
                "workaround = [{{ id = 'a', runtime = 'rocm', fixed_in = '7', env = {{ {env} }} }}]"
            );
            assert_eq!(load(&toml).is_ok(), is_valid, "{env}");
        }
    }
}

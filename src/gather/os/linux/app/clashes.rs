//! Where the libraries that a program brings get between a runtime and its own.

use std::collections::BTreeSet;
use std::path::Path;

use super::linking::needed_by;
use crate::facts::{Experiment, Facts, Rival, WrongSupplier};
use crate::gather::os::linux::{elf, system_library};
use crate::system::files;

const MAX_RIVALS: usize = 12;
const SYMBOLS_KEPT: usize = 3;

/// The program's libraries that define what a runtime's use too. Only a probe can tell if that does harm.
pub fn rivals(facts: &Facts) -> Vec<Rival> {
    let (Some(app), Some(baseline)) = (&facts.app, facts.answer(&Experiment::Application)) else {
        return Vec::new();
    };
    // Those that stand in for a library of the system's were in the first probe already.
    let mut own_libraries = app.brought.clone();
    own_libraries.retain(|path| !app.bundled.contains(path));
    own_libraries.retain(|path| system_library(&files::name(path)).is_none());
    if own_libraries.is_empty() {
        return Vec::new();
    }
    let mut of_runtimes = BTreeSet::new();
    for icd in baseline.platforms.iter().flat_map(|it| &it.library) {
        of_runtimes.extend(needed_by(icd.as_ref(), ""));
        of_runtimes.insert(icd.into());
    }
    let used: BTreeSet<_> = of_runtimes
        .iter()
        .flat_map(|library| elf::symbols(library).used)
        .collect();
    let rival = |library: String| {
        let defined = elf::symbols(library.as_ref()).defined;
        let shared = defined.intersection(&used).take(SYMBOLS_KEPT);
        let symbols: Vec<_> = shared.cloned().collect();
        (!symbols.is_empty()).then_some(Rival { library, symbols })
    };
    let rivals = own_libraries.into_iter().filter_map(rival);
    rivals.take(MAX_RIVALS).collect()
}

/// The linker blames `victim`, which only asks for `symbol`. This is the library that should have had it.
pub fn wrong_supplier(facts: &Facts, victim: &str, symbol: &str) -> Option<WrongSupplier> {
    let app = facts.app.clone().unwrap_or_default();
    let library_path = app.env.get("LD_LIBRARY_PATH");
    let library_path = library_path.or(facts.env.get("LD_LIBRARY_PATH"));
    let has_it = |library: &Path| elf::symbols(library).defined.contains(symbol);

    let in_program = needed_by(victim.as_ref(), library_path.map_or("", String::as_str));
    let system_copy = needed_by(victim.as_ref(), "")
        .into_iter()
        .find(|library| has_it(library))?;
    let library = (app.bundled.iter().map(Into::into))
        .chain(in_program)
        .find(|library| library.file_name() == system_copy.file_name())?;
    (!has_it(&library)).then(|| WrongSupplier {
        symbol: symbol.into(),
        library: files::show(library),
        system_copy: files::show(system_copy),
    })
}

//! The facts of a Linux machine.

pub mod app;
pub mod elf;
pub mod gpus;
pub mod icd;
mod kernel;
pub mod ld_cache;
mod libraries;
mod lost_libraries;
mod mig;
mod nodes;
mod pocl_cache;
mod root_only;
mod secure_boot;
pub mod system;
mod wsl;

use anyhow::Result;
pub use app::{installed_applications, wrong_supplier};
pub use gpus::modalias;
pub use kernel::{kernel_log, nvidia_module, run_installer, signing_key};
use libraries::Search;
pub use lost_libraries::{can_be_shared, look_for};
pub use mig::partitioned_gpus;
pub use nodes::nodes;
pub use pocl_cache::suits_a_cache;
pub use secure_boot::{has_queued_keys, key_state};
pub use system::{is_for_all_users, system};

use crate::db::Db;
use crate::facts::{Facts, Kernel, Library, bytes};
use crate::gather::Options;
use crate::system::files;

/// What must be known before the first probe starts.
pub fn before_probing(facts: &mut Facts, options: &Options, db: &Db) -> Result<()> {
    facts.nodes = nodes::nodes();
    facts.kernel = nvidia_kernel_state();
    if let Some(typed) = &options.app {
        let profile = options.profile.as_ref().and_then(|id| db.application(id));
        facts.app = Some(app::inspect(typed, profile, db, &mut facts.env)?);
    }
    Ok(())
}

/// What [`hardware`] builds on.
pub fn nvidia_kernel_state() -> Kernel {
    Kernel {
        nvidia: kernel::nvidia_loaded(),
        ..Kernel::default()
    }
}

/// The system, its GPUs and their kernel drivers, with no regard to the user's environment.
pub fn hardware(facts: &mut Facts, db: &Db) {
    facts.system = system();
    facts.gpus = gpus::gpus(&facts.system);
    kernel::complete(facts, db);
}

/// The rest, gathered while the first probe runs.
pub fn while_probing(facts: &mut Facts, db: &Db) {
    hardware(facts, db);
    facts.user = system::user();
    facts.login_env = super::login_env();
    if facts.app.is_none() {
        facts.python = app::active_python(db);
    }
    let app_path = facts
        .app
        .as_ref()
        .and_then(|app| app.env.get("LD_LIBRARY_PATH"));
    let library_path = app_path.or(facts.env.get("LD_LIBRARY_PATH"));
    let search = Search::new(library_path.map(String::as_str));
    facts.loaders = icd::loaders(&search, facts.app.as_ref());
    facts.vendor_folders = icd::vendor_folders(facts, &search);
    facts.libraries = libraries::of_runtimes(facts, db, &search);
    facts.pocl_cache = Some(pocl_cache::inspect());
}

/// What takes the first probe's answer.
pub fn after_probing(facts: &mut Facts) {
    facts.rivals = app::rivals(facts);
    if facts.user.root {
        facts.root_only = root_only::among_opencl_files(facts);
    }
}

/// The file that the dynamic linker would open for `name`, with no `LD_LIBRARY_PATH`.
pub fn system_library(name: &str) -> Option<Library> {
    Search::new(None).resolve(name)
}

/// The ICD that the loader gets from an ICD file, with no `LD_LIBRARY_PATH`.
pub fn icd_named_by(icd_file: &str) -> Option<Library> {
    let content = bytes::to_text(&files::read(icd_file, icd::ICD_LIMIT).ok()?);
    let library = system_library(content.split('\n').next()?)?;
    let is_loader = files::name(&library.path).starts_with("libOpenCL.so");
    if library.bits == Some(libraries::OWN_BITS) && !is_loader {
        Some(library)
    } else {
        None
    }
}

/// The groups that GPU device nodes belong to.
pub fn node_groups() -> Vec<String> {
    nodes::nodes()
        .into_iter()
        .filter_map(|node| node.group)
        .collect()
}

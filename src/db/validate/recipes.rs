//! Checks of the tables that decide what root installs.

use anyhow::{Context, Result, ensure};

use super::check_runtime_exists;
use super::values::{check_hex, check_packages, check_url, is_one_line, is_plain_word};
use crate::db::{Db, Derivative, Distribution, Download, Recipe, Repository, quoted};
use crate::facts::PackageManager;

/// As `uname -m` prints them.
const ARCHITECTURES: [&str; 8] = [
    "x86_64",
    "aarch64",
    "i686",
    "armv7l",
    "ppc64le",
    "riscv64",
    "s390x",
    "loongarch64",
];

pub fn check_distribution(distribution: &Distribution) -> Result<()> {
    let is_sorted = distribution
        .releases
        .is_sorted_by(|a, b| a.version < b.version);
    ensure!(is_sorted, message!(db_releases_unsorted));
    if distribution.manager.is_some() {
        check_packages(distribution.all_packages())?;
    }
    Ok(())
}

pub fn check_derivative(db: &Db, derivative: &Derivative) -> Result<()> {
    distribution_of(db, &derivative.parent)?;
    check_packages(derivative.all_packages())
}

/// The names under which the vendor's own instructions set a repository up.
fn check_vendors_names(repository: &Repository) -> Result<()> {
    if let Some(keyring) = &repository.keyring {
        let (folder, name) = keyring.rsplit_once('/').unwrap_or_default();
        let is_for_keys = ["/etc/apt/keyrings", "/usr/share/keyrings"].contains(&folder);
        ensure!(
            is_for_keys && is_plain_word(name) && name.ends_with(".gpg"),
            message!(db_keyring_invalid, path = quoted(keyring))
        );
    }
    if let Some(file) = &repository.file {
        ensure!(
            is_plain_word(file) && file.ends_with(".sources"),
            message!(db_source_file_invalid, name = quoted(file))
        );
    }
    check_packages(&repository.release_package)
}

pub fn check_repository(repository: &Repository) -> Result<()> {
    check_vendors_names(repository)?;
    check_url(&repository.url)?;
    check_url(&repository.key_url)?;
    ensure!(
        !repository.fingerprints.is_empty(),
        message!(db_repository_without_key)
    );
    for fingerprint in &repository.fingerprints {
        check_hex(fingerprint, 40)?;
    }
    for word in repository.suite.iter().chain(&repository.components) {
        ensure!(
            is_plain_word(word) || word == "/" || word == "./",
            message!(db_suite_invalid, word = quoted(word))
        );
    }
    let is_flat = repository
        .suite
        .as_ref()
        .is_none_or(|suite| suite.ends_with('/'));
    ensure!(
        is_flat == repository.components.is_empty(),
        message!(db_components_mismatch_suite)
    );
    ensure!(
        is_one_line(repository.name.english()),
        message!(db_name_not_one_line)
    );
    ensure!(!repository.source.is_empty(), message!(db_source_missing));
    Ok(())
}

pub fn check_recipe(db: &Db, recipe: &Recipe) -> Result<()> {
    let is_for_windows = recipe.os == ["windows"]
        && db
            .windows_runtime
            .iter()
            .any(|runtime| runtime.id == recipe.runtime);
    if !is_for_windows {
        check_runtime_exists(db, &recipe.runtime)?;
    }
    if let Some(page) = &recipe.page {
        check_url(page)?;
    }
    check_packages(&recipe.winget)?;
    ensure!(!recipe.source.is_empty(), message!(db_source_missing));
    ensure!(!recipe.os.is_empty(), message!(db_recipe_without_os));

    let mut is_run_by_cldoctor = false;
    for os in &recipe.os {
        let distribution = distribution_of(db, os)?;
        if let Some(manager) = distribution.manager
            && recipe.instructions.is_empty()
        {
            is_run_by_cldoctor = true;
            check_sources(db, recipe, manager).with_context(|| message!(db_recipe_on_os, os))?;
        }
    }
    for arch in &recipe.arch {
        ensure!(
            ARCHITECTURES.contains(&arch.as_str()),
            message!(
                db_architecture_unknown,
                arch = quoted(arch),
                known = ARCHITECTURES.join(", ")
            )
        );
    }
    check_what_it_installs(db, recipe)?;
    if is_run_by_cldoctor {
        check_packages(recipe.all_packages().chain(&recipe.conflicts))?;
    }
    Ok(())
}

/// The distribution of `"debian:13"` or `"arch"`, which must have that release.
fn distribution_of<'a>(db: &'a Db, os: &str) -> Result<&'a Distribution> {
    let (id, version) = match os.split_once(':') {
        Some((id, version)) => (id, Some(version)),
        None => (os, None),
    };
    let derivative = db.derivative.iter().find(|entry| entry.id == id);
    let is_distribution = db.distribution.iter().any(|entry| entry.id == id);
    let id = match derivative {
        Some(derivative) if !is_distribution => &derivative.parent,
        _ => id,
    };
    let distribution = db
        .distribution(id)
        .with_context(|| message!(db_no_such_distribution, id = quoted(id)))?;
    ensure!(
        distribution.id == id,
        message!(
            db_distribution_is_alias,
            alias = quoted(id),
            id = quoted(&distribution.id)
        )
    );
    if let Some(version) = version {
        let is_listed = distribution
            .releases
            .iter()
            .any(|release| release.version.to_string() == version);
        ensure!(is_listed, message!(db_no_such_release, os = quoted(os)));
    }
    Ok(distribution)
}

fn check_what_it_installs(db: &Db, recipe: &Recipe) -> Result<()> {
    for id in &recipe.repositories {
        ensure!(
            db.repository(id).is_some(),
            message!(db_no_such_repository, id = quoted(id))
        );
    }
    for download in &recipe.downloads {
        check_download(download)?;
    }
    let parts = recipe.packages.len() + recipe.downloads.len() + recipe.instructions.len();
    ensure!(
        parts > 0 || recipe.page.is_some(),
        message!(db_recipe_installs_nothing)
    );
    ensure!(
        recipe.components.iter().all(|word| is_plain_word(word)),
        message!(db_component_not_plain)
    );
    if let Some(stream) = &recipe.stream {
        let (module, name) = stream.split_once(':').unwrap_or_default();
        ensure!(
            is_plain_word(module) && is_plain_word(name),
            message!(db_stream_invalid, stream = quoted(stream))
        );
    }
    if let Some(library) = &recipe.register {
        let is_plain_path = library
            .replace("{branch}", "1")
            .trim_start_matches('/')
            .split('/')
            .all(is_plain_word);
        ensure!(is_plain_path, message!(db_register_not_library));
    }
    Ok(())
}

fn check_download(download: &Download) -> Result<()> {
    check_url(&download.url)?;
    check_hex(&download.sha256, 64)?;
    let name = download.file_name();
    ensure!(
        is_plain_word(&name) && name.ends_with(".deb"),
        message!(db_download_not_deb, url = quoted(&download.url))
    );
    Ok(())
}

/// Whether this package manager can take the recipe's downloads, components and repositories.
fn check_sources(db: &Db, recipe: &Recipe, manager: PackageManager) -> Result<()> {
    let is_apt = manager == PackageManager::Apt;
    if !is_apt {
        ensure!(
            recipe.downloads.is_empty() && recipe.components.is_empty() && !recipe.backports,
            message!(db_apt_only_fields)
        );
    }
    for repository in recipe
        .repositories
        .iter()
        .filter_map(|id| db.repository(id))
    {
        ensure!(
            manager != PackageManager::Pacman,
            message!(db_pacman_takes_no_repositories)
        );
        let id = quoted(&repository.id);
        if is_apt {
            ensure!(
                repository.suite.is_some(),
                message!(db_repository_needs_suite, manager, id)
            );
        } else {
            ensure!(
                repository.suite.is_none(),
                message!(db_repository_needs_no_suite, manager, id)
            );
        }
    }
    Ok(())
}

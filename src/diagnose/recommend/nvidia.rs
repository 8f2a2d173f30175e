//! A machine has one NVIDIA kernel driver, which must load, and the libraries must be of its very version.

use std::cmp::Reverse;

use super::fitting::fitting;
use super::offers::{has_repositories, is_set_up_with, offered};
use crate::db::{Builder, Family, Recipe, Runtime, Support};
use crate::diagnose::machine::{Gpu, Machine};
use crate::facts::{Signatures, Version};

/// Those of the GPU's own `recipes` that suit the whole machine, best first. The error says why none does.
pub fn narrow_down(
    machine: &Machine,
    gpu: &Gpu,
    support: &Support,
    recipes: Vec<Recipe>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Recipe>, String> {
    if machine.db.is_vgpu(&gpu.info) {
        return Err(message!(recommend_nvidia_vgpu));
    }
    let mut recipes = for_every_gpu(machine, recipes, warnings)?;
    // NVIDIA's own repository reuses the distribution's names, so once it is there they mean its packages.
    recipes.sort_by_key(|recipe| {
        let has_own_source =
            !recipe.repositories.is_empty() && has_repositories(machine.db, machine.facts, recipe);
        Reverse((is_set_up_with(machine.facts, recipe), has_own_source))
    });
    recipes = for_installed_module(machine, support, recipes)?;
    if lacks_module(machine, gpu) {
        recipes = with_a_module_that_loads(machine, recipes)?;
        prefer_what_will_work(machine, &mut recipes, warnings);
        leave_to_a_person_if_unknown(machine, &mut recipes);
    }
    Ok(recipes)
}

/// Whether there is no module at all, or only one of a version that does not support the GPU.
pub fn lacks_module(machine: &Machine, gpu: &Gpu) -> bool {
    let nvidia = &machine.facts.kernel.nvidia;
    if let Some(family) = gpu.family
        && let Some(support) = family.support(Runtime::NVIDIA)
        && let Some(version) = nvidia.installed_version()
        && !support.accepts(&version)
    {
        return true;
    }
    nvidia.module.is_none() && gpu.info.kernel_driver.as_deref() != Some("nvidia")
}

/// Those of a GPU's `own` recipes that the other GPUs take too; failing that, the newest decides.
fn for_every_gpu(
    machine: &Machine,
    own: Vec<Recipe>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Recipe>, String> {
    let mut shared: Option<Vec<Recipe>> = None;
    let mut models_served = Vec::new();
    for (gpu, family, support) in newest_gpus_first(machine) {
        // A twin changes nothing, and a server may have dozens.
        if gpu
            .info
            .pci_id
            .is_some_and(|id| models_served.contains(&id))
        {
            continue;
        }
        let suitable = fitting(
            machine.db,
            &machine.os_target,
            machine.facts,
            (gpu, family),
            support,
        );
        if suitable.is_empty() {
            continue;
        }
        let common = match &shared {
            Some(shared) => in_both(suitable, shared),
            None => suitable,
        };
        if common.is_empty() {
            warnings.push(message!(recommend_nvidia_gpu_left_out, gpu = gpu.label()));
        } else {
            shared = Some(common);
            models_served.extend(gpu.info.pci_id);
        }
    }
    let Some(shared) = shared else {
        return Ok(own);
    };
    let common = in_both(own, &shared);
    if common.is_empty() {
        return Err(message!(recommend_nvidia_no_shared_version));
    }
    Ok(common)
}

/// The GPUs that NVIDIA still supports, and then the others by how late their support ended.
fn newest_gpus_first<'s, 'a>(
    machine: &'s Machine<'a>,
) -> Vec<(&'s Gpu<'a>, &'a Family, &'a Support)> {
    let mut gpus = Vec::new();
    for gpu in machine.expected_gpus() {
        if let Some(family) = gpu.family
            && let Some(support) = family.support(Runtime::NVIDIA)
        {
            gpus.push((gpu, family, support));
        }
    }
    gpus.sort_by_key(|(_, _, support)| (support.below.is_some(), Reverse(&support.below)));
    gpus
}

fn in_both(mut these: Vec<Recipe>, those: &[Recipe]) -> Vec<Recipe> {
    these.retain(|recipe| {
        let mut others = those.iter();
        others.any(|other| other.id == recipe.id && other.version == recipe.version)
    });
    these
}

/// Where NVIDIA's kernel driver is there already, only libraries of its own version will work.
fn for_installed_module(
    machine: &Machine,
    support: &Support,
    mut recipes: Vec<Recipe>,
) -> Result<Vec<Recipe>, String> {
    let Some(version) = machine.facts.kernel.nvidia.installed_version() else {
        return Ok(recipes);
    };
    // One that does not drive the GPU must be replaced anyway.
    if !support.accepts(&version) {
        return Ok(recipes);
    }
    recipes.retain(|recipe| {
        is_of_branch(recipe, &version) || may_have_reached(machine, recipe, &version)
    });
    if recipes.is_empty() {
        let system = &machine.os_target.name;
        return Err(message!(
            recommend_nvidia_no_package_for_module,
            version,
            system
        ));
    }
    // The recipe that the machine was set up with comes first.
    let packages = &machine.facts.packages;
    recipes.sort_by_key(|recipe| {
        let has_libraries = recipe
            .packages
            .iter()
            .any(|name| packages.is_installed(name));
        Reverse((
            is_set_up_with(machine.facts, recipe),
            has_libraries,
            is_of_branch(recipe, &version),
        ))
    });
    Ok(recipes)
}

fn is_of_branch(recipe: &Recipe, version: &Version) -> bool {
    recipe
        .version
        .as_ref()
        .is_some_and(|own| own.major() == version.major())
}

/// Some recipes follow NVIDIA's newest branch, so that their version is only a floor.
fn may_have_reached(machine: &Machine, recipe: &Recipe, version: &Version) -> bool {
    if recipe.version.as_ref().is_some_and(|floor| floor > version) {
        return false;
    }
    if machine.os_target.is_rolling() && is_newest_offered(machine, recipe) {
        return true;
    }
    let has_own_source = !recipe.repositories.is_empty() || !recipe.release_packages.is_empty();
    let packages_are_unknown = machine.facts.packages.inventory().is_none();
    has_own_source && (packages_are_unknown || is_set_up_with(machine.facts, recipe))
}

fn is_newest_offered(machine: &Machine, recipe: &Recipe) -> bool {
    let offered = offered(
        machine.db,
        &machine.os_target,
        machine.facts,
        Runtime::NVIDIA,
    );
    offered.iter().map(|other| &other.version).max() == Some(&recipe.version)
}

/// Leaves out what does not compile for the kernel that boots next, or what that would refuse.
fn with_a_module_that_loads(
    machine: &Machine,
    mut recipes: Vec<Recipe>,
) -> Result<Vec<Recipe>, String> {
    let kernel = &machine.facts.kernel;
    let usual_linux = machine
        .os_target
        .release
        .and_then(|release| release.kernel.clone());
    if let Some(linux) = kernel
        .next
        .as_deref()
        .and_then(Version::find)
        .or(usual_linux)
    {
        recipes.retain(|recipe| {
            let limit = recipe
                .kernel
                .as_ref()
                .and_then(|driver| driver.linux_below.as_ref());
            linux.within(None, limit)
        });
        if recipes.is_empty() {
            return Err(message!(recommend_nvidia_kernel_too_new, linux));
        }
    }
    if kernel.signatures() != Signatures::NotEnforced {
        // A distribution's driver manager makes no promise that its module is signed.
        recipes.retain(|recipe| {
            recipe
                .kernel
                .as_ref()
                .is_none_or(|driver| driver.manager.is_none())
        });
        if recipes.is_empty() {
            return Err(message!(recommend_nvidia_not_signed));
        }
    }
    if kernel.signatures() == Signatures::NotEnrollable {
        recipes.retain(|recipe| {
            let driver = recipe.kernel.as_ref();
            driver.is_none_or(|driver| driver.builder == Builder::Prebuilt)
        });
        if recipes.is_empty() {
            return Err(message!(recommend_nvidia_cannot_enrol));
        }
    }
    Ok(recipes)
}

/// A recipe that failed to compile here goes last. It stays, since the cause may have been mended.
fn prefer_what_will_work(machine: &Machine, recipes: &mut [Recipe], warnings: &mut Vec<String>) {
    let nvidia = &machine.facts.kernel.nvidia;
    let has_failed = |recipe: &Recipe| {
        let line = recipe.build_line(machine.facts.boot_kernel());
        nvidia.failed_builds.contains(&line)
    };
    let lacks_fabric_manager = |recipe: &Recipe| {
        let driver = recipe.kernel.as_ref();
        nvidia.nvswitch && driver.is_none_or(|driver| driver.fabric_manager.is_empty())
    };
    recipes.sort_by_key(|recipe| (has_failed(recipe), lacks_fabric_manager(recipe)));
    let Some(first) = recipes.first() else {
        return;
    };
    if has_failed(first) {
        warnings.push(message!(recommend_nvidia_failed_before));
    }
    if lacks_fabric_manager(first) {
        warnings.push(message!(recommend_nvidia_needs_fabric_manager));
    }
}

/// A wrong guess at a kernel driver costs the display, so `fix` installs none on a system or a
/// kernel that it does not know.
fn leave_to_a_person_if_unknown(machine: &Machine, recipes: &mut [Recipe]) {
    let os = &machine.os_target;
    let system = &os.name;
    let mut kernels = machine.facts.bootable_kernels();
    // For a system typed after `--os`, or in an older capture, nobody has looked for its kernels.
    let has_looked = machine.facts.kernel.next.is_some() || machine.facts.kernel.is_from_outside;
    kernels.retain(|release| has_looked && !os.packages_kernel(release));
    let instruction = if os.is_borrowing {
        message!(recommend_nvidia_unknown_system, system)
    } else if let Some(kernel) = kernels.first() {
        message!(recommend_nvidia_unknown_kernel, kernel, system)
    } else {
        return;
    };
    for recipe in recipes.iter_mut().filter(|recipe| os.runs(recipe)) {
        recipe.instructions = vec![
            instruction.clone().into(),
            message!(recommend_nvidia_then_fix).into(),
        ];
    }
}

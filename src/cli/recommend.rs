//! `cldoctor recommend`: ranks the runtimes for this machine's GPUs, or for any GPU on any system.

use anyhow::{Result, bail};
use itertools::Itertools;

use super::args::{Format, RecommendArgs, ViewArgs};
use super::{Session, Status, terminal, typed_gpu};
use crate::db::{Db, OsTarget};
use crate::diagnose::machine::{ComputeTarget, Gpu, Machine};
use crate::diagnose::recommend::{self, Advice};
use crate::facts::{App, Facts, GpuInfo, Observed, System, text};
use crate::fix::plan::{self, Plan, Step};
use crate::gather::{self, Task};
use crate::report::{self, Page, Tone, wire};

/// Stands for `uname -r` in the steps for another machine.
const SOME_KERNEL: &str = "KERNEL_RELEASE";

pub fn run(session: &Session, args: &RecommendArgs) -> Result<Status> {
    let db = &session.db;
    let app = args
        .app
        .as_ref()
        .map(|typed| known_application(typed, db))
        .transpose()?;
    let system = gather::os::system();
    let mut os_target = match &args.os {
        Some(os) => OsTarget::typed(db, os, args.arch.as_ref().unwrap_or(&system.arch))?,
        None => OsTarget::of(db, &system),
    };
    let real_facts = this_machine_if_meant(session, args)?;
    let is_made_up = real_facts.is_none();
    let mut facts = match real_facts {
        Some(facts) => facts,
        None => made_up_machine(system, gpus_to_imagine(session, args, &os_target)?),
    };
    facts.app = app;
    // The GPUs off PCI are those of Arm boards.
    let is_board = facts
        .gpus
        .items()
        .iter()
        .any(|gpu| !gpu.compatible.is_empty());
    if is_made_up && is_board && args.arch.is_none() {
        os_target.arch = "aarch64".into();
    }
    let machine = Machine {
        os_target,
        ..Machine::new(&facts, db)
    };
    let plan = plan_for(&machine, &targets(&machine, &args.gpu, is_made_up))?;
    match args.format {
        Format::Json => terminal::print_json(&wire::plan::plan(&machine, &plan, &[]))?,
        Format::Text => terminal::print_page(|page| render(page, &machine, &plan, is_made_up))?,
    }
    Ok(Status::Done)
}

/// It need not be installed.
fn known_application(typed: &str, db: &Db) -> Result<App> {
    let Some(profile) = db.application_called(typed) else {
        let ids = db.application.iter().map(|profile| &profile.id);
        let complaint = message!(
            cli_recommend_unknown_app,
            typed,
            ids = ids.clone().join(", ")
        );
        bail!(text::with_near_misses(complaint, typed, ids));
    };
    Ok(App {
        program: profile.id.clone(),
        profile: Some(profile.id.clone()),
        ..App::default()
    })
}

/// `None` if the flags name another system, or a GPU that this machine lacks.
fn this_machine_if_meant(session: &Session, args: &RecommendArgs) -> Result<Option<Facts>> {
    if args.os.is_some() {
        return Ok(None);
    }
    let mut facts = list_this_machine(session)?;
    if !args
        .gpu
        .iter()
        .all(|typed| has_gpu(&facts, typed, &session.db))
    {
        return Ok(None);
    }
    facts.probes.clear();
    gather::packages::take_inventory(&mut facts, &session.db);
    Ok(Some(facts))
}

fn list_this_machine(session: &Session) -> Result<Facts> {
    session.examine(&ViewArgs::default(), &[], Task::List)
}

fn has_gpu(facts: &Facts, typed: &str, db: &Db) -> bool {
    let mut gpus = facts.gpus.items().iter();
    gpus.any(|info| Gpu::new(0, info.clone(), db).answers_to(typed))
}

/// Those that `--gpu` names, or else this machine's.
fn gpus_to_imagine<'a>(
    session: &'a Session,
    args: &RecommendArgs,
    os_target: &OsTarget<'a>,
) -> Result<Vec<GpuInfo>> {
    if args.gpu.is_empty() {
        return Ok(list_this_machine(session)?.gpus.items().to_vec());
    }
    args.gpu
        .iter()
        .map(|typed| typed_gpu::read(typed, &session.db, os_target))
        .collect()
}

/// A desktop with these GPUs, and nothing installed for them.
fn made_up_machine(system: System, mut gpus: Vec<GpuInfo>) -> Facts {
    for gpu in &mut gpus {
        gpu.kernel_driver = None;
    }
    let system = System {
        kernel: SOME_KERNEL.into(),
        desktop: true,
        container: None,
        wsl: false,
        scheduler: None,
        ..system
    };
    Facts {
        system,
        gpus: Observed::Known(gpus),
        ..Facts::default()
    }
}

/// One of each kind of GPU that was asked about, or the CPU where there is none. The other GPUs
/// stay in `machine`, since they limit the choice of NVIDIA's kernel driver.
fn targets(machine: &Machine, typed_gpus: &[String], is_made_up: bool) -> Vec<ComputeTarget> {
    let mut gpus: Vec<_> = machine.gpus.iter().collect();
    if typed_gpus.is_empty() {
        gpus.retain(|gpu| machine.has_runtime(gpu));
    } else if !is_made_up {
        gpus.retain(|gpu| typed_gpus.iter().any(|typed| gpu.answers_to(typed)));
    }
    gpus.dedup_by_key(|gpu| (gpu.info.pci_id, gpu.name.clone()));
    if gpus.is_empty() {
        return vec![ComputeTarget::Cpu];
    }
    gpus.iter().map(|gpu| gpu.target()).collect()
}

/// The advice for each target, with the steps that install each first choice.
fn plan_for<'a>(machine: &Machine<'a>, targets: &[ComputeTarget]) -> Result<Plan<'a>> {
    let advice: Vec<_> = targets
        .iter()
        .map(|&target| recommend::advise(machine, target))
        .collect();
    let mut to_install = advice.clone();
    to_install.retain(|advice| !advice.choices.is_empty());
    let plan = plan::assemble(machine, to_install, &[])?;
    Ok(Plan { advice, ..plan })
}

fn render(page: &mut Page, machine: &Machine, plan: &Plan, is_made_up: bool) {
    let os_target = &machine.os_target;
    let mut gave_instructions = false;
    for advice in &plan.advice {
        report::plan::advice(page, advice, os_target);
        let instructions = instructions_for_first(advice, os_target);
        if !instructions.is_empty() {
            render_instructions(page, &instructions);
            gave_instructions = true;
        }
    }
    // Otherwise the obstacles would only repeat that it must be installed by hand.
    if !gave_instructions && os_target.manager().is_some() {
        report::plan::obstacles(page, plan);
    }
    if !plan.steps.is_empty() {
        render_steps(page, plan, is_made_up);
    } else if could_install_everything(plan, os_target) {
        page.blank();
        page.line(0, &message!(cli_recommend_installed_already));
    }
}

/// Empty where cldoctor can install the first choice itself.
fn instructions_for_first(advice: &Advice, os_target: &OsTarget) -> Vec<String> {
    match advice.choices.first() {
        Some(choice) => choice.instructions(os_target),
        None => Vec::new(),
    }
}

fn could_install_everything(plan: &Plan, os_target: &OsTarget) -> bool {
    let is_automatic = |advice: &Advice| {
        let first = advice.choices.first();
        first.is_some_and(|choice| choice.is_automatic(os_target))
    };
    plan.obstacles.is_empty() && plan.advice.iter().all(is_automatic)
}

fn render_instructions(page: &mut Page, instructions: &[String]) {
    page.blank();
    page.heading(&message!(cli_recommend_to_install));
    for (number, instruction) in (1..).zip(instructions) {
        page.numbered(number, instruction);
    }
}

fn render_steps(page: &mut Page, plan: &Plan, is_made_up: bool) {
    let heading = message!(cli_recommend_to_install);
    let would_run = if is_made_up {
        message!(cli_recommend_fix_would_run_there)
    } else {
        message!(cli_recommend_fix_would_run_here)
    };
    page.blank();
    page.labelled(0, &heading, Tone::Strong, &format!(", {would_run}"));
    report::plan::steps(page, plan);
    if plan.steps.iter().any(names_the_placeholder) {
        page.line(
            2,
            &message!(cli_recommend_kernel_placeholder, placeholder = SOME_KERNEL),
        );
    }
    report::plan::restart(page, plan);
}

fn names_the_placeholder(step: &Step) -> bool {
    let mut words = step.operations.commands.iter().flatten();
    words.any(|word| word.contains(SOME_KERNEL))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::DB;
    use crate::facts::PciId;

    const GEFORCE: &str = "10de:2484";
    const RADEON: &str = "1002:73bf";

    fn facts_with(ids: &[&str]) -> Facts {
        let gpu = |id: &&str| GpuInfo::from_id(PciId::find(id).unwrap(), None);
        made_up_machine(System::default(), ids.iter().map(gpu).collect())
    }

    fn debian(facts: &Facts) -> Machine<'_> {
        Machine {
            os_target: OsTarget::typed(&DB, "debian:13", "x86_64").unwrap(),
            ..Machine::new(facts, &DB)
        }
    }

    #[test]
    fn without_a_gpu_the_advice_is_for_the_cpu() {
        let facts = facts_with(&[]);
        assert_eq!(targets(&debian(&facts), &[], false), [ComputeTarget::Cpu]);
    }

    #[test]
    fn twins_get_one_piece_of_advice() {
        let facts = facts_with(&[GEFORCE, GEFORCE, RADEON]);
        assert_eq!(
            targets(&debian(&facts), &[], false),
            [ComputeTarget::Gpu(0), ComputeTarget::Gpu(2)]
        );
    }

    #[test]
    fn only_the_gpu_that_was_named_gets_advice() {
        let facts = facts_with(&[GEFORCE, RADEON]);
        assert_eq!(
            targets(&debian(&facts), &[RADEON.into()], false),
            [ComputeTarget::Gpu(1)]
        );
    }

    #[test]
    fn the_placeholder_is_in_the_packages_only_where_a_module_is_built() {
        for (id, expected) in [(GEFORCE, true), (RADEON, false)] {
            let facts = facts_with(&[id]);
            let plan = plan_for(&debian(&facts), &[ComputeTarget::Gpu(0)]).unwrap();
            assert!(!plan.steps.is_empty(), "{id}");
            assert_eq!(
                plan.steps.iter().any(names_the_placeholder),
                expected,
                "{id}"
            );
        }
    }
}

//! The sentence that follows "Ready:" or "Not ready:".

use itertools::Itertools;

use super::demand::Demand;
use super::evaluation::Evaluation;
use crate::diagnose::application::Usage;
use crate::diagnose::machine::{ComputeTarget, Machine};

pub fn of(machine: &Machine, demand: &Demand, evaluation: &Evaluation) -> String {
    let works = evaluation.targets_work && !evaluation.is_blocked;
    if !machine.facts.image.is_empty() {
        return of_an_image(works, machine.works(ComputeTarget::Cpu));
    }
    if machine.is_untested() {
        return message!(verdict_not_tested);
    }
    if works {
        return what_ran(machine, evaluation);
    }
    if let Some(gpu) = evaluation
        .wanted_inside
        .first()
        .and_then(|&gpu| machine.gpu(gpu))
    {
        return message!(allotment_container, gpu = gpu.name);
    }
    if demand.targets.is_empty() {
        return message!(verdict_no_usable_gpu);
    }
    if evaluation.targets_work && machine.baseline.at_exit.is_some() {
        return message!(verdict_programs_fail_at_exit);
    }
    if evaluation.targets_work {
        return message!(verdict_program_cannot_start);
    }
    what_did_not_run(machine, demand)
}

/// `summary` says that OpenCL works. This says what that means for the program of `--app`.
pub fn for_program(machine: &Machine, usage: Option<&Usage>, mut summary: String) -> String {
    let Some(app) = &machine.facts.app else {
        return summary;
    };
    if let (Some(profile), Some(usage)) = (machine.profile(), usage) {
        let (name, device) = (&profile.name, &usage.device_name);
        summary = match usage.is_gpu {
            true => message!(app_verdict_accepts, name, device),
            false => message!(app_verdict_accepts_cpu, name, device),
        };
    } else if app.shows_no_opencl {
        summary = message!(app_verdict_no_sign, summary, program = app.program);
    }
    match app.unchecked_service {
        Some(_) => message!(app_verdict_outside_service, summary),
        None => summary,
    }
}

fn of_an_image(is_complete: bool, cpu_works: bool) -> String {
    match (is_complete, cpu_works) {
        (true, true) => message!(verdict_image_complete_and_cpu_ran),
        (true, false) => message!(verdict_image_complete),
        (false, true) => message!(verdict_image_incomplete_and_cpu_ran),
        (false, false) => message!(verdict_image_incomplete),
    }
}

fn what_ran(machine: &Machine, evaluation: &Evaluation) -> String {
    let gpus: Vec<_> = evaluation
        .working
        .iter()
        .filter_map(|device| device.gpu)
        .unique()
        .collect();
    if let Some(&first) = gpus.first() {
        return message!(
            verdict_gpus_ran,
            count = gpus.len(),
            name = machine.gpus[first].name
        );
    }
    match (
        evaluation.working.first(),
        machine.gpus_left_outside().next(),
    ) {
        (Some(device), Some(gpu)) => message!(
            verdict_cpu_ran_without_gpu,
            name = device.name(),
            gpu = gpu.name
        ),
        (Some(device), None) => message!(verdict_cpu_ran, name = device.name()),
        (None, _) => message!(verdict_some_cpu_ran),
    }
}

fn what_did_not_run(machine: &Machine, demand: &Demand) -> String {
    let failing = demand
        .targets
        .iter()
        .filter(|target| !machine.works(**target));
    let gpus: Vec<_> = failing.filter_map(|target| machine.gpu(*target)).collect();
    match gpus.first() {
        Some(first) if machine.works_only_through_a_stand_in(first.target()) => {
            message!(verdict_only_through_pack, name = first.name)
        }
        Some(first) => message!(
            verdict_gpus_did_not_run,
            count = gpus.len(),
            name = first.name
        ),
        None => message!(verdict_no_device_ran),
    }
}

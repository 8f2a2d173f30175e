//! GPUs that are not expected to work here, and why.

use super::containers::container_flags;
use super::{Finding, Impact};
use crate::diagnose::machine::{Availability, Gpu, HiddenBy, Machine};
use crate::facts::Code;

pub fn finding(machine: &Machine, gpu: &Gpu) -> Option<Finding> {
    match &gpu.availability {
        Availability::Expected => None,
        Availability::Unsupported(why) => {
            let message = message!(allotment_unsupported, gpu = gpu.name, why);
            Some(note(Code::NoVendorRuntime, gpu, message))
        }
        Availability::NotAllotted(hidden_by) => Some(not_allotted(machine, gpu, hidden_by)),
    }
}

fn note(code: Code, gpu: &Gpu, message: String) -> Finding {
    Finding::new(code, Impact::Note(Some(gpu.target())), gpu.label(), message)
}

fn not_allotted(machine: &Machine, gpu: &Gpu, hidden_by: &HiddenBy) -> Finding {
    let message = hidden_by.describe_for(machine, &gpu.name);
    let finding = note(Code::GpuNotAllotted, gpu, message);
    match hidden_by {
        HiddenBy::VirtualFunction => finding,
        HiddenBy::Passthrough => finding.advise(message!(allotment_passthrough_remedy)),
        HiddenBy::Cgroup => finding.advise(message!(allotment_cgroup_remedy)),
        HiddenBy::Scheduler(variable) => {
            let value = machine.facts.var(variable).unwrap_or_default();
            finding
                .with_evidence(format!("{variable}={value}"))
                .advise(message!(allotment_scheduler_remedy))
        }
        HiddenBy::Container => {
            let flags = container_flags(machine, gpu.info.vendor);
            finding.advise(message!(allotment_container_remedy, flags))
        }
    }
}

impl HiddenBy {
    /// A sentence that names the GPU.
    fn describe_for(&self, machine: &Machine, gpu: &str) -> String {
        match self {
            Self::Passthrough => message!(allotment_passthrough, gpu),
            Self::VirtualFunction => message!(allotment_virtual_function, gpu),
            Self::Container => message!(allotment_container, gpu),
            Self::Cgroup => message!(allotment_cgroup, gpu),
            Self::Scheduler(_) => match machine.facts.system.scheduler {
                Some(scheduler) => message!(allotment_scheduler, gpu, scheduler),
                None => message!(allotment_unknown_scheduler, gpu),
            },
        }
    }

    /// A sentence that calls the GPU "it".
    pub fn describe(&self, machine: &Machine) -> String {
        match self {
            Self::Passthrough => message!(allotment_passthrough_unnamed),
            Self::VirtualFunction => message!(allotment_virtual_function_unnamed),
            Self::Container => message!(allotment_container_unnamed),
            Self::Cgroup => message!(allotment_cgroup_unnamed),
            Self::Scheduler(_) => match machine.facts.system.scheduler {
                Some(scheduler) => message!(allotment_scheduler_unnamed, scheduler),
                None => message!(allotment_unknown_scheduler_unnamed),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::saved_machines::{self, DB};
    use crate::facts::Facts;

    const SLURM_JOB: &str = "untidy-a_slurm_job_with_one_of_eight_gpus_is_ready-1";
    const CONTAINER: &str = "access-a_container_is_told_the_flags_that_it_lacks-3";

    fn notes(facts: &Facts) -> Vec<Finding> {
        let machine = Machine::new(facts, &DB);
        machine
            .gpus
            .iter()
            .filter_map(|gpu| finding(&machine, gpu))
            .collect()
    }

    #[test]
    fn gpus_outside_a_jobs_share_are_notes_that_show_the_mask() {
        let facts = saved_machines::facts(SLURM_JOB);
        let mask = format!("CUDA_VISIBLE_DEVICES={}", facts.env["CUDA_VISIBLE_DEVICES"]);
        let notes = notes(&facts);
        assert_eq!(notes.len(), 7);
        for note in notes {
            assert_eq!(note.code, Code::GpuNotAllotted);
            assert!(matches!(note.impact, Impact::Note(Some(_))));
            assert_eq!(note.evidence, [mask.as_str()]);
        }
    }

    #[test]
    fn a_mask_outside_a_job_excuses_no_gpu() {
        let mut facts = saved_machines::facts(SLURM_JOB);
        facts.system.scheduler = None;
        assert!(notes(&facts).is_empty());
    }

    #[test]
    fn a_gpu_without_nodes_is_excused_only_in_a_container() {
        let mut facts = saved_machines::facts(CONTAINER);
        assert_eq!(notes(&facts)[0].code, Code::GpuNotAllotted);
        facts.system.container = None;
        assert!(notes(&facts).is_empty());
    }

    #[test]
    fn a_gpu_that_no_runtime_serves_has_no_remedy() {
        let facts = saved_machines::facts("untidy-leftovers_and_idle_hardware_raise_no_error-1");
        let note = saved_machines::finding(&facts, Code::NoVendorRuntime);
        assert!(note.remedy.is_none());
    }
}

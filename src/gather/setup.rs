//! Turns an experiment into the process that carries it out.

use super::{Options, Task};
use crate::db::variables::is_mask;
use crate::diagnose::machine::{Availability, Machine};
use crate::facts::{App, Difference, Experiment, Facts};
use crate::gather::probe::{self, HealthOrder, Request, Selection, Setup, Work};

/// The application's own view, which is known before anything else is collected.
pub fn application(facts: &Facts, options: &Options) -> Setup {
    as_program(facts.app.as_ref(), work(options))
}

pub fn of(experiment: &Experiment, machine: &Machine, options: &Options) -> Setup {
    let facts = machine.facts;
    let mut setup = application(facts, options);
    match experiment {
        Experiment::Application | Experiment::Again => {}
        Experiment::Tidy => setup.request.is_tidy = true,
        Experiment::NewCode => setup.request.work = Work::NewCode,
        Experiment::OrdinaryUser => {
            setup.without = vec![
                Difference::Cache,
                Difference::Home,
                Difference::WorkingFolder,
            ];
            setup.as_nobody = true;
        }
        Experiment::OneDevice(index) => setup.request.work = Work::Smoke(Selection::One(*index)),
        Experiment::Only(libraries) => setup.only = Some(libraries.clone()),
        Experiment::Libraries(path) => {
            setup.request.work = Work::OpenLibraries(icd_and_late_libraries(machine, path))
        }
        Experiment::Nodes => setup.request.work = Work::OpenNodes(nodes_to_open(machine)),
        Experiment::Without(names) => {
            for name in names {
                setup.env.insert(name.clone(), None);
            }
            // Nothing may compute on a device that a mask hides.
            if names.iter().any(|name| is_mask(name)) {
                setup.request.work = Work::List;
            }
        }
        Experiment::With(variables) => {
            for (name, value) in variables {
                setup.env.insert(name.clone(), Some(value.clone()));
            }
            setup.request.work = Work::List;
        }
        Experiment::OtherLoader(path) => {
            setup.request.loader = Some(path.clone());
            setup.request.work = Work::List;
        }
        Experiment::Python => setup = as_program(facts.python.as_ref(), Work::List),
        Experiment::WithoutApp => setup = as_program(None, work(options)),
        Experiment::Beside(libraries) => setup.request.rivals = libraries.clone(),
        Experiment::Pristine(experiment) => {
            setup = of(experiment, machine, options);
            setup.without = probe::differences();
        }
        Experiment::Health(index) => {
            let device = machine.devices.iter().find(|device| device.index == *index);
            let gpu = device.and_then(|device| machine.gpu(device.target()));
            if let Task::Health { duration, .. } = options.task {
                setup.request.work = Work::Health(HealthOrder {
                    device: *index,
                    shares_memory: gpu.is_none_or(|gpu| gpu.is_integrated()),
                    duration,
                });
            }
        }
        Experiment::Build(device) => {
            if let Task::Build {
                source, options, ..
            } = &options.task
            {
                setup.request.work = Work::Build {
                    device: *device,
                    source: source.clone(),
                    options: options.clone(),
                };
            }
        }
    }
    setup
}

/// The late libraries come before the ICD, which may die for want of one, and again after it,
/// since it may bring them along.
fn icd_and_late_libraries(machine: &Machine, path: &str) -> Vec<String> {
    let mut late = Vec::new();
    if let Some(icd) = machine.icds.iter().find(|icd| icd.library.path == path) {
        for (_, names) in machine.late_libraries(icd) {
            late.extend(names);
        }
    }
    [late.clone(), vec![path.to_owned()], late].concat()
}

/// Every device node but those of GPUs that this process is not meant to use.
fn nodes_to_open(machine: &Machine) -> Vec<String> {
    let withheld: Vec<_> = machine
        .gpus
        .iter()
        .filter(|gpu| gpu.availability != Availability::Expected)
        .filter_map(|gpu| gpu.own_node())
        .collect();
    machine
        .facts
        .nodes
        .iter()
        .map(|node| node.path.clone())
        .filter(|path| !withheld.contains(&path.as_str()))
        .collect()
}

fn work(options: &Options) -> Work {
    match options.task {
        Task::Check | Task::Develop if options.image.is_empty() => Work::Smoke(Selection::All),
        Task::Smoke | Task::Health { .. } | Task::Try(_) => Work::Smoke(Selection::All),
        Task::Check | Task::Develop => Work::Smoke(Selection::CpuOnly),
        Task::List | Task::Build { .. } => Work::List,
    }
}

fn as_program(app: Option<&App>, work: Work) -> Setup {
    let app = app.cloned().unwrap_or_default();
    let unset = app.set_by_script.into_iter().map(|name| (name, None));
    let set = app.env.into_iter().map(|(name, value)| (name, Some(value)));
    Setup {
        request: Request {
            loader: app.loader,
            preload: app.bundled,
            work,
            ..Request::default()
        },
        env: unset.chain(set).collect(),
        ..Setup::default()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::diagnose::saved_machines::{self, DB};

    fn setup_of(experiment: Experiment) -> Setup {
        let facts =
            saved_machines::facts("surroundings-nothing_computes_on_a_device_that_a_mask_hides-1");
        let options = Options::new(Duration::ZERO, Task::Check);
        of(&experiment, &Machine::new(&facts, &DB), &options)
    }

    #[test]
    fn lifting_a_mask_only_lists_the_devices() {
        let unmasked = setup_of(Experiment::Without(vec!["CUDA_VISIBLE_DEVICES".into()]));
        assert_eq!(unmasked.env["CUDA_VISIBLE_DEVICES"], None);
        assert!(matches!(unmasked.request.work, Work::List));
        let other = setup_of(Experiment::Without(vec!["LD_PRELOAD".into()]));
        assert!(matches!(other.request.work, Work::Smoke(Selection::All)));
    }

    #[test]
    fn a_pristine_experiment_keeps_its_own_setup() {
        let setup = setup_of(Experiment::Only(vec!["liba.so".into()]).pristine());
        assert!(setup.without.contains(&Difference::Home));
        assert_eq!(setup.only.unwrap(), ["liba.so"]);
    }
}

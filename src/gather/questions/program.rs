//! The questions that one program, and the libraries that it brings, give rise to.

use super::{MAX_SUSPECTS, Question};
use crate::diagnose::machine::Machine;
use crate::diagnose::{missing_symbol, runtimes_for_32_bits};
use crate::facts::Experiment;

pub fn questions(machine: &Machine) -> Vec<Question> {
    let mut questions = Vec::from_iter(version(machine));
    questions.extend(beside_rivals(machine).into_iter().map(Question::Probe));
    questions.extend(suppliers(machine).take(MAX_SUSPECTS));
    questions
}

/// A 32-bit program needs the twins of the packages that 64-bit programs use.
pub fn while_untested(machine: &Machine) -> Vec<Question> {
    let libraries = runtimes_for_32_bits(machine).into_iter();
    let paths = libraries.map(|(_, library)| library.real_path.clone());
    paths.map(Question::Owner).collect()
}

fn version(machine: &Machine) -> Option<Question> {
    let app = machine.facts.app.as_ref()?;
    let is_needed = machine.profile()?.depends_on_version() && app.version.is_none();
    Some(Question::Owner(app.executable.clone()?)).filter(|_| is_needed)
}

/// All together, and then one by one if that did harm.
fn beside_rivals(machine: &Machine) -> Vec<Experiment> {
    let rivals = machine.facts.rivals.iter();
    let libraries: Vec<_> = rivals.map(|rival| rival.library.clone()).collect();
    if libraries.is_empty() {
        return Vec::new();
    }
    let together = Experiment::Beside(libraries.clone());
    let answer = machine.facts.answer(&together);
    if answer.is_some_and(|answer| answer.progress() < machine.baseline.progress()) {
        let alone = |library| Experiment::Beside(vec![library]);
        return libraries.into_iter().map(alone).collect();
    }
    vec![together]
}

fn suppliers<'m>(machine: &'m Machine) -> impl Iterator<Item = Question> + 'm {
    let probes = machine.facts.probes.iter();
    let errors = probes.flat_map(|probe| probe.answer.opened.values().flatten());
    errors
        .filter_map(|error| missing_symbol(error))
        .map(|(victim, symbol)| Question::Supplier {
            victim: victim.into(),
            symbol: symbol.into(),
        })
}

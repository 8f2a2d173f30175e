//! Narrows "it works in pristine surroundings" down to the things that matter.

use super::probe::{self, Patience, Setup};
#[cfg(target_os = "linux")]
use crate::facts::ProbeResult;
use crate::facts::{Difference, Progress};

/// The fewest differences without which a probe gets as far as `goal`. Empty if that cannot be shown in time.
pub fn find(setup: &Setup, goal: &Progress, patience: Patience) -> Vec<Difference> {
    let cures = |without: &[Difference]| {
        let mut setup = setup.clone();
        setup.without = without.into();
        !patience.is_used_up() && probe::run(&setup, patience).progress() >= *goal
    };
    let mut cure = fewest(&probe::differences(), cures);
    cure.sort();
    cure
}

/// The fewest `changes` with which a trial gets as far as with all, and that trial's answer. `None`
/// if that is no further than `baseline`, or cannot be shown.
#[cfg(target_os = "linux")]
pub fn least_change<T: Clone>(
    changes: &[T],
    baseline: &ProbeResult,
    trial: impl Fn(&[T]) -> Option<ProbeResult>,
) -> Option<(Vec<T>, ProbeResult)> {
    let goal = trial(changes)?.progress();
    let reaching = |changes: &[T]| trial(changes).filter(|answer| answer.progress() >= goal);
    // A fault that is gone with no change was a passing one.
    if goal <= baseline.progress() || reaching(&[]).is_some() {
        return None;
    }
    let mut needed = fewest(changes, |changes| reaching(changes).is_some());
    needed.reverse();
    let answer = reaching(&needed)?;
    Some((needed, answer))
}

/// The shortest start of the list that cures ends with one that is needed. That is set aside, and
/// the search goes on among those before it.
fn fewest<T: Clone>(mut candidates: &[T], cures: impl Fn(&[T]) -> bool) -> Vec<T> {
    let mut needed = Vec::new();
    while !candidates.is_empty() {
        let start_cures = |length: usize| cures(&[&needed, &candidates[..length]].concat());
        let length = shortest(candidates.len(), start_cures);
        needed.push(candidates[length - 1].clone());
        if cures(&needed) {
            return needed;
        }
        candidates = &candidates[..length - 1];
    }
    Vec::new()
}

/// The least length from 1 up for which `holds`, which is taken to be true of `longest`.
fn shortest(longest: usize, holds: impl Fn(usize) -> bool) -> usize {
    let lengths: Vec<usize> = (1..longest).collect();
    lengths.partition_point(|&length| !holds(length)) + 1
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn one_or_two_culprits_are_found_among_many_in_a_few_tries() {
        let candidates: Vec<u32> = (0..100).collect();
        for culprits in [vec![0], vec![99], vec![57, 3]] {
            let tries = Cell::new(0);
            let found = fewest(&candidates, |removed| {
                tries.set(tries.get() + 1);
                culprits.iter().all(|culprit| removed.contains(culprit))
            });
            assert_eq!(found, culprits);
            assert!(tries.get() <= 9 * culprits.len(), "{}", tries.get());
        }
    }

    #[test]
    fn of_two_cures_the_earlier_is_named_and_none_is_made_up() {
        let either = |removed: &[u32]| removed.contains(&2) || removed.contains(&4);
        assert_eq!(fewest(&[1, 2, 3, 4], either), [2]);
        assert!(fewest(&[1, 2, 3, 4], |_| false).is_empty());
    }
}

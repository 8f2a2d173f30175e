//! Floating-point speed and the time that a launch takes, with every result checked.

use std::marker::PhantomData;

use super::bench::{Bench, Kernel, Memory, seconds_of};
use super::{Real, Run, Step};
use crate::facts::{DeviceKind, MismatchKind};

/// Independent of each other, so that no operation waits for the one before.
const CHAINS: usize = 4;
/// Each row of the table holds a start for x and y, and their ends.
const ROWS: usize = 64;
/// The factors of a step.
const P: f64 = 4.0;
const Q: f64 = -0.25;
/// The steps turn x and y round, and so many bring them back.
const PERIOD: usize = 6;
/// Mesa's software renderer cuts a longer loop short.
const MAX_ROUNDS: usize = 1 << 14;
const LAUNCHES_IN_BATCH: usize = 3;
const BATCHES: usize = 3;

fn lanes<T: Real>(bench: &Bench) -> usize {
    (bench.lanes() * size_of::<f32>() / size_of::<T>()).max(1)
}

/// Several loads of a GPU, so that the last, which it runs half empty, counts for little.
fn items(bench: &Bench) -> usize {
    let loads = if bench.device.kind == DeviceKind::Cpu {
        1
    } else {
        4
    };
    bench.items_to_fill_it() * loads
}

/// In one round of the loop. A power of two, so that no run ends where it began.
fn steps(bench: &Bench) -> usize {
    if bench.device.kind == DeviceKind::Cpu {
        8
    } else {
        64
    }
}

pub fn source<T: Real>(bench: &Bench) -> String {
    let (vector, all_lanes) = match lanes::<T>(bench) {
        1 => (T::NAME.into(), ""),
        lanes => (format!("{}{lanes}", T::NAME), "all"),
    };
    include_str!("speed.cl")
        .replace("REAL", T::NAME)
        .replace("VECTOR", &vector)
        .replace("ALL_LANES", all_lanes)
        .replace("CHAINS", &CHAINS.to_string())
        .replace("ROWS", &ROWS.to_string())
        .replace("STEPS", &steps(bench).to_string())
}

/// What speed.cl makes of x and y.
fn after(steps: usize, (mut x, mut y): (f64, f64)) -> (f64, f64) {
    for _ in 0..steps {
        x += y * P;
        y += x * Q;
    }
    (x, y)
}

/// Whole numbers that fill most of a float's digits, and stay exact.
fn random_start() -> (f64, f64) {
    let whole = || f64::from(fastrand::u32(1 << 18..1 << 20));
    (whole() * 4.0, whole())
}

pub struct Chains<T> {
    kernel: Kernel,
    table: Memory,
    times_right: Memory,
    rounds: usize,
    real: PhantomData<T>,
}

impl<T: Real> Chains<T> {
    pub fn new(bench: &Bench) -> Step<Self> {
        let mut chains = Self {
            kernel: bench.kernel(&format!("chains_{}", T::NAME))?,
            table: bench.buffer_of(&table::<T>(bench, 1))?,
            times_right: bench.buffer_of(&vec![0u32; items(bench)])?,
            rounds: 1,
            real: PhantomData,
        };
        chains.rounds = bench.pace(1, MAX_ROUNDS, |rounds| chains.launch(bench, rounds))?;
        Ok(chains)
    }

    fn launch(&self, bench: &Bench, rounds: usize) -> Step<()> {
        let arguments = [
            self.table.into(),
            T::nearest(P).into(),
            T::nearest(Q).into(),
            (rounds as u32).into(),
            self.times_right.into(),
        ];
        bench.launch(&self.kernel, items(bench), &arguments)
    }

    pub fn gflops(&self, run: &mut Run) -> Step<f64> {
        let bench = run.bench;
        let items = items(bench);
        bench.write(self.table, &table::<T>(bench, self.rounds))?;
        bench.write(self.times_right, &vec![0u32; items])?;
        let mut fastest = f64::INFINITY;
        for _ in 0..BATCHES {
            fastest = fastest.min(seconds_of(|| {
                (0..LAUNCHES_IN_BATCH).try_for_each(|_| self.launch(bench, self.rounds))?;
                bench.finish_while(|| run.sensors.note_throttling(run.health))
            })?);
        }
        let launches = BATCHES * LAUNCHES_IN_BATCH;
        let times_right: Vec<u32> = bench.contents(self.times_right, items)?;
        let wrong = times_right
            .iter()
            .filter(|times| **times as usize != launches)
            .count();
        run.tally(
            MismatchKind::Computation,
            &format!("{} multiply-add", T::NAME),
            wrong,
            items,
        );

        // Each step is two multiply-adds, of two operations each.
        let of_one_item = self.rounds * steps(bench) * CHAINS * lanes::<T>(bench) * 4;
        Ok(of_one_item as f64 * (items * LAUNCHES_IN_BATCH) as f64 / fastest / 1e9)
    }
}

fn table<T: Real>(bench: &Bench, rounds: usize) -> Vec<T> {
    let mut table = Vec::new();
    for _ in 0..ROWS {
        let starts: Vec<_> = (0..lanes::<T>(bench)).map(|_| random_start()).collect();
        let ends = starts
            .iter()
            .map(|start| after(rounds * steps(bench) % PERIOD, *start))
            .collect();
        for pairs in [starts, ends] {
            table.extend(pairs.iter().map(|(x, _)| T::nearest(*x)));
            table.extend(pairs.iter().map(|(_, y)| T::nearest(*y)));
        }
    }
    table
}

/// The median time from asking for the smallest kernel to hearing that it is done.
pub fn launch_latency_us(run: &mut Run) -> Step<f64> {
    const LAUNCHES: usize = 101;
    let bench = run.bench;
    let kernel = bench.kernel("count_launch")?;
    let counter = bench.buffer_of(&[0u32])?;
    let mut times = Vec::new();
    for _ in 0..LAUNCHES {
        let launch = || bench.launch(&kernel, kernel.group, &[counter.into()]);
        times.push(seconds_of(|| launch().and_then(|()| bench.finish()))?);
    }
    let counted = bench.contents::<u32>(counter, 1)?[0] as usize;
    bench.release(counter);
    run.tally(
        MismatchKind::Computation,
        "launches",
        counted.abs_diff(LAUNCHES),
        LAUNCHES,
    );
    times.sort_by(f64::total_cmp);
    Ok(times[LAUNCHES / 2] * 1e6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_comes_round_and_never_outgrows_a_float() {
        let largest = (f64::from((1 << 22) - 4), f64::from((1 << 20) - 1));
        assert_eq!(after(PERIOD, largest), largest);
        for steps in 1..PERIOD {
            let (x, y) = after(steps, largest);
            assert_ne!((x, y), largest);
            assert_eq!((f64::from(x as f32), f64::from(y as f32)), (x, y));
        }
    }
}

//! Claims a device's memory, and sweeps it with patterns and their inverses.

use cl3::device::CL_DEVICE_HOST_UNIFIED_MEMORY;
use itertools::Itertools;

use super::bench::{Memory, seconds_of};
use super::pattern::{Kernels, Pattern, Report, Sample, UNIT};
use super::{HealthOrder, Run, Step};
use crate::facts::{MemoryUse, MismatchKind};
use crate::system::limits;

/// A word's index within a block must fit into 32 bits.
const LARGEST_BLOCK: u64 = 8 << 30;
const SMALLEST_BLOCK: u64 = 16 << 20;
const MOST_OF_MAIN_MEMORY: u64 = 512 << 20;
/// The runtime needs room for the other tests' kernels and buffers.
const RESERVE: u64 = 64 << 20;
const PATTERNS: usize = 2;
const PLACES_KEPT: usize = 8;

#[derive(Clone, Copy)]
pub struct Block {
    pub buffer: Memory,
    pub bytes: usize,
}

pub struct Claimed(Vec<Block>);

pub fn usage(run: &Run, order: &HealthOrder) -> MemoryUse {
    if order.shares_memory || run.bench.number(CL_DEVICE_HOST_UNIFIED_MEMORY) == Some(1) {
        MemoryUse::Shared
    } else if run.sensors.drives_a_display(run.bench) {
        MemoryUse::Display
    } else {
        MemoryUse::Own
    }
}

/// `free` is unknown where only the runtime could tell, and it does not.
fn bytes_to_test(usage: MemoryUse, total: u64, free: Option<u64>) -> u64 {
    let free = free.map(|free| free.min(total));
    let bytes = match (usage, free) {
        (MemoryUse::Shared, _) => MOST_OF_MAIN_MEMORY.min(free.unwrap_or(total) / 8),
        (MemoryUse::Display, Some(free)) => free / 10 * 7,
        (MemoryUse::Display, None) => total / 2,
        (MemoryUse::Own, Some(free)) => (free / 20 * 19).min(free.saturating_sub(RESERVE)),
        (MemoryUse::Own, None) => total / 10 * 9 + UNIT as u64,
    };
    (bytes - bytes % UNIT as u64).max(UNIT as u64)
}

impl Claimed {
    /// The block of the transfers is swept too, or a fault in it would be blamed on the bus.
    pub fn new(
        run: &mut Run,
        kernels: &Kernels,
        usage: MemoryUse,
        of_transfers: Block,
    ) -> Step<Self> {
        let device = &run.bench.device;
        let free = match usage {
            MemoryUse::Shared => limits::memory_within_reach(),
            MemoryUse::Own | MemoryUse::Display => run.sensors.free_memory(),
        };
        let wanted = bytes_to_test(usage, device.global_memory.unwrap_or(0), free);
        run.health.memory.usage = usage;
        run.health.memory.free_bytes = free;
        run.health.memory.wanted_bytes = wanted;

        let largest = device
            .max_allocation
            .unwrap_or(0)
            .min(LARGEST_BLOCK)
            .min(isize::MAX as u64);
        let mut size = 1 << largest.max(SMALLEST_BLOCK).ilog2();
        let mut blocks = Vec::new();
        let mut left = wanted
            .saturating_sub(of_transfers.bytes as u64)
            .max(UNIT as u64);
        while left > 0 {
            size = left.min(size);
            match claim(run, kernels, size as usize) {
                Ok(block) => {
                    blocks.push(block);
                    left -= size;
                }
                Err(_) if size > SMALLEST_BLOCK => size = size.next_power_of_two() / 2,
                Err(failure) if blocks.is_empty() => return Err(failure),
                Err(_) => {
                    // The device is full, and the other tests need some room.
                    make_room(run, &mut blocks);
                    break;
                }
            }
            run.show_life();
        }
        let first = &blocks[0];
        kernels.pace(first.buffer, first.bytes)?;
        blocks.push(of_transfers);
        Ok(Self(blocks))
    }

    /// A kernel that does nothing would otherwise pass for one that finds nothing.
    pub fn are_errors_seen(&self, run: &mut Run, kernels: &Kernels) -> Step<bool> {
        let (buffer, pattern) = (self.0[0].buffer, Pattern::random());
        kernels.fill(buffer, UNIT, pattern)?;
        kernels.verify(buffer, UNIT, pattern.inverse(), 0)?;
        let words = UNIT / size_of::<u32>();
        let missed = words.abs_diff(kernels.report()?.errors as usize);
        run.tally(MismatchKind::Computation, "memory check", missed, words);
        Ok(missed == 0)
    }

    pub fn sweep(&self, run: &mut Run, kernels: &Kernels) -> Step<()> {
        let bytes: u64 = self.0.iter().map(|block| block.bytes as u64).sum();
        let mut fastest = f64::INFINITY;
        for _ in 0..PATTERNS {
            let patterns: Vec<_> = self.0.iter().map(|_| Pattern::random()).collect();
            let inverses = patterns.iter().map(|pattern| pattern.inverse()).collect();
            for patterns in [patterns, inverses] {
                fastest = fastest.min(self.write_and_verify(run, kernels, &patterns)?);
                self.record(run, &kernels.report()?, &patterns);
                run.show_life();
            }
        }
        run.health.memory.tested_bytes = bytes;
        run.health.speed.memory_gbps = Some(bytes as f64 / fastest / 1e9);
        Ok(())
    }

    /// All is written before any is read, so that a write to the wrong place shows. Returns the
    /// seconds of the faster of the two.
    fn write_and_verify(&self, run: &Run, kernels: &Kernels, patterns: &[Pattern]) -> Step<f64> {
        let writing = seconds_of(|| {
            for (block, pattern) in self.0.iter().zip(patterns) {
                kernels.fill(block.buffer, block.bytes, *pattern)?;
            }
            run.bench.finish()
        })?;
        let reading = seconds_of(|| {
            for (number, block) in self.0.iter().enumerate() {
                kernels.verify(block.buffer, block.bytes, patterns[number], number)?;
            }
            run.bench.finish()
        })?;
        Ok(writing.min(reading))
    }

    fn record(&self, run: &mut Run, report: &Report, patterns: &[Pattern]) {
        let memory = &mut run.health.memory;
        memory.errors += u64::from(report.errors);
        memory.wrong_bits |= report.wrong_bits;
        memory.is_aliased |= is_aliased(&report.samples, patterns);
        for sample in &report.samples {
            let before: u64 = self
                .0
                .iter()
                .take(sample.block)
                .map(|it| it.bytes as u64)
                .sum();
            memory.places.push(before + u64::from(sample.index) * 4);
        }
        memory.places = memory
            .places
            .iter()
            .copied()
            .sorted()
            .dedup()
            .take(PLACES_KEPT)
            .collect();
    }
}

/// Most runtimes allocate only at the first use.
fn claim(run: &Run, kernels: &Kernels, bytes: usize) -> Step<Block> {
    let buffer = run.bench.buffer(bytes)?;
    let first_use = kernels.fill(buffer, UNIT, Pattern::random());
    let first_use = first_use.and_then(|()| run.bench.finish());
    first_use.inspect_err(|_| run.bench.release(buffer))?;
    Ok(Block { buffer, bytes })
}

fn make_room(run: &Run, blocks: &mut Vec<Block>) {
    if blocks.len() > 1
        && let Some(smallest) = blocks.pop()
    {
        run.bench.release(smallest.buffer);
    }
}

/// Two wrong words that each belong at the same distance from where they were found.
fn is_aliased(samples: &[Sample], patterns: &[Pattern]) -> bool {
    let distance = |sample: &Sample| {
        let pattern = patterns.get(sample.block)?;
        // A few stuck bits leave only a few distances, which then agree by chance.
        if (sample.got ^ pattern.word(sample.index)).count_ones() <= 8 {
            return None;
        }
        Some((
            sample.block,
            pattern.index_of(sample.got).wrapping_sub(sample.index),
        ))
    };
    !samples.iter().filter_map(distance).all_unique()
}

#[cfg(test)]
mod tests {
    use super::*;

    const GIB: u64 = 1 << 30;

    #[test]
    fn a_card_gives_nine_tenths_of_what_is_free_and_a_display_keeps_headroom() {
        for free in [GIB, 40 * GIB] {
            let bytes = bytes_to_test(MemoryUse::Own, 80 * GIB, Some(free));
            assert!(bytes >= free / 10 * 9 && bytes <= free - RESERVE);
            assert!(bytes_to_test(MemoryUse::Display, 80 * GIB, Some(free)) <= free / 10 * 7);
        }
        assert!(bytes_to_test(MemoryUse::Own, 8 * GIB, None) >= 8 * GIB / 10 * 9);
    }

    #[test]
    fn a_stuck_data_line_is_not_taken_for_aliasing() {
        let pattern = Pattern {
            seed: 7,
            inversion: 0,
        };
        let is_aliased_with = |got: &dyn Fn(u32) -> u32| {
            let sample = |index| Sample {
                block: 0,
                index,
                got: got(index),
            };
            is_aliased(&(0..8).map(sample).collect_vec(), &[pattern])
        };
        for bit in 0..32 {
            assert!(!is_aliased_with(&|index| pattern.word(index) ^ 1 << bit));
        }
        for bit in 8..28 {
            assert!(is_aliased_with(&|index| pattern.word(index | 1 << bit)));
        }
    }

    #[test]
    fn main_memory_gives_a_modest_share() {
        assert_eq!(
            bytes_to_test(MemoryUse::Shared, 64 * GIB, Some(60 * GIB)),
            GIB / 2
        );
        assert_eq!(
            bytes_to_test(MemoryUse::Shared, 64 * GIB, Some(GIB)),
            GIB / 8
        );
    }
}

//! Timed transfers in both directions, each of which is verified where it arrives.

use super::bench::{Bench, Memory, seconds_of};
use super::memory::Block;
use super::pattern::{Kernels, Pattern, UNIT};
use super::{Run, Step};
use crate::facts::{MemoryUse, MismatchKind};
use crate::system::limits;

const WORD: usize = size_of::<u32>();
const TRIES: usize = 3;

pub struct Transfers {
    on_device: Memory,
    pinned: &'static mut [u32],
    pageable: Vec<u32>,
}

impl Transfers {
    pub fn new(bench: &Bench, kernels: &Kernels, usage: MemoryUse) -> Step<Self> {
        let most_units = if usage == MemoryUse::Shared { 32 } else { 128 };
        let units_to_spare = limits::memory_within_reach().unwrap_or(u64::MAX) / 16 / UNIT as u64;
        let mut bytes = UNIT << units_to_spare.clamp(1, most_units).ilog2();
        loop {
            match Self::of_size(bench, kernels, bytes) {
                Err(_) if bytes > UNIT => bytes /= 2,
                result => return result,
            }
        }
    }

    fn of_size(bench: &Bench, kernels: &Kernels, bytes: usize) -> Step<Self> {
        let on_device = bench.buffer(bytes)?;
        let pinned = kernels
            .fill(on_device, UNIT, Pattern::random())
            .and_then(|()| bench.finish())
            .and_then(|()| bench.pinned(bytes / WORD));
        Ok(Self {
            on_device,
            pinned: pinned.inspect_err(|_| bench.release(on_device))?,
            pageable: vec![1; bytes.min(32 * UNIT) / WORD],
        })
    }

    pub fn block(&self) -> Block {
        Block {
            buffer: self.on_device,
            bytes: size_of_val(self.pinned),
        }
    }

    pub fn test(&mut self, run: &mut Run, kernels: &Kernels) -> Step<()> {
        let pinned = there_and_back(run, kernels, self.on_device, self.pinned, "pinned")?;
        // An idle link saves power by slowing down.
        run.bench.read_while(self.on_device, self.pinned, || {
            run.health.link = run.sensors.link()
        })?;
        let pageable =
            there_and_back(run, kernels, self.on_device, &mut self.pageable, "pageable")?;

        let speed = &mut run.health.speed;
        [speed.to_device_gbps, speed.from_device_gbps] = pinned.map(Some);
        [
            speed.pageable_to_device_gbps,
            speed.pageable_from_device_gbps,
        ] = pageable.map(Some);
        let link_gbps = run.health.link.and_then(|link| link.gbps());
        run.health.nominal.to_device_gbps = link_gbps;
        run.health.nominal.from_device_gbps = link_gbps;
        Ok(())
    }
}

/// The best GB/s to the device, and from it.
fn there_and_back(
    run: &mut Run,
    kernels: &Kernels,
    on_device: Memory,
    on_host: &mut [u32],
    kind: &str,
) -> Step<[f64; 2]> {
    let (bench, words) = (run.bench, on_host.len());
    let bytes = words * WORD;
    let mut fastest = [f64::INFINITY; 2];
    for _ in 0..TRIES {
        let pattern = Pattern::random();
        kernels.fill(on_device, bytes, pattern)?;
        bench.finish()?;
        let reading = seconds_of(|| bench.read(on_device, on_host))?;
        let wrong = correct(on_host, pattern);
        run.tally(
            MismatchKind::Transfer,
            &format!("device to {kind}"),
            wrong,
            words,
        );

        // A transfer that does nothing must not pass.
        kernels.fill(on_device, bytes, pattern.inverse())?;
        bench.finish()?;
        let writing = seconds_of(|| bench.write(on_device, on_host))?;
        kernels.verify(on_device, bytes, pattern, 0)?;
        let wrong = kernels.report()?.errors as usize;
        run.tally(
            MismatchKind::Transfer,
            &format!("{kind} to device"),
            wrong,
            words,
        );

        fastest = [fastest[0].min(writing), fastest[1].min(reading)];
        run.show_life();
    }
    Ok(fastest.map(|seconds| bytes as f64 / seconds / 1e9))
}

/// Puts right the words that differ from `pattern`, so that the way back is judged by itself, and counts them.
fn correct(words: &mut [u32], pattern: Pattern) -> usize {
    let mut wrong = 0;
    for (index, word) in words.iter_mut().enumerate() {
        let expected = pattern.word(index as u32);
        if *word != expected {
            *word = expected;
            wrong += 1;
        }
    }
    wrong
}

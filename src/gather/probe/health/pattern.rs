//! The pattern that memory and transfers are tested with, and the kernels that write and verify it.

use std::cell::Cell;

use super::Step;
use super::bench::{Argument, Bench, Kernel, MAX_GROUP, Memory};
use crate::facts::DeviceKind;

/// Every size is a multiple of this, and so of what one work-group covers.
pub const UNIT: usize = 1 << 20;
const SAMPLES: usize = 8;
const REPORT_WORDS: usize = 2 + 3 * SAMPLES;

#[derive(Clone, Copy)]
pub struct Pattern {
    pub seed: u32,
    /// All bits or none.
    pub inversion: u32,
}

impl Pattern {
    pub fn random() -> Self {
        Self {
            seed: fastrand::u32(..),
            inversion: 0,
        }
    }

    pub fn inverse(self) -> Self {
        Self {
            inversion: !self.inversion,
            ..self
        }
    }

    #[inline]
    pub fn word(self, index: u32) -> u32 {
        let x = index.wrapping_add(self.seed).wrapping_mul(0x9e37_79b1);
        (x ^ (x >> 15)).wrapping_mul(0x85eb_ca6b) ^ self.inversion
    }

    /// The index at which this pattern has `word`.
    pub fn index_of(self, word: u32) -> u32 {
        // Each constant is the inverse of one in `word`, modulo 2^32.
        let x = (word ^ self.inversion).wrapping_mul(0xa5cb_9243);
        (x ^ (x >> 15) ^ (x >> 30))
            .wrapping_mul(0x0e8b_2f51)
            .wrapping_sub(self.seed)
    }
}

/// What the verifications since the last report have found.
pub struct Report {
    pub errors: u32,
    pub wrong_bits: u32,
    pub samples: Vec<Sample>,
}

/// One wrong word.
pub struct Sample {
    pub block: usize,
    pub index: u32,
    pub got: u32,
}

pub struct Kernels<'a> {
    bench: &'a Bench,
    fill: Kernel,
    verify: Kernel,
    report: Memory,
    /// The most that one launch covers.
    bytes_at_once: Cell<usize>,
}

/// The words in one vector.
fn width(bench: &Bench) -> usize {
    bench.lanes().max(4)
}

/// The vectors of one work-item, and the most items in a group. A CPU reads a fifth faster in long runs.
fn shape(bench: &Bench) -> (usize, usize) {
    if bench.device.kind == DeviceKind::Cpu {
        (8, 2048)
    } else {
        (4, MAX_GROUP)
    }
}

pub fn source(bench: &Bench) -> String {
    let width = width(bench);
    let (per_item, _) = shape(bench);
    format!(
        "#define WIDTH {width}u\n#define WORDS uint{width}\n#define LOAD_WORDS vload{width}\n\
         #define STORE_WORDS vstore{width}\n#define PER_ITEM {per_item}u\n#define SAMPLES {SAMPLES}u\n{}",
        include_str!("pattern.cl")
    )
}

impl<'a> Kernels<'a> {
    pub fn new(bench: &'a Bench) -> Step<Self> {
        let (_, max_group) = shape(bench);
        Ok(Self {
            bench,
            fill: bench.kernel_in_groups_up_to("fill", max_group)?,
            verify: bench.kernel_in_groups_up_to("verify", max_group)?,
            report: bench.buffer_of(&[0u32; REPORT_WORDS])?,
            bytes_at_once: Cell::new(UNIT),
        })
    }

    /// Finds out how much of `buffer`, which has `bytes`, one launch may cover.
    pub fn pace(&self, buffer: Memory, bytes: usize) -> Step<()> {
        let pattern = Pattern::random();
        let paced = self.bench.pace(UNIT, bytes, |size| {
            self.bytes_at_once.set(size);
            self.fill(buffer, size, pattern)?;
            self.verify(buffer, size, pattern, 0)
        })?;
        self.bytes_at_once.set(paced);
        self.report().map(drop)
    }

    pub fn fill(&self, buffer: Memory, bytes: usize, pattern: Pattern) -> Step<()> {
        self.cover(&self.fill, buffer, bytes, pattern, &[])
    }

    /// `block` comes back in the samples.
    pub fn verify(&self, buffer: Memory, bytes: usize, pattern: Pattern, block: usize) -> Step<()> {
        self.cover(
            &self.verify,
            buffer,
            bytes,
            pattern,
            &[(block as u32).into(), self.report.into()],
        )
    }

    fn cover(
        &self,
        kernel: &Kernel,
        buffer: Memory,
        bytes: usize,
        pattern: Pattern,
        more: &[Argument],
    ) -> Step<()> {
        let vector_bytes = width(self.bench) * size_of::<u32>();
        let (per_item, _) = shape(self.bench);
        let at_once = self.bytes_at_once.get();
        for start in (0..bytes).step_by(at_once) {
            let items = at_once.min(bytes - start) / vector_bytes / per_item;
            let first = (start / vector_bytes) as u32;
            let arguments = [
                buffer.into(),
                first.into(),
                pattern.seed.into(),
                pattern.inversion.into(),
            ];
            self.bench
                .launch(kernel, items, &[&arguments, more].concat())?;
        }
        Ok(())
    }

    pub fn report(&self) -> Step<Report> {
        let words: Vec<u32> = self.bench.contents(self.report, REPORT_WORDS)?;
        self.bench.write(self.report, &[0u32; REPORT_WORDS])?;
        let samples = words[2..].chunks(3).take(words[0] as usize);
        Ok(Report {
            errors: words[0],
            wrong_bits: words[1],
            samples: samples
                .map(|it| Sample {
                    block: it[0] as usize,
                    index: it[1],
                    got: it[2],
                })
                .collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_tells_where_it_belongs() {
        let pattern = Pattern {
            seed: 0xdead_beef,
            inversion: 0,
        };
        for index in [0, 1, 77_777, u32::MAX] {
            assert_eq!(pattern.index_of(pattern.word(index)), index);
            assert_eq!(pattern.inverse().index_of(!pattern.word(index)), index);
        }
    }
}

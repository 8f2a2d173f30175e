//! Integers, atomics, local memory and images, against what the host computes.

use super::bench::{Bench, Memory};
use super::{Run, Step};
use crate::facts::MismatchKind;

/// Of the square image.
const SIDE: usize = 64;
const PIXEL_WORDS: usize = 4;
/// The places that atomics of each kind meet in.
const BINS: usize = 64;

fn has_long(bench: &Bench) -> bool {
    !bench.is_embedded() || bench.device.has("cles_khr_int64")
}

fn has_images(bench: &Bench) -> bool {
    bench.device.images == Some(true)
}

pub fn source(bench: &Bench) -> String {
    // Half of it, since a runtime may keep some for itself.
    let tile = bench
        .device
        .local_memory
        .unwrap_or(0)
        .clamp(1 << 10, 32 << 10)
        / 2
        / 4;
    format!(
        "#define HAS_LONG {}\n#define HAS_IMAGES {}\n#define TILE {tile}u\n#define SIDE {SIDE}\n{}",
        u8::from(has_long(bench)),
        u8::from(has_images(bench)),
        include_str!("arithmetic.cl")
    )
}

pub fn test(run: &mut Run) -> Step<()> {
    let bench = run.bench;
    let length = bench.items_to_fill_it().max(SIDE * SIDE * PIXEL_WORDS);
    let words: Vec<u32> = (0..length).map(|_| fastrand::u32(..)).collect();
    let input = bench.buffer_of(&words)?;
    for (name, subject, expected) in [
        ("integers", "integers", integers(&words, has_long(bench))),
        ("atomics", "atomics", atomics(&words)),
        ("local_memory", "local memory", words.clone()),
    ] {
        let output = bench.buffer_of(&vec![0u32; expected.len()])?;
        bench.launch(&bench.kernel(name)?, length, &[input.into(), output.into()])?;
        compare(run, subject, output, &expected)?;
    }
    if has_images(bench) {
        let expected = transposed(&words);
        let (image, output) = (
            bench.image(SIDE)?,
            bench.buffer_of(&vec![0u32; expected.len()])?,
        );
        bench.launch(
            &bench.kernel("paint")?,
            SIDE * SIDE,
            &[input.into(), image.into()],
        )?;
        bench.launch(
            &bench.kernel("transpose")?,
            SIDE * SIDE,
            &[image.into(), output.into()],
        )?;
        compare(run, "images", output, &expected)?;
        bench.release(image);
    }
    bench.release(input);
    Ok(())
}

/// Releases `output`.
fn compare(run: &mut Run, subject: &str, output: Memory, expected: &[u32]) -> Step<()> {
    let got: Vec<u32> = run.bench.contents(output, expected.len())?;
    run.bench.release(output);
    let wrong = got
        .iter()
        .zip(expected)
        .filter(|(got, expected)| got != expected)
        .count();
    run.tally(MismatchKind::Computation, subject, wrong, expected.len());
    run.note_compared(subject);
    run.show_life();
    Ok(())
}

fn integers(words: &[u32], has_long: bool) -> Vec<u32> {
    let result = |index: usize| {
        let (a, b) = (words[index], words[index ^ 1]);
        let (long_a, long_b) = (u64::from(a), u64::from(b));
        let of_longs =
            ((long_a << 32 | long_b).wrapping_mul(long_b << 32 | long_a) / (long_a | 1)) >> 9;
        let terms = [
            a.wrapping_mul(b),
            ((long_a * long_b) >> 32) as u32,
            a.rotate_left(b),
            a / (b >> 12 | 1),
            a % (b | 1),
            a.leading_zeros(),
            (a.cast_signed() >> 7).cast_unsigned(),
            if has_long { of_longs as u32 } else { 0 },
        ];
        terms.into_iter().fold(0, u32::wrapping_add)
    };
    (0..words.len()).map(result).collect()
}

/// The sum, then a row of exclusive-ors, then a row of maxima.
fn atomics(words: &[u32]) -> Vec<u32> {
    let mut out = vec![0u32; 1 + 2 * BINS];
    for &value in words {
        let bin = 1 + value as usize % BINS;
        out[0] = out[0].wrapping_add(value);
        out[bin] ^= value;
        out[BINS + bin] = out[BINS + bin].max(value);
    }
    out
}

fn transposed(words: &[u32]) -> Vec<u32> {
    let pixel =
        |index: usize| &words[(index % SIDE * SIDE + index / SIDE) * PIXEL_WORDS..][..PIXEL_WORDS];
    (0..SIDE * SIDE).flat_map(pixel).copied().collect()
}

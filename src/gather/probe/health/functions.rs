//! The common math functions, within the bounds of OpenCL's specification.

use itertools::Itertools;

use super::{Real, Run, Step};
use crate::facts::{Mismatch, MismatchKind};

const ITEMS: usize = 4096;
/// Half a unit in the last place.
const CORRECTLY_ROUNDED: f64 = 0.5;

struct Function {
    name: &'static str,
    /// In OpenCL C, of `a` and `b`.
    expression: &'static str,
    on_host: fn(f64, f64) -> f64,
    /// In units in the last place.
    float_bound: f64,
    double_bound: f64,
}

const fn function(
    name: &'static str,
    expression: &'static str,
    on_host: fn(f64, f64) -> f64,
    [float_bound, double_bound]: [f64; 2],
) -> Function {
    Function {
        name,
        expression,
        on_host,
        float_bound,
        double_bound,
    }
}

const FUNCTIONS: [Function; 13] = [
    function("addition", "a + b", |a, b| a + b, [CORRECTLY_ROUNDED; 2]),
    function(
        "multiplication",
        "a * b",
        |a, b| a * b,
        [CORRECTLY_ROUNDED; 2],
    ),
    function(
        "fma",
        "fma(a, b, a)",
        |a, b| a.mul_add(b, a),
        [CORRECTLY_ROUNDED; 2],
    ),
    function("division", "a / b", |a, b| a / b, [2.5, CORRECTLY_ROUNDED]),
    function("sqrt", "sqrt(a)", |a, _| a.sqrt(), [3.0, CORRECTLY_ROUNDED]),
    function("rsqrt", "rsqrt(a)", |a, _| a.sqrt().recip(), [2.0; 2]),
    function("exp", "exp(a)", |a, _| a.exp(), [3.0; 2]),
    function("log", "log(a)", |a, _| a.ln(), [3.0; 2]),
    function("sin", "sin(a)", |a, _| a.sin(), [4.0; 2]),
    function("cos", "cos(a)", |a, _| a.cos(), [4.0; 2]),
    function("tanh", "tanh(a)", |a, _| a.tanh(), [5.0; 2]),
    function("atan2", "atan2(a, b)", f64::atan2, [6.0; 2]),
    function("pow", "pow(a, b)", f64::powf, [16.0; 2]),
];

pub fn source<T: Real>() -> String {
    let real = T::NAME;
    let statement = |(row, function): (usize, &Function)| {
        format!("out[{row} * {ITEMS} + i] = {};", function.expression)
    };
    let statements = FUNCTIONS.iter().enumerate().map(statement).join("\n");
    format!(
        "__kernel void functions_{real}(__global const {real} *in, __global {real} *out) {{\n\
         size_t i = get_global_id(0);\n{real} a = in[i], b = in[i ^ 1];\n{statements}\n}}\n"
    )
}

pub fn test<T: Real>(run: &mut Run) -> Step<()> {
    let bench = run.bench;
    // Far from zero and from overflow, where devices may differ.
    let numbers: Vec<T> = (0..ITEMS)
        .map(|_| T::nearest(0.01 + fastrand::f64() * 12.0))
        .collect();
    let length = ITEMS * FUNCTIONS.len();
    let (input, output) = (
        bench.buffer_of(&numbers)?,
        bench.buffer_of(&vec![T::default(); length])?,
    );
    let kernel = bench.kernel(&format!("functions_{}", T::NAME))?;
    bench.launch(&kernel, ITEMS, &[input.into(), output.into()])?;
    let results: Vec<T> = bench.contents(output, length)?;
    bench.release(input);
    bench.release(output);

    let is_embedded = bench.is_embedded();
    for (function, results) in FUNCTIONS.iter().zip(results.chunks(ITEMS)) {
        let expected =
            |index: usize| (function.on_host)(numbers[index].into(), numbers[index ^ 1].into());
        let errors = (0..ITEMS).map(|index| ulps::<T>(results[index].into(), expected(index)));
        let (bound, tolerance) = bound_and_tolerance::<T>(function, is_embedded);
        let excessive: Vec<_> = errors.filter(|error| *error > tolerance).collect();
        if let Some(worst) = excessive.iter().copied().reduce(f64::max) {
            run.health.mismatches.push(Mismatch {
                kind: MismatchKind::Function,
                subject: format!("{} {}", T::NAME, function.name),
                wrong: excessive.len() as u64,
                total: ITEMS as u64,
                ulps: Some((worst, bound)),
            });
        }
    }
    run.note_compared(T::NAME);
    run.show_life();
    Ok(())
}

/// The specification's bound, and the largest distance from the host's result that may lie within it.
fn bound_and_tolerance<T: Real>(function: &Function, is_embedded: bool) -> (f64, f64) {
    let is_double = T::EPSILON == f64::EPSILON;
    let mut bound = if is_double {
        function.double_bound
    } else {
        function.float_bound
    };
    // That profile may round towards zero, and has no bound below 4 for the others.
    if is_embedded {
        bound = if bound == CORRECTLY_ROUNDED {
            1.0
        } else {
            bound.max(4.0)
        };
    }
    // The host's own doubles are exact enough to judge floats, but only nearly so for doubles.
    let hosts_error = if is_double && bound > CORRECTLY_ROUNDED {
        2.0
    } else {
        0.001
    };
    (bound, bound + hosts_error)
}

/// How far `got` is from `expected`, in units in the last place. JSON has no infinity.
fn ulps<T: Real>(got: f64, expected: f64) -> f64 {
    const EXPONENT: u64 = 0x7ff << 52;
    // Zero, as from log(1), has no last place.
    if got == expected {
        return 0.0;
    }
    let power_of_two = f64::from_bits(expected.to_bits() & EXPONENT);
    let distance = (got - expected).abs() / (power_of_two * T::EPSILON);
    if distance.is_finite() {
        distance
    } else {
        f64::from(f32::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_counted_in_the_types_own_last_place() {
        let third = 1.0 / 3.0;
        assert!(ulps::<f32>(f64::from(third as f32), third) <= CORRECTLY_ROUNDED);
        assert_eq!(ulps::<f32>(f64::from(3f32.next_up().next_up()), 3.0), 2.0);
        assert_eq!(ulps::<f64>(-3f64.next_up(), -3.0), 1.0);
        assert_eq!(ulps::<f32>(0.0, 0.0), 0.0);
        assert!(ulps::<f32>(f64::NAN, 1.0) > 16.0);
    }
}

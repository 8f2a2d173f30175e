//! The tests of `health`, in the child. Each checks every result that it times.

mod arithmetic;
mod bench;
mod functions;
mod memory;
mod pattern;
mod sensors;
mod speed;
mod transfers;

use std::time::Instant;

use bench::Bench;
use sensors::Sensors;

use super::kernel::KernelStep as Step;
use super::message::{HealthOrder, Message};
use crate::facts::{Health, HealthTest, Mismatch, MismatchKind};

/// What each test works with, and writes into.
struct Run<'a> {
    bench: &'a Bench,
    sensors: &'a Sensors,
    health: &'a mut Health,
    send: &'a dyn Fn(Message),
}

pub fn run(device: opencl3::device::Device, order: &HealthOrder, send: &dyn Fn(Message)) {
    let mut health = Health::default();
    send(Message::Testing(HealthTest::Compiling));
    health.failure = prepare_and_test(device, order, &mut health, send).err();
    send(Message::Health(health.into()));
}

fn prepare_and_test(
    device: opencl3::device::Device,
    order: &HealthOrder,
    health: &mut Health,
    send: &dyn Fn(Message),
) -> Step<()> {
    let mut bench = Bench::new(device)?;
    let sensors = Sensors::of(&bench.device);
    health.counters_before = sensors.counters();
    health.has_other_users = sensors.has_other_users();
    health.nominal = sensors.nominal_speed(&bench);
    bench.compile(&source(&bench))?;

    let mut run = Run {
        bench: &bench,
        sensors: &sensors,
        health,
        send,
    };
    let result = run.all_rounds(order);
    health.counters_after = sensors.counters();
    result
}

/// One program holds all kernels, since starting a compiler can cost more than compiling.
fn source(bench: &Bench) -> String {
    let mut source = pattern::source(bench) + &arithmetic::source(bench);
    source += &(speed::source::<f32>(bench) + &functions::source::<f32>());
    if bench.has_double() {
        source += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
        source += &(speed::source::<f64>(bench) + &functions::source::<f64>());
    }
    source
}

impl Run<'_> {
    fn all_rounds(&mut self, order: &HealthOrder) -> Step<()> {
        let started = Instant::now();
        let bench = self.bench;
        let floats = speed::Chains::<f32>::new(bench)?;
        let doubles = bench
            .has_double()
            .then(|| speed::Chains::<f64>::new(bench))
            .transpose()?;
        self.begin(HealthTest::Speed);
        self.health.first_fp32_gflops = Some(floats.gflops(self)?);

        let pattern = pattern::Kernels::new(bench)?;
        let usage = memory::usage(self, order);
        let mut transfers = transfers::Transfers::new(bench, &pattern, usage)?;
        self.begin(HealthTest::Memory);
        let claimed = memory::Claimed::new(self, &pattern, usage, transfers.block())?;
        if !claimed.are_errors_seen(self, &pattern)? {
            return Ok(());
        }
        loop {
            self.begin(HealthTest::Memory);
            claimed.sweep(self, &pattern)?;
            self.begin(HealthTest::Transfers);
            transfers.test(self, &pattern)?;
            self.begin(HealthTest::Arithmetic);
            arithmetic::test(self)?;
            functions::test::<f32>(self)?;
            if let Some(doubles) = &doubles {
                functions::test::<f64>(self)?;
                self.begin(HealthTest::Speed);
                self.health.speed.fp64_gflops = Some(doubles.gflops(self)?);
            }
            self.begin(HealthTest::Speed);
            self.health.speed.fp32_gflops = Some(floats.gflops(self)?);
            self.health.speed.launch_latency_us = Some(speed::launch_latency_us(self)?);

            self.health.rounds += 1;
            let has_failed = self.health.memory.errors > 0 || !self.health.mismatches.is_empty();
            if has_failed || started.elapsed() >= order.duration {
                return Ok(());
            }
        }
    }

    /// Results are sent as they come, so that a crash or a hang does not lose them.
    fn begin(&mut self, test: HealthTest) {
        self.health.test = test;
        (self.send)(Message::Health(self.health.clone().into()));
        self.show_life();
    }

    fn show_life(&self) {
        (self.send)(Message::Testing(self.health.test));
    }

    fn note_compared(&mut self, subject: &str) {
        if !self.health.compared.iter().any(|known| known == subject) {
            self.health.compared.push(subject.into());
        }
    }

    /// Notes a mismatch, unless nothing is `wrong`.
    fn tally(&mut self, kind: MismatchKind, subject: &str, wrong: usize, total: usize) {
        if wrong > 0 {
            self.health.mismatches.push(Mismatch {
                kind,
                subject: subject.into(),
                wrong: wrong as u64,
                total: total as u64,
                ulps: None,
            });
        }
    }
}

/// `float` or `double`.
trait Real: bench::Plain + Into<f64> + Into<bench::Argument> {
    const NAME: &str;
    /// The distance from 1 to the next number.
    const EPSILON: f64;
    fn nearest(value: f64) -> Self;
}

impl Real for f32 {
    const NAME: &str = "float";
    const EPSILON: f64 = f32::EPSILON as f64;
    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    const NAME: &str = "double";
    const EPSILON: f64 = f64::EPSILON;
    fn nearest(value: f64) -> Self {
        value
    }
}

//! `cldoctor health`: checks the machine, and then tests each device's memory, arithmetic, bus and speed.

use std::time::Instant;

use anyhow::Result;

use super::args::{HealthArgs, HealthFormat, ViewArgs};
use super::delivery::{Delivery, Document};
use super::{Session, Status};
use crate::diagnose::health::{self, DeviceChoice, Floors};
use crate::facts::Speed;
use crate::gather::Task;
use crate::report::wire::{self, JsonRun};
use crate::report::{self, prometheus, quiet};

pub fn run(session: &Session, args: &HealthArgs) -> Result<Status> {
    let started = Instant::now();
    let choice = match (args.device, &args.gpu) {
        (Some(index), _) => DeviceChoice::One(index),
        (None, Some(typed)) => DeviceChoice::Gpu(typed.clone()),
        (None, None) => DeviceChoice::Usual,
    };
    let task = Task::Health {
        choice: choice.clone(),
        duration: args.duration.unwrap_or_default(),
    };
    let facts = session.examine(&ViewArgs::default(), &[], task)?;
    let (machine, check) = session.judge(&facts, &choice.requirements())?;
    let verdict = health::judge(&machine, &check, &choice, &floors(args))?;

    let run = JsonRun::since(started, args.report.label.as_ref());
    let document = match args.format {
        HealthFormat::Text => Document::Text,
        HealthFormat::Json => {
            Document::Whole(wire::json(&wire::health(&machine, &verdict, run.clone()))?)
        }
        HealthFormat::Prometheus => Document::Metrics(prometheus::health(&verdict, &run)),
    };
    let label = if verdict.healthy {
        message!(report_health_healthy)
    } else {
        message!(report_health_unhealthy)
    };
    let delivery = Delivery {
        text: &|page| report::health::render(page, &verdict, &run),
        line: quiet::line(&label, &verdict.summary, &verdict.findings),
        document,
    };
    delivery.send(&args.report)?;
    Ok(Status::of(verdict.healthy))
}

fn floors(args: &HealthArgs) -> Floors {
    let speed = Speed {
        memory_gbps: args.min_memory_gbps,
        fp32_gflops: args.min_fp32_gflops,
        fp64_gflops: args.min_fp64_gflops,
        to_device_gbps: args.min_transfer_gbps,
        from_device_gbps: args.min_transfer_gbps,
        ..Speed::default()
    };
    Floors {
        speed,
        deny_warnings: args.deny.is_some(),
    }
}

//! The report of `compare`.

use itertools::Itertools;
use serde::Serialize;
use strum::VariantArray;

use super::wire::SCHEMA_VERSION;
use super::{Page, Tone};
use crate::diagnose::fleet::{Comparison, Group};
use crate::facts::Figure;

/// The result of `cldoctor compare --format json`.
#[derive(Serialize)]
struct JsonComparison<'a> {
    schema_version: u32,
    #[serde(flatten)]
    comparison: &'a Comparison,
}

pub fn json(comparison: &Comparison) -> impl Serialize {
    JsonComparison {
        schema_version: SCHEMA_VERSION,
        comparison,
    }
}

pub fn render(page: &mut Page, comparison: &Comparison) {
    for group in &comparison.groups {
        render_group(page, group);
    }
    page.blank();
    let count = comparison.reports;
    let odd_count = comparison
        .odd_ones
        .iter()
        .map(|odd| &odd.file)
        .dedup()
        .count();
    if odd_count == 0 {
        page.tagged(
            0,
            &message!(report_fleet_all_alike),
            Tone::Good,
            &message!(report_fleet_none_odd, count),
        );
        return;
    }
    page.tagged(
        0,
        &message!(report_fleet_odd),
        Tone::Bad,
        &message!(report_fleet_some_odd, odd_count, count),
    );
    for odd in &comparison.odd_ones {
        page.tagged(2, &format!("{}:", odd.name), Tone::Strong, &odd.message);
    }
}

fn render_group(page: &mut Page, group: &Group) {
    let version = format!("{} ({})", group.driver_version, group.platform);
    page.heading(&message!(
        report_fleet_group,
        count = group.devices,
        model = group.model,
        version
    ));
    let describe = |figure: &Figure| {
        let measured = figure.with_unit(figure.of(&group.median)?);
        Some(message!(
            report_health_figure,
            what = figure.name(),
            measured
        ))
    };
    let figures = Figure::VARIANTS.iter().filter_map(describe).join(", ");
    if !figures.is_empty() {
        page.line(2, &message!(report_fleet_medians, figures));
    }
}

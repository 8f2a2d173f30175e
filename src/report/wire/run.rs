//! What says when, where and by which release a report was made.

use std::time::Instant;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "Run")]
pub struct JsonRun {
    pub cldoctor_version: &'static str,
    /// When it ended, in UTC, as in RFC 3339.
    #[schemars(with = "String")]
    pub time: Timestamp,
    pub duration_seconds: f64,
    /// What `--label` was given.
    pub label: Option<String>,
}

impl JsonRun {
    pub fn since(started: Instant, label: Option<&String>) -> Self {
        Self {
            cldoctor_version: env!("CARGO_PKG_VERSION"),
            time: Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default(),
            duration_seconds: started.elapsed().as_millis() as f64 / 1e3,
            label: label.cloned(),
        }
    }
}

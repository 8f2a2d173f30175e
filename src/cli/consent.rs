//! The questions that come before any change.

use std::collections::BTreeSet;

use anyhow::Result;

use super::args::FixArgs;
use super::fix::Manner;
use super::prompts::{self, Details};
use super::terminal;
use crate::fix::actions::Action;
use crate::fix::consent::{Consent, Granted};
use crate::fix::plan::Plan;
use crate::report::{self, Tone, guided};

/// Whether a plan may be applied.
pub enum ConsentAnswer {
    Given(Granted),
    Refused(Refusal),
}

/// Why there is no consent.
pub enum Refusal {
    Declined,
    NoTerminal,
    /// Holds the flags that would give it.
    NeedsFlags(String),
}

impl Refusal {
    /// Says `unchanged`, and how consent could be given.
    pub fn say(&self, unchanged: &str) {
        let way_on = match self {
            Self::Declined => String::new(),
            Self::NoTerminal => message!(consent_no_terminal),
            Self::NeedsFlags(flags) => message!(consent_needs_flags, flags),
        };
        terminal::say(&format!("{unchanged} "), Tone::Caution, &way_on);
    }
}

/// If any part of the plan lacks consent, nothing of it runs.
pub fn to_plan(args: &FixArgs, plan: &Plan, manner: Manner) -> Result<ConsentAnswer> {
    let mut granted = Granted {
        consent: args.allow.iter().copied().collect(),
        ..Granted::default()
    };
    let missing: BTreeSet<_> = &plan.consent() - &granted.consent;
    if !missing.is_empty() && (args.yes || !terminal::is_interactive()) {
        let yes = if args.yes { "" } else { "--yes " };
        let flags = format!("{yes}{}", Consent::flag(&missing));
        return Ok(ConsentAnswer::Refused(Refusal::NeedsFlags(flags)));
    }
    let whole_plan: Details = &|page| report::plan::render(page, plan);
    let details = (manner == Manner::Guided).then_some(whole_plan);
    for kind in missing {
        if manner == Manner::Guided {
            terminal::say("", Tone::Plain, "");
        }
        if kind == Consent::NewSource {
            terminal::say_page(|page| guided::plan::new_sources(page, plan));
        }
        let agrees = prompts::confirm(&question(kind, plan), false, details)?;
        if !agrees {
            return Ok(ConsentAnswer::Refused(Refusal::Declined));
        }
        granted.consent.insert(kind);
        if kind == Consent::Removal {
            granted.removals = Some(removals(plan));
            granted.final_removals = final_removals(plan);
        }
    }
    if args.yes {
        return Ok(ConsentAnswer::Given(granted));
    }
    if manner == Manner::Guided {
        terminal::print_section(|page| guided::plan::steps(page, plan))?;
    }
    match ask_to_go_ahead(&message!(consent_ask_plan), details)? {
        Some(refusal) => Ok(ConsentAnswer::Refused(refusal)),
        None => Ok(ConsentAnswer::Given(granted)),
    }
}

fn removals(plan: &Plan) -> Vec<String> {
    plan.steps
        .iter()
        .flat_map(|step| step.effects.removes.clone())
        .collect()
}

/// The removed packages that undo could not bring back.
fn final_removals(plan: &Plan) -> Vec<String> {
    plan.steps
        .iter()
        .flat_map(|step| step.effects.lost.clone())
        .collect()
}

fn question(kind: Consent, plan: &Plan) -> String {
    let mut steps = plan
        .steps
        .iter()
        .filter(|step| step.consent.contains(&kind));
    match kind {
        Consent::KernelDriver => {
            let is_only_a_key =
                steps.all(|step| matches!(step.action, Action::MakeKey(_) | Action::QueueKey(_)));
            if is_only_a_key {
                message!(consent_ask_signing_key)
            } else {
                message!(consent_ask_kernel_driver)
            }
        }
        Consent::NewSource => message!(consent_ask_new_source),
        Consent::Removal => {
            let packages = removals(plan).join(", ");
            let is_final = steps.any(|step| !step.effects.lost.is_empty());
            if is_final {
                message!(consent_ask_final_removal, packages)
            } else {
                message!(consent_ask_removal, packages)
            }
        }
    }
}

/// Asks the last question, for which an empty line is a yes. Returns `None` for a yes.
pub fn ask_to_go_ahead(question: &str, details: Option<Details>) -> Result<Option<Refusal>> {
    if !terminal::is_interactive() {
        return Ok(Some(Refusal::NoTerminal));
    }
    let agrees = prompts::confirm(question, true, details)?;
    if agrees {
        Ok(None)
    } else {
        Ok(Some(Refusal::Declined))
    }
}

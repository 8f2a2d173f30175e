//! Leaves in the facts only what the allow-lists let through, and what a diagnosis rests on.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Map, Value};

use super::allowed::{self, MESSAGE_FIELDS, OWN_FIELDS, PATH_FIELDS, PATH_VARIABLES, is_among};
use super::scrubber::{REDACTED, Scrubber};
use crate::db::{Db, Recipe};
use crate::facts::{Facts, IcdFile, Observed, bytes, text};

/// What a field holds, which decides how it is cleaned.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    OwnWord,
    Paths,
    Message,
    /// A name or a version of hardware or software.
    Description,
}

struct Anonymiser {
    scrubber: Scrubber,
    /// A host may well be named after its GPU or its distribution, whose own names must stay.
    product_words: Vec<String>,
}

/// `site_names` are the users, hosts and domains to take out.
pub fn anonymised(mut facts: Facts, db: &Db, site_names: &[String]) -> Result<Value> {
    let mut words = site_names.to_vec();
    environments(&mut facts).for_each(|environment| words.extend(withhold_values(environment)));
    withhold_vetoes(&mut facts, db);
    let mut anonymiser = Anonymiser {
        scrubber: Scrubber::new(&words),
        product_words: product_words(&facts, db),
    };
    for folder in &mut facts.vendor_folders {
        if let Observed::Known(files) = &mut folder.files {
            files
                .iter_mut()
                .for_each(|file| anonymiser.clean_icd_content(file));
        }
    }
    facts.user.name = facts
        .user
        .name
        .as_ref()
        .map(|_| if facts.user.root { "root" } else { "user" }.into());
    let mut value = serde_json::to_value(facts)?;
    anonymiser.walk(&mut value, Content::Description);
    Ok(value)
}

fn environments(facts: &mut Facts) -> impl Iterator<Item = &mut BTreeMap<String, String>> {
    let of_programs = facts
        .app
        .iter_mut()
        .chain(&mut facts.python)
        .map(|app| &mut app.env);
    [&mut facts.env, &mut facts.login_env]
        .into_iter()
        .chain(of_programs)
}

/// Returns the pieces of the values that are on no allow-list, since a runtime may have printed them too.
fn withhold_values(environment: &mut BTreeMap<String, String>) -> Vec<String> {
    let mut pieces = Vec::new();
    for (name, value) in environment {
        if !is_among(PATH_VARIABLES, name) && !allowed::keeps_its_value(name, value) {
            let secret = std::mem::replace(value, REDACTED.into());
            let parts = secret.split(|c: char| c.is_whitespace() || "=:@/?&,;'\"".contains(c));
            pieces.extend(parts.filter(|part| part.len() > 3).map(String::from));
        }
    }
    pieces
}

/// Of an application's own variables, one that selects a device stays. Of the others, a rule asks
/// only whether it has one certain value.
fn withhold_vetoes(facts: &mut Facts, db: &Db) {
    let Some(app) = &mut facts.app else {
        return;
    };
    let Some(profile) = app.profile.as_ref().and_then(|id| db.application(id)) else {
        return;
    };
    for (name, value) in &mut app.variables {
        let selects = profile.choice.iter().any(|it| it.variables.contains(name));
        if !selects && !profile.vetoes().any(|(_, telling)| telling == value) {
            *value = REDACTED.into();
        }
    }
}

fn product_words(facts: &Facts, db: &Db) -> Vec<String> {
    let mut products: Vec<&String> = facts
        .gpus
        .items()
        .iter()
        .filter_map(|gpu| gpu.model.as_ref())
        .collect();
    products.extend(db.recipe.iter().flat_map(Recipe::all_packages));
    products.extend(db.runtime.iter().flat_map(|runtime| &runtime.platforms));
    for distribution in &db.distribution {
        products.push(&distribution.id);
        products.extend(distribution.all_packages());
        products.extend(
            distribution
                .releases
                .iter()
                .filter_map(|release| release.codename.as_ref()),
        );
    }
    let words = products
        .iter()
        .flat_map(|product| product.split(|c: char| !c.is_alphanumeric()));
    words.map(str::to_lowercase).collect()
}

impl Anonymiser {
    /// Keeps the library's name and the file's layout, which is what a loader trips over, and no other word.
    fn clean_icd_content(&mut self, file: &mut IcdFile) {
        let Observed::Known(content) = &mut file.content else {
            return;
        };
        let blank = |text: &str| text.replace(char::is_alphanumeric, "x");
        let around_name = file
            .named
            .as_ref()
            .and_then(|name| Some((name, content.split_once(name.as_str())?)));
        *content = match around_name {
            Some((name, (before, after))) => format!(
                "{}{}{}",
                blank(before),
                self.scrubber.paths(name),
                blank(after)
            ),
            None => blank(content),
        };
        file.shown = text::shorten(&bytes::from_text(content).escape_ascii().to_string(), 300);
    }

    fn walk(&mut self, value: &mut Value, content: Content) {
        match value {
            // How `Observed` spells a thing that is not there.
            Value::String(text) if text == "absent" => {}
            Value::String(text) => *text = self.clean(text, content),
            Value::Array(items) => items.iter_mut().for_each(|item| self.walk(item, content)),
            Value::Object(fields) => fields
                .iter_mut()
                .for_each(|(name, field)| self.clean_field(name, field, content)),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    fn clean(&mut self, text: &str, content: Content) -> String {
        match content {
            Content::OwnWord => text.into(),
            Content::Paths => self.scrubber.paths(text),
            Content::Message => self.scrubber.message(text),
            Content::Description => self.scrubber.description(text, &self.product_words),
        }
    }

    fn clean_field(&mut self, name: &str, field: &mut Value, outer: Content) {
        match (name, &mut *field) {
            // That of an ICD file, which is clean already.
            ("content", Value::Object(content)) if content.contains_key("known") => return,
            // Windows tells one device from its twins by the last part of its id.
            ("id" | "gpu", Value::String(id)) if id.contains('\\') => {
                let (model, unit) = id.rsplit_once('\\').unwrap_or_default();
                *id = format!("{model}\\{}", self.scrubber.id(unit));
                return;
            }
            // Which program it is about is the point of such a report.
            ("program" | "executable" | "script", Value::String(path)) => {
                let (folder, program) = path.split_at(path.len() - text::file_name(path).len());
                *path = self.scrubber.paths(folder) + &self.scrubber.without_names(program, &[]);
                return;
            }
            ("command", Value::Array(words)) => {
                return words
                    .iter_mut()
                    .for_each(|word| self.clean_field("program", word, outer));
            }
            // The one kind of blocker that is a bare word.
            ("blockers", Value::Array(blockers)) => {
                let described = blockers.iter_mut().filter(|blocker| blocker.is_object());
                return described.for_each(|blocker| self.walk(blocker, outer));
            }
            // Each node's access is one of our words, or a message.
            ("nodes", Value::Object(nodes)) => {
                return nodes
                    .values_mut()
                    .for_each(|access| self.walk(access, Content::OwnWord));
            }
            (
                "env" | "login_env" | "installed" | "damaged" | "owners" | "offers" | "versions"
                | "origins",
                Value::Object(map),
            ) => {
                self.clean_keys(map, Content::Description);
            }
            ("opened", Value::Object(map)) => self.clean_keys(map, Content::Paths),
            _ => {}
        }
        self.walk(field, content_of(name, outer));
    }

    /// For a map whose keys are names of the machine's, not of fields.
    fn clean_keys(&mut self, map: &mut Map<String, Value>, content: Content) {
        let clean_key = |(key, value): (String, Value)| {
            let content = if key.starts_with('/') {
                Content::Paths
            } else {
                content
            };
            (self.clean(&key, content), value)
        };
        *map = std::mem::take(map).into_iter().map(clean_key).collect();
    }
}

/// A field that no list names is never taken for one of our own words.
fn content_of(field: &str, outer: Content) -> Content {
    if is_among(OWN_FIELDS, field) {
        Content::OwnWord
    } else if is_among(PATH_FIELDS, field) || is_among(PATH_VARIABLES, field) {
        Content::Paths
    } else if is_among(MESSAGE_FIELDS, field) || outer == Content::Message {
        Content::Message
    } else {
        Content::Description
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::db::Db;

    fn anonymised(names: &[&str], facts: Value) -> Value {
        let names: Vec<_> = names.iter().map(|&name| name.into()).collect();
        super::anonymised(
            serde_json::from_value(facts).unwrap(),
            &Db::load(None).unwrap(),
            &names,
        )
        .unwrap()
    }

    #[test]
    fn a_host_may_be_named_after_its_hardware_or_one_of_our_words() {
        let facts = json!({
            "system": {"release": {"codename": "noble"}},
            "gpus": {"known": [{"model": "NVIDIA H100"}]},
            "probes": [{"experiment": "again", "answer": {"ending": "finished", "nodes": {"/dev/kfd": "denied"}}}],
        });
        let names = [
            "noble", "h100", "finished", "absent", "ending", "again", "denied",
        ];
        assert_eq!(anonymised(&names, facts.clone()), anonymised(&[], facts));
    }

    #[test]
    fn the_sites_name_leaves_versions_and_device_names_too() {
        let device = json!({"name": "remote on node7", "driver_version": "31.0.101.5"});
        let facts = json!({
            "system": {"kernel": "6.1.0-acme"},
            "probes": [{"experiment": "application", "answer": {"platforms": [{"devices": [device]}]}}],
        });
        let facts = anonymised(&["acme", "node7"], facts);
        let device = &facts["probes"][0]["answer"]["platforms"][0]["devices"][0];
        assert_eq!(facts["system"]["kernel"], "6.1.0-redacted");
        assert_eq!(
            [&device["name"], &device["driver_version"]],
            ["remote on redacted", "31.0.101.5"]
        );
    }

    #[test]
    fn a_value_that_is_on_no_allow_list_is_nowhere() {
        let facts = json!({
            "env": {"POCL_FLAGS": "-DX=s3cr3t", "ROC_ENABLE_PRE_VEGA": "1", "CUDA_VISIBLE_DEVICES": "0,2"},
            "probes": [{"experiment": "application", "answer": {"output": "bad value s3cr3t"}}],
        });
        let facts = anonymised(&[], facts);
        let kept = json!({"POCL_FLAGS": "redacted", "ROC_ENABLE_PRE_VEGA": "1", "CUDA_VISIBLE_DEVICES": "0,2"});
        assert_eq!(facts["env"], kept);
        assert_eq!(facts["probes"][0]["answer"]["output"], "bad value redacted");
    }

    #[test]
    fn an_icd_file_keeps_its_layout_and_loses_its_comments() {
        let file = json!({"named": "/data/Bo b/libx.so", "content": {"known": "# pw 42\r\n/data/Bo b/libx.so\r\n"}, "shown": "pw"});
        let facts = anonymised(
            &[],
            json!({"vendor_folders": [{"files": {"known": [file]}}]}),
        );
        let file = &facts["vendor_folders"][0]["files"]["known"][0];
        assert_eq!(file["named"], "/data/folder/libx.so");
        assert_eq!(
            file["content"]["known"],
            "# xx xx\r\n/data/folder/libx.so\r\n"
        );
        assert_eq!(file["shown"], r"# xx xx\r\n/data/folder/libx.so\r\n");
    }

    #[test]
    fn a_windows_device_keeps_its_model_and_its_adapter() {
        let id = r"USB\VID_17E9&PID_6006\A1B2C3";
        let facts = anonymised(
            &[],
            json!({"gpus": {"known": [{"id": id}]}, "windows": {"adapters": [{"gpu": id}]}}),
        );
        assert_eq!(
            facts["gpus"]["known"][0]["id"],
            r"USB\VID_17E9&PID_6006\redacted"
        );
        assert_eq!(
            facts["gpus"]["known"][0]["id"],
            facts["windows"]["adapters"][0]["gpu"]
        );
    }
}

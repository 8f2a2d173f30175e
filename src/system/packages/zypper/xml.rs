//! What zypper prints with `--xmlout`.
//!
//! Its plain summary will not do: that appends a version to the names of kernels and their modules.

use std::borrow::Cow;

use itertools::Itertools;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use crate::facts::{Effects, InstallSize, text};

const ERROR_LIMIT: usize = 600;

/// One element: its opening tag, and the XML between that and its closing tag.
struct XmlElement<'a> {
    tag: BytesStart<'a>,
    content: Cow<'a, str>,
}

impl XmlElement<'_> {
    fn attribute(&self, name: &str) -> Option<String> {
        let attribute = self.tag.try_get_attribute(name).ok()??;
        Some(attribute.value.into_owned())
    }

    /// Older versions of zypper call the attribute `kind`.
    fn has_type(&self, wanted: &str) -> bool {
        let kind = self.attribute("type").or_else(|| self.attribute("kind"));
        kind.as_deref() == Some(wanted)
    }
}

/// What a dry run would do.
pub fn parse_summary(xml: &str) -> Effects {
    Effects {
        installs: packages_in(xml, &["to-install"]),
        upgrades: packages_in(xml, &["to-upgrade", "to-downgrade", "to-reinstall"]),
        removes: packages_in(xml, &["to-remove"]),
        versions: versions_in(xml, &["to-install", "to-upgrade", "to-downgrade"])
            .into_iter()
            .collect(),
        size: size_in(xml),
        ..Effects::default()
    }
}

fn size_in(xml: &str) -> Option<InstallSize> {
    let summary = elements(xml, "install-summary").pop()?;
    let growth: i64 = summary.attribute("space-usage-diff")?.parse().ok()?;
    Some(InstallSize {
        download: summary.attribute("download-size")?.parse().ok()?,
        disk: Some(growth.try_into().unwrap_or(0)),
    })
}

fn packages_in(xml: &str, lists: &[&str]) -> Vec<String> {
    let versions = versions_in(xml, lists);
    versions.into_iter().map(|(name, _)| name).collect()
}

/// The name and version of each package. The lists also hold patterns, products and the like.
pub fn versions_in(xml: &str, lists: &[&str]) -> Vec<(String, String)> {
    let mut packages = Vec::new();
    for list in lists.iter().flat_map(|name| elements(xml, name)) {
        for solvable in elements(&list.content, "solvable") {
            if solvable.has_type("package")
                && let Some(name) = solvable.attribute("name")
            {
                packages.push((name, solvable.attribute("edition").unwrap_or_default()));
            }
        }
    }
    packages
}

/// Errors are messages, but a conflict is the description of a question.
pub fn error_summary(xml: &str) -> String {
    let mut causes = elements(xml, "message");
    causes.retain(|message| message.has_type("error"));
    causes.extend(elements(xml, "description"));
    let escaped = causes
        .iter()
        .flat_map(|cause| cause.content.split_whitespace())
        .join(" ");
    let plain = escape::unescape(&escaped).unwrap_or(Cow::Borrowed(&escaped));
    text::shorten(&plain, ERROR_LIMIT)
}

/// Whether the text can be read to its end.
pub fn is_readable(xml: &str) -> bool {
    let mut reader = lenient_reader(xml);
    loop {
        match reader.read_event() {
            Ok(Event::Eof) => return true,
            Ok(_) => {}
            Err(_) => return false,
        }
    }
}

/// The elements of this name at any depth, as far as the text can be read.
fn elements<'a>(xml: &'a str, name: &str) -> Vec<XmlElement<'a>> {
    let mut reader = lenient_reader(xml);
    let mut elements = Vec::new();
    loop {
        match reader.read_event() {
            Ok(Event::Empty(tag)) if tag.name().0 == name => {
                let content = "".into();
                elements.push(XmlElement { tag, content });
            }
            Ok(Event::Start(tag)) if tag.name().0 == name => {
                let Ok(content) = reader.read_text(tag.name()) else {
                    return elements;
                };
                let content = content.into_inner();
                elements.push(XmlElement { tag, content });
            }
            Ok(Event::Eof) | Err(_) => return elements,
            Ok(_) => {}
        }
    }
}

/// Plugins and scripts can print plain text between zypper's elements.
fn lenient_reader(xml: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(xml);
    let config = reader.config_mut();
    config.allow_dangling_amp = true;
    config.allow_unmatched_ends = true;
    config.check_end_names = false;
    reader
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = include_str!("../../../../tests/samples/packages/zypper");

    #[test]
    fn a_summary_lists_installs_and_removals() {
        let effects = parse_summary(SAMPLE);
        assert_eq!(effects.installs, ["pocl"]);
        assert!(effects.upgrades.is_empty());
        assert_eq!(effects.removes, ["old"]);
    }

    #[test]
    fn only_packages_count_and_stray_text_is_passed_over() {
        let xml = r#"<?xml version='1.0'?><stream>Mail Q&A <root@localhost>
            <install-summary packages-to-change="2">
            <to-reinstall><solvable kind="package" name="libstdc++6"/></to-reinstall>
            <to-upgrade><solvable type="pattern" name="base"/>
            <solvable type="package" name="kernel" summary="a > b"><description>It's &lt;new&gt;</description></solvable>
            </to-upgrade></install-summary></stream>"#;
        assert!(is_readable(xml));
        assert_eq!(parse_summary(xml).upgrades, ["kernel", "libstdc++6"]);
    }

    #[test]
    fn text_that_ends_inside_a_tag_is_unreadable() {
        assert!(!is_readable("<to-remove><solvable name=\"ol"));
    }

    #[test]
    fn errors_come_before_conflicts_and_other_messages_are_left_out() {
        assert_eq!(error_summary(SAMPLE), "no 'x'");
        let xml = "<message type=\"info\">Loading</message>\
            <prompt><description>a &lt; 2\n  conflicts</description></prompt>\
            <message type=\"error\">&amp;lt;</message>";
        assert_eq!(error_summary(xml), "&lt; a < 2 conflicts");
    }
}

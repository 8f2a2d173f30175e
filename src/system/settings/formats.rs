//! Reading and changing one key of an application's settings, with all else left byte for byte.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::facts::SettingsFormat;

const XCU_START: &str = concat!(
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n",
    "<oor:items xmlns:oor=\"http://openoffice.org/2001/registry\">\n"
);
const XCU_END: &str = "</oor:items>";

/// Of a key that comes twice the later value counts, but those of repeated XML elements are joined.
pub fn parse(format: SettingsFormat, text: &str) -> Result<BTreeMap<String, String>> {
    if format == SettingsFormat::Xml {
        return xml_elements(text);
    }
    let settings = text.lines().filter_map(|line| setting_on(format, line));
    Ok(settings.map(|(key, value)| (key, value.into())).collect())
}

fn setting_on(format: SettingsFormat, line: &str) -> Option<(String, &str)> {
    let line = line.trim();
    let (key, value) = match format {
        SettingsFormat::KeyValue => line.split_once('=')?,
        SettingsFormat::Lisp => line.strip_prefix('(')?.strip_suffix(')')?.split_once(' ')?,
        SettingsFormat::Xcu => {
            let path = between(line, "<item oor:path=\"", "\"")?;
            let name = between(line, "<prop oor:name=\"", "\"")?;
            let value = between(line, "<value>", "</value>")?;
            return Some((format!("{path}/{name}"), value));
        }
        SettingsFormat::Xml => return None,
    };
    Some((key.into(), value.trim()))
}

fn between<'a>(line: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(line.split_once(start)?.1.split_once(end)?.0)
}

/// An empty element, such as `<no_gpus/>`, has the value 1.
fn xml_elements(text: &str) -> Result<BTreeMap<String, String>> {
    let mut reader = Reader::from_str(text);
    let mut values = BTreeMap::<String, Vec<String>>::new();
    let mut open_element = None;
    loop {
        match reader.read_event()? {
            Event::Start(element) => open_element = Some(element.name().as_ref().to_owned()),
            Event::End(_) => open_element = None,
            Event::Empty(element) => {
                let name = element.name().as_ref().to_owned();
                values.entry(name).or_default().push("1".into());
            }
            Event::Text(content) => {
                if let Some(name) = open_element.clone() {
                    values.entry(name).or_default().push(content.trim().into());
                }
            }
            Event::Eof => break,
            _ => {}
        }
    }
    let joined = values.into_iter().map(|(key, all)| (key, all.join(" ")));
    Ok(joined.collect())
}

/// `text` with `key` set to `value`, or without `key`.
pub fn with_setting(
    format: SettingsFormat,
    text: &str,
    key: &str,
    value: Option<&str>,
) -> Result<String> {
    let text = match format {
        SettingsFormat::Xml => bail!(message!(settings_format_read_only)),
        SettingsFormat::Xcu if text.is_empty() => &format!("{XCU_START}{XCU_END}\n"),
        _ => text,
    };
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let new_line = value.map(|value| line_for(format, key, value) + ending);
    let has_key = |line: &&str| setting_on(format, line).is_some_and(|(own, _)| own == key);

    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let position = match lines.iter().position(has_key) {
        Some(position) => position,
        None => place_for_a_new_line(format, &lines)?,
    };
    lines.retain(|line| !has_key(line));
    let mut start = lines[..position].concat();
    if new_line.is_some() && !start.is_empty() && !start.ends_with('\n') {
        start += ending;
    }
    Ok(start + &new_line.unwrap_or_default() + &lines[position..].concat())
}

fn line_for(format: SettingsFormat, key: &str, value: &str) -> String {
    match format {
        SettingsFormat::KeyValue | SettingsFormat::Xml => format!("{key}={value}"),
        SettingsFormat::Lisp => format!("({key} {value})"),
        SettingsFormat::Xcu => {
            let (path, name) = key.rsplit_once('/').unwrap_or_default();
            format!(
                "<item oor:path=\"{path}\"><prop oor:name=\"{name}\" oor:op=\"fuse\">\
                 <value>{value}</value></prop></item>"
            )
        }
    }
}

fn place_for_a_new_line(format: SettingsFormat, lines: &[&str]) -> Result<usize> {
    if format != SettingsFormat::Xcu {
        return Ok(lines.len());
    }
    match lines.iter().rposition(|line| line.trim() == XCU_END) {
        Some(position) => Ok(position),
        None => bail!(message!(settings_no_end, end = XCU_END)),
    }
}

/// Whether it holds only what frames settings, such as the headings of sections.
pub fn is_empty(text: &str) -> bool {
    let is_frame = |line: &str| {
        line.is_empty() || line.starts_with('[') || line == XCU_END || XCU_START.contains(line)
    };
    text.lines().all(is_frame)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::facts::SettingsFormat::*;

    #[test]
    fn a_key_is_changed_in_its_place_and_other_lines_stay() {
        let text = "a=1\r\nopencl=FALSE\r\nopencl_x=2";
        let changed = with_setting(KeyValue, text, "opencl", Some("true")).unwrap();
        assert_eq!(changed, "a=1\r\nopencl=true\r\nopencl_x=2");
        let added = with_setting(KeyValue, "a=1", "b", Some("2")).unwrap();
        assert_eq!(added, "a=1\nb=2\n");
    }

    #[test]
    fn what_is_set_can_be_read_and_taken_out_again_in_each_format() {
        for (format, key) in [(KeyValue, "a"), (Lisp, "use-opencl"), (Xcu, "/x.y/Z/Use")] {
            let text = with_setting(format, "", key, Some("yes")).unwrap();
            assert_eq!(parse(format, &text).unwrap()[key], "yes");
            assert!(!is_empty(&text));
            assert!(is_empty(&with_setting(format, &text, key, None).unwrap()));
        }
    }

    #[test]
    fn a_file_that_was_cut_off_is_not_added_to() {
        assert!(with_setting(Xcu, XCU_START, "/a/b", Some("true")).is_err());
    }

    #[test]
    fn xml_is_read_without_its_comments() {
        let text = "<a><!-- <off>1</off> --><flag/>\n<dev>0</dev><dev> 2 </dev></a>";
        let settings = parse(Xml, text).unwrap();
        assert_eq!(settings.get("off"), None);
        assert_eq!(settings["flag"], "1");
        assert_eq!(settings["dev"], "0 2");
    }
}

//! Text that comes from outside: decoding it, and making it harmless to show.

use std::borrow::Cow;

use itertools::Itertools;

use super::bytes;

/// A file that people edit, as an editor or PowerShell saved it.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Whether it could move the cursor or reorder a line, or is a byte that is no character.
pub fn is_unprintable(c: char) -> bool {
    let is_invisible = matches!(
        c,
        '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
    );
    is_invisible || c.is_control() || bytes::raw_byte(c).is_some()
}

/// Spells out every unprintable character, newlines too.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if let Some(byte) = bytes::raw_byte(c) {
            shown += &format!("\\x{byte:02x}");
        } else if c == '\t' {
            shown.push(' ');
        } else if is_unprintable(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Hides the user name and the password of every address in `text`.
pub fn without_passwords(text: &str) -> String {
    let hide = |word: &str| {
        let (scheme, rest) = word.split_once("://")?;
        // A password can hold a slash or an at sign, and apt then mangles it, so all up to the last at sign goes.
        let (_, place) = rest.rsplit_once('@')?;
        Some(format!("{scheme}://***@{place}"))
    };
    text.split_inclusive(char::is_whitespace)
        .map(|word| hide(word).unwrap_or_else(|| word.into()))
        .collect()
}

/// At most `limit` characters, with a mark where some were cut.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// The last `count` lines that say something, without repeats.
pub fn last_lines(text: &str, count: usize) -> Vec<String> {
    let mut lines: Vec<_> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    lines.dedup();
    let start = lines.len().saturating_sub(count);
    lines[start..]
        .iter()
        .map(|line| shorten(line, 300))
        .collect()
}

/// The last part of a Unix or Windows path, whichever system reads it.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub fn folder_of(path: &str) -> &str {
    path.rfind(['/', '\\']).map_or("", |end| &path[..end])
}

/// Whether `name` fits a glob pattern.
pub fn glob_match(pattern: &str, name: &str) -> bool {
    match pattern.find(['*', '?', '[']) {
        None => pattern == name,
        // The prefix rules out nearly every file of a library folder without compiling anything.
        Some(end) => {
            name.starts_with(&pattern[..end])
                && glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name))
        }
    }
}

pub fn glob_match_any(patterns: &[String], name: &str) -> bool {
    patterns.iter().any(|pattern| glob_match(pattern, name))
}

/// `complaint` about a name that matches nothing, with the `known` names that may have been meant.
pub fn with_near_misses(
    complaint: String,
    typed: &str,
    known: impl IntoIterator<Item = impl AsRef<str>>,
) -> String {
    const MAX_NAMED: usize = 4;
    let typed = typed.to_lowercase();
    let most_slips = (typed.len().saturating_add(1) / 4).min(3);
    let mut near = Vec::new();
    for name in known {
        let name = name.as_ref();
        let lower_case = name.to_lowercase();
        let slips = strsim::osa_distance(&typed, &lower_case);
        if slips <= most_slips || (typed.len() > 2 && lower_case.contains(&typed)) {
            near.push((slips, name.to_owned()));
        }
    }
    if near.is_empty() {
        return complaint;
    }
    near.sort();
    near.dedup();
    let mut names = near.into_iter().take(MAX_NAMED).map(|(_, name)| name);
    message!(facts_near_misses, complaint, names = names.join(", "))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn size(bytes: u64) -> String {
    let units = [("TiB", 40), ("GiB", 30), ("MiB", 20), ("KiB", 10)];
    let (unit, shift) = units
        .into_iter()
        .find(|(_, shift)| bytes >> shift > 0)
        .unwrap_or(("B", 0));
    // Rounded down, so that a device that is just short of a requirement never seems to meet it.
    let tenths = (u128::from(bytes) * 10) >> shift;
    match tenths % 10 {
        0 => format!("{} {unit}", tenths / 10),
        fraction => format!("{}.{fraction} {unit}", tenths / 10),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_address_loses_its_password_and_nothing_else() {
        for (text, expected) in [
            (
                "Get:1 https://me:pw@mirror.example/debian main",
                "Get:1 https://***@mirror.example/debian main",
            ),
            (
                "'http://me:a/b@c@mirror.example/x'\n",
                "'http://***@mirror.example/x'\n",
            ),
            ("https://token@mirror.example", "https://***@mirror.example"),
            (
                "Ign:1 http://me/rest@mirror.example/x",
                "Ign:1 http://***@mirror.example/x",
            ),
            (
                "https://mirror.example/x me@example",
                "https://mirror.example/x me@example",
            ),
        ] {
            assert_eq!(super::without_passwords(text), expected);
        }
    }
}

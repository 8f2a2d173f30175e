//! Model names, from the PCI name list that is built in.

use std::sync::LazyLock;

use crate::facts::{PciId, Vendor};
use crate::messages;

/// Each id with its name, sorted by id.
static LIST: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let packed = include_bytes!(concat!(env!("OUT_DIR"), "/pci_names"));
    let lines = messages::unpack(packed).leak().lines();
    lines.filter_map(|line| line.split_once(' ')).collect()
});

pub fn listed_name(id: PciId) -> Option<&'static str> {
    let position = LIST
        .binary_search_by_key(&id.to_string().as_str(), |(id, _)| id)
        .ok()?;
    Some(LIST[position].1)
}

/// "AMD Radeon RX 6800" from a listed name such as "Navi 21 [Radeon RX 6800]".
pub fn display_name(vendor: Vendor, model: &str) -> String {
    let product = model
        .rsplit_once('[')
        .map_or(model, |(_, product)| product.trim_end_matches(']'));
    if vendor == Vendor::Other || product.starts_with(vendor.name()) {
        product.into()
    } else {
        format!("{} {product}", vendor.name())
    }
}

/// Every device of the three GPU makers, GPU or not.
pub fn all<'a>() -> impl Iterator<Item = (PciId, &'a str)> {
    let of_vendor = |vendor| LIST.iter().filter(move |(id, _)| id.starts_with(vendor));
    let devices = ["10de", "1002", "8086"].into_iter().flat_map(of_vendor);
    devices.filter_map(|&(id, name)| Some((PciId::find(id)?, name)))
}

/// Words that tell no GPU from another, and the makers of cards.
const NOISE: &str = "corporation ati graphics gpu series generation \
    asrock asus evga gainward gigabyte msi palit pny powercolor sapphire xfx zotac";
const VENDORS: [&str; 3] = ["amd", "intel", "nvidia"];

/// How well a model's name matches what was typed, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The name has every typed word.
    Partly,
    /// And no "Ti", "XT" or "Mobile" follows that was not typed.
    Exactly,
    /// And no "Radeon" or "Pro" comes first that was not typed.
    Wholly,
}

pub fn fit(typed: &str, name: &str) -> Option<Fit> {
    fit_of_terms(&terms(typed), &terms(name))
}

/// What stands between spaces or punctuation in a name, as its [`words`]: "K40m" is k, 40 and m.
pub type Term = Vec<String>;

/// The terms that tell one GPU from another.
pub fn terms(text: &str) -> Vec<Term> {
    let text = text.to_ascii_lowercase();
    let text = text.replace("(r)", " ").replace("(tm)", " ");
    // NVIDIA says one and the list of PCI names mostly the other.
    let text = text.replace("laptop", "mobile");
    let text = format!("{text} ").replace(" gb ", "gb ");
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|term| !term.is_empty() && !NOISE.split(' ').any(|noise| noise == *term))
        .map(words)
        .collect()
}

/// Each typed word must belong to a term of the name, in any order. Spaces need not be typed, so
/// "rtx4090" is "RTX 4090"; but a term is never pieced together, so "T4" is not in "T10-4".
pub fn fit_of_terms(typed: &[Term], name: &[Term]) -> Option<Fit> {
    let mut unexplained = typed.concat();
    let mut fit = Fit::Wholly;
    let mut has_begun = false;
    let mut is_past_number = false;
    let number_was_typed = typed.iter().any(has_number);
    for term in name {
        if take(&mut unexplained, term) {
            has_begun |= !is_vendor(term);
            is_past_number |= has_number(term);
        } else if is_vendor(term) || is_memory_size(term) {
            // These need not be typed.
        } else if take(&mut unexplained, without_suffix(term)) {
            is_past_number = true;
            fit = Fit::Partly;
        } else if is_past_number || (has_begun && !number_was_typed) {
            fit = Fit::Partly;
        } else {
            fit = fit.min(Fit::Exactly);
        }
    }
    if typed.is_empty() || unexplained.iter().any(|word| !word.is_empty()) {
        return None;
    }
    // "Radeon" or "Intel HD Graphics" is no model, even where the list has that very name.
    let is_brand = !number_was_typed && typed.iter().filter(|term| !is_vendor(term)).count() < 2;
    if is_brand {
        return Some(Fit::Partly);
    }
    Some(fit)
}

/// Blanks `term` in `words`, if it is there. Removing it would make neighbours of other words.
fn take(words: &mut [String], term: &[String]) -> bool {
    let Some(start) = words.windows(term.len()).position(|some| some == term) else {
        return false;
    };
    words[start..start + term.len()].fill(String::new());
    true
}

/// "K40" of "K40m".
fn without_suffix(term: &Term) -> &[String] {
    match term.iter().position(|word| is_number(word)) {
        Some(number) => &term[..=number],
        None => term,
    }
}

pub fn is_vendor(term: &Term) -> bool {
    matches!(term.as_slice(), [word] if VENDORS.contains(&word.as_str()))
}

pub fn is_memory_size(term: &Term) -> bool {
    matches!(term.as_slice(), [_, unit] if unit == "gb")
}

pub fn has_number(term: &Term) -> bool {
    term.iter().any(|word| is_number(word))
}

pub fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// The runs of letters and of digits, in lower case.
pub fn words(text: &str) -> Vec<String> {
    let lower = text.to_ascii_lowercase();
    let runs = lower.as_bytes().chunk_by(|a, b| {
        a.is_ascii_digit() == b.is_ascii_digit()
            && a.is_ascii_alphabetic() == b.is_ascii_alphabetic()
    });
    runs.filter(|run| run[0].is_ascii_alphanumeric())
        .map(|run| String::from_utf8_lossy(run).into())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_fits_exactly_only_where_nothing_untyped_follows() {
        for (typed, name, expected) in [
            ("rtx4090", "GeForce RTX 4090", Some(Fit::Exactly)),
            ("a40", "NVIDIA A40", Some(Fit::Wholly)),
            ("rtx 3070", "GeForce RTX 3070 Ti", Some(Fit::Partly)),
            ("tesla k40", "Tesla K40m", Some(Fit::Partly)),
            ("gtx 1060", "GeForce GTX 1060 6GB", Some(Fit::Exactly)),
            ("nvidia", "NVIDIA GeForce RTX 4090", Some(Fit::Partly)),
            ("780m", "RS780M [Mobility Radeon HD 3200]", None),
            ("tesla t4", "Tesla T10 16GB / GRID RTX T10-4", None),
            ("radeon r4", "Radeon R9 380 4GB", None),
            ("rtx 4000", "RTX A4000", None),
            ("gpu", "Some GPU", None),
        ] {
            assert_eq!(fit(typed, name), expected, "{typed}");
        }
    }
}

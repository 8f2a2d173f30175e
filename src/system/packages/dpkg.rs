//! dpkg's database, which apt works on.

use anyhow::Result;

use super::{argv, fields, query_stdout};
use crate::facts::{PackageState, PackageStatus};
use crate::system::files;

/// One package that is installed, or has left its configuration.
pub struct Record {
    pub name: String,
    /// Without `manual`, which only apt knows.
    pub state: PackageState,
    /// The names that it answers to. The first is its own, without the architecture.
    pub provides: Vec<String>,
    /// Each inner list holds alternatives.
    pub depends: Vec<Vec<String>>,
    pub recommends: Vec<Vec<String>>,
    /// Its name, with the architecture wherever dpkg needs that to tell it from another.
    pub dpkg_name: String,
    pub half: Option<Half>,
}

/// What dpkg was doing to a package when it was killed with only some of the files in place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Half {
    Unpacked,
    Removed,
}

pub fn records() -> Result<Vec<Record>> {
    let format = "${Package}\t${Architecture}\t${binary:Package}\t${db:Status-Abbrev}\t${Version}\t${Provides}\t\
        ${Pre-Depends},${Depends}\t${Recommends}\n";
    let listing = query_stdout(&argv("dpkg-query --show --showformat", &[format]))?;
    let mut records = parse_records(&listing);
    for record in &mut records {
        if record.state.is_present() {
            record.state.installed_at = unpacked_at(record);
        }
    }
    Ok(records)
}

/// Those of [`records`] that have more than their configuration left.
pub fn present_records() -> Result<Vec<Record>> {
    let mut records = records()?;
    records.retain(|record| record.state.is_present());
    Ok(records)
}

/// dpkg writes the list of a package's files each time that it unpacks them.
fn unpacked_at(record: &Record) -> Option<jiff::Timestamp> {
    [&record.dpkg_name, &record.provides[0]]
        .into_iter()
        .find_map(|name| files::modified(format!("/var/lib/dpkg/info/{name}.list")))
}

/// dpkg is running, or was killed before it had merged its changes into the database.
pub fn has_a_journal() -> bool {
    !files::entries("/var/lib/dpkg/updates").is_empty()
}

pub fn takes_i386() -> bool {
    let architectures = files::text("/var/lib/dpkg/arch").unwrap_or_default();
    architectures.lines().any(|name| name == "i386")
}

/// dpkg's own names for these packages, if nothing but configuration is left of any of them.
pub fn names_if_only_leftovers(names: &[String]) -> Option<Vec<String>> {
    let mut chosen = records().ok()?;
    chosen.retain(|record| names.contains(&record.name));
    if chosen.len() < names.len() || chosen.iter().any(|record| record.state.is_present()) {
        return None;
    }
    Some(chosen.into_iter().map(|record| record.dpkg_name).collect())
}

/// Reads the listing that [`records`] asks for.
pub fn parse_records(listing: &str) -> Vec<Record> {
    let rows: Vec<[&str; 8]> = listing
        .lines()
        .filter_map(|line| fields(line, '\t'))
        .collect();
    let dpkg_row = rows.iter().find(|[name, ..]| *name == "dpkg");
    let native_arch = dpkg_row.map(|[_, arch, ..]| *arch);
    rows.into_iter()
        .filter_map(|row| parse_record(row, native_arch))
        .collect()
}

fn parse_record(row: [&str; 8], native_arch: Option<&str>) -> Option<Record> {
    // Of `letters`, the first is what is wanted of the package, the second its state, and a third an error.
    let [
        name,
        arch,
        dpkg_name,
        letters,
        version,
        provides,
        depends,
        recommends,
    ] = row;
    let status = match letters.chars().nth(1)? {
        'n' => return None,
        'i' => PackageStatus::Installed,
        'c' => PackageStatus::ConfigOnly,
        _ => PackageStatus::Unfinished,
    };
    let half = match letters.as_bytes() {
        [b'r' | b'p', b'H', b' '] | [b'r' | b'p', b'H'] => Some(Half::Removed),
        [_, b'H', ..] | [_, _, b'R'] => Some(Half::Unpacked),
        _ => None,
    };
    let is_native = ["all", ""].contains(&arch) || Some(arch) == native_arch;
    // apt names a package of another architecture this way too.
    let full_name = if is_native {
        name.into()
    } else {
        format!("{name}:{arch}")
    };
    Some(Record {
        name: full_name,
        state: PackageState {
            version: version.into(),
            status,
            held: letters.starts_with('h'),
            ..PackageState::default()
        },
        provides: [vec![name.into()], bare_names(provides, ',')].concat(),
        depends: parse_needs(depends),
        recommends: parse_needs(recommends),
        dpkg_name: dpkg_name.into(),
        half,
    })
}

/// `a (>= 2), b | c` becomes `[[a], [b, c]]`.
fn parse_needs(list: &str) -> Vec<Vec<String>> {
    list.split(',')
        .map(|alternatives| bare_names(alternatives, '|'))
        .collect()
}

/// The names in a list, without their versions and architectures.
fn bare_names(list: &str, separator: char) -> Vec<String> {
    let bare = list
        .split(separator)
        .filter_map(|item| item.trim().split([' ', ':']).next());
    bare.filter(|name| !name.is_empty())
        .map(String::from)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::{Half, PackageStatus, parse_records};

    #[test]
    fn half_unpacked_is_told_from_half_removed() {
        for (letters, half) in [
            ("ii ", None),
            ("iU ", None),
            ("rH ", Some(Half::Removed)),
            ("pH", Some(Half::Removed)),
            ("iH ", Some(Half::Unpacked)),
            ("rHR", Some(Half::Unpacked)),
            ("iUR", Some(Half::Unpacked)),
        ] {
            let records = parse_records(&format!("a\tall\ta\t{letters}\t1\t\t,\t\n"));
            assert_eq!(records[0].half, half, "{letters}");
        }
    }

    #[test]
    fn states_holds_and_foreign_architectures_are_read() {
        let listing = "dpkg\tamd64\tdpkg\tii \t1.21\t\tlibc6 (>= 2),a | b:any\t\n\
            libc6\ti386\tlibc6:i386\thi \t2.36\tlibc\t,\t\n\
            old\tall\told\trc \t1\t\t,\t\n\
            half\tall\thalf\tiHR\t1\t\t,\t\n\
            gone\tall\tgone\tun \t\t\t,\t\n";
        let records = parse_records(listing);
        let states: Vec<_> = records
            .iter()
            .map(|record| (record.name.as_str(), record.state.status, record.state.held))
            .collect();
        let expected = [
            ("dpkg", PackageStatus::Installed, false),
            ("libc6:i386", PackageStatus::Installed, true),
            ("old", PackageStatus::ConfigOnly, false),
            ("half", PackageStatus::Unfinished, false),
        ];
        assert_eq!(states, expected);
        assert_eq!(records[0].depends, [vec!["libc6"], vec!["a", "b"]]);
        assert_eq!(records[1].provides, ["libc6", "libc"]);
    }
}

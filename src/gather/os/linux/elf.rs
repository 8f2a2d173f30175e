//! The dynamic-linking facts of an ELF file.

use std::collections::BTreeSet;
use std::io::{Read, Seek};
use std::path::Path;

use object::elf::{
    DT_NEEDED, DT_RPATH, DT_RUNPATH, DT_SONAME, FileHeader32, FileHeader64, SHT_DYNAMIC,
    SHT_DYNSYM, SHT_GNU_VERDEF, SHT_GNU_VERNEED, STB_GLOBAL,
};
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym};
use object::{Endianness, ReadCache, ReadRef, StringTable};

use crate::facts::Version;
use crate::system::files::{self, MIB};

/// For each table that is read; the file itself may be far larger.
const TABLE_LIMIT: u64 = 64 * MIB;
const MAX_NAMES: usize = 1024;

/// What an ELF file asks of the dynamic linker.
#[derive(Debug, Default)]
pub struct Dynamic {
    pub soname: Option<String>,
    pub needed: Vec<String>,
    pub rpath: Vec<String>,
    pub runpath: Vec<String>,
    /// The newest `OPENCL_x.y` that it defines or needs.
    pub opencl_version: Option<String>,
}

/// 32 or 64, or `None` for what is not an ELF file.
pub fn bits(path: &Path) -> Option<u8> {
    let mut start = [0; 20];
    files::open(path).ok()?.read_exact(&mut start).ok()?;
    match start {
        [0x7f, b'E', b'L', b'F', class @ (1 | 2), ..] => Some(class * 32),
        _ => None,
    }
}

pub fn dynamic(path: &Path) -> Option<Dynamic> {
    parse(files::open(path).ok()?)
}

pub fn parse(file: impl Read + Seek) -> Option<Dynamic> {
    let data = &ReadCache::new(file);
    read::<FileHeader64<Endianness>>(data).or_else(|| read::<FileHeader32<Endianness>>(data))
}

fn read<'a, Elf: FileHeader>(data: impl ReadRef<'a>) -> Option<Dynamic> {
    let header = Elf::parse(data).ok()?;
    let endian = header.endian().ok()?;
    let section_count = header.shnum(endian, data).ok()?;
    if section_count as u64 > u16::MAX.into() {
        return None;
    }
    let sections = header.sections(endian, data).ok()?;
    if sections
        .iter()
        .any(|section| is_oversized_table(section, endian))
    {
        return None;
    }
    let table = sections.dynamic_table(endian, data).ok()?;
    let strings_tagged = |tag| -> Vec<String> {
        table
            .iter()
            .filter(|entry| entry.tag == tag)
            .take(MAX_NAMES)
            .filter_map(|entry| table.string(entry).ok())
            .map(|bytes| String::from_utf8_lossy(bytes).into_owned())
            .collect()
    };
    let versions = symbol_versions(&sections, endian, data, *table.strings());
    let newest = versions.into_iter().filter_map(opencl_version).max();
    Some(Dynamic {
        soname: strings_tagged(DT_SONAME).pop(),
        needed: strings_tagged(DT_NEEDED),
        rpath: split_folders(&strings_tagged(DT_RPATH)),
        runpath: split_folders(&strings_tagged(DT_RUNPATH)),
        opencl_version: newest.map(|version| version.to_string()),
    })
}

/// The functions and variables through which an ELF file is tied to others.
#[derive(Default)]
pub struct Symbols {
    /// Without the weak ones, of which every C++ library has the same.
    pub defined: BTreeSet<String>,
    /// Those that it takes from the first library that has them, which may be itself.
    pub used: BTreeSet<String>,
}

pub fn symbols(path: &Path) -> Symbols {
    let symbols = files::open(path).ok().and_then(parse_symbols);
    symbols.unwrap_or_default()
}

/// Only a 64-bit program is ever probed.
pub fn parse_symbols(file: impl Read + Seek) -> Option<Symbols> {
    let data = &ReadCache::new(file);
    let header = FileHeader64::<Endianness>::parse(data).ok()?;
    let endian = header.endian().ok()?;
    let sections = header.sections(endian, data).ok()?;
    let table = sections.symbols(endian, data, SHT_DYNSYM).ok()?;
    // One read of all the names is far faster than one for each.
    let names = sections.section(table.string_section()).ok()?;
    let names: StringTable = StringTable::new(names.data(endian, data).ok()?);
    let mut symbols = Symbols::default();
    for symbol in table.iter() {
        let name = String::from_utf8_lossy(symbol.name(endian, names).ok()?).into_owned();
        // The linker's own marks, and the names of versions, have no size.
        let is_defined = !symbol.is_undefined(endian) && symbol.st_size(endian) > 0;
        if is_defined && symbol.st_bind() == STB_GLOBAL {
            symbols.defined.insert(name.clone());
        }
        if is_defined || symbol.is_undefined(endian) {
            symbols.used.insert(name);
        }
    }
    Some(symbols)
}

fn is_oversized_table<Section: SectionHeader>(section: &Section, endian: Section::Endian) -> bool {
    let is_read = [SHT_DYNAMIC, SHT_GNU_VERDEF, SHT_GNU_VERNEED].contains(&section.sh_type(endian));
    is_read && section.sh_size(endian).into() > TABLE_LIMIT
}

/// The names of the symbol versions that the file defines or needs.
fn symbol_versions<'a, Elf: FileHeader, Data: ReadRef<'a>>(
    sections: &SectionTable<'a, Elf, Data>,
    endian: Elf::Endian,
    data: Data,
    strings: StringTable<'a, Data>,
) -> Vec<&'a [u8]> {
    let mut versions = Vec::new();
    if let Ok(Some((definitions, _))) = sections.gnu_verdef(endian, data) {
        for (_, mut names) in definitions.map_while(Result::ok).take(MAX_NAMES) {
            // The first name is the version's own; the others are its parents'.
            if let Ok(Some(name)) = names.next() {
                versions.extend(name.name(endian, strings).ok());
            }
        }
    }
    if let Ok(Some((needs, _))) = sections.gnu_verneed(endian, data) {
        for (_, names) in needs.map_while(Result::ok).take(MAX_NAMES) {
            for name in names.map_while(Result::ok).take(MAX_NAMES) {
                versions.extend(name.name(endian, strings).ok());
            }
        }
    }
    versions
}

fn opencl_version(symbol_version: &[u8]) -> Option<Version> {
    let number = symbol_version.strip_prefix(b"OPENCL_")?;
    str::from_utf8(number).ok()?.parse().ok()
}

fn split_folders(lists: &[String]) -> Vec<String> {
    lists
        .iter()
        .flat_map(|list| list.split(':'))
        .take(MAX_NAMES)
        .map(Into::into)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(name: &str) -> std::path::PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/samples")
            .join(name)
    }

    #[test]
    fn a_program_gives_what_it_needs_and_where_it_looks() {
        let program = dynamic(&sample("elf/program")).unwrap();
        assert_eq!(program.needed, ["libOpenCL.so.1"]);
        assert_eq!(program.runpath, ["$ORIGIN/lib"]);
        assert!(program.rpath.is_empty());
        assert_eq!(program.opencl_version.as_deref(), Some("2.0"));
    }

    #[test]
    fn a_loader_of_either_width_gives_the_version_that_it_defines() {
        for (name, width) in [("elf/loader", 64), ("elf/loader-32-bit", 32)] {
            assert_eq!(bits(&sample(name)), Some(width));
            let loader = dynamic(&sample(name)).unwrap();
            assert_eq!(loader.opencl_version.as_deref(), Some("2.0"));
        }
    }

    #[test]
    fn another_format_gives_nothing() {
        assert_eq!(bits(&sample("pe/driver")), None);
        assert!(dynamic(&sample("pe/driver")).is_none());
    }
}

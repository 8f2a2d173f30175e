//! Prepares the built-in data, so that a start of cldoctor has little to parse or relocate.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};

// The files of `vendor-db/` that hold none of the database's tables.
const VARIABLES: &str = "vendor-db/variables.toml";
const PRODUCTS: &str = "vendor-db/products.toml";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=vendor-db");
    println!("cargo::rerun-if-changed=locales");
    let catalogue = catalogue(Path::new("locales/en"))?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("no OUT_DIR")?);
    fs::write(out.join("vendor_db.rs"), vendor_db()?)?;
    fs::write(out.join("variables.json"), as_json(Path::new(VARIABLES))?)?;
    fs::write(out.join("products.json"), as_json(Path::new(PRODUCTS))?)?;
    fs::write(out.join("message_ids.rs"), message_ids(&catalogue)?)?;
    fs::write(out.join("en.ftl"), catalogue)?;
    fs::write(out.join("translations.rs"), translations(&out)?)?;
    Ok(fs::write(out.join("pci_names"), packed(&pci_names()))?)
}

/// `messages::unpack` is the other half.
fn packed(text: &str) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec(text.as_bytes(), 9)
}

/// Every folder of `locales/` but the English one, packed into `out`.
fn translations(out: &Path) -> Result<String, Box<dyn Error>> {
    let mut folders = Vec::new();
    for entry in fs::read_dir("locales")? {
        let path = entry?.path();
        if path.is_dir() && !path.ends_with("en") {
            folders.push(path);
        }
    }
    folders.sort();
    let count = folders.len();
    let mut list = format!("pub(super) static TRANSLATIONS: [Translation; {count}] = [\n");
    for folder in folders {
        let tag = folder.strip_prefix("locales")?;
        let messages = out.join(tag).with_extension("messages");
        fs::write(&messages, packed(&catalogue(&folder)?))?;
        let source = folder.join("vendor-db.toml");
        let json = if source.exists() {
            as_json(&source)?
        } else {
            "{}".into()
        };
        let prose = out.join(tag).with_extension("prose");
        fs::write(&prose, packed(&json))?;
        list += &format!(
            "Translation::new({tag:?}, include_bytes!({messages:?}), include_bytes!({prose:?})),\n"
        );
    }
    Ok(list + "];")
}

/// Every TOML file of `vendor-db/` as JSON, which parses several times faster.
fn vendor_db() -> Result<String, Box<dyn Error>> {
    let mut files = Vec::new();
    find_files(Path::new("vendor-db"), "toml", &mut files)?;
    files.retain(|file| file != Path::new(VARIABLES) && file != Path::new(PRODUCTS));
    files.sort();
    let mut list = String::from("&[\n");
    for file in files {
        list += &format!("({file:?}, {:?}),\n", as_json(&file)?);
    }
    Ok(list + "]")
}

fn as_json(file: &Path) -> Result<String, Box<dyn Error>> {
    let tables = toml::from_str::<toml::Table>(&fs::read_to_string(file)?);
    let tables = tables.inspect_err(|error| eprintln!("{}: {error}", file.display()))?;
    Ok(serde_json::to_string(&tables)?)
}

/// The Fluent files of one language as one.
fn catalogue(folder: &Path) -> Result<String, Box<dyn Error>> {
    let mut files = Vec::new();
    find_files(folder, "ftl", &mut files)?;
    files.sort();
    let mut catalogue = String::new();
    for file in files {
        let text = fs::read_to_string(&file)?.replace("\r\n", "\n");
        if let Err((_, errors)) = fluent_syntax::parser::parse(text.as_str()) {
            let line = text[..errors[0].pos.start].lines().count();
            return Err(format!("{}:{line}: {}", file.display(), errors[0]).into());
        }
        catalogue += &text;
        catalogue.push('\n');
    }
    Ok(catalogue)
}

/// A struct for each message, with a field for each of its variables. `message!` builds one, so
/// that the compiler rejects a wrong id, a missing argument and a spare one.
fn message_ids(catalogue: &str) -> Result<String, Box<dyn Error>> {
    let resource = fluent_syntax::parser::parse(catalogue).map_err(|_| "cannot join the files")?;
    let mut structs = String::new();
    for entry in resource.body {
        let Entry::Message(message) = entry else {
            continue;
        };
        let mut variables = BTreeSet::new();
        if let Some(pattern) = &message.value {
            collect_variables(pattern, &mut variables);
        }
        let fields: String = variables
            .iter()
            .map(|name| format!("pub {name}: (),"))
            .collect();
        structs += &format!("pub struct {} {{ {fields} }}\n", message.id.name);
    }
    Ok(structs)
}

fn collect_variables<'a>(pattern: &Pattern<&'a str>, variables: &mut BTreeSet<&'a str>) {
    for element in &pattern.elements {
        let PatternElement::Placeable { expression } = element else {
            continue;
        };
        let inline = match expression {
            Expression::Inline(inline) => inline,
            Expression::Select { selector, variants } => {
                for variant in variants {
                    collect_variables(&variant.value, variables);
                }
                selector
            }
        };
        if let InlineExpression::VariableReference { id } = inline {
            variables.insert(id.name);
        }
    }
}

/// Lines such as "10de:2330 GH100". Linked in whole, the crate's tables of pointers take 4 MB.
fn pci_names() -> String {
    let devices = pci_ids::Vendors::iter().flat_map(pci_ids::Vendor::devices);
    let mut lines: Vec<_> = devices
        .map(|device| {
            format!(
                "{:04x}:{:04x} {}\n",
                device.vendor().id(),
                device.id(),
                device.name()
            )
        })
        .collect();
    lines.sort();
    lines.concat()
}

fn find_files(folder: &Path, extension: &str, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_files(&path, extension, found)?;
        } else if path.extension().is_some_and(|ending| ending == extension) {
            found.push(path);
        }
    }
    Ok(())
}

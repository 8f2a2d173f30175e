//! Small C programs and libraries, compiled on the host and put into a machine.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::Machine;
use super::process::Process;

pub struct Elf {
    path: String,
    source: String,
    flags: Vec<String>,
    symbol_version: Option<String>,
    /// Each `DT_NEEDED` entry, with the symbol version wanted from it.
    needed: Vec<(String, Option<String>)>,
}

impl Elf {
    /// It may call functions that only a library in the machine has, such as the loader.
    pub fn program(path: &str, source: &str) -> Self {
        Self {
            path: path.into(),
            source: source.into(),
            flags: Vec::new(),
            symbol_version: None,
            needed: Vec::new(),
        }
    }

    /// Its soname is its file name.
    pub fn library(path: &str, source: &str) -> Self {
        let soname = format!("-Wl,-soname,{}", path.rsplit('/').next().unwrap());
        Self::program(path, source).flag("-shared").flag(&soname)
    }

    /// Any compiler flag, such as `-Wl,-rpath,/opt/app/lib`.
    pub fn flag(mut self, flag: &str) -> Self {
        self.flags.push(flag.into());
        self
    }

    /// For i386, and without a C library, which the host may lack.
    pub fn bits32(self) -> Self {
        self.flag("-m32").flag("-nostdlib")
    }

    /// Gives the library's symbols this version, such as `GLIBCXX_3.4`.
    pub fn symbol_version(mut self, version: &str) -> Self {
        self.symbol_version = Some(version.into());
        self
    }

    /// Links against a library that the host need not have, and optionally a version of its symbols.
    pub fn needs(mut self, soname: &str, version: Option<&str>) -> Self {
        self.needed.push((soname.into(), version.map(Into::into)));
        self
    }

    fn build(&self, output: &Path) {
        let folder = tempfile::tempdir().unwrap();
        let mut source = self.source.clone();
        let mut cc = Command::new("cc");
        cc.current_dir(&folder)
            .args(["-std=gnu11", "-fPIC", "-pie", "source.c", "-o"])
            .arg(output)
            .arg(concat!("-I", env!("CARGO_MANIFEST_DIR"), "/tests/drivers"))
            .arg("-Wl,--no-as-needed")
            // Without -rdynamic, ld drops the unresolved symbols instead of leaving them to ld.so.
            .args(["-rdynamic", "-Wl,--unresolved-symbols=ignore-all"])
            .args(&self.flags);
        if let Some(version) = &self.symbol_version {
            let script = format!("{version} {{ global: *; }};");
            fs::write(folder.path().join("versions"), script).unwrap();
            cc.arg("-Wl,--version-script=versions");
        }
        for (index, (soname, version)) in self.needed.iter().enumerate() {
            // A weak reference records the version, yet lets the real library lack the symbol.
            let symbol = format!("needed_{index}");
            source += &format!(
                "\nextern int {symbol} __attribute__((weak)); int *use_{symbol} = &{symbol};"
            );
            let mut stand_in = Self::library(soname, &format!("int {symbol};"));
            stand_in.symbol_version.clone_from(version);
            stand_in.build(&folder.path().join(&symbol));
            cc.arg(symbol);
        }
        fs::write(folder.path().join("source.c"), source).unwrap();
        let label = format!("cc for {}", self.path);
        Process::on_host(&label, cc).wait().exits(0);
    }
}

impl Machine {
    /// Compiles and installs `elf`, and runs ldconfig.
    #[track_caller]
    pub fn compile(&self, elf: Elf) {
        let folder = tempfile::tempdir().unwrap();
        let output = folder.path().join("output");
        elf.build(&output);
        self.install(&elf.path, fs::read(output).unwrap());
        self.sh("ldconfig");
    }
}

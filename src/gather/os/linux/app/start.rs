//! From the file that a person starts, through any start scripts, to the executable.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::script::{self, Start, Value};
use super::{Inspection, signs};
use crate::db::{Application, variables};
use crate::system::files::{self, MIB};

const SHELLS: [&str; 4] = ["sh", "bash", "dash", "zsh"];
/// A start script may start another.
const MAX_SCRIPTS: usize = 8;

impl Inspection<'_> {
    /// The executable that `file` is, or that it starts. The error says why that cannot be told.
    pub(super) fn follow_scripts(&mut self, mut file: PathBuf) -> Result<PathBuf, String> {
        let mut arguments = Vec::new();
        for _ in 0..MAX_SCRIPTS {
            self.profile = self
                .profile
                .or(self.db.application_of_file(&files::name(&file)));
            let worker = self.profile.and_then(|profile| worker(profile, &file));
            let executable = worker.or(interpreter(&file)).unwrap_or(file.clone());
            if !SHELLS.contains(&files::name(&executable).as_str()) {
                self.note_arguments(&arguments);
                if executable != file {
                    self.python_script = Some(file);
                }
                return Ok(executable);
            }
            let start = self.follow_one(&file)?;
            let folder = PathBuf::from(start.folder.unwrap_or_default());
            let python_script = start.arguments.iter().find(|word| word.ends_with(".py"));
            self.python_script = python_script.map(|path| folder.join(path));
            arguments.extend(start.arguments);
            file = start.program;
        }
        Err(message!(gather_app_script_unclear, path = file.display()))
    }

    fn follow_one(&mut self, script: &Path) -> Result<Start, String> {
        let path = files::show(script);
        self.app.script.get_or_insert(path.clone());
        let content = files::read(script, MIB).unwrap_or_default();
        if content
            .split(|byte| *byte == b'\n')
            .next()
            .is_some_and(|line| line.ends_with(b"\r"))
        {
            return Err(message!(gather_app_script_has_crlf, path));
        }
        let start = script::follow(&path, &self.environment)
            .ok_or(message!(gather_app_script_unclear, path))?;
        if !start
            .program
            .metadata()
            .is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
        {
            return Err(message!(
                gather_app_script_starts_nothing,
                path,
                program = start.program.display()
            ));
        }
        for (name, change) in &start.changes {
            let matters = self.bears_on_opencl(name);
            if matters && !self.app.set_by_script.contains(name) {
                self.app.set_by_script.push(name.clone());
            }
            match change {
                Value::Known(value) => self.environment.insert(name.clone(), value.clone()),
                Value::Unknown if matters => {
                    return Err(message!(gather_app_script_variable_unclear, path, name));
                }
                Value::Unknown | Value::Unset => self.environment.remove(name),
            };
        }
        Ok(start)
    }

    fn bears_on_opencl(&self, name: &str) -> bool {
        let mut of_applications = self.db.application.iter().flat_map(Application::variables);
        variables::is_recorded(name)
            || ["HOME", "PYTHONPATH", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"].contains(&name)
            || of_applications.any(|own| own == name)
    }

    /// The arguments themselves may be private.
    fn note_arguments(&mut self, arguments: &[String]) {
        let off_flag = self.profile.and_then(|profile| profile.off_flag.as_ref());
        self.app.gets_arguments = !arguments.is_empty();
        self.app.gets_off_flag = off_flag.is_some_and(|flag| arguments.contains(flag));
    }
}

fn worker(profile: &Application, program: &Path) -> Option<PathBuf> {
    let real_program = PathBuf::from(files::real_path(program));
    let worker = real_program.with_file_name(profile.worker.as_ref()?);
    (worker.is_file() && !signs::is_app_image(program)).then_some(worker)
}

/// The program that a script's `#!` line starts.
pub fn interpreter(script: &Path) -> Option<PathBuf> {
    let mut start = Vec::new();
    files::open(script)
        .ok()?
        .take(256)
        .read_to_end(&mut start)
        .ok()?;
    let text = String::from_utf8_lossy(start.strip_prefix(b"#!")?);
    let mut words = text.lines().next()?.split_whitespace();
    let program = words.next()?;
    if !program.ends_with("/env") {
        return Some(program.into());
    }
    // env's own options and variables come before the program.
    let name = words.find(|word| !word.starts_with('-') && !word.contains('='))?;
    which::which(name).ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_script_names_its_interpreter() {
        let script = tempfile::NamedTempFile::new().unwrap();
        fs::write(&script, "#! /opt/bin/python3 -u\r\nprint()").unwrap();
        assert_eq!(interpreter(script.path()), Some("/opt/bin/python3".into()));
        fs::write(&script, "#!/usr/bin/env -S A=1 /bin/sh\n").unwrap();
        assert_eq!(interpreter(script.path()), Some("/bin/sh".into()));
        fs::write(&script, "print()").unwrap();
        assert_eq!(interpreter(script.path()), None);
    }
}

//! Finds an application's profile, by any of the names that it goes by.

use super::{AppSwitch, Application, Db, DeviceTest};
use crate::facts::text;

impl Db {
    pub fn application(&self, id: &str) -> Option<&Application> {
        self.application.iter().find(|profile| profile.id == id)
    }

    /// By what a person would call it, or by the name of its program, Flatpak or snap.
    pub fn application_called(&self, typed: &str) -> Option<&Application> {
        self.application.iter().find(|profile| {
            let mut names = profile.names();
            names.any(|name| name.eq_ignore_ascii_case(typed))
        })
    }

    /// By the name of a program's file, such as `hashcat` or `Darktable-5.0.1-x86_64.AppImage`.
    pub fn application_of_file(&self, name: &str) -> Option<&Application> {
        self.application.iter().find(|profile| {
            profile.program_names().any(|own| own == name) || profile.has_app_image(name)
        })
    }
}

impl Application {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = [&self.id, &self.name].into_iter().chain(&self.aliases);
        let packaged = names.chain(&self.flatpak).chain(&self.snap);
        packaged.map(String::as_str).chain(self.program_names())
    }

    pub fn program_names(&self) -> impl Iterator<Item = &str> {
        self.programs.iter().map(|path| text::file_name(path))
    }

    pub fn snap_name(&self) -> &str {
        self.snap.as_ref().unwrap_or(&self.id)
    }

    pub fn has_app_image(&self, file_name: &str) -> bool {
        let file_name = file_name.to_lowercase();
        let first_word = file_name.split(['-', '_', '.']).next();
        file_name.ends_with(".appimage") && first_word == Some(&self.id)
    }

    pub fn switches(&self) -> &[AppSwitch] {
        match &self.settings {
            Some(settings) => &settings.switches,
            None => &[],
        }
    }

    /// The variables that choose its device or its loader, or switch its OpenCL off.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        let of_choice = self.choice.iter().flat_map(|choice| &choice.variables);
        let of_vetoes = self.vetoes().map(|(name, _)| name);
        of_choice
            .chain(&self.loader_variable)
            .map(String::as_str)
            .chain(of_vetoes)
    }

    /// Each variable's name, and the pattern of its value.
    pub fn vetoes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.vetoes.iter().filter_map(|veto| veto.split_once('='))
    }

    pub fn depends_on_version(&self) -> bool {
        let mut refusals = self.refuses.iter();
        refusals.any(|refusal| refusal.min.is_some() || refusal.below.is_some())
    }
}

impl DeviceTest {
    /// Whether it asks for something that only an installed runtime can tell.
    pub fn needs_a_device(&self) -> bool {
        let known_beforehand = Self {
            kinds: self.kinds.clone(),
            runtimes: self.runtimes.clone(),
            vendors: self.vendors.clone(),
            architectures: self.architectures.clone(),
            ..Self::default()
        };
        *self != known_beforehand
    }
}

impl AppSwitch {
    /// Whether this key of a settings file can be the switch's, for some device.
    pub fn may_have_key(&self, key: &str) -> bool {
        match self.key.split_once("{device}") {
            Some((start, _)) => key
                .strip_prefix(start)
                .is_some_and(|device| device.chars().all(|c| c.is_ascii_alphanumeric())),
            None => self.key == key,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::db::DB;

    #[test]
    fn an_application_is_found_by_each_of_its_names() {
        for (typed, id) in [
            ("FFmpeg", "ffmpeg"),
            ("davinci resolve", "resolve"),
            ("Folding@home", "foldingathome"),
            ("gmx", "gromacs"),
            ("org.gimp.GIMP", "gimp"),
            ("john-the-ripper", "john"),
        ] {
            assert_eq!(DB.application_called(typed).unwrap().id, id);
        }
        assert!(DB.application_called("ffprobe").is_none());
    }

    #[test]
    fn a_file_is_known_only_by_a_programs_name_or_as_an_app_image() {
        let id_of = |name| Some(DB.application_of_file(name)?.id.as_str());
        assert_eq!(id_of("Darktable-5.0.1-x86_64.AppImage"), Some("darktable"));
        assert_eq!(id_of("soffice"), Some("libreoffice"));
        assert_eq!(id_of("calc"), None);
        assert_eq!(id_of("Johnny-1.0.AppImage"), None);
    }
}

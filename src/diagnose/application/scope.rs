//! How far a check of one program reaches.

use super::acceptance::version_of_application;
use crate::db::ProfileBasis;
use crate::diagnose::machine::Machine;
use crate::facts::Observed;

/// Each entry is a phrase that can follow "Checked:".
#[derive(Default)]
pub struct Scope {
    pub checked: Vec<String>,
    pub not_checked: Vec<String>,
}

impl Scope {
    /// `None` where no program was tested.
    pub fn of(machine: &Machine) -> Option<Self> {
        let app = machine
            .facts
            .app
            .as_ref()
            .filter(|_| !machine.is_untested())?;
        let mut scope = Self::default();
        let Self {
            checked,
            not_checked,
        } = &mut scope;
        checked.extend(
            app.script
                .iter()
                .map(|path| message!(report_app_script, path)),
        );
        if app.is_packed {
            not_checked.push(message!(report_app_packed));
        } else {
            let path = app.executable.as_ref().unwrap_or(&app.program);
            checked.push(message!(report_app_libraries, path));
        }
        let Some(profile) = machine.profile() else {
            not_checked.push(message!(report_app_own_demands));
            return Some(scope);
        };
        let name = &profile.name;
        if app.gets_arguments {
            not_checked.push(message!(report_app_arguments, name));
        }
        checked.push(match profile.verified {
            ProfileBasis::Lab => message!(report_app_rules_lab, name),
            ProfileBasis::Source => message!(report_app_rules_source, name),
            ProfileBasis::SecondHand => message!(report_app_rules_second_hand, name),
        });
        match (&app.settings, &app.settings_file) {
            (Observed::Known(_), Some(path)) => checked.push(message!(report_app_settings, path)),
            (Observed::Absent, _) if profile.settings.is_some() => {
                checked.push(message!(report_app_default_settings));
            }
            _ => {}
        }
        if profile.depends_on_version() && version_of_application(machine).is_none() {
            not_checked.push(message!(report_app_version));
        }
        not_checked.extend(profile.not_checked.iter().map(String::from));
        Some(scope)
    }
}

//! The first lines of the report: which system was checked, and from whose point of view.

use crate::diagnose::machine::Machine;
use crate::facts::{Observed, Os, Place, Switch};
use crate::report::{Page, wire};

pub fn render(page: &mut Page, machine: &Machine) {
    let facts = machine.facts;
    page.line(0, &system_line(machine));
    if facts.system.os == Os::Macos {
        page.line(0, &message!(report_heading_macos));
    }
    if let Some(app) = &facts.app {
        page.line(
            0,
            &message!(report_heading_as_program, program = app.program),
        );
    }
    let user = facts.user.name.as_deref().unwrap_or_default();
    if let Some(place) = &facts.place {
        page.line(
            0,
            &match place {
                Place::Service(service) => {
                    message!(report_heading_in_service, unit = service.unit, user)
                }
                Place::Flatpak(flatpak) => message!(report_heading_in_flatpak, id = flatpak.id),
                Place::Snap(snap) => message!(report_heading_in_snap, name = snap.name),
                Place::Container(container) => {
                    message!(report_heading_in_container, name = container.name)
                }
            },
        );
    } else if let Some(sandbox) = facts.system.sandbox {
        page.line(0, &message!(report_heading_runs_in_sandbox, sandbox));
    }
    match facts.user.switched {
        Some(Switch::Sudo) => page.line(0, &message!(report_heading_as_user_under_sudo, user)),
        Some(Switch::Requested) => page.line(0, &message!(report_heading_as_user, user)),
        None => {}
    }
    if let Observed::Unreadable(why) = &facts.gpus {
        page.line(0, &message!(report_heading_gpus_unreadable, why));
    }
}

/// "Debian 13 · Linux 6.12 · x86_64 · loader ocl-icd 2.3.3".
fn system_line(machine: &Machine) -> String {
    let system = &machine.facts.system;
    let mut parts = vec![machine.os_target.name.clone()];
    if system.os == Os::Linux {
        parts.push(format!("Linux {}", system.kernel));
    }
    parts.push(system.arch.clone());
    if let Some(kind) = &system.container {
        parts.push(message!(report_heading_container, kind));
    } else if system.wsl {
        parts.push("WSL2".into());
    }
    if let Some(name) = wire::loader_name(machine) {
        parts.push(message!(report_heading_loader, name));
    } else if machine.baseline.loader_error.is_some() {
        parts.push(message!(report_heading_no_loader));
    }
    parts.retain(|part| !part.is_empty());
    parts.join(" · ")
}

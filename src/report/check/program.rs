//! With `--app`: what was and was not checked, and the line that makes the application use its device.

use crate::diagnose::application::Scope;
use crate::diagnose::machine::Machine;
use crate::diagnose::verdict::Verdict;
use crate::report::{Page, Tone};

pub fn render(page: &mut Page, machine: &Machine, verdict: &Verdict) {
    // While something is wrong, the findings are all that the reader needs.
    let Some(scope) = Scope::of(machine).filter(|_| verdict.ready) else {
        return;
    };
    page.blank();
    for (label, parts) in [
        (message!(report_app_checked), scope.checked),
        (message!(report_app_not_checked), scope.not_checked),
    ] {
        if !parts.is_empty() {
            page.tagged(0, &label, Tone::Faint, &format!("{}.", parts.join("; ")));
        }
    }
    let Some(profile) = machine.profile() else {
        return;
    };
    if let Some(command) = &profile.own_test {
        page.tagged(0, &message!(report_app_own_test), Tone::Faint, command);
    }
    if let (Some(usage), Some(how)) = (&verdict.usage, &profile.usage)
        && let Some(line) = &usage.line
    {
        page.blank();
        page.line(
            0,
            &message!(
                report_app_line,
                name = profile.name,
                device = usage.device_name,
                usage = how
            ),
        );
        page.command(2, line);
    }
}

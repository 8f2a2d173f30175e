//! The directives of a systemd service that decide what its processes can do.

use crate::facts::text;

/// Glob patterns. All else stays out of the copy, since it could start or disturb something.
const IDENTITY: &str = "User Group SupplementaryGroups DynamicUser Environment EnvironmentFile \
    PassEnvironment UnsetEnvironment WorkingDirectory UMask Slice StateDirectory* CacheDirectory* \
    BindPaths BindReadOnlyPaths ReadWrite* ExecPaths \
    AmbientCapabilities SELinuxContext AppArmorProfile SystemCallErrorNumber";
/// Those that are copied too, and that a trial can do without.
const RESTRICTIONS: &str = "Private* Protect* Restrict* DeviceAllow DevicePolicy SystemCallFilter \
    SystemCallArchitectures MemoryDenyWriteExecute NoNewPrivileges LockPersonality ProcSubset \
    CapabilityBoundingSet ReadOnly* Inaccessible* NoExecPaths TemporaryFileSystem Limit* MemoryMax \
    TasksMax";
/// A second use of the same root could damage it.
const OWN_ROOT: &str = "RootDirectory RootImage MountImages ExtensionImages ExtensionDirectories";

/// One line of a unit's `[Service]` section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directive {
    pub key: String,
    pub value: String,
}

impl Directive {
    pub fn parse(line: &str) -> Option<Self> {
        let (key, value) = line.split_once('=')?;
        Some(Self {
            key: key.trim().into(),
            value: value.trim().into(),
        })
    }

    pub fn line(&self) -> String {
        format!("{}={}", self.key, self.value)
    }

    pub fn is_among(&self, patterns: &str) -> bool {
        let mut patterns = patterns.split_whitespace();
        patterns.any(|pattern| text::glob_match(pattern, &self.key))
    }

    pub fn is_copied(&self) -> bool {
        self.is_among(IDENTITY) || self.is_restriction()
    }

    pub fn is_restriction(&self) -> bool {
        self.is_among(RESTRICTIONS)
    }

    pub fn gives_own_root(&self) -> bool {
        self.is_among(OWN_ROOT)
    }

    /// The line with which a drop-in lifts this restriction.
    pub fn lifted(&self) -> String {
        let value = match self.key.as_str() {
            "ProcSubset" => "all",
            "ProtectProc" => "default",
            "DevicePolicy" => "auto",
            "CapabilityBoundingSet" => "~",
            _ if self.is_among("Limit* MemoryMax TasksMax") => "infinity",
            _ if self.is_among("RestrictAddressFamilies RestrictFileSystems RestrictNetwork*") => {
                ""
            }
            _ if self.is_among("Private* Protect* Restrict* Memory* NoNewPrivileges Lock*") => "no",
            _ => "",
        };
        format!("{}={value}", self.key)
    }
}

/// Reads what `systemctl cat` prints: the unit's file, and then its drop-ins.
pub fn directives(files: &str) -> Vec<Directive> {
    let lines = files.lines().map(str::trim);
    let lines: Vec<_> = lines.filter(|line| !line.starts_with(['#', ';'])).collect();
    let mut is_in_service = false;
    let mut directives = Vec::new();
    for line in lines.join("\n").replace("\\\n", " ").lines() {
        if line.starts_with('[') {
            is_in_service = line == "[Service]";
        } else if is_in_service {
            directives.extend(Directive::parse(line));
        }
    }
    in_force(directives)
}

/// An empty value takes back all earlier ones. Of a switch or a number, only the last counts.
pub fn in_force(directives: impl IntoIterator<Item = Directive>) -> Vec<Directive> {
    const LISTS: &str = "*Paths *Directories Environment* *Environment SupplementaryGroups *Directory \
        DeviceAllow SystemCall* TemporaryFileSystem RestrictAddressFamilies RestrictFileSystems";
    let mut kept = Vec::<Directive>::new();
    for directive in directives {
        if directive.value.is_empty() || !directive.is_among(LISTS) {
            kept.retain(|earlier| earlier.key != directive.key);
        }
        // With nothing listed, this one takes every capability away.
        if !directive.value.is_empty() || directive.key == "CapabilityBoundingSet" {
            kept.push(directive);
        }
    }
    kept
}

pub fn value_of<'a>(directives: &'a [Directive], key: &str) -> Option<&'a str> {
    Some(&directives.iter().find(|it| it.key == key)?.value)
}

pub fn is_on(directives: &[Directive], key: &str) -> bool {
    value_of(directives, key).is_some_and(|value| ["yes", "true", "on", "1"].contains(&value))
}

/// Fills in what systemd would for a system's service. `systemd-run` leaves these as they are.
pub fn with_specifiers(value: &str, unit: &str) -> String {
    let name = unit.trim_end_matches(".service");
    let (prefix, instance) = name.split_once('@').unwrap_or((name, ""));
    let instance_as_path = instance.replace('-', "/").replace("\\x2d", "-");
    let specifiers = [
        ("%n", unit),
        ("%N", name),
        ("%p", prefix),
        ("%i", instance),
        ("%I", &instance_as_path),
        ("%t", "/run"),
        ("%S", "/var/lib"),
        ("%C", "/var/cache"),
        ("%L", "/var/log"),
        ("%E", "/etc"),
        ("%T", "/tmp"),
        ("%V", "/var/tmp"),
        ("%h", "/root"),
    ];
    let fill_in = |part: &str| {
        let pairs = specifiers.iter();
        pairs.fold(part.to_owned(), |part, (specifier, meaning)| {
            part.replace(specifier, meaning)
        })
    };
    Vec::from_iter(value.split("%%").map(fill_in)).join("%")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_files_replace_switches_add_to_lists_and_can_empty_them() {
        let files = "# /a.service\n[Unit]\nUser=no\n[Service]\nPrivateDevices=yes\nDeviceAllow=/dev/a\n\
            Environment=A=1 \\\n# a remark\n  B=2\n[Install]\nAlias=b\n\n# /a.service.d/x.conf\n[Service]\r\n\
            PrivateDevices = no\nDeviceAllow=\nEnvironment=C=3";
        let lines: Vec<_> = directives(files).iter().map(Directive::line).collect();
        assert_eq!(
            lines,
            [
                "Environment=A=1  B=2",
                "PrivateDevices=no",
                "Environment=C=3"
            ]
        );
    }

    #[test]
    fn nothing_that_starts_or_ends_anything_is_copied() {
        for key in [
            "ExecStart",
            "ExecStopPost",
            "PIDFile",
            "RemoveIPC",
            "FailureAction",
            "PAMName",
        ] {
            assert!(
                !Directive::parse(&format!("{key}=x")).unwrap().is_copied(),
                "{key}"
            );
        }
    }

    #[test]
    fn specifiers_are_filled_in_once() {
        assert_eq!(
            with_specifiers("%S/%p/%i 5%%i", "gpu@two.service"),
            "/var/lib/gpu/two 5%i"
        );
    }
}

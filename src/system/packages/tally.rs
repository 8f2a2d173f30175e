//! How far a package manager has got, going by the lines that it prints.

use std::sync::LazyLock;

use regex_lite::Regex;

/// apt and pacman print a line for each package. dnf and zypper count for themselves: "(3/45)", "[ 3/45]", or "3/45" at the end of a line.
static OWN_COUNT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[(\[ ] *(\d+)/(\d+)([)\]]|$)").expect("it is valid"));

#[derive(Default)]
pub struct Tally {
    package_count: usize,
    downloads: usize,
    /// dpkg goes through each package twice, so half a package is the unit.
    halves_installed: usize,
    percent: Option<u8>,
}

impl Tally {
    /// With no packages to go through, it never tells a share.
    pub fn of(package_count: usize) -> Self {
        Self {
            package_count,
            ..Self::default()
        }
    }

    pub fn read(&mut self, line: &str) {
        if self.package_count == 0 {
            return;
        }
        let starts_with = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        if starts_with(&["Get:"]) || line.ends_with("downloading...") {
            self.downloads += 1;
            self.percent = percent(self.downloads, self.package_count);
        } else if starts_with(&["Unpacking ", "Setting up "]) {
            self.install(1);
        } else if starts_with(&["installing ", "upgrading "]) {
            self.install(2);
        } else if self.halves_installed == 0
            && let Some(count) = OWN_COUNT.captures(line)
            && let (Ok(done), Ok(total)) = (count[1].parse(), count[2].parse())
        {
            self.percent = percent(done, total);
        }
    }

    fn install(&mut self, halves: usize) {
        self.halves_installed += halves;
        self.percent = percent(self.halves_installed, self.package_count * 2);
    }

    pub fn percent(&self) -> Option<u8> {
        self.percent
    }
}

/// A line is printed as its work begins, so the last one is not yet the end.
fn percent(done: usize, total: usize) -> Option<u8> {
    let share = done.saturating_mul(100).checked_div(total)?;
    Some(share.min(99) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_package_managers_lines_are_counted() {
        for (output, expected) in [
            ("Reading package lists...", None),
            ("Get:1 http://mirror trixie/main amd64 a [1 kB]", Some(25)),
            (
                "Get:1 file:/a\nUnpacking a (1) ...\nUnpacking b (1) ...\nSetting up a (1) ...\nbuilt 1/1",
                Some(37),
            ),
            (
                "a-1-1-any downloading...\nb-1-1-any downloading...",
                Some(50),
            ),
            ("Installing       : a-1-1.noarch      3/4", Some(75)),
            ("[1/5] Installing a-0:1-1.noarch 100% | 0.0 B/s", Some(20)),
            ("(4/4) Installing: a-1-1.noarch [..done]", Some(99)),
            ("(0/0)", None),
        ] {
            let mut tally = Tally::of(4);
            output.lines().for_each(|line| tally.read(line));
            assert_eq!(tally.percent(), expected, "{output}");
        }
    }
}

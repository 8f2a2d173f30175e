//! How large package managers say that an installation is.

use crate::facts::InstallSize;

/// Reads the summary of `apt-get install --print-uris`.
pub fn of_apt(summary: &str) -> Option<InstallSize> {
    Some(InstallSize {
        download: size_after("Need to get ", summary)?,
        disk: growth(summary),
    })
}

/// Reads the summary of dnf 4 or 5. dnf 4 gives only a total where it has the files already.
pub fn of_dnf(summary: &str) -> Option<InstallSize> {
    let download = size_after("Need to download ", summary)
        .or(size_after("Total download size: ", summary))
        .or(summary.contains("Total size: ").then_some(0))?;
    let disk = growth(summary).or(size_after("Installed size: ", summary));
    Some(InstallSize { download, disk })
}

/// apt and dnf 5 word this alike.
fn growth(summary: &str) -> Option<u64> {
    if summary.contains("will be freed") {
        return Some(0);
    }
    size_after("After this operation, ", summary)
}

/// `downloads` has a number of bytes on each line. `records` is the output of `pacman -Si`.
pub fn of_pacman(downloads: &str, records: &str) -> InstallSize {
    let installed = records
        .lines()
        .filter(|line| line.starts_with("Installed Size"));
    InstallSize {
        download: downloads
            .lines()
            .filter_map(|line| line.parse::<u64>().ok())
            .sum(),
        disk: Some(installed.filter_map(|line| size_after(": ", line)).sum()),
    }
}

/// The bytes in a size such as "97.8 MB", "12 M" or "3 MiB" that follows `label`.
fn size_after(label: &str, text: &str) -> Option<u64> {
    let mut words = text.split_once(label)?.1.split([' ', '/', '\n']);
    let number: f64 = words.next()?.replace(',', "").parse().ok()?;
    let unit = match words.next().unwrap_or_default().trim_end_matches('.') {
        "" | "B" => 1_u64,
        "kB" => 1_000,
        "MB" => 1_000_000,
        "GB" => 1_000_000_000,
        "k" | "KiB" => 1 << 10,
        "M" | "MiB" => 1 << 20,
        "G" | "GiB" => 1 << 30,
        _ => return None,
    };
    Some((number * unit as f64).round() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(download: u64, disk: u64) -> Option<InstallSize> {
        let disk = Some(disk);
        Some(InstallSize { download, disk })
    }

    #[test]
    fn apt_counts_only_what_it_has_yet_to_fetch() {
        let used = "After this operation, 497 MB of additional disk space will be used.";
        let summary = format!("Need to get 97.8 MB of archives.\n{used}");
        assert_eq!(of_apt(&summary), size(97_800_000, 497_000_000));
        let summary = "Need to get 1200 kB/97.8 MB of archives.\n\
            After this operation, 5 MB disk space will be freed.";
        assert_eq!(of_apt(summary), size(1_200_000, 0));
        assert_eq!(of_apt("0 upgraded, 0 newly installed"), None);
    }

    #[test]
    fn both_versions_of_dnf_are_read() {
        let four = "Total download size: 6.0 k\nInstalled size: 12  \n";
        assert_eq!(of_dnf(four), size(6 << 10, 12));
        let five = "Total size of inbound packages is 2 MiB. Need to download 1 MiB.\n\
            After this operation, 3 MiB extra will be used (install 3 MiB, remove 0 B).";
        assert_eq!(of_dnf(five), size(1 << 20, 3 << 20));
    }

    #[test]
    fn pacmans_packages_are_added_up() {
        let records = "Download Size   : 9.00 KiB\nInstalled Size  : 1.50 KiB\n\nInstalled Size  : 2.00 KiB\n";
        assert_eq!(Some(of_pacman("10\n5\n", records)), size(15, 3584));
    }
}

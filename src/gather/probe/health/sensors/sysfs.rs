//! A card's link, memory and error counters, as Linux shows them.

use std::path::{Path, PathBuf};

use crate::facts::{Counter, PcieLink, Vendor, pci_address};
use crate::system::files;

/// The folder of a GPU in `/sys/devices`.
pub struct Card(PathBuf);

impl Card {
    pub fn at(address: &str) -> Option<Self> {
        let folder = Path::new("/sys/bus/pci/devices").join(address);
        folder.canonicalize().ok().map(Self)
    }

    /// The card's own end of the link to its slot. AMD's and Intel's cards hold a switch, behind
    /// which the GPU always shows the same link.
    fn edge(&self) -> &Path {
        let vendor = vendor_of(&self.0);
        let bridges: Vec<_> = self
            .0
            .ancestors()
            .skip(1)
            .take_while(|it| is_on_pci(it))
            .collect();
        match bridges[..] {
            [inner, outer, _, ..]
                if vendor != Vendor::Nvidia
                    && vendor_of(inner) == vendor
                    && vendor_of(outer) == vendor =>
            {
                outer
            }
            _ => &self.0,
        }
    }

    /// `None` for an integrated GPU, and in most virtual machines, where a link is made up.
    fn slot(&self) -> Option<&Path> {
        self.edge().parent().filter(|parent| is_on_pci(parent))
    }

    pub fn link(&self) -> Option<PcieLink> {
        let (edge, slot) = (self.edge(), self.slot()?);
        let width = |folder: &Path, name| {
            number_in(&folder.join(name)).and_then(|it| u32::try_from(it).ok())
        };
        let generation = |folder: &Path, name| generation_of(&files::text(folder.join(name))?);
        Some(PcieLink {
            generation: generation(edge, "current_link_speed")?,
            width: width(edge, "current_link_width").filter(|width| (1..=32).contains(width))?,
            max_generation: generation(edge, "max_link_speed")?
                .min(generation(slot, "max_link_speed")?),
            max_width: width(edge, "max_link_width")?.min(width(slot, "max_link_width")?),
        })
    }

    /// All of it, and what is free. Only amdgpu tells.
    pub fn memory(&self) -> Option<(u64, u64)> {
        let total = number_in(&self.0.join("mem_info_vram_total"))?;
        let used = number_in(&self.0.join("mem_info_vram_used"))?;
        Some((total, total.saturating_sub(used)))
    }

    pub fn has_a_display(&self) -> bool {
        let connectors = files::entries(self.0.join("drm"))
            .into_iter()
            .flat_map(files::entries);
        let mut states = connectors.filter_map(|connector| files::text(connector.join("status")));
        states.any(|state| state == "connected")
    }

    pub fn counters(&self) -> Vec<(Counter, u64)> {
        // A bad card may show only at its slot.
        let mut ends = vec![self.0.as_path(), self.edge()];
        ends.extend(self.slot());
        ends.dedup();
        let aer = |name| sum_after("TOTAL_ERR_", ends.iter().map(|folder| folder.join(name)));
        let mut ras_files = files::entries(self.0.join("ras"));
        ras_files.retain(|path| files::name(path).ends_with("_err_count"));
        let counts = [
            (Counter::AerCorrectable, aer("aer_dev_correctable")),
            (Counter::AerNonfatal, aer("aer_dev_nonfatal")),
            (Counter::AerFatal, aer("aer_dev_fatal")),
            (
                Counter::PcieReplays,
                number_in(&self.0.join("pcie_replay_count")),
            ),
            (Counter::RasCorrected, sum_after("ce:", ras_files.clone())),
            (Counter::RasUncorrected, sum_after("ue:", ras_files)),
        ];
        counts
            .into_iter()
            .filter_map(|(counter, count)| Some((counter, count?)))
            .collect()
    }
}

fn is_on_pci(folder: &Path) -> bool {
    pci_address(&files::name(folder)).is_some()
}

fn vendor_of(folder: &Path) -> Vendor {
    let id = files::text(folder.join("vendor")).unwrap_or_default();
    Vendor::from_pci(u32::from_str_radix(id.trim_start_matches("0x"), 16).unwrap_or(0))
}

fn number_in(path: &Path) -> Option<u64> {
    files::text(path)?.parse().ok()
}

/// Of a speed such as "16.0 GT/s PCIe".
fn generation_of(speed: &str) -> Option<u32> {
    let rate: f64 = speed.split(' ').next()?.parse().ok()?;
    let mut generations = (1..).zip([2.5, 5.0, 8.0, 16.0, 32.0, 64.0]);
    generations
        .find(|(_, own)| *own == rate)
        .map(|(generation, _)| generation)
}

/// The sum of the numbers on the lines that start with `label`. `None` if there is no such line.
fn sum_after(label: &str, paths: impl IntoIterator<Item = PathBuf>) -> Option<u64> {
    let texts: Vec<_> = paths.into_iter().filter_map(files::text).collect();
    let lines = texts.iter().flat_map(|text| text.lines());
    let numbers = lines
        .filter(|line| line.starts_with(label))
        .filter_map(|line| line.rsplit(' ').next()?.parse().ok());
    numbers.reduce(u64::saturating_add)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    /// Each of `chain` is a vendor, a speed and a width, from the slot down to the GPU.
    fn card(root: &Path, chain: &[(&str, &str, &str)]) -> Card {
        let mut folder = root.join("pci0000:00");
        for (bus, (vendor, speed, width)) in chain.iter().enumerate() {
            folder.push(format!("0000:0{bus}:00.0"));
            fs::create_dir_all(&folder).unwrap();
            for (name, content) in [
                ("vendor", *vendor),
                ("current_link_speed", speed),
                ("current_link_width", width),
                ("max_link_speed", "16.0 GT/s PCIe"),
                ("max_link_width", "16"),
            ] {
                fs::write(folder.join(name), content).unwrap();
            }
        }
        Card(folder)
    }

    #[test]
    fn the_link_is_read_where_the_card_meets_its_slot() {
        let link_of = |chain: &[_]| {
            let link = card(tempfile::tempdir().unwrap().path(), chain).link()?;
            Some((link.generation, link.width, link.is_degraded()))
        };
        let (full, narrow, dummy) = (
            ("16.0 GT/s PCIe", "16"),
            ("8 GT/s", "4"),
            ("2.5 GT/s PCIe", "1"),
        );
        let part = |vendor, (speed, width)| (vendor, speed, width);
        let navi = [
            part("0x1022", narrow),
            part("0x1002", narrow),
            part("0x1002", full),
            part("0x1002", full),
        ];
        assert_eq!(link_of(&navi), Some((3, 4, true)));
        let arc = [
            part("0x8086", full),
            part("0x8086", full),
            part("0x8086", dummy),
            part("0x8086", dummy),
        ];
        assert_eq!(link_of(&arc), Some((4, 16, false)));
        assert_eq!(
            link_of(&[part("0x8086", narrow), part("0x10de", narrow)]),
            Some((3, 4, true))
        );
        assert_eq!(link_of(&[part("0x8086", dummy)]), None);
    }

    #[test]
    fn counters_are_added_up_and_a_missing_one_is_not_zero() {
        let root = tempfile::tempdir().unwrap();
        let card = card(root.path(), &[("0x1022", "", ""), ("0x1002", "", "")]);
        assert_eq!(card.counters(), []);
        fs::write(
            card.0.join("aer_dev_correctable"),
            "RxErr 2\nTOTAL_ERR_COR 2\n",
        )
        .unwrap();
        fs::write(card.0.join("../aer_dev_correctable"), "TOTAL_ERR_COR 5\n").unwrap();
        fs::create_dir(card.0.join("ras")).unwrap();
        fs::write(card.0.join("ras/umc_err_count"), "ue: 1\nce: 30\n").unwrap();
        let expected = [
            (Counter::AerCorrectable, 7),
            (Counter::RasCorrected, 30),
            (Counter::RasUncorrected, 1),
        ];
        assert_eq!(card.counters(), expected);
    }
}

//! Whether the user's kernels can be launched on a device, and with which sizes. Pure.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::Serialize;

use crate::facts::{Device, KernelLimits, Vendor, text};

/// Groups of this size suit most devices, and larger ones seldom gain anything.
const USUAL_GROUP: u64 = 256;
/// A smaller group leaves most of a GPU idle.
const SMALL_GROUP: u64 = 32;

/// A global or a local size: one to three numbers above 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sizes(Vec<u64>);

impl FromStr for Sizes {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let numbers = typed
            .split(['x', 'X', '×', ','])
            .map(|number| number.trim().parse::<u32>());
        match numbers.map_ok(u64::from).collect::<Result<Vec<_>, _>>() {
            Ok(sizes) if sizes.len() <= 3 && !sizes.contains(&0) => Ok(Self(sizes)),
            _ => Err(message!(args_not_sizes)),
        }
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.iter().join("x"))
    }
}

impl Sizes {
    pub fn dimensions(&self) -> usize {
        self.0.len()
    }

    fn items(&self) -> u64 {
        self.0
            .iter()
            .fold(1, |items, size| items.saturating_mul(*size))
    }

    /// The size in one of three dimensions.
    fn along(&self, dimension: usize) -> u64 {
        self.0.get(dimension).copied().unwrap_or(1)
    }

    fn rounded_up_to(&self, local: &Self) -> Self {
        Self(
            (0..local.dimensions())
                .map(|it| self.along(it).next_multiple_of(local.0[it]))
                .collect(),
        )
    }
}

/// The sizes of one launch. Either may be left open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Launch {
    pub global: Option<Sizes>,
    pub local: Option<Sizes>,
}

/// What `--global` and `--local` come to for one kernel.
#[derive(Debug, Serialize)]
pub struct LaunchVerdict {
    pub valid: bool,
    /// Why it is not valid.
    pub reason: Option<String>,
    /// Why a launch with valid sizes may still fail.
    pub caveat: Option<String>,
    /// Valid sizes, where those given are not or the local one was left open.
    pub suggestions: Vec<Launch>,
    /// A suggestion has more work-items than were asked for.
    pub rounds_up: bool,
}

/// One kernel on one device.
pub struct Kernel<'a> {
    pub limits: &'a KernelLimits,
    pub device: &'a Device,
    pub allows_uneven_groups: bool,
}

impl Kernel<'_> {
    /// Why no launch at all can succeed.
    pub fn why_it_never_launches(&self) -> Option<String> {
        if let (Some(needed), Some(available)) =
            (self.limits.local_memory, self.device.local_memory)
            && needed > available
        {
            let (needed, available) = (text::size(needed), text::size(available));
            return Some(message!(kernels_too_much_local_memory, needed, available));
        }
        let required = self.required(1)?;
        let why = self.why_too_large(&required)?;
        Some(message!(kernels_required_size_too_large, required, why))
    }

    pub fn judge(&self, launch: &Launch) -> LaunchVerdict {
        if let Some(reason) = self.why_it_never_launches() {
            return LaunchVerdict {
                valid: false,
                reason: Some(reason),
                caveat: None,
                suggestions: Vec::new(),
                rounds_up: false,
            };
        }
        let reason = self.why_invalid(launch);
        let mut suggestions = Vec::new();
        if reason.is_some() || launch.local.is_none() {
            suggestions = self.suggestions(launch);
        }
        LaunchVerdict {
            valid: reason.is_none(),
            caveat: launch
                .local
                .as_ref()
                .filter(|_| reason.is_none())
                .and_then(|local| self.caveat(local)),
            reason,
            rounds_up: suggestions
                .iter()
                .any(|it| it.global.is_some() && it.global != launch.global),
            suggestions,
        }
    }

    fn why_invalid(&self, launch: &Launch) -> Option<String> {
        let required = self.required(1);
        let Some(local) = &launch.local else {
            // Few runtimes fill a required size in by themselves.
            return required.map(|required| message!(kernels_requires_size, required));
        };
        if let Some(required) = required
            && (0..3).any(|it| required.along(it) != local.along(it))
        {
            return Some(message!(kernels_requires_size, required));
        }
        if let Some(why) = self.why_too_large(local) {
            return Some(why);
        }
        let global = launch.global.as_ref()?;
        let is_uneven = global.rounded_up_to(local) != *global;
        (is_uneven && !self.allows_uneven_groups).then(|| message!(kernels_uneven, global, local))
    }

    fn why_too_large(&self, local: &Sizes) -> Option<String> {
        let items = local.items();
        if let Some(limit) = self.hard_group_limit().filter(|limit| items > *limit) {
            return Some(message!(kernels_group_too_large, items, limit));
        }
        let mut dimensions = local
            .0
            .iter()
            .zip(&self.device.max_work_item_sizes)
            .enumerate();
        let (dimension, (size, limit)) = dimensions.find(|(_, (size, limit))| size > limit)?;
        Some(message!(
            kernels_dimension_too_large,
            dimension,
            size,
            limit
        ))
    }

    /// NVIDIA reports 256 for every kernel, and launches most of them with as many as the device allows.
    fn hard_group_limit(&self) -> Option<u64> {
        if Vendor::from_pci(self.device.vendor_id) == Vendor::Nvidia {
            self.device.max_work_group_size
        } else {
            self.group_limit()
        }
    }

    /// What to know of a group that is over the kernel's limit, and may be launched all the same.
    fn caveat(&self, local: &Sizes) -> Option<String> {
        let limit = self.group_limit().filter(|limit| local.items() > *limit)?;
        Some(message!(kernels_beyond_promise, limit))
    }

    /// The most work-items in a group that the runtime promises.
    fn group_limit(&self) -> Option<u64> {
        self.limits
            .max_work_group_size
            .or(self.device.max_work_group_size)
    }

    /// Its required size, in at least so many dimensions.
    fn required(&self, dimensions: usize) -> Option<Sizes> {
        let required = self.limits.required_work_group_size?;
        let used = required
            .iter()
            .rposition(|size| *size > 1)
            .map_or(0, |last| last + 1);
        Some(Sizes(required[..used.max(dimensions)].into()))
    }

    /// A local size that fits the global one, and where that would be small, a larger global one too.
    fn suggestions(&self, launch: &Launch) -> Vec<Launch> {
        let given = launch.global.as_ref().or(launch.local.as_ref());
        let dimensions = given.map_or(1, Sizes::dimensions);
        let with_local = |local: Sizes| Launch {
            global: launch
                .global
                .as_ref()
                .map(|global| global.rounded_up_to(&local)),
            local: Some(local),
        };
        if let Some(required) = self.required(dimensions) {
            // More dimensions make another problem of it, whose size only the user knows.
            if required.dimensions() > dimensions {
                return vec![Launch {
                    global: None,
                    local: Some(required),
                }];
            }
            return vec![with_local(required)];
        }
        let usual = self.largest_group(dimensions, |_, size| size.is_power_of_two());
        let Some(global) = &launch.global else {
            return vec![with_local(usual)];
        };
        let dividing =
            self.largest_group(dimensions, |it, size| global.along(it).is_multiple_of(size));
        let is_wasteful = dividing.items() < SMALL_GROUP.min(usual.items()).min(global.items());
        let mut suggestions = vec![with_local(dividing)];
        if is_wasteful {
            suggestions.push(with_local(usual));
        }
        suggestions
    }

    /// The largest, and then the squarest, group within the limits whose sizes all suit their dimension.
    fn largest_group(&self, dimensions: usize, suits: impl Fn(usize, u64) -> bool) -> Sizes {
        let most = self.group_limit().unwrap_or(1).clamp(1, USUAL_GROUP);
        let sizes_along =
            |dimension| Vec::from_iter((1..=most).filter(|size| suits(dimension, *size)));
        (0..dimensions)
            .map(sizes_along)
            .multi_cartesian_product()
            .map(Sizes)
            .filter(|group| group.items() <= most && self.why_too_large(group).is_none())
            .max_by_key(|group| (group.items(), Reverse(group.0.iter().max().copied())))
            .unwrap_or(Sizes(vec![1; dimensions]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn device() -> Device {
        Device {
            max_work_group_size: Some(1024),
            max_work_item_sizes: vec![1024, 1024, 64],
            local_memory: Some(48 << 10),
            ..Device::default()
        }
    }

    fn launch(global: &str, local: &str) -> Launch {
        Launch {
            global: global.parse().ok(),
            local: local.parse().ok(),
        }
    }

    fn judge(
        required: Option<[u64; 3]>,
        allows_uneven_groups: bool,
        launch: &Launch,
    ) -> LaunchVerdict {
        let limits = KernelLimits {
            max_work_group_size: Some(512),
            required_work_group_size: required,
            ..KernelLimits::default()
        };
        let kernel = Kernel {
            limits: &limits,
            device: &device(),
            allows_uneven_groups,
        };
        kernel.judge(launch)
    }

    #[test]
    fn invalid_sizes_get_valid_ones() {
        for (required, global, local, expected) in [
            (None, "1000", "64", &[("1000", "250")][..]),
            (None, "1009", "64", &[("1009", "1"), ("1024", "256")]),
            (None, "1024x1024", "32x32", &[("1024x1024", "16x16")]),
            (None, "", "1x1x128", &[("", "8x8x4")]),
            (Some([8, 8, 1]), "100x100", "10x10", &[("104x104", "8x8")]),
            (Some([8, 8, 1]), "1009", "64", &[("", "8x8")]),
            (Some([64, 1, 1]), "128", "", &[("128", "64")]),
            (Some([2048, 1, 1]), "2048", "2048", &[]),
        ] {
            let verdict = judge(required, false, &launch(global, local));
            assert!(!verdict.valid, "{global} {local}");
            let expected =
                Vec::from_iter(expected.iter().map(|(global, local)| launch(global, local)));
            assert_eq!(verdict.suggestions, expected);
            assert!(expected.iter().all(|it| judge(required, false, it).valid));
        }
    }

    #[test]
    fn the_limit_itself_is_valid_and_so_are_uneven_groups_where_allowed() {
        assert!(judge(None, false, &launch("1024", "512")).valid);
        assert!(!judge(None, false, &launch("1026", "513")).valid);
        assert!(judge(None, true, &launch("1000", "64")).valid);
    }

    /// As an H200 with driver 580 has it.
    #[test]
    fn nvidia_launches_groups_beyond_the_limit_that_it_reports() {
        let limits = KernelLimits {
            max_work_group_size: Some(256),
            ..KernelLimits::default()
        };
        let kernel = Kernel {
            limits: &limits,
            device: &Device {
                vendor_id: 0x10de,
                ..device()
            },
            allows_uneven_groups: false,
        };
        for (local, expected) in [
            ("256", (true, false)),
            ("1024", (true, true)),
            ("2048", (false, false)),
        ] {
            let verdict = kernel.judge(&launch("4096", local));
            assert_eq!((verdict.valid, verdict.caveat.is_some()), expected);
        }
    }

    #[test]
    fn only_one_to_three_numbers_above_zero_are_sizes() {
        assert_eq!("16, 8".parse(), Ok(Sizes(vec![16, 8])));
        for typed in ["", "0", "1x0", "-1", "1x2x3x4", "1.5", "99999999999"] {
            assert!(typed.parse::<Sizes>().is_err(), "{typed}");
        }
    }
}

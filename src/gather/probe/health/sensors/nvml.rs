//! NVIDIA's management library, which comes with its graphics driver.

use std::ffi::{CString, c_char, c_void};
use std::ptr;

use libloading::{Library, Symbol};

use crate::facts::{Counter, PcieLink};

const LIBRARY: &str = if cfg!(windows) {
    "nvml.dll"
} else {
    "libnvidia-ml.so.1"
};
const SUCCESS: i32 = 0;
const INSUFFICIENT_SIZE: i32 = 7;

type Handle = *mut c_void;

/// The library, with one card chosen.
pub struct Nvml {
    library: &'static Library,
    card: Handle,
}

impl Nvml {
    pub fn open(pci_address: &str) -> Option<Self> {
        type Find = unsafe extern "C" fn(*const c_char, *mut Handle) -> i32;
        let address = CString::new(pci_address).ok()?;
        let mut card = ptr::null_mut();
        // SAFETY: this process is disposable, and both signatures are those of nvml.h.
        unsafe {
            let library = &*Box::leak(Library::new(LIBRARY).ok()?.into());
            let start = library
                .get::<unsafe extern "C" fn() -> i32>("nvmlInit_v2")
                .ok()?;
            let find = library
                .get::<Find>("nvmlDeviceGetHandleByPciBusId_v2")
                .ok()?;
            let is_found = start() == SUCCESS && find(address.as_ptr(), &mut card) == SUCCESS;
            is_found.then_some(Self { library, card })
        }
    }

    /// # Safety
    /// `Signature` must be that of the function in nvml.h.
    unsafe fn function<Signature>(&self, name: &str) -> Option<Symbol<'_, Signature>> {
        // SAFETY: that is the caller's promise.
        unsafe { self.library.get(format!("nvmlDeviceGet{name}")) }.ok()
    }

    /// For a function that takes the card and a pointer to `T`.
    fn value<T: Default>(&self, name: &str) -> Option<T> {
        let mut value = T::default();
        // SAFETY: each caller names such a function, with its own `T`.
        let status = unsafe {
            self.function::<unsafe extern "C" fn(Handle, *mut T) -> i32>(name)?(
                self.card, &mut value,
            )
        };
        (status == SUCCESS).then_some(value)
    }

    pub fn link(&self) -> Option<PcieLink> {
        Some(PcieLink {
            generation: self.value("CurrPcieLinkGeneration")?,
            width: self.value("CurrPcieLinkWidth")?,
            max_generation: self.value("MaxPcieLinkGeneration")?,
            max_width: self.value("MaxPcieLinkWidth")?,
        })
    }

    /// All of it, and what is free.
    pub fn memory(&self) -> Option<(u64, u64)> {
        let [total, free, _used]: [u64; 3] = self.value("MemoryInfo")?;
        Some((total, free))
    }

    pub fn memory_gbps(&self) -> Option<f64> {
        type Clock = unsafe extern "C" fn(Handle, u32, *mut u32) -> i32;
        const MEMORY_CLOCK: u32 = 2;
        let bus_bits: u32 = self.value("MemoryBusWidth")?;
        let mut megahertz = 0;
        // SAFETY: the signature is that of nvml.h.
        let status = unsafe {
            self.function::<Clock>("MaxClockInfo")?(self.card, MEMORY_CLOCK, &mut megahertz)
        };
        // Data moves on both edges of the clock.
        let gbps = 2.0 * f64::from(megahertz) * f64::from(bus_bits) / 8e3;
        (status == SUCCESS && gbps > 0.0).then_some(gbps)
    }

    /// The older of its two names is in every version.
    pub fn throttle_reasons(&self) -> Option<u64> {
        self.value("CurrentClocksThrottleReasons")
    }

    /// Those that compute on the card, this one included.
    pub fn processes(&self) -> Option<u32> {
        type List = unsafe extern "C" fn(Handle, *mut u32, *mut c_void) -> i32;
        let mut count = 0;
        // SAFETY: the signature is that of nvml.h, and with no room it only counts.
        let status = unsafe {
            self.function::<List>("ComputeRunningProcesses_v3")?(
                self.card,
                &mut count,
                ptr::null_mut(),
            )
        };
        [SUCCESS, INSUFFICIENT_SIZE]
            .contains(&status)
            .then_some(count)
    }

    pub fn counters(&self) -> Vec<(Counter, u64)> {
        let rows = self.remapped_rows();
        let is_pending = rows.map(|[_, _, pending, _]| pending);
        let is_pending = is_pending.or_else(|| self.value("RetiredPagesPendingStatus"));
        let counts = [
            (
                Counter::PcieReplays,
                self.value::<u32>("PcieReplayCounter").map(u64::from),
            ),
            (Counter::EccCorrected, self.ecc_errors(0)),
            (Counter::EccUncorrected, self.ecc_errors(1)),
            (
                Counter::RemappedRows,
                rows.map(|[corrected, uncorrected, ..]| {
                    u64::from(corrected) + u64::from(uncorrected)
                }),
            ),
            (Counter::RemapPending, is_pending.map(u64::from)),
            (Counter::RemapFailed, rows.map(|[.., failed]| failed.into())),
        ];
        counts
            .into_iter()
            .filter_map(|(counter, count)| Some((counter, count?)))
            .collect()
    }

    /// Since the kernel driver was loaded.
    fn ecc_errors(&self, kind: u32) -> Option<u64> {
        type Count = unsafe extern "C" fn(Handle, u32, u32, *mut u64) -> i32;
        const VOLATILE: u32 = 0;
        let mut count = 0;
        // SAFETY: the signature is that of nvml.h.
        let status = unsafe {
            self.function::<Count>("TotalEccErrors")?(self.card, kind, VOLATILE, &mut count)
        };
        (status == SUCCESS).then_some(count)
    }

    /// For corrected errors, for uncorrected ones, whether one is pending, and whether one has failed.
    fn remapped_rows(&self) -> Option<[u32; 4]> {
        type Rows = unsafe extern "C" fn(Handle, *mut u32, *mut u32, *mut u32, *mut u32) -> i32;
        let mut rows = [0; 4];
        let [corrected, uncorrected, pending, failed] = &mut rows;
        // SAFETY: the signature is that of nvml.h.
        let status = unsafe {
            self.function::<Rows>("RemappedRows")?(
                self.card,
                corrected,
                uncorrected,
                pending,
                failed,
            )
        };
        (status == SUCCESS).then_some(rows)
    }
}

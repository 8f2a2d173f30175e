//! Reading what the loader, platforms and devices say of themselves, in the child.
//!
//! Values are taken as raw bytes, because the typed queries panic on an unexpected size.

use std::ffi::{c_char, c_void};

use cl3::device::*;
use cl3::platform::{
    CL_PLATFORM_EXTENSIONS, CL_PLATFORM_NAME, CL_PLATFORM_PROFILE, CL_PLATFORM_VENDOR,
    CL_PLATFORM_VERSION,
};
use cl3::types::cl_platform_id;
use libloading::Library;

use crate::facts::{Device, DeviceKind, LoadedLoader, Platform};
#[cfg(windows)]
use crate::system::windows::libraries::file_holding;

const NAME_LIMIT: usize = 512;
const EXTENSIONS_LIMIT: usize = 32 << 10;

/// Asks one platform or device for one of its values.
type Query<'a> = &'a dyn Fn(u32) -> Result<Vec<u8>, i32>;

pub fn loader(library: &Library) -> LoadedLoader {
    type LookUp = unsafe extern "system" fn(*const c_char) -> Option<Describe>;
    type Describe = unsafe extern "system" fn(u32, usize, *mut c_void, *mut usize) -> i32;
    const VERSION: u32 = 2;
    const NAME: u32 = 3;

    // SAFETY: this is the signature that the OpenCL specification gives the symbol.
    let Ok(look_up) = (unsafe { library.get::<LookUp>("clGetExtensionFunctionAddress") }) else {
        return LoadedLoader::default();
    };
    // SAFETY: cl_loader_info defines the function of this name as `Describe`; null becomes `None`.
    let describe = unsafe { look_up(c"clGetICDLoaderInfoOCLICD".as_ptr()) };
    let ask = |query| {
        let mut buffer = vec![0u8; NAME_LIMIT];
        // SAFETY: the loader writes at most `buffer.len()` bytes.
        let status = unsafe {
            describe?(
                query,
                buffer.len(),
                buffer.as_mut_ptr().cast(),
                std::ptr::null_mut(),
            )
        };
        if status == 0 {
            Some(text(Ok(buffer), NAME_LIMIT))
        } else {
            None
        }
    };
    LoadedLoader {
        path: file_holding(*look_up as *const c_void),
        name: ask(NAME),
        version: ask(VERSION),
    }
}

pub fn platform(id: cl_platform_id, data: Query) -> Platform {
    let ask = |query| text(data(query), NAME_LIMIT);
    Platform {
        name: ask(CL_PLATFORM_NAME),
        vendor: ask(CL_PLATFORM_VENDOR),
        version: ask(CL_PLATFORM_VERSION),
        is_embedded: ask(CL_PLATFORM_PROFILE) == "EMBEDDED_PROFILE",
        library: icd_of(id, data),
        ..Platform::default()
    }
}

/// Under cl_khr_icd a platform begins with its ICD's function table.
fn icd_of(platform: cl_platform_id, data: Query) -> Option<String> {
    const GET_PLATFORM_INFO: usize = 1;
    if cfg!(target_os = "macos")
        || !text(data(CL_PLATFORM_EXTENSIONS), EXTENSIONS_LIMIT).contains("cl_khr_icd")
    {
        return None;
    }
    // SAFETY: the extension promises that layout, and the loader has just called through it.
    let function = unsafe { *(*platform.cast::<*const *const c_void>()).add(GET_PLATFORM_INFO) };
    file_holding(function)
}

#[cfg(unix)]
fn file_holding(address: *const c_void) -> Option<String> {
    let mut info = std::mem::MaybeUninit::<nix::libc::Dl_info>::uninit();
    // SAFETY: dladdr only looks the address up, and on success fills `info` with a C string.
    let path = unsafe {
        let status = nix::libc::dladdr(address, info.as_mut_ptr());
        if status == 0 {
            return None;
        }
        std::ffi::CStr::from_ptr(info.assume_init().dli_fname.as_ref()?)
    };
    let path = crate::facts::bytes::to_text(path.to_bytes());
    Some(crate::system::files::real_path(path))
}

pub fn device(data: Query) -> Device {
    let string = |query| text(data(query), NAME_LIMIT);
    let number = |query| integer(&data(query).ok()?);
    let extensions = text(data(CL_DEVICE_EXTENSIONS), EXTENSIONS_LIMIT);
    let sizes = data(CL_DEVICE_MAX_WORK_ITEM_SIZES).unwrap_or_default();
    let mut device = Device {
        name: string(CL_DEVICE_NAME),
        vendor: string(CL_DEVICE_VENDOR),
        vendor_id: number(CL_DEVICE_VENDOR_ID).unwrap_or(0) as u32,
        kind: device_kind(number(CL_DEVICE_TYPE).unwrap_or(0)),
        opencl_version: string(CL_DEVICE_VERSION),
        opencl_c_version: string(CL_DEVICE_OPENCL_C_VERSION),
        driver_version: string(CL_DRIVER_VERSION),
        compute_units: number(CL_DEVICE_MAX_COMPUTE_UNITS),
        max_work_group_size: number(CL_DEVICE_MAX_WORK_GROUP_SIZE),
        max_work_item_sizes: sizes
            .chunks(size_of::<usize>())
            .filter_map(integer)
            .take(16)
            .collect(),
        global_memory: number(CL_DEVICE_GLOBAL_MEM_SIZE),
        local_memory: number(CL_DEVICE_LOCAL_MEM_SIZE),
        constant_memory: number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
        max_allocation: number(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        images: number(CL_DEVICE_IMAGE_SUPPORT).map(|supported| supported != 0),
        extensions: extensions.split_whitespace().map(Into::into).collect(),
        ..Device::default()
    };
    if device.has("cl_amd_device_attribute_query") {
        let board = string(CL_DEVICE_BOARD_NAME_AMD);
        if !board.is_empty() {
            device.board = Some(board);
        }
    }
    device.pci_address = pci_address(data, &device);
    device
}

fn device_kind(type_bits: u64) -> DeviceKind {
    if type_bits & CL_DEVICE_TYPE_CPU != 0 {
        DeviceKind::Cpu
    } else if type_bits & CL_DEVICE_TYPE_GPU != 0 {
        DeviceKind::Gpu
    } else if type_bits & CL_DEVICE_TYPE_ACCELERATOR != 0 {
        DeviceKind::Accelerator
    } else {
        DeviceKind::Other
    }
}

fn pci_address(data: Query, device: &Device) -> Option<String> {
    let [domain, bus, slot, function] = if device.has("cl_khr_pci_bus_info") {
        khronos_address(data)?
    } else if device.has("cl_nv_device_attribute_query") {
        nvidia_address(data)?
    } else if device.has("cl_amd_device_attribute_query") {
        amd_address(data)?
    } else {
        return None;
    };
    Some(format!("{domain:04x}:{bus:02x}:{slot:02x}.{function:x}"))
}

fn khronos_address(data: Query) -> Option<[u64; 4]> {
    let bytes = data(CL_DEVICE_PCI_BUS_INFO_KHR).ok()?;
    let fields: Vec<_> = bytes.chunks(4).filter_map(integer).collect();
    fields.try_into().ok()
}

fn nvidia_address(data: Query) -> Option<[u64; 4]> {
    const PCI_DOMAIN_ID_NV: u32 = 0x400a;
    let number = |query| integer(&data(query).ok()?);
    let slot = number(CL_DEVICE_PCI_SLOT_ID_NV)?;
    let domain = number(PCI_DOMAIN_ID_NV).unwrap_or(0);
    let bus = number(CL_DEVICE_PCI_BUS_ID_NV)?;
    Some([domain, bus, slot, 0])
}

/// cl_device_topology_amd holds a type, and the address in its last three bytes.
fn amd_address(data: Query) -> Option<[u64; 4]> {
    const PCIE: u64 = 1;
    let topology: [u8; 24] = data(CL_DEVICE_TOPOLOGY_AMD).ok()?.try_into().ok()?;
    if integer(&topology[..4])? != PCIE {
        return None;
    }
    Some([0, topology[21], topology[22], topology[23]].map(u64::from))
}

/// A C string of at most `limit` bytes; empty if the query failed.
pub fn text(data: Result<Vec<u8>, i32>, limit: usize) -> String {
    let bytes = data.unwrap_or_default();
    let end = bytes
        .iter()
        .position(|&byte| byte == 0)
        .unwrap_or(bytes.len());
    String::from_utf8_lossy(&bytes[..end.min(limit)])
        .trim()
        .into()
}

pub fn integer(bytes: &[u8]) -> Option<u64> {
    match bytes.len() {
        4 => Some(u32::from_ne_bytes(bytes.try_into().ok()?).into()),
        8 => Some(u64::from_ne_bytes(bytes.try_into().ok()?)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn device_with(extension: &str, values: &[(u32, Vec<u8>)]) -> Device {
        device(&|query| {
            if query == CL_DEVICE_EXTENSIONS {
                return Ok(extension.into());
            }
            let (_, value) = values.iter().find(|(key, _)| *key == query).ok_or(-30)?;
            Ok(value.clone())
        })
    }

    fn words(numbers: &[u32]) -> Vec<u8> {
        numbers
            .iter()
            .flat_map(|number| number.to_ne_bytes())
            .collect()
    }

    #[test]
    fn each_extension_gives_the_pci_address() {
        let khronos = [(CL_DEVICE_PCI_BUS_INFO_KHR, words(&[1, 0x2b, 3, 4]))];
        let nvidia = [
            (CL_DEVICE_PCI_BUS_ID_NV, words(&[0x2b])),
            (CL_DEVICE_PCI_SLOT_ID_NV, words(&[28])),
        ];
        let topology = |kind| {
            [(
                CL_DEVICE_TOPOLOGY_AMD,
                [words(&[kind; 5]), vec![0, 0x2b, 3, 4]].concat(),
            )]
        };
        for (extension, values, address) in [
            ("cl_khr_pci_bus_info", &khronos[..], Some("0001:2b:03.4")),
            (
                "cl_nv_device_attribute_query",
                &nvidia,
                Some("0000:2b:1c.0"),
            ),
            (
                "cl_amd_device_attribute_query",
                &topology(1),
                Some("0000:2b:03.4"),
            ),
            ("cl_amd_device_attribute_query", &topology(2), None),
            ("", &khronos, None),
        ] {
            assert_eq!(
                device_with(extension, values).pci_address.as_deref(),
                address
            );
        }
    }

    #[test]
    fn values_of_any_size_are_read_or_left_out() {
        let device = device_with(
            "",
            &[
                (CL_DEVICE_NAME, b" Arc A770 \0junk".into()),
                (
                    CL_DEVICE_TYPE,
                    (CL_DEVICE_TYPE_GPU | 1).to_ne_bytes().into(),
                ),
                (CL_DEVICE_MAX_COMPUTE_UNITS, words(&[512])),
                (CL_DEVICE_GLOBAL_MEM_SIZE, vec![1, 2, 3]),
            ],
        );
        assert_eq!(device.name, "Arc A770");
        assert_eq!(device.kind, DeviceKind::Gpu);
        assert_eq!(device.compute_units, Some(512));
        assert_eq!(device.global_memory, None);
    }
}

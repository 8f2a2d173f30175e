//! The allow-lists: what a capture may hold as it is.

use crate::db::variables;

/// Variables whose values are lists of paths. Those are kept as far as [`is_public_name`] allows.
pub const PATH_VARIABLES: &str = "CUDA_CACHE_PATH LD_LIBRARY_PATH LD_PRELOAD OCL_ICD_FILENAMES OCL_ICD_VENDORS \
    OPENCL_LAYERS OPENCL_VENDOR_PATH POCL_CACHE_DIR PYOPENCL_HOME";
/// Variables whose values only pick among a runtime's own options.
const SWITCHES: &str =
    "HSA_OVERRIDE_GFX_VERSION OCL_ICD_DEFAULT_PLATFORM OCL_ICD_PLATFORM_SORT RUSTICL_FEATURES";

/// Fields that hold only cldoctor's own words, numbers, or what has been cleaned already.
pub const OWN_FIELDS: &str = "access arch at_exit call compatible container date drives ending engine experiment extensions image \
    kernel_driver kind limit limits os partitioned pci_address pci_class pci_id profile repository_ids repository_urls route sandbox scheduler setting shown \
    signatures signing_key stage state subsystem support switched switched_off_by symbol_version uri";
/// Fields that hold nothing but a path, or a list of them.
pub const PATH_FIELDS: &str = "beside brought bundled closed_at conda_prefix dangling dll file folder include libraries \
    library loader named only other-loader overrides_file path real_path root_only settings_file signed_by \
    system_copy";
/// Fields that hold what a runtime, the kernel or a package manager printed.
pub const MESSAGE_FIELDS: &str = "Err broken changes directive failed loader_error log new_code_error not-run opened output problem unreadable untestable";

/// Below these, names come from the system and its packages.
const SYSTEM_FOLDERS: &str = "bin dev etc lib lib32 lib64 nix proc sbin snap sys usr windows";
/// Anywhere else, a name is kept only if it is made of these words and of versions. Many hosts and accounts are
/// called one of them too, so they are never taken for the site's names.
pub const COMMON_WORDS: &str = "aarch64 amd amd64 amdgpu anaconda3 app appdata bin build cache compat compiler conda \
    core cpu cuda current data debian dev device dist dkms dri driver drivers envs etc gnu gpu home icd intel intel64 \
    kcache kfd latest lib lib32 lib64 libs linux llvm local localhost media mesa miniconda3 miniforge3 mnt module net \
    nvidia oneapi opencl opengl opt other packages pocl pyopencl python python3 redist render rocm root run scratch \
    share site so srv targets tmp ubuntu user users usr var vendors venv video wsl x64 x86";
const FILE_ENDINGS: [&str; 6] = [".so", ".icd", ".dll", ".ko", ".dylib", ".cl"];

pub fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

pub fn keeps_its_value(variable: &str, value: &str) -> bool {
    ["", "0", "1"].contains(&value)
        || variables::selects_devices(variable)
        || is_among(SWITCHES, variable)
}

/// Whether all that lies below these leading parts of an absolute path is the system's.
pub fn is_system_folder(parts: &[&str]) -> bool {
    match parts {
        [] | ["usr", "local", ..] => false,
        [first, ..] => {
            is_among(SYSTEM_FOLDERS, &first.to_lowercase()) || first.starts_with("Program Files")
        }
    }
}

/// Whether a folder's or, with `is_last`, a file's name tells nothing of the site.
pub fn is_public_name(name: &str, is_last: bool) -> bool {
    let name = name.to_lowercase();
    if is_last
        && FILE_ENDINGS
            .iter()
            .any(|ending| name.ends_with(ending) || name.contains(&format!("{ending}.")))
    {
        return true;
    }
    let is_version = |word: &str| word.len() <= 4 && word.chars().all(|c| c.is_ascii_digit());
    name.split(['.', '-', '_', '~'])
        .all(|word| is_version(word) || is_among(COMMON_WORDS, word))
}

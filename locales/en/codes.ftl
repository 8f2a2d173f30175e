### What each finding code means, for `cldoctor explain` and docs/codes.md.
### The value is a clause that fits one row of a report. `.windows` says what differs there.

code_gpu_not_allotted = the GPU is withheld from this process
    .causes = The GPU is reserved for a virtual machine (vfio), was not passed into the container, or belongs to another job of a scheduler or cgroup. This is no fault, and cldoctor never reaches past it.
    .next = If you need the GPU, request it for the job, or start the container with the flags that the report gives.

code_no_vendor_runtime = no OpenCL runtime exists for this adapter
    .causes = Server management graphics, virtual display adapters and very old chips cannot run OpenCL. NVIDIA offers none in WSL2 or on Jetson boards.
    .next = Use another GPU, or run kernels on the CPU: `cldoctor fix --runtime pocl`.

code_firmware_or_topology = the machine's firmware or slot keeps the GPU from computing
    .causes = The GPU can drive a display but not compute: its slot lacks PCIe atomics, Resizable BAR is off, the IOMMU is misconfigured, or the card has dropped off the bus.
    .next = Change the firmware setting or the slot that the report names, or use a runtime that does not need it (`cldoctor recommend`).

code_gpu_switched_off = the GPU is switched off on purpose
    .causes = On a laptop, bbswitch, prime-select, envycontrol, system76-power or supergfxctl keeps the NVIDIA GPU off to save power. Nothing is broken, and cldoctor leaves the choice to you.
    .next = Switch it on with that tool's command, which the report gives.

code_gpu_partitioned = the GPU is split up by MIG
    .causes = In MIG mode a program gets at most one instance of one GPU, and nothing if no instance has been created.
    .next = Name an instance in CUDA_VISIBLE_DEVICES, or have the administrator turn MIG off.

code_kernel_driver_not_bound = the right kernel driver does not have the GPU
    .causes = The kernel driver is not installed or not built for this kernel, another one (nouveau, radeon) took the GPU, a boot option such as nomodeset or a blacklist stops it, its firmware is missing, or the kernel is older than the GPU.
    .next = `cldoctor fix --allow kernel-driver` installs NVIDIA's kernel driver or missing firmware. Boot options and blacklists are yours to remove. Then reboot.
    .windows = The GPU has no graphics driver, runs on Basic Display, or has a problem code in Device Manager. The report explains the code and gives the graphics driver's download page.

code_secure_boot_blocks_module = Secure Boot refuses the kernel driver
    .causes = A kernel module that was built on this machine is signed with a key that the firmware does not know. The key was never enrolled, or the blue enrolment screen at boot was missed.
    .next = `cldoctor fix --allow kernel-driver` queues the key and gives you a one-time password. Reboot, and choose Enroll MOK on the blue screen.

code_nvidia_version_mismatch = NVIDIA's kernel driver and libraries differ in version
    .causes = The kernel driver was updated and the old module is still running, packages of two branches are mixed, or a container image holds its own copy of the libraries of NVIDIA's graphics driver.
    .next = Reboot. If that does not help, bring all NVIDIA packages to one version. Keep the libraries of NVIDIA's graphics driver out of images.

code_nvidia_uvm_unavailable = /dev/nvidia-uvm is missing or dead
    .causes = NVIDIA's OpenCL needs the nvidia-uvm module and its node. Without a setuid nvidia-modprobe they appear only once root has used the GPU, and a suspend can leave them unusable. nvidia-smi works either way.
    .next = `cldoctor fix` loads it now and at every boot. After a suspend, reload the module or reboot.

code_fabric_manager_missing = NVIDIA's Fabric Manager is missing
    .causes = Boards with several A100, H100 or later GPUs join them with NVSwitch chips. nvidia-smi lists the GPUs, but none computes until a service, Fabric Manager, has set the switches up.
    .next = `cldoctor fix` installs it where the distribution has it, and enables the service. It must have the kernel driver's exact version; on Ubuntu it fits only the -server packages.

code_device_node_missing = a device node that the runtime needs does not exist
    .causes = A container got only some of the GPU's nodes (ROCm needs both /dev/kfd and /dev/dri), a service has PrivateDevices= on, or the kernel is built without KFD.
    .next = Pass in the node with the flags that the report gives, or change the service's unit.

code_device_node_permission = you may not open the GPU's device node
    .causes = The node belongs to a group, usually render, that the user is not in, or that the user joined after logging in. A desktop login is granted access automatically; SSH sessions, services and containers are not.
    .next = `cldoctor fix` adds you to the group; then log in again. In a container, use --group-add with the group's number.

code_confined_process = a sandbox or security policy hides the GPU
    .causes = Flatpak and snap programs have their own libraries and devices, and a service's unit can hide devices and folders. SELinux, AppArmor or a device cgroup can refuse a node whatever its permissions. A seccomp filter, MemoryDenyWriteExecute= or a noexec mount can stop a runtime or its compiler.
    .next = Check from outside with --app, --service or --container, which names what is in the way. Otherwise allow the node in the policy.

code_runtime_not_installed = no OpenCL runtime is installed for it
    .causes = OpenCL is a separate package from the graphics driver, so the desktop, video decoding and even CUDA can work without it. Programs report 0 platforms, or error -1001.
    .next = `cldoctor fix` installs the right one; `cldoctor recommend` shows the choices.
    .windows = OpenCL comes inside the graphics driver, but one from Windows Update or a laptop's maker can lack it. Install the one from the page in the report.

code_gpu_unsupported_by_runtime = the installed runtime does not support this GPU
    .causes = Runtimes drop old GPUs and lack new ones: Intel's current runtime starts at Gen12, ROCm has dropped Polaris and older, and NVIDIA ends each generation at one branch.
    .next = `cldoctor fix` installs a runtime that supports it, where this system has one.

code_runtime_version_skew = this runtime version is known to fail here
    .causes = The runtime is too old for the kernel, or this pairing of runtime, kernel and GPU has a known fault.
    .next = Move to the version that the report names.

code_vendor_dependency_missing = a library that the runtime needs is missing
    .causes = The runtime is registered, but it or a library that it opens later (Intel's IGC, AMD's comgr) cannot be loaded. The loader skips such a runtime in silence.
    .next = `cldoctor fix` reinstalls the package that owns the file. Where the library is there and the linker does not find it, it mends the linker's cache or configuration. Otherwise, install the library.
    .windows = The ICD needs another DLL that is missing. Reinstall the graphics driver.

code_shadowed_dependency = another copy of a library hides the one the runtime needs
    .causes = LD_LIBRARY_PATH, or a program's own folder, holds an older library such as libstdc++ that is found before the system's.
    .next = Remove or update that copy, or take its folder off LD_LIBRARY_PATH.

code_library_clash = a library of the program's replaces code that the runtime needs
    .causes = The program brings a library that exports a function of the same name as one that the runtime uses, often from another version of the C++ library. The runtime then calls the wrong one, and crashes only in that program.
    .next = Update the program, or tell its maker which library and symbol cldoctor names. Loading the system's library first with LD_PRELOAD often helps meanwhile.

code_runtime_file_damaged = a file of the runtime's packages is missing or damaged
    .causes = The runtime fails, and the package manager finds that a file of its packages, or of one that they need, is gone or changed.
    .next = `cldoctor fix` reinstalls just the damaged packages.

code_runtime_file_closed = this user may not read a file of the runtime
    .causes = A library, a header or a folder above it is closed to this user, as happens when root installs with a strict umask. The runtime may work for others.
    .next = Run the chmod command in the report, unless the file was closed on purpose.

code_runtime_crashed = a runtime crashes
    .causes = The loader starts every registered runtime inside each program, so one that crashes takes down even programs that want another vendor's GPU. It is usually a leftover or a damaged installation.
    .next = `cldoctor fix` disables or reinstalls it, and `cldoctor undo` brings it back.

code_runtime_hung = a runtime hangs
    .causes = A runtime gave no answer in time, and had stopped using the CPU. The GPU may be wedged or very busy, or the runtime is damaged.
    .next = If the GPU is only slow to start, raise --timeout. Otherwise reboot, or let `cldoctor fix` disable the runtime.

code_runtime_slow = a runtime was still at work when the time ran out
    .causes = The probe was using the CPU to the end, so it got about four time-outs. The machine may be slow, emulated or busy. A runtime that is caught in a loop looks the same.
    .next = Check again with a longer --timeout. `cldoctor fix` changes nothing for this.

code_runtime_fails_at_exit = a runtime crashes or hangs programs as they end
    .causes = The work is done, and then the runtime's clean-up fails, so scripts see a failure and buffered output can be lost. It is only a warning if a program that releases all that it has made is spared.
    .next = Update the runtime. `cldoctor fix` disables it if other runtimes have all its devices.

code_runtime_conflict = two runtimes cannot be loaded together
    .causes = Each works alone, but they bring clashing copies of a library, most often LLVM in Mesa and ROCm.
    .next = Keep one runtime for each GPU; `cldoctor fix` disables the spare one. To keep both, give each program its own folder in OCL_ICD_VENDORS.

code_rusticl_not_enabled = Mesa's Rusticl is not switched on for it
    .causes = Rusticl shows no device unless RUSTICL_ENABLE names the GPU's Mesa driver (radeonsi, iris, llvmpipe). The value 1 enables nothing.
    .next = `cldoctor fix` sets it for every login. A system service needs it in its unit.

code_cache_dir_unusable = PoCL cannot use its cache folder
    .causes = The home folder is missing, read-only, full or mounted noexec, or an earlier run with sudo left the cache to root. PoCL then lists no device and says nothing.
    .next = Make the folder writable, or set POCL_CACHE_DIR to one that is.

code_icd_not_registered = the runtime is installed but not registered
    .causes = The loader finds runtimes through small text files, the ICD files, in /etc/OpenCL/vendors (on Windows, through the registry). None names this runtime. It is the usual fault in NVIDIA containers, where nvidia-smi works all the same.
    .next = Run `cldoctor fix`.
    .windows = The runtime's entry in the registry is disabled, or an old OpenCL.dll does not read the place where it is. An empty Vendors key is normal.

code_icd_file_unreadable = the runtime's registration cannot be read
    .causes = The ICD file or its folder was created with permissions that let only root read it, so OpenCL works with sudo and not without.
    .next = Run `cldoctor fix`.

code_icd_file_malformed = the runtime's registration is malformed
    .causes = An ICD file must hold the name of the ICD, which is the runtime's library, and nothing else. Windows line endings, a byte-order mark, quotes, spaces or a comment become part of the name.
    .next = `cldoctor fix` rewrites the file.
    .windows = The registry entry has the wrong type. In the Vendors key it must be a REG_DWORD of 0, and a longer value there hides all that follow it.

code_icd_path_unresolvable = the registered library does not exist
    .causes = The ICD file names a library that was removed or moved, often by an upgrade, or gives a bare name that is not on the library path.
    .next = `cldoctor fix` points the file at the ICD, or installs the runtime again.
    .windows = A registry entry names a DLL that is gone, often since an update. Delete the entry, and reinstall the graphics driver if no other entry has it.

code_duplicate_icd = a runtime is registered twice
    .causes = Two ICD files name one library, or one runtime is installed twice. Programs list each device twice, and some crash or turn OpenCL off.
    .next = `cldoctor fix` disables the extra file.
    .windows = Two copies of one runtime are in the registry. `cldoctor fix` disables the older entry.

code_bitness_mismatch = 32-bit and 64-bit parts are mixed
    .causes = A program can load only a loader and runtimes of its own word size.
    .next = Use a 64-bit build of the program, or install the 32-bit loader and runtime where the vendor still ships them.

code_loader_missing = the OpenCL loader is missing
    .causes = Programs reach every runtime through one library, the loader (libOpenCL.so.1, OpenCL.dll). Several runtime packages do not bring it. Some programs ask for libOpenCL.so, which only the development package has.
    .next = Run `cldoctor fix`.
    .windows = OpenCL.dll comes with the graphics driver, so reinstall that. Never take the file from a DLL download site.

code_loader_shadowed = the wrong OpenCL loader comes first
    .causes = A toolkit or a program brings its own loader, which is too old or finds runtimes by other rules than the system's.
    .next = Keep one current loader first on the library path, and register runtimes by ICD file, which all loaders read.
    .windows = An OpenCL.dll beside the program wins over the system's. Rename it, or update the program.

code_vendor_dir_mismatch = the loader looks for runtimes in another folder
    .causes = conda, Nix and some Python wheels bring a loader that reads its own folder instead of /etc/OpenCL/vendors, or a runtime registered itself in a folder that nothing reads.
    .next = In conda, install ocl-icd-system. Elsewhere run `cldoctor fix`, or set OCL_ICD_VENDORS to the folder, with a final slash.

code_env_var_interferes = an environment variable hides or breaks it
    .causes = A variable redirects the loader (OCL_ICD_VENDORS), masks devices (CUDA_VISIBLE_DEVICES, POCL_DEVICES) or changes how a runtime builds. cldoctor reports this only after it has seen OpenCL work without the variable.
    .next = Unset it, also in the profile, service or job script that sets it.

code_session_interferes = a limit, variable or home folder of this session breaks it
    .causes = The installation works, but not with what this shell, job or service passes on to its programs: a limit on memory, files or processes (ulimit), a variable such as PATH, or something in the home folder. cldoctor reports this only after it has seen the fault go away with default limits, a clean environment and a fresh home folder. It then changes nothing, since the machine works for everybody else.
    .next = Put right what the report names. If it names none, try a new login, and then a new user.

code_platform_without_devices = the runtime finds no device, for an unknown reason
    .causes = The runtime is installed, registered and loads, and none of the causes that cldoctor knows fits.
    .next = Run `sudo cldoctor check`, which can read the kernel log. Try another runtime from `cldoctor recommend`. Attach `cldoctor capture` to a bug report.

code_kernel_compiler_incomplete = the runtime's kernel compiler is incomplete
    .causes = The device is listed, but even a valid kernel fails with -11 or does nothing, because a part of the compiler is missing: NVIDIA's nvvm or ptxjitcompiler, the linker that PoCL runs, or Mesa's libclc.
    .next = `cldoctor fix` installs or reinstalls the missing part where a package owns it.

code_pocl_unknown_cpu = this CPU is newer than PoCL's compiler
    .causes = PoCL's LLVM does not know the CPU, so every build fails with -11 and "unknown target CPU 'generic'".
    .next = Install a PoCL built with a newer LLVM, from a later release of the system or from conda-forge.

code_wrong_result = the device computes wrong values
    .causes = Every call succeeded, but the result was wrong or was never written. The runtime is damaged or does not really support the GPU, or the hardware is faulty or overclocked.
    .next = Trust no result from this device. Reinstall or update this runtime, or try another.

code_smoke_kernel_failed = a small, valid kernel fails, for an unknown reason
    .causes = An OpenCL call failed on a listed device, and none of the causes that cldoctor knows fits. The report gives the call, its error and the runtime's own words.
    .next = Look the error up with `cldoctor explain NUMBER`, and update or reinstall the runtime.

code_memory_errors = the device's memory does not hold what is written to it
    .causes = A memory chip or an address line is failing, or the memory is overclocked or too hot. On a CPU or an integrated GPU it is the machine's own memory.
    .next = Take the device out of use. Set its clocks back to their defaults and test again; if it still fails, replace it.

code_transfer_corrupt = data changes on its way to or from the device
    .causes = A riser, a cable or the card's seat in its slot is bad, or the machine's own memory is.
    .next = Take the device out of use. Reseat the card, try it without the riser, and test the machine's memory.

code_inexact_function = a math function is less exact than OpenCL allows
    .causes = The runtime's compiler or library is faulty, or a variable makes it build every kernel with fast, inexact math.
    .next = Look for a variable that adds build options, and otherwise update the runtime or use another.

code_hardware_errors = the hardware has counted errors of its own
    .causes = The card's memory or its PCIe link has had errors. Corrected ones are an early warning. Uncorrected ones have lost data.
    .next = Reset the GPU or reboot, and test again. If the counts keep rising, reseat or replace the card.

code_health_test_failed = the health test could not be completed
    .causes = The tests crashed, hung, or had an OpenCL call refused, often because other programs hold all of the device's memory, or because the GPU was reset or fell off the bus.
    .next = Test again once the device is idle, and read the kernel's log.

code_link_degraded = the PCIe link is slower or narrower than the card and its slot allow
    .causes = The card is badly seated, a riser is bad, the slot shares its lanes with another device, or the firmware limits it.
    .next = Reseat the card, and look at the slot's settings in the machine's firmware.

code_slower_than_expected = the device is far slower than it should be
    .causes = Another program is using it, it is too hot or short of power, its clocks are limited, or its link is narrow. A laptop on its battery does this too.
    .next = Test again while it is idle, and look at its cooling and its power supply.

code_memory_partly_tested = less memory was tested than was meant to be
    .causes = The device refused further allocations, most often because other programs hold the rest.
    .next = Test again while the device is idle.

code_app_without_opencl = the program shows no sign of using OpenCL
    .causes = Many applications come in builds with and without OpenCL. A program may also use CUDA, HIP or Vulkan instead, or load OpenCL through a plug-in that cldoctor cannot see.
    .next = Get the build that has OpenCL, or name the program or plug-in that does the computing.

code_app_refuses_device = the application will not use a device that works
    .causes = Applications have rules of their own: many take no CPU device, and some refuse certain runtimes, old versions or devices that lack a feature.
    .next = Run "cldoctor fix --app NAME", which installs a runtime that the application accepts, if there is one.

code_app_setting_off = a setting of the application keeps it from the device
    .causes = Some applications ship with OpenCL, or one runtime, switched off. darktable and LibreOffice also switch it off by themselves after a failure, and leave it off once the fault is mended.
    .next = Switch it on in the application, or close that and run "cldoctor fix --app NAME".

code_app_needs_device_choice = the application must be told which device to use
    .causes = Left to itself it takes the first device, only a GPU, or none at all where there are several. Installing a second runtime can change that order. A variable may also name a device that is no longer there.
    .next = Use the line that "cldoctor check --app NAME" ends with.

code_service_not_restarted = the service is still running with its earlier settings
    .causes = cldoctor checks a service's unit as it is now. The running process keeps the sandbox, groups and variables that it was started with.
    .next = Restart the service when that suits you.

code_c_compiler_missing = there is no working C compiler
    .causes = `check --dev` tries the compiler that the variable CC names, or else cc, gcc or clang, on a program without OpenCL. None was found, or it failed, most often because the C library's development package is missing.
    .next = Run `cldoctor fix --dev`.
    .windows = Install Visual Studio with "Desktop development with C++", or MinGW-w64.

code_development_files_missing = OpenCL's headers or link library are missing
    .causes = Running a program needs only the loader and a runtime. Building one also needs the headers (CL/cl.h) and the link library (-lOpenCL), which come in packages of their own.
    .next = Run `cldoctor fix --dev`.
    .windows = They come with an SDK, and not with the graphics driver. `cldoctor check --dev` finds the installed ones, and gives their folders.

code_build_tool_missing = pkg-config or CMake is missing, or does not find OpenCL
    .causes = A compiler alone can build a program, but many projects look for OpenCL through one of these. CMake also needs make.
    .next = Run `cldoctor fix --dev`. If OpenCL's files lie in a folder of their own, name it in PKG_CONFIG_PATH or CMAKE_PREFIX_PATH.

code_works_only_for_root = OpenCL works for root, and not for other users
    .causes = An ICD file, a library, a folder or a device node is closed to everybody else. In an image, this shows only once a USER line takes effect.
    .next = Run the command in the report, or check as the real user with `--user NAME`.

code_no_image_support = the GPU's runtime has no image support
    .causes = The runtime computes, but reports no support for images. darktable and other photo and video programs then refuse the device.
    .next = If you need images, try another runtime from `cldoctor recommend`.

code_no_double_precision = the GPU has no double precision
    .causes = Apple silicon computes in single precision only, so a kernel that uses `double` fails to build with -11.
    .next = Use `float`, or the program's single-precision mode. No runtime adds double precision.

code_empty_platform = a platform has no device
    .causes = A runtime for hardware that this machine lacks is registered. That is harmless, except to programs that take the first platform, or stop at an empty one.
    .next = Tell the program which platform to use, or uninstall that runtime.

code_gpu_not_first = the first device is not the best GPU
    .causes = Many programs take the first device of the first platform. Here that is the CPU or an integrated GPU, so they run slowly and say nothing.
    .next = Give the program the platform and device numbers in the report.

code_not_tested = it could not be tested
    .causes = No probe can stand in for a 32-bit program, or for a script whose outcome only running it would tell. cldoctor may not be able to run in a container, and a musl build of it cannot load glibc runtimes. What was not tested is never called ready.
    .next = Act on the other findings, and name the real executable with --app.

code_requirement_unmet = the machine does not meet what was asked for
    .causes = OpenCL may work, but not as --require, --vendor, --min-devices, --min-opencl, --min-memory, --extension or --deny demands. What a device does not report counts as unmet.
    .next = Compare the requirement with `cldoctor devices`.

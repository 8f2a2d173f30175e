## What compilers and other programs complain of

complaint_header_not_found = the compiler does not find OpenCL's headers
    .causes = The headers come in a package of their own, and not with the driver. On macOS the header is <OpenCL/opencl.h>. The C++ ones, such as CL/opencl.hpp, are often yet another package.
    .next = Run `cldoctor fix --dev`.
    .windows = `cldoctor check --dev` gives the folder to add to the project.

complaint_library_not_found = the linker does not find OpenCL's link library
    .causes = Programs run with libOpenCL.so.1, but are linked with libOpenCL.so, which comes in the development package. The name is -lOpenCL, with those capitals. macOS takes -framework OpenCL instead.
    .next = Run `cldoctor fix --dev`.
    .windows = `cldoctor check --dev` gives the folder to add to the project.

complaint_undefined_reference = the program is not linked with OpenCL
    .causes = The command lacks -lOpenCL, or has it before the source files, where the linker drops it. If only newer functions are missing, the link library is older than the headers.
    .next = Put it last: `cc hello.c -o hello -lOpenCL`. With CMake, link to OpenCL::OpenCL.
    .windows = Add OpenCL.lib to the linker's inputs, and build for x64.

complaint_target_version = the program does not say which OpenCL version it is for
    .causes = This is only a note. The headers then assume their newest version, which a device may not have.
    .next = Write `#define CL_TARGET_OPENCL_VERSION 120` above the #include. The C++ header takes CL_HPP_TARGET_OPENCL_VERSION and CL_HPP_MINIMUM_OPENCL_VERSION.

complaint_deprecated_function = a newer OpenCL has replaced this function
    .causes = This is only a warning. Old functions such as clCreateCommandQueue still work, and on more devices than their replacements do.
    .next = Write `#define CL_TARGET_OPENCL_VERSION 120` above the #include.

complaint_package_not_found = CMake or pkg-config does not find OpenCL
    .causes = The headers or the link library are missing, or lie in a folder that it does not search.
    .next = Run `cldoctor fix --dev`, delete the build folder, and configure again.
    .windows = `cldoctor check --dev` gives the options for CMake.

complaint_no_pyopencl = this Python does not have PyOpenCL
    .causes = It is not installed, or it is installed for another Python or virtual environment.
    .next = Install your system's package of it, or run `python3 -m pip install pyopencl` in a virtual environment.

## Words. .names lists what else explain takes for each, with commas between.

term_opencl = a standard way for programs to compute on GPUs and CPUs
    .names = opencl
    .causes = A program calls the loader, the loader finds a runtime, and the runtime drives the device. All three must be there.
    .next = Run `cldoctor` to set it up.

term_runtime = the software that makes OpenCL work on one maker's hardware
    .names = driver, opencl driver
    .causes = Makers often call it their OpenCL driver. NVIDIA OpenCL, ROCm, Intel Compute Runtime, Rusticl and PoCL are runtimes. A machine can have several.
    .next = `cldoctor recommend` ranks those that suit this machine.

term_loader = the library through which every program reaches OpenCL
    .names = icd loader, ocl-icd, libopencl, libopencl.so.1, opencl.dll
    .causes = It is libOpenCL.so.1 on Linux and OpenCL.dll on Windows. It computes nothing itself: it finds the registered runtimes, and passes each call on.
    .next = The first line of `cldoctor check` names the loader in use.

term_icd = a runtime's library, as the loader knows it
    .names = icd file, registration, vendor folder
    .causes = ICD stands for Installable Client Driver. A runtime is registered by an ICD file: one line in /etc/OpenCL/vendors that names its library. Without that file, programs see "0 platforms".
    .next = `cldoctor check --verbose` shows which file registers each GPU's runtime.
    .windows = An entry in the registry takes the place of the file.

term_platform = one runtime, as programs see it
    .names = platform
    .causes = Programs first list the platforms, and then the devices of each. A platform can have no device.
    .next = `cldoctor devices` lists both.

term_device = a GPU or CPU, as one runtime offers it
    .names = device
    .causes = Programs pick it by two numbers, such as 0:1 for the second device of the first platform. Two runtimes can offer the same GPU.
    .next = `cldoctor devices` lists them.

term_kernel = a function that runs on a device
    .names = kernel
    .causes = It is written in OpenCL C, and the runtime compiles it while the program runs. It has nothing to do with the Linux kernel or a kernel driver.
    .next = `cldoctor example hello` writes one, and `cldoctor build FILE` compiles yours.

term_smoke_kernel = cldoctor's small test of a device
    .names = smoke test
    .causes = cldoctor compiles a new kernel, runs it and compares every value. A device is called working only if that succeeds.
    .next = `cldoctor health` tests a device far more thoroughly.

term_kernel_driver = the part of the operating system that runs a GPU
    .names = kernel module, graphics driver, nouveau, amdgpu, dkms
    .causes = amdgpu, i915, xe, nvidia and nouveau are kernel drivers. A runtime needs the right one: NVIDIA's does not work with nouveau. A maker's graphics driver holds both. A kernel driver also runs the display, so cldoctor asks separately before it installs one.
    .next = `cldoctor check --verbose` shows each GPU's.

term_device_node = the file in /dev through which a runtime reaches a GPU
    .names = device access
    .causes = /dev/dri/renderD128, /dev/kfd and /dev/nvidia0 are device nodes. They often belong to the group render or video, and a container has only those that were passed in.
    .next = `cldoctor check` says whether you may open them.

term_work_group = work-items that run together and can share memory
    .names = workgroup, work-item, global size, local size
    .causes = A kernel runs once for each work-item. The global size is their number, and the local size is the number in one group. The local size has a limit for each kernel and device, and must usually divide the global size.
    .next = Try yours with `cldoctor build FILE --global 1000 --local 64`.

term_local_memory = fast memory that one work-group shares
    .names = private memory
    .causes = Variables marked __local use it, and a GPU has only some tens of KiB. Private memory holds one work-item's own variables.
    .next = `cldoctor build FILE` shows how much each kernel takes.

term_link_library = with the headers, what a compiler needs to build an OpenCL program
    .names = header, sdk
    .causes = The headers declare OpenCL's functions, and the link library ties a program to the loader. On Windows the two come as an SDK. Finished programs need neither.
    .next = Run `cldoctor check --dev`.

term_pocl = the Portable Computing Language, a runtime for CPUs
    .names = pocl
    .causes = It is open source, and lets programs use OpenCL with no GPU. That suits learning and tests, but some applications refuse it.
    .next = `cldoctor fix --runtime pocl` installs it.

term_rusticl = the runtime of Mesa, Linux's open graphics drivers
    .names = mesa, clover
    .causes = It serves AMD, Intel and other GPUs, and replaces Mesa's older Clover. It often lists a GPU only if the variable RUSTICL_ENABLE names its driver.
    .next = `cldoctor fix --runtime rusticl` installs it and sets that.

term_rocm = AMD's own software for computing on its GPUs
    .names = rocm
    .causes = It includes an OpenCL runtime. Each version supports only some GPUs, and it needs access to /dev/kfd.
    .next = `cldoctor recommend` says whether it suits yours.

term_secure_boot = a firmware setting that lets only signed kernel drivers load
    .names = mok, enrolment
    .causes = A kernel driver that is built on this machine is signed with the machine's own key (a MOK). That key must be enrolled once, on a blue screen at the next boot.
    .next = `cldoctor fix` makes the key, and says what to press.

term_package_source = a server from which the system installs software
    .names = repository, non-free, contrib, backports, proprietary
    .causes = It is also called a repository. Debian keeps proprietary software, whose source is closed, in the parts of its own archive called non-free and contrib. A source's packages are installed as root, so cldoctor asks before it adds one.
    .next = `cldoctor undo` takes it out again.

term_not_allotted = this GPU is not meant for this session
    .names = allotted
    .causes = A scheduler, a container or a virtual machine's setup withholds it. That is no fault, and cldoctor never computes on such a GPU.
    .next = `cldoctor check` says what withholds it, and how it is passed in.

term_finding = one fault that cldoctor has seen, with its evidence and remedy
    .names = finding code, ready
    .causes = An error is a reason for "Not ready", and a warning is not. "Ready" means that the devices that were asked for ran the smoke kernel. Each finding has a code, such as icd-not-registered.
    .next = `cldoctor explain CODE` explains one.

term_receipt = the record of what one fix has changed
    .names = plan, recipe, provisional
    .causes = fix follows a recipe for each runtime, and shows its steps as a plan before it asks. A step is provisional if its packages are known only once the package lists are fetched. What was done goes into a receipt, which undo reads.
    .next = `cldoctor undo --list` shows them.

term_capture = a file with all that cldoctor saw of a machine
    .names = capture
    .causes = Names of users and hosts are taken out. Anybody can replay it with `cldoctor check --from FILE`.
    .next = Run `cldoctor capture --output FILE`, and attach it to a bug report.

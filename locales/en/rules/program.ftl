program_no_sign = { $program } shows no sign of using OpenCL
program_name_the_part = if a plug-in or another program computes for it, name that with --app; otherwise look for a build with OpenCL
program_runs_in_service = { $program } runs in { $unit } here, which has its own user and sandbox, and only root can check those
program_check_as_root = check it as root
program_in_sandbox = { $program } runs in a { $sandbox } sandbox, which hides the system's OpenCL runtimes
program_check_again = check on that machine with this release of cldoctor, which looks inside the sandbox

## A library of the program's breaks the runtime

program_clash = { $library }, which { $program } brings, takes the place of code that the runtime needs
program_rival_defines = { $library } defines { $symbols }
program_clash_proof = the smoke kernel passes without it; with it, { $failure }
program_device_is_gone = a device is no longer listed
program_update_or_preload = update { $program }, or tell its maker of this. Meanwhile, start it with LD_PRELOAD set to the system's library that has those symbols, or move the program's library aside if it can do without

## 32-bit programs

program_no_32_bit_loader = { $program } is a 32-bit program, and there is no 32-bit OpenCL loader
program_no_32_bit_runtime = { $program } is a 32-bit program, and a runtime that it needs is not there in 32 bits
program_install_32_bits = install { $packages }. Where that would replace the 64-bit runtime, as with Rusticl on Debian 13, fix stops unless you allow the removal
program_use_64_bits = use a 64-bit build of the program, or install the 32-bit loader and runtime. ROCm and Intel's runtime do not exist in 32 bits, but Rusticl does

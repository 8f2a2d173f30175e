## Why a runtime is chosen, and how to get it.

recommend_usual_runtime = the usual runtime for these GPUs
recommend_mesa_runtime = Mesa's runtime
recommend_download_from = download it from { $page }
recommend_run_installer = run the installer, and then cldoctor again
recommend_run_command = run: { $command }
recommend_install_packages = install { $packages } the way this system installs packages
recommend_set_variable = set { $name }={ $value } for your programs

## Warnings about a choice. $requirement is a range of versions.

recommend_conflicts = cannot be installed beside { $packages }
# Adds a package's name to a list of them.
recommend_list_of_conflicts = { $list } or { $next }
recommend_recipe_from_index = cldoctor's tests have not tried this way of installing it; its packages were seen in the distribution's index
recommend_recipe_from_documentation = cldoctor's tests have not tried this way of installing it; it comes from documentation
recommend_newest_may_not_do = this is the newest here, but the GPU may need { $requirement }
recommend_nvidia_gpu_left_out = no one kernel driver serves all the NVIDIA cards here, so { $gpu } will not work
recommend_nvidia_failed_before = its kernel driver did not compile here before, and cldoctor knows no other that fits
recommend_nvidia_needs_fabric_manager = this board's GPUs compute only with NVIDIA's Fabric Manager, which this recipe lacks: install it in the kernel driver's exact version

## Instructions in place of a kernel driver's installation

recommend_nvidia_unknown_system = install NVIDIA's graphics driver as the makers of { $system } describe, since cldoctor does not know which packages fit its kernel
recommend_nvidia_unknown_kernel = install NVIDIA's graphics driver as the makers of Linux { $kernel } describe, or remove that kernel, since it is not one of { $system }'s own
recommend_nvidia_then_fix = reboot, and run "cldoctor fix" for the rest

## Why a runtime is ruled out. $system is a name such as "Debian 12".

recommend_no_recipe = cldoctor has no recipe for it on { $system } ({ $arch })
recommend_no_fitting_version = this GPU needs { $requirement }, and { $system } gets { $versions }
recommend_not_in_lists = no package in the lists of { $system } drives this GPU
recommend_nvidia_vgpu = this is a slice of a GPU (a vGPU), which only NVIDIA's GRID guest driver can use: get the version that suits the host from your cloud or administrator
recommend_nvidia_kernel_too_new = no kernel driver for this GPU compiles for Linux { $linux }: use an older one, such as the one that the release came with, and remove this one
recommend_nvidia_cannot_enrol = this kernel loads only signed kernel drivers, this one must be built here, and no shim is there to enrol a key for it: turn Secure Boot and module.sig_enforce off, or sign it with the key that signs your kernel
recommend_nvidia_not_signed = this kernel loads only signed kernel drivers, and cldoctor cannot have this one signed: install it with the system's own tool, and sign it with the key that signs your kernel
recommend_nvidia_no_shared_version = a machine has one NVIDIA kernel driver, and none serves both this card and the newer one
recommend_nvidia_no_package_for_module = NVIDIA's kernel driver { $version } is installed, and { $system } has no OpenCL package of that version: get it from where that kernel driver came from

## Notes on the system and the GPU.

recommend_macos_built_in = there is no runtime to install: OpenCL is part of macOS
recommend_macos_limits = it ends at OpenCL 1.2, and Apple silicon has no double precision
recommend_unknown_system = cldoctor does not know { $system }, so it changes nothing there: with its package manager, install an OpenCL loader (often called ocl-icd) and a runtime, such as PoCL for the CPU
recommend_system_is_newer = { $system } is newer than cldoctor's database, so the rules for { $distribution } { $version } are used
recommend_system_ended_on = { $system } reached its end of life on { $day }
recommend_system_ended = { $system } has reached its end of life
recommend_unknown_release = cldoctor cannot tell which release of { $distribution } { $system } is based on
recommend_gpu_is_newer = this GPU is newer than cldoctor's database, so { $vendor }'s current rule is used
recommend_gpu_needs_kernel = this GPU needs Linux { $version } or later
recommend_install_one_of = for this GPU, install { $runtimes }
# Adds a runtime to a list of them, in which the best comes first.
recommend_list_of_runtimes = { $list }, or else { $next }
# Adds an environment variable to what a runtime needs, which begins with a range of versions.
recommend_needs_variable = { $needs }, with { $name }={ $value } set
recommend_no_cpu_runtime = cldoctor knows no package of a CPU runtime for { $system }: PoCL can be built from its source, or installed from conda-forge
recommend_no_runtime_here = cldoctor knows no runtime for this GPU on { $system } ({ $arch })
recommend_no_runtime_until = cldoctor knows no runtime for this GPU on { $system } ({ $arch }); { $release } is the oldest maintained release that has one
recommend_no_runtime_since = cldoctor knows no runtime for this GPU on { $system } ({ $arch }); { $release } is the last release that has one

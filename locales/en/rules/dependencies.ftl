## Findings. $name is a runtime's, and $file or $path is a library that it needs.

dependencies_wrong_word_size = { $name } cannot be loaded: { $file } is there only for another word size
dependencies_not_found = { $name } cannot be loaded: it needs { $file }, which cannot be found
dependencies_too_old = { $name } cannot be loaded: the { $file } that it gets is too old
dependencies_damaged = { $name } cannot be loaded: { $file } is damaged or does not fit it
dependencies_part_missing = { $name } cannot start: its library { $file } cannot be loaded
dependencies_compiler_part_missing = { $name } cannot compile kernels: its library { $file } cannot be loaded
dependencies_shadowed = { $name } cannot be loaded: { $path } is found before the system's copy, and does not work
dependencies_compiler_shadowed = { $name } cannot compile kernels: { $path } is found before the system's copy, and does not work
dependencies_executable_stack = { $name } cannot be loaded: it asks for an executable stack, which this system does not grant
dependencies_not_mapped = { $name } cannot be loaded: the system refuses to run its files
dependencies_no_room = { $name } cannot be loaded: the system refuses it memory or files
dependencies_lacks_symbol = { $path } lacks { $symbol }, which { $system_copy } has
dependencies_copy_is_at = there is a copy at { $path }

## Remedies

dependencies_lift_limits = lift { $limits }, and check again
dependencies_allow_executable_stack = update the runtime; until then, with glibc 2.41 or later, allow that for the program
dependencies_look_for_noexec = see whether their disk is mounted noexec, or SELinux or AppArmor forbids them, or the machine is out of memory
dependencies_refresh_cache = it is installed, but the linker's cache is out of date: rebuild that
dependencies_add_folder_for_program = name { $folder } for the program alone, since its other libraries or its owner make it unsafe for the whole system
dependencies_add_folder = it is in { $folder }, where the linker does not look: add that folder
dependencies_use_container_toolkit = have NVIDIA's Container Toolkit pass it in: NVIDIA_DRIVER_CAPABILITIES must include compute
dependencies_install_provider = install the package that provides { $file }, or reinstall the runtime
dependencies_remove_copy = remove or update { $path }, or take its folder off the library path
dependencies_keep_copy = leave { $path } where it is, since it belongs to the system. Update its package and the program, or take its folder off the library path

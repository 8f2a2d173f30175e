## Examining the machine from somewhere else

launcher_user_needs_root = --user { $user } needs root: run it with sudo
launcher_user_failed = cannot check as { $user }: { $why }
launcher_cannot_start = cannot start a second cldoctor
launcher_cannot_copy = cannot put a copy of cldoctor into { $folder }
launcher_no_result = cldoctor could not run there ({ $reasons })
launcher_only_on_linux = --service and --container are available only on Linux
launcher_flatpak_damaged = the Flatpak { $id } is not in Flatpak's usual folders, or its installation is damaged; try: flatpak repair
launcher_snap_damaged = the snap { $name } is disabled or not mounted; see: snap list
launcher_service_without_systemd = --service needs systemd, which is not running here; check as the service's account with --user NAME
launcher_service_needs_root = --service { $unit } needs root: run it with sudo
launcher_service_not_found = --service { $typed }: the system has no such service
launcher_service_not_loaded = systemd cannot start { $name } (its state is { $state }); see: systemctl status { $name }
launcher_service_is_template = { $name } is a template; name one of its instances, such as { $name }0
launcher_service_has_own_root = with { $directive } it has a root folder of its own, which cldoctor does not enter
launcher_service_changed_user = it is running as another user or group than its unit now names; restart it, and check again
launcher_container_without_engine = --container { $name }: neither Docker nor Podman is installed, or neither answers
launcher_container_not_roots = --container { $name }: root has no such container (for one of your own, leave sudo out)
launcher_container_not_yours = --container { $name }: you have no such container (for one of root's, use sudo)
launcher_container_engine_says = { $program } says: { $reason }
launcher_container_stopped = the container { $name } is not running; start it with: { $program } start { $name }
launcher_container_takes_no_copy = cldoctor needs sh in the container, and a folder such as /tmp to run from ({ $reasons })

## Probes

gather_out_of_time = the time for the whole check ran out; a longer --timeout gives it more
## The program that --app names

gather_app_unreadable = --app { $program }: cannot read { $path }
gather_app_not_a_program = --app { $program }: { $path } is neither a program nor a script
gather_app_not_for_windows = --app { $program }: it is not a Windows program; name its .exe file
gather_app_unavailable_on_macos = --app is not available on macOS; leave it out to check the system's OpenCL framework
gather_app_not_found = --app { $program }: there is no such file, no such program on PATH, and no known application of that name
gather_app_not_installed = --app { $program }: { $name } was not found on PATH, among Python's packages, or as a Flatpak, snap or AppImage. If it is installed, give the path of its program. To see what it would need, run: cldoctor recommend --app { $id }
gather_app_sandboxed = it has a sandbox of its own, which cannot be entered from here
gather_app_lacks_library = it cannot start, since it needs { $library }, which cannot be found. If a script sets it up, name that script
gather_app_lacks_package = it imports { $name }, which is not installed for { $python }
gather_app_script_has_crlf = { $path } cannot start, since its lines end as on Windows; save it with Unix line endings
gather_app_script_starts_nothing = { $path } starts { $program }, which does not exist or is not executable
gather_app_script_unclear = only running the script { $path } would tell which program it starts; name that program
gather_app_script_variable_unclear = only running the script { $path } would tell how it sets { $name }; set that yourself, and name the program that the script starts
gather_app_not_for_linux = it is not a Linux executable; name the program that it starts
gather_app_other_width = it is a { $bits }-bit program, and this cldoctor loads only { $own_bits }-bit runtimes

## Why PoCL cannot use its cache folder

gather_cache_not_a_folder = { $folder } is not a folder
gather_cache_not_writable = cannot write in { $folder }: { $error }
gather_cache_takes_no_folders = no folder can be made in { $folder }
gather_cache_noexec = { $folder } is mounted noexec
gather_cache_disk_full = the disk that holds { $folder } is full

## What could not be observed

gather_unknown_distribution = Unknown distribution
gather_no_package_manager = cldoctor knows no package manager here
gather_too_many_icd_files = it holds more than { $count } ICD files
gather_pci_unreadable = cannot read { $path }: { $error }
gather_devices_unlistable = cannot list the devices: { $error }
gather_profiler_no_json = system_profiler printed no JSON
gather_profiler_no_gpus = system_profiler printed no list of GPUs
# Stands for a name such as REG_SZ, where the type of a registry value has none.
gather_registry_type_number = type { $number }

# The steps of fix and undo. An id ending in _step describes a step, and one ending in _undo its way back.

## Every action

action_step_failed = the step "{ $description }" failed
# $subject is a path or a registry entry.
action_changed_since = { $subject } was changed since, and is left alone
action_unsupported_system = cldoctor changes nothing on { $system }
action_unknown_signing = cldoctor does not know how { $system } signs kernel modules
action_not_an_icd_file = { $path } is not an ICD file

## Package sources

add_components_step = Enable { $components } in the distribution's archive
add_components_invalid = { $components } are not components
add_backports_step = Enable the release's backports
add_backports_no_archive = none of apt's sources is the distribution's own archive, beside which the backports lie
enable_stream_step = Enable the module stream { $stream }
enable_stream_unknown = the database has no module stream { $stream }
add_repository_step = Add { $repository }
add_repository_unknown = the database has no repository { $id }
add_repository_not_for_pacman = cldoctor adds no repositories to pacman
add_repository_key_undo = Take the key { $fingerprint } out of rpm
refresh_step = Refresh the package lists
refresh_partly_failed = some package lists could not be refreshed, so their old copies are used: { $error }

## Installing packages

install_step = Install { $packages }
install_phase_downloading = Downloading
install_phase_installing = Installing
install_again_step = Reinstall { $packages }
install_changes_held_package = the installation would change { $name }, which is held; lift the hold if it may
install_simulation_failed = the package manager cannot install this
install_unknown_suite = { $suite } is not this release's backports
install_database_broken = the package database needs attention first: { $reason }
install_also_removes = with fresh package lists, it also removes { $packages }
install_removal_is_final = no configured source has { $packages }, so undo cannot bring that back
install_invalid_package_name = { $name } is not a package name
install_package_in_no_recipe = { $name } is in no recipe
install_download_in_no_recipe = { $url } is in no recipe
install_over_run_installer = NVIDIA's graphics driver was installed from a .run file
install_files_intact = the files of { $name } are intact
install_kernel_driver_in_guest = it would install a kernel or a kernel driver, which has no place in a container or in WSL
install_copy_lacks_checksum = the copy of { $url } lacks the pinned SHA-256 checksum
recover_step = Finish the package transaction that was cut off
recover_not_ours = it was not cldoctor that left the package database unfinished
winget_step = Install { $id } for this user
winget_in_no_recipe = { $id } is in no recipe for this system
winget_undo = Remove { $id }
winget_removal_failed = { $id } could not be removed: { $reason }

## Taking an installation back. $packages are those that it had removed.

revert_packages_remove = { $count ->
    [one] Remove { $count } package
   *[other] Remove { $count } packages
}
revert_packages_install = Install { $packages } again
revert_packages_remove_and_install = { $count ->
    [one] Remove { $count } package. Install { $packages } again
   *[other] Remove { $count } packages. Install { $packages } again
}
revert_packages_only_reinstalled = packages were reinstalled, which leaves nothing to take back
revert_packages_recovery_failed = the package transaction that was cut off could not be finished
revert_packages_fetch = Fetch { $packages }
revert_packages_download_failed = { $packages } cannot be downloaded, so it cannot come back now.
revert_packages_cannot_return = { $packages } cannot come back: { $error }
revert_packages_return_removes_others = { $packages } cannot come back without removing { $others }
revert_packages_install_failed = cannot install { $packages } again

## Files. $copy is the path where cldoctor keeps the old content.

write_files_cannot_write = cannot write { $path }
write_files_cannot_create = cannot create { $folder }
write_files_cannot_copy = cannot copy { $copy }
write_files_cannot_own_link = cannot give the link to { $target } its owner
write_files_old_file_kept = the old { $path } is kept as { $copy }
write_files_not_a_file = { $path } is not a file
write_files_folder_not_root_only = somebody other than root can write to the folder of { $path }
write_files_outside_opencl_folders = { $path } is outside the system's OpenCL folders
write_files_out_of_reach = { $path } is in a folder that others than root can write to, and is left alone
write_files_link_on_windows = only Linux receipts hold links
write_files_remove_folder = Remove the folder { $path }, if it is empty
write_files_delete = Delete { $path }
write_files_delete_unless_changed = Delete { $path }, unless it was changed since
write_files_restore = Restore { $path }
write_files_restore_unless_changed = Restore { $path }, unless it was changed since
write_files_changed_since = { $path } was changed since, and is left alone; what it held before the fix is in { $copy }
claimed_files_undo = Restore { $path }
claimed_files_with_package_undo = Restore { $path }, if it goes with its package
claimed_files_stays = { $path } stays as it is now; what it held before the fix is in { $copy }

## ICD files and registry entries

disable_step = Disable { $path }
disable_invalid_name = { $new_path } is no name for a disabled file
disable_file_gone = { $path } is no longer there
disable_name_taken = { $new_path } exists already
disable_works_for_root = { $path } was not disabled: tried as root, with default limits and a clean environment, its runtime has no such fault. So the cause lies with this user's rights or limits, and other users may rely on it.
disable_exists_again = { $path } exists again, and is left alone; the older one stays as { $new_path }
disable_undo = Enable { $path } again
register_step = Register { $library } in { $file }
register_library_missing = { $library } does not exist
register_library_untrusted = { $library } is not a library that only root can change
make_readable_step = Let every user read { $path }
make_readable_link_leads_out = { $path } is a link that leads out of the OpenCL folders
make_readable_cannot_find = cannot find { $path }
make_readable_undo = Give { $path } its old mode
edit_registry_dll_unprotected = { $dll } is not a DLL that only administrators can change
edit_registry_entry_missing = { $entry } does not exist
edit_registry_undo = Restore { $entry }

## Access to the GPU

join_group_step = Add { $user } to the group { $group }
join_group_invalid_name = { $user } or { $group } is not a plain name
join_group_too_powerful = the group { $group } gives far more than the use of a GPU
join_group_owns_no_node = no GPU's device node belongs to the group { $group }
join_group_undo = Take { $user } out of the group { $group }
share_nodes_step = Give the GPU's device nodes to the group render
share_nodes_stay_shared = device nodes that udev has given to the group render keep it until the next boot
set_variables_step = Set { $names } for every login
set_variables_unknown = { $name }={ $value } is no runtime's setting

## NVIDIA's kernel module. $kernel is a release such as 6.12.0-1-amd64.

update_linker_step = Rebuild the linker's cache of libraries
update_linker_add_folder = Have the linker look for libraries in { $folder }
update_linker_unsafe_folder = { $folder } is not root's alone, or holds a library that would hide one of the system's
update_linker_cache_stays = the linker's cache stays up to date

load_uvm_step = Load nvidia-uvm and create NVIDIA's nodes, now and at every boot
load_uvm_stays_loaded = nvidia-uvm stays loaded until the next boot, since programs may be using it
verify_module_step = Check that NVIDIA's module is in place for the next boot
verify_module_not_built = no module was built for Linux { $kernel }
verify_module_build_failed = no module was built for Linux { $kernel }: { $error }
nvidia_packages_fabric_manager_differs = the package lists have Fabric Manager { $version }, which does not work with the installed kernel driver { $installed }: upgrade NVIDIA's packages and reboot first
nvidia_packages_too_new = the packages bring NVIDIA's kernel driver { $version }, which no longer supports this GPU
nvidia_packages_versions_differ = NVIDIA's packages must all have one version, but the sources offer { $first } { $version } with { $other } { $other_version }. If they are in the middle of an update, try again in a day; otherwise take all NVIDIA packages from one source
nvidia_packages_origins_differ = NVIDIA's packages must all come from one source, but { $first } and { $other } would come from two. Remove one of the sources that offer them
failed_build_errors = The compiler's errors, from a log that is kept as { $path }:
# $program is mhwd or chwd.
driver_profile_step = Have { $program } install NVIDIA's graphics driver for every kernel
driver_profile_not_here = { $program } is not this system's program for graphics drivers
driver_profile_undo = Delete the settings that came with the graphics driver
driver_profile_file_stays = the distribution's program changed or deleted { $path }, which stays as it is
fabric_manager_step = Start Fabric Manager at every boot
fabric_manager_undo = Stop starting Fabric Manager at boot
make_key_step = Make a key to sign the kernel driver for Secure Boot, unless there is one
make_key_half_exists = only one of { $key } and { $certificate } exists
make_key_is_enrolled = the signing key { $certificate } is enrolled, so other modules may rely on it, and is left alone
make_key_undo = Delete the signing key
queue_key_step = Queue the signing key for enrolment at the next boot
queue_key_already_queued = the key was queued already, so its earlier one-time password still holds.
queue_key_not_queued = mokutil did not queue { $certificate }
queue_key_password = write down the one-time password for the enrolment screen: { $password }
queue_key_module_unsigned = { $module } is not signed, so Secure Boot would refuse it
queue_key_undo = Cancel the enrolment of the signing key
queue_key_others_keep_password = the other queued keys keep the one-time password that cldoctor showed
queue_key_still_queued = mokutil left the key in the queue

## 32-bit packages

add_i386_step = Let dpkg install packages for 32-bit x86 (i386)
add_i386_undo = Stop dpkg from taking packages for 32-bit x86, unless some are left
add_i386_stays = dpkg still takes packages for 32-bit x86, since some are installed

## An application's setting

change_setting_step = Set { $key } to { $value } in { $file }, which root does with only the rights of { $user }
change_setting_undo = Put { $key } back as it was in { $file }
change_setting_subject = { $key } in { $file }
change_setting_unknown = { $key } is not a setting that cldoctor changes for { $application }
change_setting_is_running = { $program } is running, and would overwrite the setting when it ends; close it first

## A service, a Flatpak or a snap

drop_in_step = Write a drop-in for { $unit }, without restarting it
drop_in_undo = Have systemd read { $unit } again; if that is running, it keeps the drop-in until you restart it
drop_in_invalid = { $text } does not belong in a drop-in of cldoctor's
flatpak_override_step = Give the Flatpak { $id } { $option }, for { $user }
flatpak_install_step = Install Flatpak's extension { $extension }
flatpak_install_undo = Uninstall Flatpak's extension { $extension }
flatpak_invalid = { $text } is not something that cldoctor gives to Flatpak
flatpak_unusual_folder = { $file } is not in Flatpak's usual folder; run the flatpak command that "cldoctor check" gives instead
connect_plug_step = Connect the snap's plug { $plug }
connect_plug_undo = Disconnect the snap's plug { $plug }
connect_plug_unknown = { $plug } is not a snap's plug for the opengl interface

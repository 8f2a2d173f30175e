## What an experiment showed

environment_works_unset = it works with { $names } unset
environment_works_through_loader = it works through the loader { $path }
environment_works_outside_program = it works outside this program

## Variables. $settings is one or more of NAME=value.

environment_setting_hides_device = the setting { $settings } hides the device
environment_setting_changes_icds = the setting { $settings } changes which runtimes the loader gets
environment_setting_breaks_runtime = the setting { $settings } keeps the runtime from working
environment_folder_lacks_slash = the folder has no final slash, which NVIDIA's loader and older ones need
environment_unset = unset it, also in the shell profile or service that sets it
environment_unset_on_windows = unset it in PowerShell, and also in the system settings if it is set there

## A program's own libraries

environment_own_libraries = the libraries that { $program } brings keep the runtime from working
environment_program_brings = it brings { $path }
environment_update_program = update the program, or remove its copies of system libraries

## The wrong loader. $loader and $hidden are paths.

# Stands in for the path of a loader that could not be located.
environment_unknown_loader = (path unknown)
environment_loader_reads_another_folder = the loader { $loader } looks for runtimes in { $folder }, but they are registered in { $right_folder }
environment_loader_ignores_variable = { $name } is registered only by OCL_ICD_FILENAMES, which the loader { $loader } ignores
environment_loader_hides = the loader { $loader } comes first and hides { $hidden }
environment_loader_hides_unknown = the loader { $loader } comes first and hides a working one
environment_point_at_folder = point it at that folder
environment_link_conda = let the conda environment see the system's runtimes

## A program's start script

environment_set_by_script = { $script } sets { $name }
environment_script_breaks_runtime = what { $script } does to { $names } keeps the runtime from working
environment_edit_script = take that out of a copy of { $script }, and start the program with the copy

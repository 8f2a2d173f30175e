facts_not_a_pci_id = { $text } is not a PCI id such as 10de:2684
facts_not_an_id_range = { $text } is neither an id like "73bf" nor a range like "1e02-28f8"
facts_not_a_version = { $text } is not a version such as 1.2
facts_package_not_verified = the package manager could not verify { $name }: { $error }
facts_package_intact = the package manager finds { $name } and the packages that it needs intact

registry_delete = Delete the entry { $dll } in { $key }
registry_enable = Enable the entry { $dll } in { $key }
registry_disable = Disable the entry { $dll } in { $key }
registry_entry = the entry { $dll } in { $key }

## How a process ended. $process is a program's name, or probe_the_process.

process_killed_by_signal = { $process } was killed by { $signal }
process_killed_by_unknown_signal = { $process } was killed by a signal
process_exited = { $process } exited with status { $status }
process_access_violation = { $process } crashed with an access violation
process_ended_with_code = { $process } ended with code { $code }
process_closed_pipe = { $process } closed its pipe to cldoctor
probe_the_process = the process
probe_exit_finished = the process finished
probe_exit_hung = the process gave no answer in { $seconds } s
probe_exit_busy = the process was still using the CPU after { $seconds } s
probe_exit_not_run = the process did not run to its end: { $why }

## Why a capture cannot be replayed

capture_file_not_json = it is not a JSON document
capture_file_no_version = it has no capture_version, so it does not come from "cldoctor capture"
capture_file_newer = it was made by a newer cldoctor (format { $version }); use that one
capture_file_too_many_records = it has more than the limit of { $limit } records
capture_file_too_many_gpus = it has more than the limit of { $limit } GPUs
capture_file_too_many_nodes = it has more than the limit of { $limit } device nodes
capture_file_too_many_libraries = it has more than the limit of { $limit } libraries
capture_file_too_many_icd_files = it has more than the limit of { $limit } ICD files
capture_file_too_many_registrations = it has more than the limit of { $limit } registrations
capture_file_too_many_probes = it has more than the limit of { $limit } probes
capture_file_too_many_devices = it has more than the limit of { $limit } devices

# $complaint says that a name matches nothing.
facts_near_misses = { $complaint }. Did you mean: { $names }

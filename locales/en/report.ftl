## Labels that start a line in several reports

report_label_next = Next:
report_label_note = note:

## check: the heading

# $kind is a product, such as Docker.
report_heading_container = { $kind } container
report_heading_loader = loader { $name }
report_heading_no_loader = no loader
report_heading_macos = OpenCL is part of macOS, so there is no runtime to install.
report_heading_as_program = Checked as { $program } would see it.
report_heading_as_user_under_sudo = Checked as { $user }. sudo hid the variables of that user's shell; run it without sudo to include them.
report_heading_as_user = Checked as the user { $user }, with a clean environment.
report_heading_in_service = Checked with the variables and sandbox of { $unit }, as { $user }.
report_heading_in_flatpak = Checked inside the sandbox of the Flatpak { $id }.
report_heading_in_snap = Checked inside the sandbox of the snap { $name }.
report_heading_in_container = Checked inside the container { $name }.
report_heading_runs_in_sandbox = cldoctor is running inside a { $sandbox }, so this is that sandbox's view, and not the machine's.
report_heading_gpus_unreadable = The list of GPUs may be incomplete: { $why }.

## check: each GPU and device

report_gpu_id_at_address = { $id } at { $address }
# $place is the first GPU's PCI id and address; $count is the number of others like it.
report_gpu_and_twins = { $place } and { $count } more
report_gpu_other_device_is_gpu = (GPU)
report_gpu_other_device_is_no_gpu = (not a GPU)
# $reason is a whole clause, such as "it was not passed into this container".
report_gpu_withheld_with_remedy = { $reason }; { $remedy }

report_row_no_opencl = No OpenCL
report_row_not_allotted = Not allotted
report_row_environment = Environment
report_row_kernel_driver = Kernel driver
report_row_device_access = Device access
report_row_runtime = Runtime
report_row_registration = Registration
report_row_loader = Loader
report_row_smoke_kernel = Smoke kernel

report_smoke_passed = passed (device { $index }, { $runtime })
report_smoke_failed = failed (device { $index }, { $runtime }): { $why }
report_smoke_not_run = not run (device { $index }, { $runtime })
report_smoke_blocked = blocked
report_smoke_blocked_by = blocked: { $cause }

## check: the verdict, the findings and what to do next

report_check_ready = Ready:
report_check_not_ready = Not ready:
report_finding_error = error[{ $code }]:
report_finding_warning = warning[{ $code }]:
report_finding_note = note[{ $code }]:
report_finding_seen = seen:
report_finding_fix = fix:
report_finding_compose = or, under its service in a Compose file:
report_finding_more = more:

report_next_run_time_flags = At run time, { $vendor } GPUs need:
report_next_build = If a kernel of your own does not build, run: cldoctor build FILE
report_next_check_dev = To see whether a C program that uses OpenCL can be built, run: cldoctor check --dev
report_next_example = To write a first program, run: cldoctor example hello
report_next_reboot = reboot, then run cldoctor again.
report_next_login = log out and in again, then run cldoctor again.
report_next_fix = run "cldoctor fix". It shows its plan and asks before it changes anything.
report_next_fix_below = run the command below. It shows its plan and asks before it changes anything.

## check for CI systems

report_github_fix = fix: { $remedy }
report_github_heading_ready = OpenCL: ready
report_github_heading_not_ready = OpenCL: not ready
report_github_column_device = Device
report_github_column_status = Status
report_github_summary_fix = Fix: { $remedy }
report_markdown_details = The whole report of cldoctor { $version }
report_junit_not_run = it did not run the smoke kernel

## build

report_build_device_built = Device { $index } { $name }: built
report_build_device_failed = Device { $index } { $name }: { $error }
report_build_kernel_at_fault = It is your kernel or its options, not the installation:
report_build_kernel_at_fault_why = this device builds and runs cldoctor's own kernel.
report_build_installation_at_fault = It is the installation, not your kernel:
report_build_installation_at_fault_why = this device fails on cldoctor's own small kernel too.
report_build_hint = hint:
report_build_no_device = There is no OpenCL device to build { $file } on.

## devices

report_devices_platform = Platform { $index }:
report_devices_platform_is_empty = no devices
report_devices_index = Index
report_devices_units = Units
report_devices_memory = Memory
report_devices_max_work_group = Max work-group
report_devices_name = Name
# $ending is a whole clause, such as "the process was killed by SIGSEGV".
report_devices_listing_died = While listing devices { $ending }. To find out why, run: cldoctor check
report_devices_not_tested = Not tested: { $why }.
report_devices_none = There are no OpenCL devices. To find out why, run: cldoctor check
report_devices_legend = An index is platform:device, as a program counts them. --verbose shows all limits.
report_devices_device = Device { $index }:
report_devices_vendor = Vendor
report_devices_type = Type
report_devices_pci_address = PCI address
report_devices_opencl_version = OpenCL version
report_devices_opencl_c_version = OpenCL C version
report_devices_driver_version = Driver version
report_devices_compute_units = Compute units
report_devices_max_work_group_size = Max work-group size
report_devices_max_work_item_sizes = Max work-item sizes
report_devices_global_memory = Global memory
report_devices_local_memory = Local memory
report_devices_constant_memory = Constant memory
report_devices_max_allocation = Max allocation
report_devices_images = Images
report_devices_extensions = Extensions
report_devices_not_given = not given
report_devices_yes = yes
report_devices_no = no

## explain

report_explain_on_windows = On Windows:
report_explain_finding_codes = Finding codes
report_explain_complaints = Complaints of compilers and other programs
report_explain_terms = Words
report_explain_opencl_errors = OpenCL errors

## The ranking of runtimes

# $subject is a GPU's name, or the CPU.
report_advice_heading = Runtimes for { $subject } on { $system }
report_advice_choice = { $name } (--runtime { $id }): { $why }
report_advice_choice_cpu_only = { $name } (--runtime { $id }, CPU only): { $why }
report_advice_choice_recommended = { $name } (--runtime { $id }, recommended): { $why }
report_advice_choice_recommended_cpu_only = { $name } (--runtime { $id }, recommended, CPU only): { $why }
report_advice_ruled_out = Not { $runtime }: { $why }

## A plan

report_plan_runtime_for_cpu = { $runtime } for the CPU
report_plan_runtime_for_gpu = { $runtime } for { $gpu }
report_plan_runtime_for_gpus = { $runtime } for { $gpu } and { $count } more
# $subject is a GPU's name, or the CPU.
report_plan_runtime_with_reason = { $runtime } for { $subject }: { $why }
report_plan_why = why:
report_plan_heading = Plan
report_plan_rights_for_receipt = (keeping a receipt for undo needs administrator rights)
report_plan_rights_for_registry = (changing the registry needs administrator rights)
report_plan_rights_of_root = (every step runs as root)
report_plan_proprietary = { $name } is proprietary: its source is closed, and its maker's licence applies.
report_plan_replaces = NVIDIA's driver replaces nouveau, the open driver that runs this GPU now.
report_plan_caution = Take care:
report_plan_secure_boot = Secure Boot is on.
# $enrolment says what to do at the next boot.
report_plan_secure_boot_why = It loads only kernel drivers that are signed with a key it knows, so this machine's own key must be enrolled once: { $enrolment }.
report_plan_black_screen = If the screen stays black after the reboot:
# $program is "cldoctor", or its path.
report_plan_black_screen_remedy = press Ctrl+Alt+F3 for a text console (or choose recovery mode in the boot menu), log in, run "sudo { $program } undo", and reboot.
report_plan_needs_reboot = Afterwards a reboot is needed.
report_plan_needs_login = Afterwards you must log out and in again.
report_plan_not_planned = Not planned:

report_step_needs_consent = needs consent:
report_step_download = download { $url }
report_step_key = key { $fingerprints }
# Joins the fingerprints of a list; $earlier is all of those before $last.
report_step_either_key = { $earlier } or { $last }
report_step_write = write { $path }
report_step_write_private = write { $path }, readable by root only
report_step_provisional = Provisional: its full effect is known only with fresh package lists. It is simulated then, and stops if it needs more consent.
report_step_installs = { $count ->
    [one] Installs { $count } package in all.
   *[other] Installs { $count } packages in all.
}
report_size = { $download } to download, and { $disk } on disk
report_size_of_download = { $download } to download
# $size is one of the two messages above.
report_step_size = That is { $size }.
report_step_upgrades = Upgrades { $packages }; undo cannot take that back.
# A label before a list of packages.
report_step_removes = Removes
report_step_irreversible = Undo cannot take that back:
report_step_irreversible_why = no configured source has { $packages }.

## A plan as a shell script

report_script_usage = Made by cldoctor fix --dry-run. Run it as root, then run cldoctor check.
report_script_no_receipt = It keeps no receipt, so cldoctor undo cannot take it back.
report_script_by_hand = This script cannot do the following, so do it by hand: { $step }
report_script_has_secret = "{ $step }" repeats a password or a private address, which no script shows. Run cldoctor fix.
report_script_would_ask = cldoctor would ask for { $flag }
report_script_not_planned = Not planned: { $obstacle }
report_script_needs_root = Run this script as root.
report_script_needs_program = Install { $program } first.
report_script_wrong_key = { $url } does not hold the pinned key

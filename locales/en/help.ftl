### The text of --help and of the man page.

help_about = Finds out why OpenCL does not work, installs the right driver, and proves it with a kernel
help_long_about =
    Finds out why OpenCL does not work, installs the right driver, and proves it with a kernel.

    With no command, on a terminal, it guides you through all of that and asks before it changes anything. Elsewhere it runs `check`.
help_exit_statuses =
    Exit status:
      0    ready, or done
      1    not ready; a declined or failed repair; a kernel that does not build
      2    wrong usage, unusable input, or cldoctor's own failure
      3    repaired, but a reboot or a new login must come first
      130  interrupted
help_common_options = Common options

help_global_verbose = Show more detail
help_global_timeout = The time that each stage of a probe may take; a whole check ends within five times that
help_global_db = A folder of TOML files that add to or replace entries of the built-in database
help_command_check = Diagnose and judge; needs no root or network, and changes no configuration
help_command_fix = Plan repairs, apply them on consent, and check again
help_command_undo = Take back the latest fix that changed something
help_command_recommend = Rank the runtimes for this machine's GPUs, or for any GPU on any system
help_command_devices = List platforms and devices, with their indices and limits
help_command_build = Compile your kernel on each device, and say whether it or the installation is at fault
help_command_health = Test each device's memory, arithmetic and bus, and measure its speed
help_command_compare = Sum up many machines' JSON reports, and name the odd ones out
help_command_explain = Explain an error, a finding code or one of OpenCL's words
help_command_capture = Write everything observed as JSON, for a bug report
help_command_generate = Print the man page, shell completions or a JSON Schema
help_command_verify_db = For maintainers: fetch every address in the database and check its pin
help_view_app = Judge for this application, program or start script, without running it
help_view_user = Judge as this user, with a clean environment; needs root
help_view_service = Judge with this systemd service's user, variables and sandbox; needs root
help_view_container = Judge inside this running Docker or Podman container
help_scope_require = What must work for the machine to be ready [default: auto]
help_scope_gpu = Only this GPU: a PCI address, a PCI id or a name
help_scope_vendor = A device of this vendor must work; may be repeated
help_scope_image = Ignore this machine's hardware, and deal only with what an image for --vendor must hold
help_scope_from = Replay a capture instead of looking at this machine; - is standard input
help_check_min_devices = At least this many distinct physical devices must work
help_check_min_opencl = The lowest OpenCL version that counts, such as 1.2
help_check_min_memory = The least device memory that counts, such as 8G, "8 GiB" or 8192M
help_check_extension = An extension that a device must have; may be repeated
help_check_deny = Count warnings as reasons for "not ready"
help_check_wait = Check again until ready, for at most this long, for a GPU that is still starting
help_check_format = The form of the report
help_check_output = Write that form to a file, and the text report to standard output
help_fix_dry_run = Print the plan; needs no root, and changes and downloads nothing
help_fix_yes = Ask nothing; steps that need --allow are still refused without it
help_fix_allow = Consent to these kinds of step
help_fix_runtime = Install this runtime instead of the recommended one: pocl, rusticl, rocm, nvidia, intel-neo...
help_fix_format = The form of the plan or the final report; sh needs --dry-run
help_undo_fix = The fix to take back, as --list numbers them [default: the latest]
help_undo_list = List the fixes made on this machine
help_undo_dry_run = Print what would be done
help_undo_yes = Ask nothing
help_recommend_gpu = A PCI id (10de:2684), a line of `lspci -nn` or a name ("gtx 1060"); may be repeated
help_recommend_app = Leave out the runtimes that this application refuses
help_recommend_os = Another system, such as ubuntu:24.04, arch or windows
help_recommend_arch = That system's CPU architecture [default: this machine's]
help_recommend_format = The form of the answer
help_devices_format = The form of the list
help_build_file = The kernel's source; - is standard input
help_build_options = Passed to clBuildProgram, such as "-D N=4 -cl-std=CL2.0"
help_build_device = Only this device, as `cldoctor devices` numbers them
help_build_format = The form of the result
help_explain_topic = An error as it was printed, its number or name, a finding code, a word such as ICD, or - for standard input. With none, the list
help_explain_format = The form of the answer
help_capture_output = Write to this file instead of standard output

help_require_auto = Every discrete GPU; with none, an integrated one; with none, any device
help_require_gpu = At least one GPU
help_require_all_gpus = Every GPU, and at least one
help_require_any = Any device, the CPU included

## Values that a flag cannot take

args_not_a_floor = write a plain number, such as 2500 or 12.5, without its unit
args_not_seconds = write a number of seconds, up to 86400
args_zero_timeout = it must be more than 0
args_not_a_device_index = write platform:device, such as 0:1

## health and compare

help_report_quiet = Print one line in the place of the text report
help_report_label = A name for this machine, in the JSON and the metrics
help_health_device = Test only this device, by the index that "cldoctor devices" shows
help_health_gpu = Test only this GPU
help_health_duration = Repeat the tests for at least this long on each device
help_health_min_memory = Fail below this memory bandwidth, in GB/s
help_health_min_fp32 = Fail below this speed in single precision, in GFLOPS
help_health_min_fp64 = Fail below this speed in double precision, in GFLOPS
help_health_min_transfer = Fail below this speed of pinned transfers, in GB/s
help_health_format = The form of the report
help_compare_files = Reports of "check --format json" or "health --format json", or folders of them

## Languages

help_global_lang = The language of text for people: { $tags }. By default, the system's
args_unknown_language = cldoctor has these languages: { $tags }

## A first program

help_scope_dev = Also require that a C program which uses OpenCL compiles and links
help_command_example = Write a first OpenCL program that runs on this machine
help_example_folder = The folder to write it in. Nothing there is overwritten
help_example_python = Write it in Python, for PyOpenCL, instead of in C
help_build_global = Say whether this global size is valid, such as 1024 or 1920x1080
help_build_local = Say whether this work-group size is valid, such as 64 or 16x16
help_build_kernel = List only this kernel, and judge the sizes for it alone
args_not_sizes = write one to three numbers above 0, such as 1024 or 16x16

no_devices_only_mesa = { $runtime } lists no device for it, though Mesa does
no_devices_only_mesa_remedy = to find out why, check with that runtime alone

no_devices_conflict = { $runtime } lists no device when it is loaded beside { $others }
no_devices_conflict_evidence = registered alone, it lists the device
no_devices_conflict_remedy = disable the runtime that you do not need, by adding ".disabled" to the name of its ICD file

## $settings is like "RUSTICL_ENABLE=iris".

no_devices_not_enabled = { $runtime } shows this device only when { $settings } is set
no_devices_current_value = { $name } is now { $value }
no_devices_not_enabled_evidence = with that setting, the device is listed
no_devices_set_in_unit = a service does not log in, so add Environment={ $settings } to its unit
no_devices_set_for_logins = set it for every login; for this shell alone, use the line below
no_devices_log_in_again = log out and in again, since it is set for new logins; or set it in this shell

##

no_devices_cache = PoCL cannot use its cache folder { $folder }, and does not work without one
no_devices_cache_remedy = give PoCL a folder that this user may write to, on a disk that has room and lets programs run

no_devices_small_bar = Resizable BAR is off, and Intel's runtime needs it on the xe kernel driver
no_devices_small_bar_evidence = the GPU's largest memory window is { $size }
no_devices_small_bar_remedy = turn on Resizable BAR and Above 4G Decoding in the firmware settings

no_devices_check_from_outside = run "cldoctor check --app NAME" in a terminal outside it, which gives the line that lets the application use the GPU
no_devices_sandbox = this process runs in a { $sandbox } sandbox, which hides the system's runtimes and devices

no_devices_too_old_for_kernel = { $runtime }: this version is too old for the running kernel
no_devices_workaround_evidence = with the settings below, the GPU is listed
no_devices_workaround_remedy = install version { $version } or later; until then, set these
no_devices_known_fault = this is a known fault ({ $source })
no_devices_running_kernel = Linux { $kernel } is running

no_devices_unknown_for_gpu = { $runtimes } finds no device for { $gpu }, and the cause is unknown
no_devices_unknown_for_machine = { $runtimes } finds no device for this machine, and the cause is unknown
# Adds one more name to the list in $runtimes above.
no_devices_runtime_list = { $runtimes } or { $next }
no_devices_platform_devices = { $count ->
    [one] the platform { $platform } has { $count } device
   *[other] the platform { $platform } has { $count } devices
}
no_devices_no_platform = { $library } offers no platform
no_devices_node_fails = opening { $path } fails: { $error }
no_devices_check_with_sudo = check again with sudo, which can read the kernel log
no_devices_try_another = try another runtime, or report it with the output of "cldoctor capture"

# The quoted title and the choices are in English on every machine.
nvidia_enrolment_steps = at the next boot a blue "MOK management" screen appears for ten seconds: press a key, choose Enroll MOK, Continue and Yes, type the one-time password, and choose Reboot
# $requirement is a range of versions.
nvidia_module_unsupported = NVIDIA's kernel driver { $version } does not support this GPU, which needs { $requirement }
nvidia_module_never_built = NVIDIA's kernel driver { $version } is installed, but was never built for Linux { $kernel }
nvidia_module_not_installed = NVIDIA's kernel driver is not installed
nvidia_secure_boot_is_on = Secure Boot is on
nvidia_key_queued = the key that signed NVIDIA's kernel driver is waiting to be enrolled
# $steps is nvidia_enrolment_steps.
nvidia_reboot_to_enrol = reboot; { $steps }
nvidia_key_not_enrolled = Secure Boot refuses NVIDIA's kernel driver, because its key was never enrolled or the enrolment screen was missed
# $steps is nvidia_enrolment_steps.
nvidia_queue_key = queue the key for enrolment and reboot; { $steps }. If cldoctor installed it, "sudo { $program } undo" and a reboot bring the earlier kernel driver back instead
nvidia_key_probably_not_enrolled = Secure Boot most likely refuses NVIDIA's kernel driver, because its key was never enrolled or the enrolment screen was missed
nvidia_only_root_sees_key = only root can read the key; "sudo { $program } check" tells for certain
nvidia_no_fabric_manager = this board joins its GPUs with NVSwitch chips, and they compute nothing without NVIDIA's Fabric Manager
nvidia_install_fabric_manager = install Fabric Manager in the kernel driver's exact version, and enable its service
nvidia_module_awaits_boot = NVIDIA's kernel driver is installed, and takes over at the next boot
nvidia_reboot = reboot
nvidia_module_for_other_kernel = NVIDIA's kernel driver is built for Linux { $next }, but Linux { $running } is running
nvidia_boot_other_kernel = choose { $next } in the boot menu, or install the headers of { $running } so that it gets the kernel driver too
# $other is another kernel driver, such as nouveau.
nvidia_other_took_gpu = NVIDIA's kernel driver is installed, but { $other } took the GPU first
nvidia_blacklist_other = blacklist { $other }, rebuild the initramfs, and reboot
nvidia_module_not_loaded = NVIDIA's kernel driver is installed, but not loaded
nvidia_secure_boot_may_refuse = Secure Boot is on, and may have refused it
nvidia_load_module = load it; if that fails, its message says why
nvidia_versions_differ = NVIDIA's running kernel driver is version { $module_version }, but its OpenCL library is { $library_version }
nvidia_remove_libraries_from_image = remove the libraries of NVIDIA's graphics driver from the image; the Container Toolkit brings the host's own
nvidia_reboot_after_update = reboot: the kernel driver was updated, and the old one is still running
nvidia_upgrade_all_packages = upgrade all NVIDIA packages to one version, and reboot
nvidia_uvm_cannot_be_opened = { $node } cannot be opened, as happens after a suspend: { $error }
nvidia_reload_uvm = close the programs that use the GPU and reload the module, or reboot
nvidia_nodes_missing = { $count ->
    [one] { $nodes } does not exist, and NVIDIA's OpenCL finds no GPU without it
   *[other] { $nodes } do not exist, and NVIDIA's OpenCL finds no GPU without them
}
nvidia_uvm_made_by_check = { $node } did not exist before this check, so after each boot OpenCL fails until root has used it
nvidia_uvm_not_loaded = the nvidia_uvm module is not loaded
nvidia_modprobe_not_installed = nvidia-modprobe, which would create the node, is not installed
nvidia_modprobe_not_setuid = nvidia-modprobe, which would create the node, is not setuid root
nvidia_create_uvm_at_boot = load nvidia-uvm and create NVIDIA's nodes, now and at every boot
nvidia_partitioned = { $gpu } is split up by MIG, and a program gets at most one instance of one such GPU
nvidia_mig_is_enabled = nvidia-smi says that its MIG mode is enabled
nvidia_choose_instance = list the instances, and name one in CUDA_VISIBLE_DEVICES; if there are none, have the administrator create some or turn MIG off

## A node is missing

access_node_missing = { $path }, through which the runtime reaches the GPU, does not exist
access_node_does_not_exist = { $path } does not exist
access_pass_into_container = pass it into the container with: { $flags }
access_use_kernel_with_kfd = ROCm needs a kernel built with KFD: use the distribution's own kernel, or Mesa's Rusticl instead
access_turn_off_private_devices = this service has a /dev of its own: set PrivateDevices=no in its unit
access_make_dev_visible = in a service, turn off PrivateDevices=; in a chroot, mount /dev; otherwise reboot

## A policy closes it

access_confined = a security policy keeps this process from opening { $path }, though its permissions allow it
access_selinux_enforcing = SELinux is enforcing
access_let_containers_use_devices = on the host, let containers use devices
access_look_up_denial = look up the denial, and allow it in the policy
access_pass_as_device = pass it in as a device, not as a volume: { $flags }
access_allow_in_unit_or_profile = allow it in the service's unit (DeviceAllow=) or in its AppArmor profile

## Its permissions close it

access_denied = { $user } is not allowed to open { $path }
access_denied_to_nameless_user = this user is not allowed to open { $path }
access_only_in_local_login = { $path } is open to this user only in a local login, so OpenCL will fail over SSH and in services
access_mode_and_group = { $path } has mode { $mode } and belongs to group { $group }
access_change_nvidia_options = remove the NVreg_DeviceFileMode option from /etc/modprobe.d, or give NVreg_DeviceFileGID a group that the user is in; then reboot
access_log_in_again = log out and in again: the user is in that group, but this login began before that
access_join_group = join the group { $groups }, then log in again
access_share_and_join_group = give the node to the group render with a udev rule, join the group { $groups }, then log in again

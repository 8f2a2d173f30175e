## A service. $reasons joins some of the four clauses below it.

service_blocked = OpenCL does not work in { $unit }, because { $reasons }
service_has_directive = it has { $directive }
service_lacks_group = its user is not in the group { $group }
service_lacks_variable = it does not set { $assignment }
service_lacks_cache = its user has no home in which the runtime could keep compiled kernels
service_works_without = { $count ->
    [one] with only that changed, the smoke kernel ran
   *[other] with only those changed, the smoke kernel ran
}
service_add_drop_in = give it this drop-in, with which the smoke kernel ran too, and restart it
service_edit_unit = change that in the service's unit (Environment=, SupplementaryGroups=, CacheDirectory= or its limits), and restart it
service_runs_old_settings = { $unit } was started before its unit last changed, and still runs as it was then
service_restart = restart it

## A Flatpak or a snap. $sandbox is one of those two words.

sandbox_flatpak_hides_node = the Flatpak { $id } is not allowed to see { $path }
sandbox_flatpak_lacks = the Flatpak { $id } cannot use OpenCL without { $options }
sandbox_works_with_it = with that, the smoke kernel ran in its sandbox
sandbox_allow_and_restart = allow it, and then start the application again
sandbox_no_nvidia_extension = Flatpak keeps its own copy of NVIDIA's runtime, and has none that matches the loaded kernel driver
sandbox_no_mesa_extension = Flatpak keeps its own copy of Mesa's runtime, and that is not installed
sandbox_install_extension = install it, and then start the application again
sandbox_snap_not_connected = the snap { $name } may not use the GPU, since its opengl interface is not connected
sandbox_snap_without_plug = the snap { $name } may not use the GPU, since it does not ask for the opengl interface
sandbox_no_runtime = the { $sandbox } has no working runtime for { $subject }, and cannot see those of the system
sandbox_use_another_package = only its packager can change that; install the application in another way than as a { $sandbox }
sandbox_update_or_leave = update the { $sandbox } and what it builds on; if that does not help, install the application in another way
sandbox_snap_takes_hosts_nvidia = snapd hands the system's NVIDIA runtime in, so see that "cldoctor check" is ready and that nvidia.icd holds the bare name libnvidia-opencl.so.1; if both hold, install the application in another way
sandbox_node_missing_outside = { $path } does not exist, outside the sandbox either
sandbox_node_closed_outside = this user may not open { $path }, outside the sandbox either
sandbox_mend_outside_first = get the GPU working outside the sandbox first

## A running container. $summary is a remedy.

container_make_again = make the container { $name } again, with these flags added to its own
container_install_toolkit_first = install NVIDIA's Container Toolkit on the host, and then { $summary }
container_change_image = in the container's image, { $summary }

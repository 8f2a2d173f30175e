## build: each kernel

kernels_heading = kernel { $name }
kernels_group = work-group: up to { $limit } items (the device allows { $device })
kernels_required = required work-group size: { $required }
kernels_local_memory = local memory: { $needed } (the device has { $available })
kernels_private_memory = private memory for each item: { $needed }
kernels_not_listed = this runtime does not list the kernels, so their limits are not known
kernels_none = the file has no kernel. A function that a program can launch starts with __kernel void
kernels_no_such_kernel = the file has no kernel { $name }, only these: { $names }
kernels_host_code = This is a program that calls OpenCL, and not a kernel:
kernels_host_code_why = give "cldoctor build" only the file with the __kernel functions. A C or C++ program is built by a compiler: "cldoctor check --dev" says whether that can work, and "cldoctor example hello" shows how.

## build: launching

kernels_never_launches = it can never be launched on this device: { $why }
kernels_too_much_local_memory = it needs { $needed } of local memory, and the device has { $available }
kernels_required_size_too_large = it requires the work-group size { $required }, but { $why }
kernels_sizes_valid = the sizes are valid
kernels_sizes_invalid = the sizes are not valid: { $why }
kernels_requires_size = the kernel requires the local size { $required }
kernels_group_too_large = a group of { $items } items is over the limit of { $limit }
kernels_dimension_too_large = the size { $size } in dimension { $dimension } is over the device's limit of { $limit }
kernels_uneven = the global size { $global } is not a multiple of the local size { $local }
kernels_dimensions_differ = --global { $global } and --local { $local } must have the same number of dimensions
kernels_beyond_promise = NVIDIA's runtime promises only { $limit } items in a group. More work, unless the kernel needs many registers: its launch then fails with -5.
kernels_suggestion = valid: { $sizes }
kernels_guard_extra_items = With a larger global size, the kernel must skip the extra work-items.

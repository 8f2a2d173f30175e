## The sentence after "Ready:" or "Not ready:"

verdict_gpus_ran = { $count ->
    [one] { $name } ran the smoke kernel
   *[other] { $count } GPUs ran the smoke kernel
}
verdict_gpus_did_not_run = { $count ->
    [one] { $name } did not run the smoke kernel
   *[other] { $count } GPUs did not run the smoke kernel
}
verdict_cpu_ran = CPU only. { $name } ran the smoke kernel
verdict_cpu_ran_without_gpu = CPU only, since { $gpu } was not passed into this container. { $name } ran the smoke kernel
verdict_only_through_pack = { $name } works only through Microsoft's compatibility pack, which programs such as darktable refuse
verdict_programs_fail_at_exit = the smoke kernel ran, but programs that use OpenCL fail as they end
verdict_some_cpu_ran = CPU only. A device ran the smoke kernel
verdict_no_device_ran = no device ran the smoke kernel
verdict_not_tested = not tested
verdict_no_usable_gpu = wanted a working GPU; found none that OpenCL could use
verdict_program_cannot_start = the program cannot start OpenCL
verdict_cannot_build = OpenCL works, but a C program that uses it cannot be built
verdict_image_complete = the image has what OpenCL needs; no kernel ran on a GPU
verdict_image_complete_and_cpu_ran = the image has what OpenCL needs; the CPU ran the smoke kernel, but no kernel ran on a GPU
verdict_image_incomplete = the image lacks some of what OpenCL needs; no kernel ran on a GPU
verdict_image_incomplete_and_cpu_ran = the image lacks some of what OpenCL needs; the CPU ran the smoke kernel, but no kernel ran on a GPU

## Requirements

verdict_subject = requirement
verdict_subject_and_more = { $name } and { $count } more
verdict_wanted_no_warnings = wanted no warnings; found { $codes }
verdict_no_such_gpu = --gpu { $typed } matches no GPU; this machine has { $gpus }
verdict_no_gpu_to_match = --gpu { $typed } matches no GPU; this machine has none
size_needs_a_unit = write a size with its unit, such as 8G, "8 GiB" or 8192M
size_too_large = no device has that much memory

## $devices lists the working devices. $minimums lists extensions and the shortfall_minimum messages.

shortfall_gpu = wanted a working { $vendor } GPU; found { $devices }
shortfall_gpu_with = wanted a working { $vendor } GPU with { $minimums }; found { $devices }
shortfall_cpu = wanted a working CPU device; found { $devices }
shortfall_cpu_with = wanted a working CPU device with { $minimums }; found { $devices }
shortfall_device_with = wanted a working device with { $minimums }; found { $devices }
shortfall_every_gpu_with = wanted every GPU with { $minimums }; found { $devices }
shortfall_too_few = { $count ->
    [one] wanted { $count } working device; found { $found_count }
   *[other] wanted { $count } working devices; found { $found_count }
}
shortfall_too_few_with = { $count ->
    [one] wanted { $count } working device with { $minimums }; found { $found_count }
   *[other] wanted { $count } working devices with { $minimums }; found { $found_count }
}
shortfall_working_here = working here: { $devices }
shortfall_no_devices = none
shortfall_minimum_opencl = OpenCL { $version } or later
shortfall_minimum_memory = at least { $size } of memory
shortfall_and = { $first } and { $second }

# $lacks lists some of the five messages below.
shortfall_device_that_lacks = { $name } ({ $lacks })
shortfall_has_opencl = it has OpenCL { $version }
shortfall_reports_no_opencl = it reports no OpenCL version
shortfall_has_memory = it has { $size }
shortfall_reports_no_memory = it reports no memory size
shortfall_lacks_extension = it lacks { $extension }

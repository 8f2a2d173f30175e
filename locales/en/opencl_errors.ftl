### What each OpenCL error means, in the form of codes.ftl.

opencl_error_cl_success = the call succeeded
    .causes = This is no error.
    .next = If results are wrong all the same, run `cldoctor check`.

opencl_error_cl_device_not_found = the platform has no device of the type asked for
    .causes = The program asks the first platform for a GPU while the GPU is on another; or the runtime cannot open the GPU, does not support it, or is masked by a variable.
    .next = See the platforms with `cldoctor devices`. If the GPU is missing there, run `cldoctor check`.

opencl_error_cl_device_not_available = the device is listed but cannot be used now
    .causes = Another process holds it in exclusive mode, or the runtime lost the device.
    .next = Close other programs that use the GPU, then run `cldoctor check`.

opencl_error_cl_compiler_not_available = the runtime has no kernel compiler
    .causes = The compiler's libraries are not installed, or the device takes only prebuilt binaries.
    .next = Run `cldoctor check`.

opencl_error_cl_mem_object_allocation_failure = the device ran out of memory for a buffer or image
    .causes = Memory is allocated at first use, so the error can come from a later call. Buffers are too large, leak, or share the GPU with other programs.
    .next = Compare the sizes with the memory limits in `cldoctor devices --verbose`, and release what is no longer needed.

opencl_error_cl_out_of_resources = the device could not carry out the work
    .causes = Most often a kernel read or wrote out of bounds, and the next call reports it. Otherwise it needs too many registers or too much local memory, or ran so long that the display's watchdog ended it.
    .next = Check the kernel's indices, which Oclgrind can do for you. Then try a smaller work-group and shorter launches; `cldoctor build FILE` shows the kernel's limits.

opencl_error_cl_out_of_host_memory = the runtime could not get memory or start up
    .causes = Events or other objects leak. When a context, queue or build fails at once, the runtime is usually broken, mismatched or confined instead.
    .next = If it fails at start-up, run `cldoctor check`. Otherwise release every object, events included.

opencl_error_cl_profiling_info_not_available = the event has no timing
    .causes = The queue was made without profiling, the command has not finished, or it is a user event.
    .next = Create the queue with CL_QUEUE_PROFILING_ENABLE, and wait for the event first.

opencl_error_cl_mem_copy_overlap = the source and target of a copy overlap
    .causes = Both regions lie in one buffer, or in sub-buffers of one.
    .next = Copy through a second buffer.

opencl_error_cl_image_format_mismatch = the two images differ in format
    .causes = A copy between images needs the same channel order and type.
    .next = Give both one format, or convert in a kernel.

opencl_error_cl_image_format_not_supported = the device does not support this image format
    .causes = Three-channel formats are rarely supported.
    .next = Pick a format from clGetSupportedImageFormats; CL_RGBA is the safest.

opencl_error_cl_build_program_failure = clBuildProgram could not compile the kernel
    .causes = If one kernel fails, its source has an error, uses a feature that the device lacks (double, a newer OpenCL C), or misses an include path. If every kernel fails, even samples, the runtime's compiler is incomplete or does not fit the GPU.
    .next = Run `cldoctor build FILE`: it shows the compiler's log and says whether the kernel or the installation is at fault.

opencl_error_cl_map_failure = the buffer could not be mapped into the program's memory
    .causes = The region is too large for the address space or for pinned memory.
    .next = Map a smaller region, and unmap earlier ones.

opencl_error_cl_misaligned_sub_buffer_offset = the sub-buffer's offset is not aligned
    .causes = The offset must be a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN, which is given in bits.
    .next = Round the offset to that alignment.

opencl_error_cl_exec_status_error_for_events_in_wait_list = a command that this one waited for failed
    .causes = An earlier kernel or transfer ended with an error.
    .next = Read CL_EVENT_COMMAND_EXECUTION_STATUS of each event to find the first failure.

opencl_error_cl_compile_program_failure = clCompileProgram could not compile the source
    .causes = The source has an error, or a header was not passed in.
    .next = Read the build log; `cldoctor build FILE` shows it.

opencl_error_cl_linker_not_available = the runtime has no linker
    .causes = The device does not support separate compiling and linking.
    .next = Build in one step with clBuildProgram.

opencl_error_cl_link_program_failure = clLinkProgram could not link the programs
    .causes = A function is undefined, or defined twice.
    .next = Read the build log of the program that clLinkProgram returned.

opencl_error_cl_device_partition_failed = the device could not be partitioned
    .causes = The scheme is supported, but the device cannot be divided that way.
    .next = Ask for fewer sub-devices.

opencl_error_cl_kernel_arg_info_not_available = the kernel's argument names were not kept
    .causes = It was built from a binary, or without the option that keeps them.
    .next = Build from source with -cl-kernel-arg-info.

opencl_error_cl_invalid_value = an argument of the call is not valid
    .causes = A pointer is null, a size is zero or too small, a region lies outside its buffer, flags contradict each other, or the query is newer than the runtime.
    .next = Compare each argument with the call's page in the OpenCL specification.

opencl_error_cl_invalid_device_type = the device type is not valid
    .causes = The value is not one of the CL_DEVICE_TYPE_ constants.
    .next = Pass CL_DEVICE_TYPE_GPU or CL_DEVICE_TYPE_ALL.

opencl_error_cl_invalid_platform = the platform is not valid
    .causes = The program passed no platform, or went on after clGetPlatformIDs found none.
    .next = Pass a platform from clGetPlatformIDs. If there is none, run `cldoctor check`.

opencl_error_cl_invalid_device = the device is not valid
    .causes = The device is null because creating it failed unnoticed, was released already, or belongs to another context or platform.
    .next = Check the error of the call that created the device, and how long it lives.

opencl_error_cl_invalid_context = the context is not valid
    .causes = The context is null because creating it failed unnoticed, was released already, or belongs to another context or platform.
    .next = Check the error of the call that created the context, and how long it lives.

opencl_error_cl_invalid_queue_properties = the device does not support these queue properties
    .causes = Out-of-order and on-device queues are optional.
    .next = Create the queue without them.

opencl_error_cl_invalid_command_queue = the command queue is not valid
    .causes = From clFinish it usually means that an earlier kernel crashed the context by going out of bounds. Otherwise the queue was released or never created.
    .next = Check the indices of the kernel that ran last.

opencl_error_cl_invalid_host_ptr = the host pointer does not fit the flags
    .causes = A pointer was given without CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, or one of those without a pointer.
    .next = Pass both or neither.

opencl_error_cl_invalid_mem_object = the buffer or image is not valid
    .causes = It is null or released, or clSetKernelArg was given the cl_mem itself instead of its address.
    .next = Check the error of the call that created it, and pass &buffer with sizeof(cl_mem).

opencl_error_cl_invalid_image_format_descriptor = the image format is not valid
    .causes = It is null, or its channel order and type do not go together.
    .next = Pick a format from clGetSupportedImageFormats.

opencl_error_cl_invalid_image_size = the image is too large, or has no size
    .causes = A dimension is zero or beyond the device's limit, or the pitch is wrong.
    .next = Compare it with CL_DEVICE_IMAGE2D_MAX_WIDTH and the other limits.

opencl_error_cl_invalid_sampler = the sampler is not valid
    .causes = The sampler is null because creating it failed unnoticed, was released already, or belongs to another context or platform.
    .next = Check the error of the call that created the sampler, and how long it lives.

opencl_error_cl_invalid_binary = the program binary does not fit the device
    .causes = It was cached for another GPU or runtime version. NVIDIA's runtime also reports this when its assembler rejects a kernel.
    .next = Delete the program's kernel cache, and build from source.

opencl_error_cl_invalid_build_options = the build options are not valid
    .causes = An option belongs to another vendor, asks for an OpenCL C version that the device lacks, or has a path with spaces.
    .next = Try them with `cldoctor build FILE --options "..."`.

opencl_error_cl_invalid_program = the program is not valid
    .causes = The program is null because creating it failed unnoticed, was released already, or belongs to another context or platform.
    .next = Check the error of the call that created the program, and how long it lives.

opencl_error_cl_invalid_program_executable = the program has not been built for this device
    .causes = clBuildProgram failed unnoticed, or was never called.
    .next = Check its result; `cldoctor build FILE` shows the log.

opencl_error_cl_invalid_kernel_name = the program has no kernel of that name
    .causes = The name is misspelt, the function lacks __kernel, an #if left it out, or the source file was read as empty.
    .next = List the names with CL_PROGRAM_KERNEL_NAMES.

opencl_error_cl_invalid_kernel_definition = the kernel differs between devices
    .causes = Its parameters are not the same on every device that the program was built for.
    .next = Build a separate program for each device.

opencl_error_cl_invalid_kernel = the kernel is not valid
    .causes = The kernel is null because creating it failed unnoticed, was released already, or belongs to another context or platform.
    .next = Check the error of the call that created the kernel, and how long it lives.

opencl_error_cl_invalid_arg_index = the kernel has no argument of that index
    .causes = Indices start at 0; the host code and the kernel have drifted apart.
    .next = Count the kernel's parameters.

opencl_error_cl_invalid_arg_value = the argument's value is not valid
    .causes = A __local parameter was given a pointer, or another kind was given none.
    .next = Pass a size and a null pointer for __local, and the value's address for the rest.

opencl_error_cl_invalid_arg_size = the argument's size does not match its parameter
    .causes = A size_t or double was passed for an int or float, or a buffer's length instead of sizeof(cl_mem).
    .next = Use the cl_ types on the host, with sizeof of that type.

opencl_error_cl_invalid_kernel_args = not every kernel argument is set
    .causes = A clSetKernelArg call is missing, or failed unnoticed.
    .next = Check the result of each one.

opencl_error_cl_invalid_work_dimension = the number of dimensions is not valid
    .causes = It must be from 1 to 3.
    .next = Correct work_dim.

opencl_error_cl_invalid_work_group_size = the work-group size is not valid
    .causes = The product of the local sizes exceeds the limit of the device or of this kernel, or the global size is not a multiple of the local size.
    .next = `cldoctor build FILE --global N --local N` says which it is, and suggests valid sizes. Or pass no local size, and let the runtime choose.

opencl_error_cl_invalid_work_item_size = one dimension of the work-group is too large
    .causes = Each dimension has a limit of its own, often 64 for the third.
    .next = See the work-item sizes with `cldoctor devices --verbose`.

opencl_error_cl_invalid_global_offset = the global offset is not valid
    .causes = Offset plus size overflows, or the runtime is OpenCL 1.0, which takes no offset.
    .next = Pass no offset.

opencl_error_cl_invalid_event_wait_list = the list of events to wait for is not valid
    .causes = The count and the pointer disagree, or an event was released.
    .next = For no events, pass both 0 and a null pointer.

opencl_error_cl_invalid_event = the event is not valid
    .causes = The event is null because creating it failed unnoticed, was released already, or belongs to another context or platform.
    .next = Check the error of the call that created the event, and how long it lives.

opencl_error_cl_invalid_operation = the call is not allowed here
    .causes = The device lacks an optional feature such as images or shared virtual memory, or the object is in the wrong state.
    .next = See what the device supports with `cldoctor devices --verbose`.

opencl_error_cl_invalid_gl_object = the OpenGL object cannot be shared
    .causes = The OpenGL object is not valid, has a format that cannot be shared, or belongs to another GPU than the OpenCL context.
    .next = Create the context on the same GPU, with the sharing properties of that extension.

opencl_error_cl_invalid_buffer_size = the buffer's size is zero or too large
    .causes = One buffer may often take only a quarter of the device's memory.
    .next = See the largest allocation with `cldoctor devices --verbose`, and split the data.

opencl_error_cl_invalid_mip_level = the mipmap level is not valid
    .causes = The texture has no such level, or the runtime shares only level 0.
    .next = Use level 0.

opencl_error_cl_invalid_global_work_size = the global work size is not valid
    .causes = It is zero, null, or beyond the device's size_t.
    .next = Skip empty launches, and pass an array of size_t.

opencl_error_cl_invalid_property = a property is not valid
    .causes = It is unknown to the runtime or given twice, or the list lacks its final 0.
    .next = End the list with 0, and check that the extension is there.

opencl_error_cl_invalid_image_descriptor = the image descriptor is not valid
    .causes = Fields were left uninitialised, or a pitch was given without a host pointer.
    .next = Zero the structure before filling it in.

opencl_error_cl_invalid_compiler_options = the options of clCompileProgram are not valid
    .causes = An option belongs to another vendor, or to the linker.
    .next = Remove options one at a time.

opencl_error_cl_invalid_linker_options = the options of clLinkProgram are not valid
    .causes = An option belongs to the compiler.
    .next = Pass only linker options.

opencl_error_cl_invalid_device_partition_count = the partition counts are not valid
    .causes = They ask for more sub-devices or compute units than there are.
    .next = Compare them with CL_DEVICE_PARTITION_MAX_SUB_DEVICES.

opencl_error_cl_invalid_pipe_size = the pipe's size is not valid
    .causes = The packet size or count is zero, or the packet is too large.
    .next = Compare it with CL_DEVICE_PIPE_MAX_PACKET_SIZE.

opencl_error_cl_invalid_device_queue = the on-device queue is not valid
    .causes = The on-device queue is null because creating it failed unnoticed, was released already, or belongs to another context or platform.
    .next = Check the error of the call that created the on-device queue, and how long it lives.

opencl_error_cl_invalid_spec_id = the module has no such specialization constant
    .causes = The id does not occur in the SPIR-V module.
    .next = Look the id up in the module's SpecId decorations.

opencl_error_cl_max_size_restriction_exceeded = an argument is larger than the kernel allows
    .causes = It exceeds the size that the SPIR-V module declares for that parameter.
    .next = Pass less, or raise the MaxByteOffset decoration.

opencl_error_cl_invalid_gl_sharegroup_reference_khr = the OpenGL context cannot be shared
    .causes = No OpenGL context is current, or it runs on another GPU, as on hybrid laptops.
    .next = Make the context current first, and run both on one GPU.

opencl_error_cl_platform_not_found_khr = the loader found no OpenCL platform
    .causes = No runtime is installed, registered or loadable. Intel's and NVIDIA's runtimes also hide their whole platform when they cannot reach a GPU.
    .next = Run `cldoctor check`, which names the cause, or `cldoctor check --app PROGRAM` if only one program fails.

opencl_error_cl_invalid_d3d10_device_khr = the Direct3D 10 device cannot be shared
    .causes = The Direct3D 10 device is not valid, has a format that cannot be shared, or belongs to another GPU than the OpenCL context.
    .next = Create the context on the same GPU, with the sharing properties of that extension.

opencl_error_cl_invalid_d3d10_resource_khr = the Direct3D 10 resource cannot be shared
    .causes = The Direct3D 10 resource is not valid, has a format that cannot be shared, or belongs to another GPU than the OpenCL context.
    .next = Create the context on the same GPU, with the sharing properties of that extension.

opencl_error_cl_d3d10_resource_already_acquired_khr = the Direct3D 10 resource is already acquired by OpenCL
    .causes = The calls that acquire and release the shared object are not paired.
    .next = Acquire it once before the kernels that use it, and release it once after them.

opencl_error_cl_d3d10_resource_not_acquired_khr = the Direct3D 10 resource is not acquired by OpenCL
    .causes = The calls that acquire and release the shared object are not paired.
    .next = Acquire it once before the kernels that use it, and release it once after them.

opencl_error_cl_invalid_d3d11_device_khr = the Direct3D 11 device cannot be shared
    .causes = The Direct3D 11 device is not valid, has a format that cannot be shared, or belongs to another GPU than the OpenCL context.
    .next = Create the context on the same GPU, with the sharing properties of that extension.

opencl_error_cl_invalid_d3d11_resource_khr = the Direct3D 11 resource cannot be shared
    .causes = The Direct3D 11 resource is not valid, has a format that cannot be shared, or belongs to another GPU than the OpenCL context.
    .next = Create the context on the same GPU, with the sharing properties of that extension.

opencl_error_cl_d3d11_resource_already_acquired_khr = the Direct3D 11 resource is already acquired by OpenCL
    .causes = The calls that acquire and release the shared object are not paired.
    .next = Acquire it once before the kernels that use it, and release it once after them.

opencl_error_cl_d3d11_resource_not_acquired_khr = the Direct3D 11 resource is not acquired by OpenCL
    .causes = The calls that acquire and release the shared object are not paired.
    .next = Acquire it once before the kernels that use it, and release it once after them.

opencl_error_cl_invalid_dx9_media_adapter_khr = the DirectX 9 adapter cannot be shared
    .causes = The DirectX 9 adapter is not valid, has a format that cannot be shared, or belongs to another GPU than the OpenCL context.
    .next = Create the context on the same GPU, with the sharing properties of that extension.

opencl_error_cl_invalid_dx9_media_surface_khr = the DirectX 9 surface cannot be shared
    .causes = The DirectX 9 surface is not valid, has a format that cannot be shared, or belongs to another GPU than the OpenCL context.
    .next = Create the context on the same GPU, with the sharing properties of that extension.

opencl_error_cl_dx9_media_surface_already_acquired_khr = the DirectX 9 surface is already acquired by OpenCL
    .causes = The calls that acquire and release the shared object are not paired.
    .next = Acquire it once before the kernels that use it, and release it once after them.

opencl_error_cl_dx9_media_surface_not_acquired_khr = the DirectX 9 surface is not acquired by OpenCL
    .causes = The calls that acquire and release the shared object are not paired.
    .next = Acquire it once before the kernels that use it, and release it once after them.

opencl_error_cl_device_partition_failed_ext = the device could not be partitioned
    .causes = The request of cl_ext_device_fission does not fit the device's compute units.
    .next = Ask for fewer, or use clCreateSubDevices of OpenCL 1.2.

opencl_error_cl_invalid_partition_count_ext = the partition counts are not valid
    .causes = The request of cl_ext_device_fission does not fit the device's compute units.
    .next = Ask for fewer, or use clCreateSubDevices of OpenCL 1.2.

opencl_error_cl_invalid_partition_name_ext = a compute unit named in the partition is not valid
    .causes = The request of cl_ext_device_fission does not fit the device's compute units.
    .next = Ask for fewer, or use clCreateSubDevices of OpenCL 1.2.

opencl_error_cl_egl_resource_not_acquired_khr = the EGL image is not acquired by OpenCL
    .causes = The calls that acquire and release the shared object are not paired.
    .next = Acquire it once before the kernels that use it, and release it once after them.

opencl_error_cl_invalid_egl_object_khr = the EGL object cannot be shared
    .causes = The EGL object is not valid, has a format that cannot be shared, or belongs to another GPU than the OpenCL context.
    .next = Create the context on the same GPU, with the sharing properties of that extension.

opencl_error_cl_invalid_accelerator_intel = the accelerator is not valid
    .causes = The accelerator is null because creating it failed unnoticed, was released already, or belongs to another context or platform.
    .next = Check the error of the call that created the accelerator, and how long it lives.

opencl_error_cl_invalid_accelerator_type_intel = the accelerator type is not valid
    .causes = The request does not fit what this Intel GPU offers through cl_intel_accelerator.
    .next = See the device's extensions with `cldoctor devices --verbose`.

opencl_error_cl_invalid_accelerator_descriptor_intel = the accelerator's descriptor is not valid
    .causes = The request does not fit what this Intel GPU offers through cl_intel_accelerator.
    .next = See the device's extensions with `cldoctor devices --verbose`.

opencl_error_cl_accelerator_type_not_supported_intel = the device has no such accelerator
    .causes = The request does not fit what this Intel GPU offers through cl_intel_accelerator.
    .next = See the device's extensions with `cldoctor devices --verbose`.

opencl_error_cl_invalid_va_api_media_adapter_intel = the VA-API display cannot be shared
    .causes = The VA-API display is not valid, has a format that cannot be shared, or belongs to another GPU than the OpenCL context.
    .next = Create the context on the same GPU, with the sharing properties of that extension.

opencl_error_cl_invalid_va_api_media_surface_intel = the VA-API surface cannot be shared
    .causes = The VA-API surface is not valid, has a format that cannot be shared, or belongs to another GPU than the OpenCL context.
    .next = Create the context on the same GPU, with the sharing properties of that extension.

opencl_error_cl_va_api_media_surface_already_acquired_intel = the VA-API surface is already acquired by OpenCL
    .causes = The calls that acquire and release the shared object are not paired.
    .next = Acquire it once before the kernels that use it, and release it once after them.

opencl_error_cl_va_api_media_surface_not_acquired_intel = the VA-API surface is not acquired by OpenCL
    .causes = The calls that acquire and release the shared object are not paired.
    .next = Acquire it once before the kernels that use it, and release it once after them.

opencl_error_cl_command_terminated_itself_with_failure_arm = the kernel ended itself with a failure
    .causes = It used Arm's controlled kernel termination to report one.
    .next = Read the reason from the command's event.

opencl_error_cl_context_terminated_khr = the context was terminated
    .causes = clTerminateContextKHR was called on it.
    .next = Create a new context.

opencl_error_cl_cancelled_img = the command was cancelled
    .causes = clCancelCommandsIMG was called on it, or on a command that it waited for.
    .next = Enqueue it again.

opencl_error_cl_page_fault_img = the kernel touched memory that is not mapped
    .causes = It read or wrote out of bounds on an Imagination GPU.
    .next = Check the kernel's indices.

opencl_error_cl_safety_fault_img = a safety check of the GPU failed
    .causes = The safety mechanisms of an Imagination GPU found a fault while the command ran.
    .next = Discard the result, and run the command again.

opencl_error_cl_general_fault_img = the GPU faulted
    .causes = An Imagination GPU failed while the command ran.
    .next = Discard the result, and read the kernel log.

opencl_error_cl_ecc_unrecovered_img = the GPU's memory had an error that could not be corrected
    .causes = The hardware is faulty, too hot, or was disturbed.
    .next = Discard the result; if it recurs, replace the hardware.

opencl_error_cl_invalid_command_buffer_khr = the command buffer is not valid
    .causes = The command buffer is null because creating it failed unnoticed, was released already, or belongs to another context or platform.
    .next = Check the error of the call that created the command buffer, and how long it lives.

opencl_error_cl_invalid_sync_point_wait_list_khr = the list of sync points is not valid
    .causes = The count and the pointer disagree, or a sync point belongs to another command buffer.
    .next = For none, pass both 0 and a null pointer.

opencl_error_cl_incompatible_command_queue_khr = the queue does not fit the command buffer
    .causes = Its device or properties differ from those that the buffer was recorded for.
    .next = Use a queue made like the original one.

opencl_error_cl_invalid_mutable_command_khr = the mutable command is not valid
    .causes = The mutable command is null because creating it failed unnoticed, was released already, or belongs to another context or platform.
    .next = Check the error of the call that created the mutable command, and how long it lives.

opencl_error_cl_invalid_semaphore_khr = the semaphore is not valid
    .causes = The semaphore is null because creating it failed unnoticed, was released already, or belongs to another context or platform.
    .next = Check the error of the call that created the semaphore, and how long it lives.

opencl_error_nvidia_driver_error = NVIDIA's runtime failed (this number has no official name)
    .causes = After a kernel it means an illegal read or write. From a build it can mean that a part of the compiler cannot be loaded.
    .next = After a kernel, check its indices. From a build, run `cldoctor check`.

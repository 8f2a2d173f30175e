## check --dev: the rows

dev_no_temporary_folder = cannot use a temporary folder to try the compiler in
dev_heading = Building a C program
dev_row_compiler = C compiler
dev_row_headers = Headers
dev_row_link_library = Link library
dev_row_compiles = builds a program
dev_row_included = a program compiles with them
dev_row_linked = a program links with it
dev_row_finds_opencl = finds OpenCL
dev_row_found = found, but not tried: { $path }
dev_row_fails = a trial failed
dev_row_missing = not found
dev_sdk_in_visual_studio = In Visual Studio, under the project's properties, for the platform x64:
dev_sdk_with_cmake = With CMake:

## check --dev: the findings

dev_compiler_missing = no C compiler is installed
dev_chosen_compiler_missing = the variable CC names a compiler that does not exist
dev_compiler_fails = the C compiler { $path } cannot build even a program without OpenCL
dev_files_missing = a compiler does not find OpenCL's headers (CL/cl.h) or its link library
dev_headers_missing = a compiler does not find OpenCL's headers (CL/cl.h)
dev_link_library_missing = a compiler does not find OpenCL's link library
# $name is pkg-config or CMake.
dev_tool_missing = { $name }, which many projects are built with, is not installed or is incomplete
dev_tool_fails = { $name } does not find OpenCL, although a compiler does
dev_make_missing = CMake needs make, which is not installed
dev_mend_cc = unset the variable CC, or set it to a compiler that works
dev_install = install { $packages }
dev_install_somehow = install it the way this system installs software
dev_install_compiler_on_windows = install Visual Studio with "Desktop development with C++", or MinGW-w64
dev_install_sdk = unpack Khronos's OpenCL SDK from https://github.com/KhronosGroup/OpenCL-SDK/releases, and set the variable OpenCL_ROOT to its folder
dev_install_apples_tools = install Apple's command line tools
dev_point_tool = name OpenCL's folder in PKG_CONFIG_PATH for pkg-config, or in CMAKE_PREFIX_PATH for CMake

## example

example_cannot_write = cannot write { $path }
example_exists = { $path } exists already, and nothing is overwritten: name another folder
example_written = Wrote { $files } in { $folder }.
example_device = It runs on device { $index }, { $name }, which has just passed a test.
example_no_device = no device works yet, so the program cannot run. Run "cldoctor" first.
example_needs_tools = First install what building needs:
example_see_tools = Something that building needs is missing. To see what, run:
example_needs_pyopencl = It needs PyOpenCL: your system's package of it, or "pip install pyopencl" in a virtual environment.
example_run = To run it:
example_build = To build and run it:
example_build_with_cmake = Or, in that folder, with CMake:

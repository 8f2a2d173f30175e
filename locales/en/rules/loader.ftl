## Nothing could be tested

loader_musl_build = this cldoctor is built with musl, so it cannot load runtimes that are built for glibc
loader_use_glibc_build = use the glibc build of cldoctor
loader_static_build = this cldoctor is linked statically, so it cannot load any runtime
loader_build_dynamically = build it with -C target-feature=-crt-static
# $subject is a program's path, or "OpenCL".
loader_not_tested = { $subject } was not tested: { $why }

## The loader is missing or damaged

loader_subject = loader
loader_damaged = the OpenCL loader { $path } is damaged
loader_reinstall = reinstall the loader
loader_not_installed = the OpenCL loader, the library through which every program reaches OpenCL, is not installed
loader_named_wrongly = { $name } names a loader that does not exist
loader_development_name = the program asks for { $name }, a name that only the development package provides
loader_install = install the loader ({ $packages })
loader_install_by_hand = install the loader: { $hint }
loader_install_somehow = install the loader with the system's package manager
loader_install_development = install the development package ({ $packages })
loader_install_development_by_hand = install the development package: { $hint }
loader_install_development_somehow = install the development package with the system's package manager

## A program gets the wrong one

# $needed and $offered are versions.
loader_too_old = { $program } needs an OpenCL { $needed } loader, but gets { $path }, which ends at OpenCL { $offered }
loader_hides = it hides { $path }
loader_python_sees_less = the active Python environment has its own loader, which does not see { $devices }
loader_pythons_loader = its loader is { $path }
loader_find_out_why = find out why

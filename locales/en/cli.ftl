## The terminal

cli_terminal_error = error:
cli_terminal_warning = warning:
cli_terminal_cannot_print = cannot write to standard output
cli_terminal_cannot_save = cannot write { $path }
cli_terminal_cannot_read_answer = cannot read the answer

## What every command does

cli_not_on_path = cldoctor is not on your PATH. Where a command says cldoctor, type { $path }
cli_session_checking = Checking OpenCL
cli_session_asking_packages = Asking the package manager
cli_session_cannot_replay = cannot replay { $path }

## build

cli_build_cannot_read = cannot read { $file }
cli_build_file_is_empty = { $file } is empty
cli_build_file_is_binary = { $file } is not OpenCL C source: it holds binary data
cli_build_no_such_device = there is no device { $index }; "cldoctor devices" lists them
cli_build_hint_no_double = this device has no double precision: use float or another device, or with Rusticl try RUSTICL_FEATURES=fp64
cli_build_hint_timeout = the compiler had not finished, so the kernel may well be sound: allow more time with --timeout
cli_build_hint_headers = name the folder of your headers with --options "-I FOLDER"
cli_build_byte_order_mark = { $file } starts with a byte-order mark. Some compilers reject that, and all do once a program puts text before it: save it as plain UTF-8.
cli_build_utf16 = { $file } is saved as UTF-16, which OpenCL's compilers cannot read: save it as plain UTF-8.

## capture, check and explain

cli_capture_saved = Saved. Replay it anywhere with:
cli_check_cannot_write_summary = cannot write the step summary { $path }: { $error }
# $topic is what the user typed, in quotes.
cli_explain_unknown_topic = { $topic } holds no error, finding code or word that cldoctor knows; "cldoctor explain" lists them
cli_explain_guess = only a number was found. What follows holds if it came from an OpenCL call.
cli_explain_cannot_read = cannot read standard input
cli_explain_no_input_yet = nothing has come on standard input, so here is the list; "cldoctor explain -" waits for it

## The guided run on Windows

cli_windows_open_download_page = Open the graphics driver's download page in your browser?
cli_windows_no_browser = no browser could be started ({ $error }); go to { $page }
cli_windows_check_again = Install the graphics driver. Check again now?
cli_windows_press_enter = Press Enter to close this window.

## recommend

# "The first" is the runtime at the top of the ranking. The two messages after this one follow it, after a comma.
cli_recommend_unknown_app = --app { $typed }: cldoctor knows only what these need: { $ids }
cli_recommend_to_install = To install the first
cli_recommend_fix_would_run_here = "cldoctor fix" would run:
cli_recommend_fix_would_run_there = "cldoctor fix" would run there:
cli_recommend_installed_already = The first is installed already. "cldoctor check" shows whether it works.
cli_recommend_kernel_placeholder = { $placeholder } is what "uname -r" prints.

cli_typed_gpu_is_no_gpu = { $id } is "{ $name }", which is not a GPU; take the line of "lspci -nn" that says VGA, 3D or Display
# $typed is what the user typed, in quotes.
cli_typed_gpu_unknown = no GPU is known as { $typed }; give its PCI id instead, such as 10de:2684 ("lspci -nn" shows it)
# $count is at least 2. A list of ids follows.
cli_typed_gpu_ambiguous = { $typed } could be any of { $count } GPUs; give one of these ids ("lspci -nn" shows yours):
cli_typed_gpu_no_graphics = { $typed } is a processor without graphics; name the machine's graphics card instead, or give its PCI id ("lspci -nn" shows it)
cli_typed_gpu_unknown_product = cldoctor does not know which GPU is in { $typed }; give the whole model number, or the GPU's name or PCI id ("lspci -nn" shows it)
# These two stand for a GPU's name, after its vendor's. $chip is a code name, such as Alder Lake.
cli_typed_gpu_graphics_of = { $chip } graphics in { $typed }
cli_typed_gpu_nearest = { $product } (the nearest to { $typed })

## verify-db

cli_verify_db_nothing_to_verify = the overlay adds no download and no repository
cli_verify_db_ok = ok
cli_verify_db_failed = FAILED

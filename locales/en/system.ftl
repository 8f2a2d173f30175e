## Files

files_not_regular = it is not a regular file
# $limit is a size with its unit.
files_too_large = it is larger than the limit of { $limit }
files_too_many_entries = it has more than { $count } entries
files_ignored = { $path } was ignored: { $error }

## Programs

process_empty_command = empty command
process_not_installed = { $program } is not installed
process_output_unreadable = cannot read the output of { $program }
process_no_answer = { $program } gave no answer in { $seconds } s

## Ctrl-C

interrupt_notice = Interrupted.
interrupt_error = interrupted

## Downloads

download_not_built_in = cannot download { $url }: this cldoctor was built without the `download` feature
download_failed = cannot download { $url }
download_gave_up = gave up after { $count ->
    [one] { $count } attempt
   *[other] { $count } attempts
}
download_no_certificates = no usable system certificates; install the ca-certificates package
download_no_answer = no answer: { $cause }
# $status is such as "404 Not Found".
download_error_status = the server answered { $status }
download_cannot_write = cannot write { $path }
# $limit is a size with its unit.
download_too_large = it is larger than the limit of { $limit }
download_broke_off = the transfer broke off: { $cause }

## Users. $name comes in quotation marks.

user_unknown = there is no user { $name } on this machine
user_cannot_switch_on_windows = on Windows cldoctor cannot act as another user; sign in as { $name } and run it there

## The registry

no_registry_off_windows = only Windows has a registry

## An application's settings

settings_unreadable = cannot read { $path }
settings_unwritable = cannot change { $path }
settings_format_read_only = cldoctor does not change files of this kind
settings_no_end = it does not end with { $end }

## What an application makes of the devices. $name is the application's.

app_built_without_opencl = this build of { $name } has no OpenCL
app_no_sign_in = neither { $path } nor its libraries link to an OpenCL loader, or name one
# $setting is like NAME=value, or a flag.
app_vetoed = { $setting } switches OpenCL off in { $name }
app_settings_unreadable = the settings of { $name } were not checked, since { $path } cannot be read: { $why }
app_check_as_its_user = check as the user who runs it; if the file is damaged, mend it
# $why is a clause that calls the application "it".
app_refuses = { $name } will not use { $device } through { $runtime }: { $why }
app_refuses_runtime = { $name } will not use it, since { $why }
app_refuses_every_runtime = { $name } accepts none of the runtimes that can be had for it
app_install_accepted = install { $runtime }, which { $name } accepts
app_no_other_runtime = cldoctor has no other runtime for this GPU that { $name } would accept; a newer runtime, or another version of { $name }, may help
app_needs_a_gpu = give it a GPU that works; until then { $name } does without OpenCL

## Its settings. $key is a setting's name.

app_switched_off = { $name } does not use { $device } while its setting { $key } rules that out
app_its_settings = its settings file
app_setting_is = { $file } has { $key }={ $value }
app_setting_starts_off = { $key } is off unless { $file } says otherwise
app_switch_on_in_menu = switch it on in { $menu }; or close { $name }, and set { $key } to { $value } in { $file }
app_switch_on_in_file = close { $name }, and set { $key } to { $value } in { $file }
app_take_off_list = take its number out of { $key } in { $file }, and restart { $name }
app_ships_switched_off = { $name } uses it only once { $key } is switched on; "cldoctor check --app { $id }" says how

## Which device it takes. $circumstance is one of the first two.

app_left_to_itself = left to itself
app_as_told_by = with { $choice }
app_is_undecided = with several devices here, { $name } fails unless it is told which one to use
app_picks_nothing = { $circumstance }, { $name } finds no device to take
app_picks_unusable = { $circumstance }, { $name } takes { $device }, which does not work for it
app_picks_another = { $circumstance }, { $name } takes { $device }, and not { $wanted }

## The sentence after "Ready:"

app_verdict_accepts = { $name } accepts { $device }, which ran the smoke kernel
app_verdict_accepts_cpu = CPU only. { $name } accepts { $device }, which ran the smoke kernel
app_verdict_no_sign = { $summary }, but { $program } shows no sign of using OpenCL
app_verdict_outside_service = { $summary }; its service was not checked

## The end of the report

report_app_checked = Checked:
report_app_not_checked = Not checked:
report_app_libraries = the loader and the libraries that { $path } gets
report_app_script = the variables that { $path } sets
report_app_rules_lab = what { $name } asks of a device (compared with the running application)
report_app_rules_source = what { $name } asks of a device (read from its source code)
report_app_rules_second_hand = what { $name } asks of a device (as other projects report it)
report_app_settings = its settings in { $path }
report_app_default_settings = its default settings, since it has saved none
report_app_own_demands = what it asks of a device, its own settings, and libraries that it loads while it runs
report_app_packed = the libraries inside the AppImage (to check those, unpack it with --appimage-extract and name squashfs-root/AppRun)
report_app_arguments = the arguments that the script gives { $name }
report_app_version = its version (the rules of the newest were applied)
report_app_own_test = Its own test:
# $usage is a clause such as "start its command with".
report_app_line = For { $name } to use { $device }, { $usage }:

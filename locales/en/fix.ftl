## Labels, each in front of another message

fix_label_error = error:{" "}
fix_label_note = note:{" "}
fix_label_next = Next:{" "}
fix_label_remember = Remember:{" "}
fix_label_not_restored = Not restored:{" "}
fix_label_not_ready_yet = Not ready yet:{" "}
fix_label_secure_boot = Secure Boot:{" "}

## The command

fix_leaves_containers_alone = fix does not change a container, since that would be lost when it is made again. "cldoctor check --container NAME" says what to change in its flags or its image
fix_capture_needs_dry_run = --from needs --dry-run: a capture describes another machine
fix_script_needs_dry_run = --format sh needs --dry-run
fix_script_not_for_windows = --format sh is not for Windows; the text plan shows each command
fix_dry_run_ready = Nothing to do: the machine is ready.
fix_dry_run_cannot_help = There is nothing that cldoctor can change here.
fix_dry_run_done = This was a dry run: nothing was changed.
fix_uncovered_more = That is done, and it has uncovered more.
fix_untrusted_overlay = the overlay { $folder } does not belong to root alone, so it can advise but not decide what root installs.

## How a run ends

fix_nothing_to_do = Nothing to do.
fix_nothing_changed = Nothing was changed.
fix_nothing_more_changed = Nothing more was changed.
fix_lists_change_plan = The fresh package lists change the plan.
fix_next_other_recipe = run "cldoctor fix" again. It will offer another kernel driver: { $package }, with { $runtime }.
fix_try_again = Once the cause is mended, run "cldoctor fix" again.
fix_carry_on_or_undo = "cldoctor fix" carries on from here, and "cldoctor undo" goes back.
fix_earlier_steps_stand = The earlier steps of this run stand; "cldoctor undo" takes them back.
fix_earlier_steps_await_reboot = They take effect only after a reboot.
fix_earlier_steps_await_login = They take effect only after a new login.
# $instructions say how to enrol a key with Secure Boot.
fix_enrolment = { $instructions }.
fix_awaits_reboot = every step worked, but it takes effect only after a reboot.
fix_awaits_login = every step worked, but it takes effect only after a new login.
fix_next_restart_service = restart the service when that suits you: sudo systemctl restart { $unit }
fix_next_reboot = reboot, then run cldoctor again.
fix_next_login = log out and in again, then run cldoctor again.
fix_next_login_for_settings = log out and in again, so that your programs get the new settings.
fix_next_gpu_still_fails = a GPU that this run worked on still fails; see the warnings above.

## Consent

consent_no_terminal = There is no terminal to ask on: add --yes.
consent_needs_flags = This plan needs your explicit consent: add { $flags }
consent_ask_plan = Apply this plan?
consent_ask_signing_key = Have Secure Boot trust this machine's key for kernel drivers?
consent_ask_kernel_driver = Install a kernel driver? It also drives the display.
consent_ask_new_source = Trust the new package source shown above?
consent_ask_removal = Remove { $packages }?
consent_ask_final_removal = Remove { $packages }? Undo cannot take that back.
consent_lacking_for_kernel = with fresh package lists it turns out that this would install a kernel or a kernel driver; to accept that, add { $flag }
consent_lacking_for_removal = with fresh package lists it turns out that this would remove { $packages }; to accept that, add { $flag }
consent_lacking_for_final_removal = with fresh package lists it turns out that this would remove { $packages }, which undo could not take back; to accept that, add { $flag }
consent_lacking_for_kernel_and_removal = with fresh package lists it turns out that this would install a kernel or a kernel driver and remove { $packages }; to accept that, add { $flag }
consent_lacking_for_kernel_and_final_removal = with fresh package lists it turns out that this would install a kernel or a kernel driver and remove { $packages }, which undo could not take back; to accept that, add { $flag }

## Downloads

fetch_no_temporary_folder = cannot make a temporary folder for downloads
pins_wrong_checksum = { $url } has the SHA-256 checksum { $checksum } instead of the pinned { $pinned }, so it is not used
pins_not_pinned_as_key = { $url } is no key
pins_not_openpgp = { $url } is not an OpenPGP key
pins_wrong_key = { $url } holds the key { $fingerprint }, which is not the pinned one, so it is not used
openpgp_packet_cut_short = a packet is cut short
openpgp_unsupported_version = only version 4 keys are supported
openpgp_foreign_packet = it holds a packet of type { $tag }, which is no part of a public key
openpgp_no_key = it holds no key
openpgp_block_without_end = a key block has no end

## For a user who cannot become root

without_root_label_administrator = For an administrator:{" "}
without_root_administrator = the plan above. "cldoctor fix --dry-run --format sh" prints it as a script.
without_root_label_su = With root's password:{" "}
without_root_su = this command carries on from here.
without_root_label = Without root:{" "}
without_root_private_folder = register the runtimes in a folder of your own. Tried with such a folder, the smoke kernel passed.
without_root_own_setting = fix needs root only to keep its receipt. You can make this change yourself: the same command with "check" in the place of "fix" says how.
without_root_conda = in a conda environment, this runs kernels on the CPU:

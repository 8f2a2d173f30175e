## What the tests are doing. Each also follows "while".

health_compiling = compiling the tests
health_measuring_speed = measuring speed
health_testing_arithmetic = testing arithmetic
health_testing_transfers = testing transfers
health_testing_memory = testing memory

health_figure_memory = memory bandwidth
health_figure_fp32 = FP32 speed
health_figure_fp64 = FP64 speed
health_figure_to_device = transfers to it
health_figure_from_device = transfers from it
health_link = PCIe { $generation }.0 x{ $width }

## Findings. $name is a device's, and $subject a test's, such as "float exp".

health_memory_wrong = { $count ->
    [one] the memory of { $name } returned a wrong word
   *[other] the memory of { $name } returned { $count } wrong words
}
health_memory_aliased = the memory of { $name } has aliased addresses: some places return what was written to others
health_memory_places = { $count } wrong in all, among them at these offsets into what was tested: { $places }
health_memory_bits = { $bit_count ->
    [one] only bit { $bits } was ever wrong, as when one bit is stuck
   *[other] the wrong bits: { $bits }
}
health_memory_shrunk = only { $size } of the memory of { $name } could be tested, not { $wanted }
health_transfer_corrupt = data changes on its way between { $name } and the machine
health_wrong_result = { $name } computes wrongly ({ $subject })
health_inexact = on { $name }, { $subject } is less exact than OpenCL allows
health_wrong_of = { $subject }: { $wrong } of { $total } wrong
health_off_by = { $subject }: { $wrong } of { $total } off, by up to { $worst } units in the last place, where { $bound } are allowed
health_unfinished = the tests of { $name } ended while { $activity }: { $why }
health_counter_rose = the counter { $counter } of { $name } rose from { $before } to { $after } during the tests
health_counter_stands = the counter { $counter } of { $name } stands at { $after }

## Speed. $what is one of the health_figure messages.

health_below_floor = wanted { $wanted } for { $what }; { $name } reached { $measured }
health_not_offered = wanted { $wanted } for { $what }; { $name } does not offer that
health_below_nominal = { $name } reached only { $measured } for { $what }, of a nominal { $nominal }
health_slowed_down = { $name } slowed down during the tests, from { $first } to { $last }
health_throttled = { $name } had to lower its clock during the tests
health_link_degraded = the link of { $name } runs at { $link } under load, where it and its slot can do { $best }
health_cause_link = likely cause: its link runs at only { $link }
health_cause_heat = likely cause: it is too hot
health_cause_hardware = likely cause: its hardware slowed it down, for heat or for lack of power
health_cause_other_user = likely cause: another program is using it
health_cause_limit = likely cause: a limit on its power or its clocks
health_cause_unknown = no cause could be read; the usual ones are another program, heat, and a limit on power

## Remedies

health_replace_card = take it out of use. Set any overclocking back and test again; if it still fails, replace it
health_test_main_memory = this is the machine's own memory: take the machine out of use, and test that with memtest86+
health_reseat = reseat the card, try it without a riser, and look at the slot's settings in the firmware
health_update_runtime = look for a variable that adds fast-math build options; otherwise update the runtime, or use another
health_read_kernel_log = read the kernel's log (sudo dmesg), and test again while the device is idle
health_lift_limits = test again without this limit, which may be the cause: { $limits }
health_reset = reset the GPU or reboot, and test again; if it comes back, replace the card
health_out_of_spare_rows = its memory has no spare row left for a bad one: replace the card
health_test_when_idle = test again while nothing else uses it
health_look_at_cooling = look at its fans, the airflow and its power cables
health_look_at_limits = see the limits with: nvidia-smi -q -d POWER,CLOCK

## The report

health_passed = { $count ->
    [one] { $name } passed every test
   *[other] { $count } devices passed every test
}
report_health_healthy = Healthy:
report_health_unhealthy = Unhealthy:
report_health_device = device { $index }, { $platform } { $version }
report_health_row_memory = Memory
report_health_row_arithmetic = Arithmetic
report_health_row_transfers = Transfers
report_health_row_speed = Speed
report_health_row_counters = Counters
report_health_not_reached = not reached
report_health_memory = { $size } of { $total } tested ({ $share }), { $count ->
    [0] no errors
    [one] 1 error
   *[other] { $count } errors
}
report_health_share_of_free = { $percent }% of what was free
report_health_share_unknown = what is free cannot be read
report_health_share_display = the rest is left to the display
report_health_share_main_memory = a small share, since it is the machine's own
report_health_transfers = { $to } to it and { $from } from it; pageable { $pageable_to } and { $pageable_from }
report_health_link_unavailable = link unavailable
report_health_figure = { $what } { $measured }
report_health_figure_of_nominal = { $what } { $measured } ({ $percent }% of nominal)
report_health_latency = { $microseconds } us for a launch
report_health_counters_unavailable = unavailable
report_health_counters = { $read }; the others are unavailable
report_health_time = It took { $seconds } s, for { $count ->
    [one] one round
   *[other] { $count } rounds
}.

## compare. $model is a device's name, and $usual what most of its like have.

fleet_unreadable = cannot be read: { $why }
fleet_not_a_report = it is not the JSON of "cldoctor check" or "cldoctor health"
fleet_folder_without_reports = it is a folder with no .json file
fleet_empty = it is empty
fleet_impossible_speed = it gives a speed that no device has
fleet_no_reports = none of these files is a report
fleet_not_ready = not ready: { $summary }
fleet_unhealthy = unhealthy: { $summary }
fleet_other_version = { $model } has driver { $version }, where others have { $usual }
fleet_fewer_devices = has { $count } x { $model }, where others have { $usual }
fleet_no_gpu = has no GPU, where most have one
fleet_warning = has a warning that most do not: { $warning }
fleet_slower = { $model } reaches { $measured } for { $what }, where its like reach { $usual }
report_fleet_group = { $count } x { $model }, driver { $version }
report_fleet_medians = medians: { $figures }
report_fleet_all_alike = No odd one out:
report_fleet_none_odd = { $count ->
    [one] the one report has nothing odd.
   *[other] none of { $count } reports stands out.
}
report_fleet_odd = Odd ones out:
report_fleet_some_odd = { $odd_count } of { $count }.

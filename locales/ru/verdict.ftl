verdict_gpus_ran = { $count ->
    [1] тестовое ядро выполнено на { $name }
   *[other] тестовое ядро выполнено на { $count } GPU
}
verdict_gpus_did_not_run = { $count ->
    [1] тестовое ядро не выполнено на { $name }
   *[other] тестовое ядро не выполнено на { $count } GPU
}
verdict_cpu_ran = только процессор. Тестовое ядро выполнено на { $name }
verdict_cpu_ran_without_gpu = только процессор, так как GPU { $gpu } не передан в этот контейнер. Тестовое ядро выполнено на { $name }
verdict_only_through_pack = { $name } работает только через пакет совместимости Microsoft, который не принимают такие программы, как darktable
verdict_programs_fail_at_exit = тестовое ядро выполнено, но программы, использующие OpenCL, дают сбой при завершении
verdict_some_cpu_ran = только процессор. Тестовое ядро выполнено на одном из устройств
verdict_no_device_ran = тестовое ядро не выполнено ни на одном устройстве
verdict_not_tested = не проверено
verdict_no_usable_gpu = требовался работающий GPU; не найдено ни одного, пригодного для OpenCL
verdict_program_cannot_start = программа не может запустить OpenCL
verdict_cannot_build = OpenCL работает, но собрать использующую его программу на C не удаётся
verdict_image_complete = в образе есть всё, что нужно для OpenCL; на GPU ядра OpenCL не выполнялись
verdict_image_complete_and_cpu_ran = в образе есть всё, что нужно для OpenCL; тестовое ядро выполнено на процессоре, но на GPU ядра OpenCL не выполнялись
verdict_image_incomplete = в образе есть не всё, что нужно для OpenCL; на GPU ядра OpenCL не выполнялись
verdict_image_incomplete_and_cpu_ran = в образе есть не всё, что нужно для OpenCL; тестовое ядро выполнено на процессоре, но на GPU ядра OpenCL не выполнялись

verdict_subject = требование
verdict_subject_and_more = { $name } и ещё { $count }
verdict_wanted_no_warnings = требовалось отсутствие предупреждений; найдено: { $codes }
verdict_no_such_gpu = --gpu { $typed } не соответствует ни одному GPU; в этом компьютере есть: { $gpus }
verdict_no_gpu_to_match = --gpu { $typed } не соответствует ни одному GPU; в этом компьютере их нет
size_needs_a_unit = укажите размер с единицей измерения, например 8G, "8 GiB" или 8192M
size_too_large = столько памяти нет ни у одного устройства

shortfall_gpu = требовался работающий GPU { $vendor }; найдено: { $devices }
shortfall_gpu_with = требовался работающий GPU { $vendor }, у которого есть { $minimums }; найдено: { $devices }
shortfall_cpu = требовалось работающее устройство типа «процессор»; найдено: { $devices }
shortfall_cpu_with = требовалось работающее устройство типа «процессор», у которого есть { $minimums }; найдено: { $devices }
shortfall_device_with = требовалось работающее устройство, у которого есть { $minimums }; найдено: { $devices }
shortfall_every_gpu_with = от каждого GPU требовалось: { $minimums }; найдено: { $devices }
shortfall_too_few = { $count ->
    [one] требовалось { $count } работающее устройство; найдено: { $found_count }
    [few] требовалось { $count } работающих устройства; найдено: { $found_count }
    [many] требовалось { $count } работающих устройств; найдено: { $found_count }
   *[other] требовалось { $count } работающего устройства; найдено: { $found_count }
}
shortfall_too_few_with = { $count ->
    [one] требовалось { $count } работающее устройство, у которого есть { $minimums }; найдено: { $found_count }
    [few] требовалось { $count } работающих устройства, у которых есть { $minimums }; найдено: { $found_count }
    [many] требовалось { $count } работающих устройств, у которых есть { $minimums }; найдено: { $found_count }
   *[other] требовалось { $count } работающего устройства, у которого есть { $minimums }; найдено: { $found_count }
}
shortfall_working_here = работающие здесь устройства: { $devices }
shortfall_no_devices = ни одного
shortfall_minimum_opencl = OpenCL { $version } или новее
shortfall_minimum_memory = не менее { $size } памяти
shortfall_and = { $first } и { $second }

shortfall_device_that_lacks = { $name } ({ $lacks })
shortfall_has_opencl = поддерживает OpenCL { $version }
shortfall_reports_no_opencl = не сообщает версию OpenCL
shortfall_has_memory = объём памяти: { $size }
shortfall_reports_no_memory = не сообщает объём памяти
shortfall_lacks_extension = нет расширения { $extension }

verdict_gpus_ran = { $count ->
    [1] { $name } ha eseguito il kernel di prova
   *[other] { $count } GPU hanno eseguito il kernel di prova
}
verdict_gpus_did_not_run = { $count ->
    [1] { $name } non ha eseguito il kernel di prova
   *[other] { $count } GPU non hanno eseguito il kernel di prova
}
verdict_cpu_ran = Solo CPU. { $name } ha eseguito il kernel di prova
verdict_cpu_ran_without_gpu = Solo CPU, perché la GPU { $gpu } non è stata passata a questo container. { $name } ha eseguito il kernel di prova
verdict_only_through_pack = { $name } funziona solo tramite il pacchetto di compatibilità di Microsoft, che programmi come darktable rifiutano
verdict_programs_fail_at_exit = il kernel di prova è stato eseguito, ma i programmi che usano OpenCL vanno in errore alla chiusura
verdict_some_cpu_ran = Solo CPU. Un dispositivo ha eseguito il kernel di prova
verdict_no_device_ran = nessun dispositivo ha eseguito il kernel di prova
verdict_not_tested = non provato
verdict_no_usable_gpu = era richiesta una GPU funzionante; non ne è stata trovata nessuna che OpenCL possa usare
verdict_program_cannot_start = il programma non può avviare OpenCL
verdict_cannot_build = OpenCL funziona, ma non è possibile compilare un programma C che lo usa
verdict_image_complete = l'immagine ha ciò che serve a OpenCL; nessun kernel è stato eseguito su una GPU
verdict_image_complete_and_cpu_ran = l'immagine ha ciò che serve a OpenCL; la CPU ha eseguito il kernel di prova, ma nessun kernel è stato eseguito su una GPU
verdict_image_incomplete = all'immagine manca parte di ciò che serve a OpenCL; nessun kernel è stato eseguito su una GPU
verdict_image_incomplete_and_cpu_ran = all'immagine manca parte di ciò che serve a OpenCL; la CPU ha eseguito il kernel di prova, ma nessun kernel è stato eseguito su una GPU

verdict_subject = requisito
verdict_subject_and_more = { $count ->
    [1] { $name } e un'altra GPU
   *[other] { $name } e altre { $count } GPU
}
verdict_wanted_no_warnings = era richiesta l'assenza di avvisi; trovati: { $codes }
verdict_no_such_gpu = --gpu { $typed } non corrisponde ad alcuna GPU; questo computer ha { $gpus }
verdict_no_gpu_to_match = --gpu { $typed } non corrisponde ad alcuna GPU; questo computer non ne ha
size_needs_a_unit = scrivi la dimensione con la sua unità, ad esempio 8G, "8 GiB" o 8192M
size_too_large = nessun dispositivo ha così tanta memoria

shortfall_gpu = era richiesta una GPU { $vendor } funzionante; dispositivi trovati: { $devices }
shortfall_gpu_with = era richiesta una GPU { $vendor } funzionante con { $minimums }; dispositivi trovati: { $devices }
shortfall_cpu = era richiesto un dispositivo CPU funzionante; dispositivi trovati: { $devices }
shortfall_cpu_with = era richiesto un dispositivo CPU funzionante con { $minimums }; dispositivi trovati: { $devices }
shortfall_device_with = era richiesto un dispositivo funzionante con { $minimums }; dispositivi trovati: { $devices }
shortfall_every_gpu_with = era richiesto che ogni GPU avesse { $minimums }; dispositivi trovati: { $devices }
shortfall_too_few = { $count ->
    [one] era richiesto { $count } dispositivo funzionante; trovati: { $found_count }
   *[other] erano richiesti { $count } dispositivi funzionanti; trovati: { $found_count }
}
shortfall_too_few_with = { $count ->
    [one] era richiesto { $count } dispositivo funzionante con { $minimums }; trovati: { $found_count }
   *[other] erano richiesti { $count } dispositivi funzionanti con { $minimums }; trovati: { $found_count }
}
shortfall_working_here = dispositivi funzionanti qui: { $devices }
shortfall_no_devices = nessuno
shortfall_minimum_opencl = OpenCL { $version } o successivo
shortfall_minimum_memory = almeno { $size } di memoria
shortfall_and = { $first } e { $second }

shortfall_device_that_lacks = { $name } ({ $lacks })
shortfall_has_opencl = ha OpenCL { $version }
shortfall_reports_no_opencl = non indica la versione di OpenCL
shortfall_has_memory = ha { $size }
shortfall_reports_no_memory = non indica la quantità di memoria
shortfall_lacks_extension = non ha { $extension }

facts_not_a_pci_id = { $text } не является идентификатором PCI вида 10de:2684
facts_not_an_id_range = { $text } не является ни идентификатором вида "73bf", ни диапазоном вида "1e02-28f8"
facts_not_a_version = { $text } не является версией вида 1.2
facts_package_not_verified = менеджеру пакетов не удалось проверить { $name }: { $error }
facts_package_intact = менеджер пакетов не нашёл повреждений в пакете { $name } и в нужных ему пакетах

registry_delete = Удалить запись { $dll } в разделе { $key }
registry_enable = Включить запись { $dll } в разделе { $key }
registry_disable = Отключить запись { $dll } в разделе { $key }
registry_entry = запись { $dll } в разделе { $key }

process_killed_by_signal = { $process } был завершён сигналом { $signal }
process_killed_by_unknown_signal = { $process } был завершён сигналом
process_exited = { $process } завершился с кодом { $status }
process_access_violation = { $process } аварийно завершился из-за нарушения доступа к памяти
process_ended_with_code = { $process } завершился с кодом { $code }
process_closed_pipe = { $process } закрыл канал связи с cldoctor
probe_the_process = процесс
probe_exit_finished = процесс завершился
probe_exit_hung = процесс не ответил за { $seconds } с
probe_exit_busy = процесс спустя { $seconds } с всё ещё нагружал процессор
probe_exit_not_run = процесс не был выполнен до конца: { $why }

capture_file_not_json = это не документ JSON
capture_file_no_version = в нём нет capture_version, значит, он создан не командой "cldoctor capture"
capture_file_newer = он создан более новой версией cldoctor (формат { $version }); используйте её
capture_file_too_many_records = число записей в нём превышает предел ({ $limit })
capture_file_too_many_gpus = число GPU в нём превышает предел ({ $limit })
capture_file_too_many_nodes = число файлов устройств в нём превышает предел ({ $limit })
capture_file_too_many_libraries = число библиотек в нём превышает предел ({ $limit })
capture_file_too_many_icd_files = число файлов ICD в нём превышает предел ({ $limit })
capture_file_too_many_registrations = число регистраций в нём превышает предел ({ $limit })
capture_file_too_many_probes = число проверочных процессов в нём превышает предел ({ $limit })
capture_file_too_many_devices = число устройств в нём превышает предел ({ $limit })

facts_near_misses = { $complaint }. Возможно, вы имели в виду: { $names }

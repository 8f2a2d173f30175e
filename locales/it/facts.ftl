facts_not_a_pci_id = { $text } non è un ID PCI come 10de:2684
facts_not_an_id_range = { $text } non è né un ID come "73bf" né un intervallo come "1e02-28f8"
facts_not_a_version = { $text } non è una versione come 1.2
facts_package_not_verified = il gestore dei pacchetti non ha potuto verificare { $name }: { $error }
facts_package_intact = per il gestore dei pacchetti, { $name } e i pacchetti che richiede sono integri

registry_delete = Eliminare la voce { $dll } in { $key }
registry_enable = Abilitare la voce { $dll } in { $key }
registry_disable = Disabilitare la voce { $dll } in { $key }
registry_entry = la voce { $dll } in { $key }

process_killed_by_signal = { $process } è stato terminato da { $signal }
process_killed_by_unknown_signal = { $process } è stato terminato da un segnale
process_exited = { $process } è uscito con stato { $status }
process_access_violation = { $process } si è arrestato per una violazione di accesso
process_ended_with_code = { $process } è terminato con codice { $code }
process_closed_pipe = { $process } ha chiuso la sua pipe verso cldoctor
probe_the_process = il processo
probe_exit_finished = il processo si è concluso
probe_exit_hung = il processo non ha risposto entro { $seconds } s
probe_exit_busy = il processo usava ancora la CPU dopo { $seconds } s
probe_exit_not_run = il processo non è arrivato alla fine: { $why }

capture_file_not_json = non è un documento JSON
capture_file_no_version = non contiene capture_version, quindi non proviene da "cldoctor capture"
capture_file_newer = il file è stato creato da un cldoctor più recente (formato { $version }); usa quello
capture_file_too_many_records = supera il limite di { $limit } record
capture_file_too_many_gpus = supera il limite di { $limit } GPU
capture_file_too_many_nodes = supera il limite di { $limit } file di dispositivo
capture_file_too_many_libraries = supera il limite di { $limit } librerie
capture_file_too_many_icd_files = supera il limite di { $limit } file ICD
capture_file_too_many_registrations = supera il limite di { $limit } registrazioni
capture_file_too_many_probes = supera il limite di { $limit } prove
capture_file_too_many_devices = supera il limite di { $limit } dispositivi

facts_near_misses = { $complaint }. Forse intendevi: { $names }

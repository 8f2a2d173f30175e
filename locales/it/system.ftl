files_not_regular = non è un file regolare
files_too_large = supera il limite di { $limit }
files_too_many_entries = ha più di { $count } voci
files_ignored = { $path } è stato ignorato: { $error }

process_empty_command = comando vuoto
process_not_installed = { $program } non è installato
process_output_unreadable = impossibile leggere l'output di { $program }
process_no_answer = { $program } non ha risposto entro { $seconds } s

interrupt_notice = Interrotto.
interrupt_error = interrotto

download_not_built_in = impossibile scaricare { $url }: questo cldoctor è stato compilato senza la funzionalità `download`
download_failed = impossibile scaricare { $url }
download_gave_up = operazione abbandonata dopo { $count ->
    [one] { $count } tentativo
   *[other] { $count } tentativi
}
download_no_certificates = nessun certificato di sistema utilizzabile; installa il pacchetto ca-certificates
download_no_answer = nessuna risposta: { $cause }
download_error_status = il server ha risposto { $status }
download_cannot_write = impossibile scrivere { $path }
download_too_large = supera il limite di { $limit }
download_broke_off = il trasferimento si è interrotto: { $cause }

user_unknown = su questo computer non esiste l'utente { $name }
user_cannot_switch_on_windows = su Windows cldoctor non può agire come un altro utente; accedi come { $name } ed eseguilo da lì

no_registry_off_windows = solo Windows ha un Registro di sistema

settings_unreadable = impossibile leggere { $path }
settings_unwritable = impossibile modificare { $path }
settings_format_read_only = cldoctor non modifica i file di questo tipo
settings_no_end = non termina con { $end }

action_step_failed = il passaggio "{ $description }" non è riuscito
action_changed_since = { $subject } ha subito modifiche nel frattempo e resta com'è
action_unsupported_system = cldoctor non modifica nulla su { $system }
action_unknown_signing = cldoctor non sa come { $system } firma i moduli del kernel
action_not_an_icd_file = { $path } non è un file ICD

add_components_step = Abilitare { $components } nell'archivio della distribuzione
add_components_invalid = { $components } non sono componenti
add_backports_step = Abilitare i backports di questa versione della distribuzione
add_backports_no_archive = nessuna delle fonti di apt è l'archivio della distribuzione, accanto al quale si trovano i backports
enable_stream_step = Abilitare lo stream del modulo { $stream }
enable_stream_unknown = il database non contiene lo stream del modulo { $stream }
add_repository_step = Aggiungere { $repository }
add_repository_unknown = il database non contiene il repository { $id }
add_repository_not_for_pacman = cldoctor non aggiunge repository a pacman
add_repository_key_undo = Togliere la chiave { $fingerprint } da rpm
refresh_step = Aggiornare gli elenchi dei pacchetti
refresh_partly_failed = non è stato possibile aggiornare alcuni elenchi dei pacchetti, quindi si usano le vecchie copie: { $error }

install_step = Installare { $packages }
install_phase_downloading = Download
install_phase_installing = Installazione
install_again_step = Reinstallare { $packages }
install_changes_held_package = l'installazione modificherebbe il pacchetto { $name }, che è bloccato; sbloccalo se può essere modificato
install_simulation_failed = il gestore dei pacchetti non può eseguire questa installazione
install_unknown_suite = { $suite } non corrisponde ai backports di questa versione della distribuzione
install_database_broken = prima occorre sistemare il database dei pacchetti: { $reason }
install_also_removes = con gli elenchi dei pacchetti aggiornati, rimuove anche { $packages }
install_removal_is_final = nessuna fonte configurata contiene { $packages }, quindi la rimozione non si può annullare
install_invalid_package_name = { $name } non è un nome di pacchetto
install_package_in_no_recipe = { $name } non è in nessuna procedura di installazione
install_download_in_no_recipe = { $url } non è in nessuna procedura di installazione
install_over_run_installer = il driver grafico NVIDIA è stato installato da un file .run
install_files_intact = i file di { $name } sono integri
install_kernel_driver_in_guest = installerebbe un kernel o un driver del kernel, che non vanno installati in un container o in WSL
install_copy_lacks_checksum = la copia di { $url } non ha il checksum SHA-256 previsto
recover_step = Completare la transazione dei pacchetti che è stata interrotta
recover_not_ours = non è stato cldoctor a lasciare incompleto il database dei pacchetti
winget_step = Installare { $id } per questo utente
winget_in_no_recipe = { $id } non è in nessuna procedura di installazione per questo sistema
winget_undo = Rimuovere { $id }
winget_removal_failed = impossibile rimuovere { $id }: { $reason }

revert_packages_remove = { $count ->
    [one] Rimuovere { $count } pacchetto
   *[other] Rimuovere { $count } pacchetti
}
revert_packages_install = Installare di nuovo { $packages }
revert_packages_remove_and_install = { $count ->
    [one] Rimuovere { $count } pacchetto. Installare di nuovo { $packages }
   *[other] Rimuovere { $count } pacchetti. Installare di nuovo { $packages }
}
revert_packages_only_reinstalled = i pacchetti sono stati reinstallati, quindi non c'è nulla da annullare
revert_packages_recovery_failed = impossibile completare la transazione dei pacchetti che era stata interrotta
revert_packages_fetch = Scaricare { $packages }
revert_packages_download_failed = impossibile scaricare { $packages }, quindi per ora il ripristino non è possibile.
revert_packages_cannot_return = impossibile ripristinare { $packages }: { $error }
revert_packages_return_removes_others = impossibile ripristinare { $packages } senza rimuovere { $others }
revert_packages_install_failed = impossibile installare di nuovo { $packages }

write_files_cannot_write = impossibile scrivere { $path }
write_files_cannot_create = impossibile creare { $folder }
write_files_cannot_copy = impossibile copiare { $copy }
write_files_cannot_own_link = impossibile assegnare il proprietario al collegamento a { $target }
write_files_old_file_kept = il vecchio file { $path } è conservato come { $copy }
write_files_not_a_file = { $path } non è un file
write_files_folder_not_root_only = qualcuno oltre a root può scrivere nella cartella di { $path }
write_files_outside_opencl_folders = { $path } è fuori dalle cartelle OpenCL del sistema
write_files_out_of_reach = { $path } è in una cartella in cui possono scrivere altri oltre a root, e resta com'è
write_files_link_on_windows = solo i registri delle modifiche di Linux contengono collegamenti
write_files_remove_folder = Rimuovere la cartella { $path }, se è vuota
write_files_delete = Eliminare { $path }
write_files_delete_unless_changed = Eliminare { $path }, se non è stato modificato nel frattempo
write_files_restore = Ripristinare { $path }
write_files_restore_unless_changed = Ripristinare { $path }, se non è stato modificato nel frattempo
write_files_changed_since = { $path } è stato modificato nel frattempo e resta com'è; il contenuto precedente alla correzione è in { $copy }
claimed_files_undo = Ripristinare { $path }
claimed_files_with_package_undo = Ripristinare { $path }, se viene rimosso insieme al suo pacchetto
claimed_files_stays = { $path } resta com'è ora; il contenuto precedente alla correzione è in { $copy }

disable_step = Disabilitare { $path }
disable_invalid_name = { $new_path } non è un nome valido per un file disabilitato
disable_file_gone = { $path } non esiste più
disable_name_taken = { $new_path } esiste già
disable_works_for_root = { $path } non è stato disabilitato: provato come root, con i limiti predefiniti e un ambiente pulito, il suo runtime non presenta questo difetto. La causa sta quindi nei permessi o nei limiti di questo utente, e altri utenti potrebbero aver bisogno di quel runtime.
disable_exists_again = { $path } esiste di nuovo e resta com'è; il file precedente rimane come { $new_path }
disable_undo = Riabilitare { $path }
register_step = Registrare { $library } in { $file }
register_library_missing = { $library } non esiste
register_library_untrusted = { $library } non è una libreria che solo root può modificare
make_readable_step = Permettere a tutti gli utenti di leggere { $path }
make_readable_link_leads_out = { $path } è un collegamento che porta fuori dalle cartelle OpenCL
make_readable_cannot_find = impossibile trovare { $path }
make_readable_undo = Ripristinare i permessi precedenti di { $path }
edit_registry_dll_unprotected = { $dll } non è una DLL che solo gli amministratori possono modificare
edit_registry_entry_missing = { $entry } non esiste
edit_registry_undo = Ripristinare { $entry }

join_group_step = Aggiungere { $user } al gruppo { $group }
join_group_invalid_name = { $user } o { $group } non è un nome semplice
join_group_too_powerful = il gruppo { $group } concede molto più dell'uso di una GPU
join_group_owns_no_node = nessun file di dispositivo di una GPU appartiene al gruppo { $group }
join_group_undo = Togliere { $user } dal gruppo { $group }
share_nodes_step = Assegnare i file di dispositivo della GPU al gruppo render
share_nodes_stay_shared = i file di dispositivo che udev ha assegnato al gruppo render restano di quel gruppo fino al prossimo avvio
set_variables_step = Impostare { $names } per tutte le sessioni
set_variables_unknown = { $name }={ $value } non è un'impostazione di alcun runtime

update_linker_step = Ricostruire la cache delle librerie del linker
update_linker_add_folder = Far cercare al linker le librerie in { $folder }
update_linker_unsafe_folder = { $folder } non appartiene solo a root, oppure contiene una libreria che ne nasconderebbe una di sistema
update_linker_cache_stays = la cache del linker resta aggiornata

load_uvm_step = Caricare nvidia-uvm e creare i file di dispositivo NVIDIA, ora e a ogni avvio
load_uvm_stays_loaded = nvidia-uvm resta caricato fino al prossimo avvio, perché qualche programma potrebbe averlo in uso
verify_module_step = Verificare che il modulo NVIDIA sia pronto per il prossimo avvio
verify_module_not_built = non è stato compilato alcun modulo per Linux { $kernel }
verify_module_build_failed = non è stato compilato alcun modulo per Linux { $kernel }: { $error }
nvidia_packages_fabric_manager_differs = gli elenchi dei pacchetti contengono Fabric Manager { $version }, che non funziona con il driver del kernel { $installed } installato: prima aggiorna i pacchetti NVIDIA e riavvia
nvidia_packages_too_new = i pacchetti installano il driver del kernel NVIDIA { $version }, che non supporta più questa GPU
nvidia_packages_versions_differ = i pacchetti NVIDIA devono avere tutti la stessa versione, ma le fonti offrono { $first } { $version } con { $other } { $other_version }. Se le fonti sono in corso di aggiornamento, riprova tra un giorno; altrimenti prendi tutti i pacchetti NVIDIA da una sola fonte
nvidia_packages_origins_differ = i pacchetti NVIDIA devono provenire tutti dalla stessa fonte, ma { $first } e { $other } proverrebbero da due fonti diverse. Rimuovi una delle fonti che li offrono
failed_build_errors = Gli errori del compilatore, da un log conservato come { $path }:
driver_profile_step = Far installare a { $program } il driver grafico NVIDIA per ogni kernel
driver_profile_not_here = { $program } non è il programma che gestisce i driver grafici su questo sistema
driver_profile_undo = Eliminare le impostazioni installate con il driver grafico
driver_profile_file_stays = il programma della distribuzione ha modificato o eliminato { $path }, che resta com'è
fabric_manager_step = Avviare Fabric Manager a ogni avvio del sistema
fabric_manager_undo = Non avviare più Fabric Manager all'avvio del sistema
make_key_step = Creare una chiave con cui firmare il driver del kernel per Secure Boot, se non ce n'è già una
make_key_half_exists = esiste solo uno dei due file { $key } e { $certificate }
make_key_is_enrolled = la chiave di firma { $certificate } è registrata, quindi altri moduli potrebbero averne bisogno, e resta com'è
make_key_undo = Eliminare la chiave di firma
queue_key_step = Mettere in coda la chiave di firma per registrarla al prossimo avvio
queue_key_already_queued = la chiave era già in coda, quindi la sua password monouso precedente è ancora valida.
queue_key_not_queued = mokutil non ha messo in coda { $certificate }
queue_key_password = annota la password monouso per la schermata di registrazione della chiave: { $password }
queue_key_module_unsigned = { $module } non è firmato, quindi Secure Boot lo rifiuterebbe
queue_key_undo = Annullare la registrazione della chiave di firma
queue_key_others_keep_password = le altre chiavi in coda mantengono la password monouso mostrata da cldoctor
queue_key_still_queued = mokutil ha lasciato la chiave in coda

add_i386_step = Permettere a dpkg di installare pacchetti per x86 a 32 bit (i386)
add_i386_undo = Non far più accettare a dpkg pacchetti per x86 a 32 bit, a meno che non ne restino alcuni
add_i386_stays = dpkg accetta ancora pacchetti per x86 a 32 bit, perché alcuni sono installati

change_setting_step = Impostare { $key } su { $value } in { $file }; root lo fa con i soli permessi di { $user }
change_setting_undo = Riportare { $key } al valore precedente in { $file }
change_setting_subject = { $key } in { $file }
change_setting_unknown = { $key } non è un'impostazione che cldoctor modifica per { $application }
change_setting_is_running = { $program } è in esecuzione e alla chiusura sovrascriverebbe l'impostazione; prima chiudilo

drop_in_step = Scrivere un drop-in per { $unit }, senza riavviare il servizio
drop_in_undo = Far rileggere { $unit } a systemd; se il servizio è in esecuzione, mantiene il drop-in finché non lo riavvii
drop_in_invalid = { $text } non può stare in un drop-in di cldoctor
flatpak_override_step = Dare al Flatpak { $id } l'opzione { $option }, per { $user }
flatpak_install_step = Installare l'estensione Flatpak { $extension }
flatpak_install_undo = Disinstallare l'estensione Flatpak { $extension }
flatpak_invalid = { $text } non è tra i valori che cldoctor passa a Flatpak
flatpak_unusual_folder = { $file } non è nella solita cartella di Flatpak; esegui invece il comando flatpak indicato da "cldoctor check"
connect_plug_step = Collegare il plug { $plug } dello snap
connect_plug_undo = Scollegare il plug { $plug } dello snap
connect_plug_unknown = { $plug } non è il plug di uno snap per l'interfaccia opengl

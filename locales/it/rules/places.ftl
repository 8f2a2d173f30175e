service_blocked = OpenCL non funziona in { $unit }, perché { $reasons }
service_has_directive = ha { $directive }
service_lacks_group = il suo utente non è nel gruppo { $group }
service_lacks_variable = non imposta { $assignment }
service_lacks_cache = il suo utente non ha una cartella home in cui il runtime possa conservare i kernel OpenCL compilati
service_works_without = { $count ->
    [1] con questa sola modifica il kernel di prova ha funzionato
   *[other] con queste sole modifiche il kernel di prova ha funzionato
}
service_add_drop_in = aggiungigli questo file drop-in, anch'esso verificato con il kernel di prova, e riavvia il servizio
service_edit_unit = modificalo nell'unità del servizio (Environment=, SupplementaryGroups=, CacheDirectory= o i suoi limiti) e riavvia il servizio
service_runs_old_settings = { $unit } è stato avviato prima dell'ultima modifica alla sua unità e usa ancora le impostazioni di allora
service_restart = riavvialo
sandbox_flatpak_hides_node = il Flatpak { $id } non ha il permesso di vedere { $path }
sandbox_flatpak_lacks = il Flatpak { $id } non può usare OpenCL senza { $options }
sandbox_works_with_it = così il kernel di prova ha funzionato nella sua sandbox
sandbox_allow_and_restart = consentilo, poi riavvia l'applicazione
sandbox_no_nvidia_extension = Flatpak tiene una propria copia del runtime di NVIDIA, e non ne ha una che corrisponda al driver del kernel caricato
sandbox_no_mesa_extension = Flatpak tiene una propria copia del runtime di Mesa, che non è installata
sandbox_install_extension = installala, poi riavvia l'applicazione
sandbox_snap_not_connected = lo snap { $name } non ha il permesso di usare la GPU, perché la sua interfaccia opengl non è collegata
sandbox_snap_without_plug = lo snap { $name } non ha il permesso di usare la GPU, perché non richiede l'interfaccia opengl
sandbox_no_runtime = il pacchetto { $sandbox } non ha un runtime funzionante per { $subject } e non vede quelli del sistema
sandbox_use_another_package = solo chi crea il pacchetto può rimediare; installa l'applicazione in un altro modo, non come { $sandbox }
sandbox_update_or_leave = aggiorna il pacchetto { $sandbox } e ciò su cui si basa; se non basta, installa l'applicazione in un altro modo
sandbox_snap_takes_hosts_nvidia = snapd passa allo snap il runtime NVIDIA del sistema, quindi verifica che "cldoctor check" risponda Pronto e che nvidia.icd contenga solo il nome libnvidia-opencl.so.1, senza percorso; se entrambe le cose sono a posto, installa l'applicazione in un altro modo
sandbox_node_missing_outside = { $path } non esiste, nemmeno fuori dalla sandbox
sandbox_node_closed_outside = questo utente non ha il permesso di aprire { $path }, nemmeno fuori dalla sandbox
sandbox_mend_outside_first = prima fai funzionare la GPU fuori dalla sandbox
container_make_again = ricrea il container { $name }, aggiungendo queste opzioni a quelle che ha già
container_install_toolkit_first = installa il Container Toolkit di NVIDIA sull'host, poi { $summary }
container_change_image = nell'immagine del container, { $summary }

app_built_without_opencl = questa versione di { $name } è compilata senza OpenCL
app_no_sign_in = né { $path } né le sue librerie si collegano a un loader OpenCL o ne nominano uno
app_vetoed = { $setting } disattiva OpenCL in { $name }
app_settings_unreadable = le impostazioni di { $name } non sono state controllate, perché non è possibile leggere { $path }: { $why }
app_check_as_its_user = esegui il controllo con l'utente che usa l'applicazione; se il file è danneggiato, riparalo
app_refuses = { $name } non userà { $device } tramite { $runtime }: { $why }
app_refuses_runtime = { $name } non lo userà, perché { $why }
app_refuses_every_runtime = { $name } non accetta nessuno dei runtime disponibili per questo dispositivo
app_install_accepted = installa { $runtime }, che { $name } accetta
app_no_other_runtime = per questa GPU cldoctor non ha altri runtime che { $name } accetterebbe; potrebbe essere utile un runtime più recente o un'altra versione di { $name }
app_needs_a_gpu = fornisci all'applicazione una GPU funzionante; fino ad allora { $name } farà a meno di OpenCL

app_switched_off = { $name } non usa { $device } finché la sua impostazione { $key } lo impedisce
app_its_settings = il suo file delle impostazioni
app_setting_is = { $file } contiene { $key }={ $value }
app_setting_starts_off = l'impostazione { $key } è disattivata, a meno che { $file } non indichi altrimenti
app_switch_on_in_menu = attiva l'impostazione in { $menu }; oppure chiudi { $name } e modifica { $file } impostando { $key } su { $value }
app_switch_on_in_file = chiudi { $name } e modifica { $file } impostando { $key } su { $value }
app_take_off_list = modifica { $file } togliendo il numero del dispositivo da { $key }, poi riavvia { $name }
app_ships_switched_off = { $name } lo usa solo dopo l'attivazione di { $key }; "cldoctor check --app { $id }" spiega come fare

app_left_to_itself = in assenza di indicazioni
app_as_told_by = con { $choice }
app_is_undecided = qui ci sono più dispositivi, e { $name } non funziona se non gli si indica quale usare
app_picks_nothing = { $circumstance }, { $name } non trova alcun dispositivo da usare
app_picks_unusable = { $circumstance }, { $name } sceglie { $device }, che con questa applicazione non funziona
app_picks_another = { $circumstance }, { $name } sceglie { $device } e non { $wanted }

app_verdict_accepts = { $name } accetta { $device }, che ha eseguito il kernel di prova
app_verdict_accepts_cpu = Solo CPU. { $name } accetta { $device }, che ha eseguito il kernel di prova
app_verdict_no_sign = { $summary }, ma nulla indica che { $program } usi OpenCL
app_verdict_outside_service = { $summary }; il servizio dell'applicazione non è stato controllato

report_app_checked = Controllato:
report_app_not_checked = Non controllato:
report_app_libraries = il loader e le librerie che { $path } riceve
report_app_script = le variabili impostate da { $path }
report_app_rules_lab = ciò che { $name } richiede a un dispositivo (confrontato con l'applicazione in esecuzione)
report_app_rules_source = ciò che { $name } richiede a un dispositivo (ricavato dal suo codice sorgente)
report_app_rules_second_hand = ciò che { $name } richiede a un dispositivo (secondo quanto riferiscono altri progetti)
report_app_settings = le sue impostazioni in { $path }
report_app_default_settings = le sue impostazioni predefinite, perché non ne ha salvate altre
report_app_own_demands = ciò che richiede a un dispositivo, le sue impostazioni e le librerie che carica durante l'esecuzione
report_app_packed = le librerie dentro l'AppImage (per controllarle, estraila con --appimage-extract e indica squashfs-root/AppRun)
report_app_arguments = gli argomenti che lo script passa a { $name }
report_app_version = la sua versione (sono state applicate le regole della più recente)
report_app_own_test = Il suo test:
report_app_line = Per far usare { $device } a { $name }, { $usage }:

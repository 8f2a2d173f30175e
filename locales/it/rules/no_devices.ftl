no_devices_only_mesa = { $runtime } non elenca alcun dispositivo per questa GPU, mentre Mesa sì
no_devices_only_mesa_remedy = per scoprire il motivo, controlla solo con quel runtime
no_devices_conflict = { $runtime } non elenca alcun dispositivo quando è caricato insieme a { $others }
no_devices_conflict_evidence = registrato da solo, elenca il dispositivo
no_devices_conflict_remedy = disabilita il runtime che non ti serve, aggiungendo ".disabled" al nome del suo file ICD
no_devices_not_enabled = { $runtime } mostra questo dispositivo solo con l'impostazione { $settings }
no_devices_current_value = ora { $name } vale { $value }
no_devices_not_enabled_evidence = con quell'impostazione il dispositivo viene elencato
no_devices_set_in_unit = un servizio non apre una sessione, quindi aggiungi Environment={ $settings } alla sua unità
no_devices_set_for_logins = impostala per tutte le sessioni; solo per questa shell, usa la riga qui sotto
no_devices_log_in_again = esci dalla sessione e accedi di nuovo, perché è impostata per le nuove sessioni; oppure impostala in questa shell
no_devices_cache = PoCL non può usare la sua cartella della cache { $folder }, e senza non funziona
no_devices_cache_remedy = dai a PoCL una cartella in cui questo utente possa scrivere, su un disco che abbia spazio e consenta di eseguire programmi
no_devices_small_bar = Resizable BAR è disattivato, ma il runtime di Intel lo richiede con il driver del kernel xe
no_devices_small_bar_evidence = la finestra di memoria più grande della GPU è di { $size }
no_devices_small_bar_remedy = attiva Resizable BAR e Above 4G Decoding nelle impostazioni del firmware
no_devices_check_from_outside = esegui "cldoctor check --app NAME" in un terminale fuori dalla sandbox: otterrai la riga che consente all'applicazione di usare la GPU
no_devices_sandbox = questo processo è in esecuzione in una sandbox { $sandbox }, che nasconde i runtime e i dispositivi del sistema
no_devices_too_old_for_kernel = { $runtime }: questa versione è troppo vecchia per il kernel in esecuzione
no_devices_workaround_evidence = con le impostazioni qui sotto la GPU viene elencata
no_devices_workaround_remedy = installa la versione { $version } o successiva; nel frattempo imposta queste variabili
no_devices_known_fault = è un difetto noto ({ $source })
no_devices_running_kernel = è in esecuzione Linux { $kernel }
no_devices_unknown_for_gpu = { $runtimes } non trova alcun dispositivo per { $gpu }, e la causa è sconosciuta
no_devices_unknown_for_machine = { $runtimes } non trova alcun dispositivo per questo computer, e la causa è sconosciuta
no_devices_runtime_list = { $runtimes } o { $next }
no_devices_platform_devices = { $count ->
    [one] la piattaforma { $platform } ha { $count } dispositivo
   *[other] la piattaforma { $platform } ha { $count } dispositivi
}
no_devices_no_platform = { $library } non offre alcuna piattaforma
no_devices_node_fails = l'apertura di { $path } non riesce: { $error }
no_devices_check_with_sudo = controlla di nuovo con sudo, che consente di leggere il log del kernel
no_devices_try_another = prova un altro runtime, oppure segnala il problema con l'output di "cldoctor capture"

report_label_next = Da fare:
report_label_note = nota:

report_heading_container = container { $kind }
report_heading_loader = loader { $name }
report_heading_no_loader = nessun loader
report_heading_macos = OpenCL fa parte di macOS, quindi non c'è alcun runtime da installare.
report_heading_as_program = Controllo eseguito dal punto di vista di { $program }.
report_heading_as_user_under_sudo = Controllo eseguito come { $user }. sudo ha nascosto le variabili della shell di quell'utente; per includerle, esegui il comando senza sudo.
report_heading_as_user = Controllo eseguito come utente { $user }, con un ambiente pulito.
report_heading_in_service = Controllo eseguito con le variabili e la sandbox di { $unit }, come { $user }.
report_heading_in_flatpak = Controllo eseguito nella sandbox del Flatpak { $id }.
report_heading_in_snap = Controllo eseguito nella sandbox dello snap { $name }.
report_heading_in_container = Controllo eseguito nel container { $name }.
report_heading_runs_in_sandbox = cldoctor è in esecuzione in una sandbox { $sandbox }, quindi mostra ciò che si vede da quella sandbox e non dal computer.
report_heading_gpus_unreadable = L'elenco delle GPU potrebbe essere incompleto: { $why }.

report_gpu_id_at_address = { $id } all'indirizzo { $address }
report_gpu_and_twins = { $count ->
    [1] { $place } e un'altra
   *[other] { $place } e altre { $count }
}
report_gpu_other_device_is_gpu = (GPU)
report_gpu_other_device_is_no_gpu = (non è una GPU)
report_gpu_withheld_with_remedy = { $reason }; { $remedy }

report_row_no_opencl = Senza OpenCL
report_row_not_allotted = Non assegnata
report_row_environment = Ambiente
report_row_kernel_driver = Driver del kernel
report_row_device_access = Accesso
report_row_runtime = Runtime
report_row_registration = Registrazione
report_row_loader = Loader
report_row_smoke_kernel = Kernel di prova

report_smoke_passed = riuscito (dispositivo { $index }, { $runtime })
report_smoke_failed = non riuscito (dispositivo { $index }, { $runtime }): { $why }
report_smoke_not_run = non eseguito (dispositivo { $index }, { $runtime })
report_smoke_blocked = non eseguibile
report_smoke_blocked_by = non eseguibile: { $cause }

report_check_ready = Pronto:
report_check_not_ready = Non pronto:
report_finding_error = errore[{ $code }]:
report_finding_warning = avviso[{ $code }]:
report_finding_note = nota[{ $code }]:
report_finding_seen = rilevato:
report_finding_fix = rimedio:
report_finding_compose = oppure, sotto il suo servizio in un file Compose:
report_finding_more = info:

report_next_run_time_flags = In fase di esecuzione, le GPU { $vendor } richiedono:
report_next_build = Se un tuo kernel OpenCL non si compila, esegui: cldoctor build FILE
report_next_check_dev = Per vedere se si può compilare un programma C che usa OpenCL, esegui: cldoctor check --dev
report_next_example = Per scrivere un primo programma, esegui: cldoctor example hello
report_next_reboot = riavvia il computer, poi esegui di nuovo cldoctor.
report_next_login = esci dalla sessione e accedi di nuovo, poi riesegui cldoctor.
report_next_fix = esegui "cldoctor fix". Mostra il suo piano e chiede conferma prima di modificare qualsiasi cosa.
report_next_fix_below = esegui il comando qui sotto. Mostra il suo piano e chiede conferma prima di modificare qualsiasi cosa.

report_github_fix = rimedio: { $remedy }
report_github_heading_ready = OpenCL: pronto
report_github_heading_not_ready = OpenCL: non pronto
report_github_column_device = Dispositivo
report_github_column_status = Stato
report_github_summary_fix = Rimedio: { $remedy }
report_markdown_details = Rapporto completo di cldoctor { $version }
report_junit_not_run = non ha eseguito il kernel di prova

report_build_device_built = Dispositivo { $index } { $name }: compilazione riuscita
report_build_device_failed = Dispositivo { $index } { $name }: { $error }
report_build_kernel_at_fault = La causa è il tuo kernel o le sue opzioni, non l'installazione:
report_build_kernel_at_fault_why = questo dispositivo compila ed esegue il kernel di cldoctor.
report_build_installation_at_fault = La causa è l'installazione, non il tuo kernel:
report_build_installation_at_fault_why = questo dispositivo fallisce anche con il piccolo kernel di cldoctor.
report_build_hint = suggerimento:
report_build_no_device = Non c'è alcun dispositivo OpenCL su cui compilare { $file }.

report_devices_platform = Piattaforma { $index }:
report_devices_platform_is_empty = nessun dispositivo
report_devices_index = Indice
report_devices_units = Unità
report_devices_memory = Memoria
report_devices_max_work_group = Work-group max
report_devices_name = Nome
report_devices_listing_died = Durante la ricerca dei dispositivi { $ending }. Per scoprire perché, esegui: cldoctor check
report_devices_not_tested = Non provato: { $why }.
report_devices_none = Non ci sono dispositivi OpenCL. Per scoprire perché, esegui: cldoctor check
report_devices_legend = L'indice è piattaforma:dispositivo, secondo la numerazione vista dai programmi. --verbose mostra tutti i limiti.
report_devices_device = Dispositivo { $index }:
report_devices_vendor = Produttore
report_devices_type = Tipo
report_devices_pci_address = Indirizzo PCI
report_devices_opencl_version = Versione OpenCL
report_devices_opencl_c_version = Versione OpenCL C
report_devices_driver_version = Versione driver
report_devices_compute_units = Unità di calcolo
report_devices_max_work_group_size = Dim. max work-group
report_devices_max_work_item_sizes = Dim. max work-item
report_devices_global_memory = Memoria globale
report_devices_local_memory = Memoria locale
report_devices_constant_memory = Memoria costante
report_devices_max_allocation = Allocazione max
report_devices_images = Immagini
report_devices_extensions = Estensioni
report_devices_not_given = non indicato
report_devices_yes = sì
report_devices_no = no

report_explain_on_windows = Su Windows:
report_explain_finding_codes = Codici dei problemi
report_explain_complaints = Messaggi dei compilatori e di altri programmi
report_explain_terms = Termini
report_explain_opencl_errors = Errori OpenCL

report_advice_heading = Runtime per { $subject } su { $system }
report_advice_choice = { $name } (--runtime { $id }): { $why }
report_advice_choice_cpu_only = { $name } (--runtime { $id }, solo CPU): { $why }
report_advice_choice_recommended = { $name } (--runtime { $id }, consigliato): { $why }
report_advice_choice_recommended_cpu_only = { $name } (--runtime { $id }, consigliato, solo CPU): { $why }
report_advice_ruled_out = Escluso { $runtime }: { $why }

report_plan_runtime_for_cpu = { $runtime } per la CPU
report_plan_runtime_for_gpu = { $runtime } per { $gpu }
report_plan_runtime_for_gpus = { $count ->
    [1] { $runtime } per { $gpu } e un'altra GPU
   *[other] { $runtime } per { $gpu } e altre { $count } GPU
}
report_plan_runtime_with_reason = { $runtime } per { $subject }: { $why }
report_plan_why = motivo:
report_plan_heading = Piano
report_plan_rights_for_receipt = (per salvare il registro delle modifiche usato da undo servono i permessi di amministratore)
report_plan_rights_for_registry = (per modificare il Registro di sistema servono i permessi di amministratore)
report_plan_rights_of_root = (ogni passaggio viene eseguito come root)
report_plan_proprietary = { $name } è proprietario: il suo codice sorgente è chiuso, e vale la licenza del produttore.
report_plan_replaces = Il driver di NVIDIA sostituisce nouveau, il driver open source che ora gestisce questa GPU.
report_plan_caution = Attenzione:
report_plan_secure_boot = Secure Boot è attivo.
report_plan_secure_boot_why = Consente di caricare solo driver del kernel firmati con una chiave che conosce, quindi occorre registrare una volta la chiave di questo computer: { $enrolment }.
report_plan_black_screen = Se dopo il riavvio lo schermo resta nero:
report_plan_black_screen_remedy = premi Ctrl+Alt+F3 per aprire una console di testo (oppure scegli la modalità di ripristino, recovery mode, nel menu di avvio), accedi, esegui "sudo { $program } undo" e riavvia.
report_plan_needs_reboot = Al termine occorre riavviare il computer.
report_plan_needs_login = Al termine dovrai uscire dalla sessione e accedere di nuovo.
report_plan_not_planned = Non incluso nel piano:

report_step_needs_consent = richiede il consenso:
report_step_download = scaricare { $url }
report_step_key = chiave { $fingerprints }
report_step_either_key = { $earlier } o { $last }
report_step_write = scrivere { $path }
report_step_write_private = scrivere { $path }, leggibile solo da root
report_step_provisional = Provvisorio: il suo effetto completo si conosce solo con gli elenchi dei pacchetti aggiornati. A quel punto viene simulato, e si ferma se richiede un ulteriore consenso.
report_step_installs = { $count ->
    [one] Installa in tutto { $count } pacchetto.
   *[other] Installa in tutto { $count } pacchetti.
}
report_size = { $download } da scaricare e { $disk } su disco
report_size_of_download = { $download } da scaricare
report_step_size = Sono { $size }.
report_step_upgrades = Aggiorna { $packages }; l'aggiornamento non si potrà annullare.
report_step_removes = Rimuove
report_step_irreversible = Non si potrà annullare:
report_step_irreversible_why = nessuna fonte configurata contiene { $packages }.

report_script_usage = Creato da cldoctor fix --dry-run. Eseguilo come root, poi esegui cldoctor check.
report_script_no_receipt = Non salva un registro delle modifiche, quindi cldoctor undo non può annullarne gli effetti.
report_script_by_hand = Questo script non può fare quanto segue, quindi fallo a mano: { $step }
report_script_has_secret = "{ $step }" riporta una password o un indirizzo privato, che nessuno script mostra. Esegui cldoctor fix.
report_script_would_ask = cldoctor chiederebbe { $flag }
report_script_not_planned = Non incluso nel piano: { $obstacle }
report_script_needs_root = Esegui questo script come root.
report_script_needs_program = Prima installa { $program }.
report_script_wrong_key = { $url } non contiene la chiave prevista

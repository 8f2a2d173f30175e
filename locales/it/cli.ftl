cli_terminal_error = errore:
cli_terminal_warning = avviso:
cli_terminal_cannot_print = impossibile scrivere sullo standard output
cli_terminal_cannot_save = impossibile scrivere { $path }
cli_terminal_cannot_read_answer = impossibile leggere la risposta

cli_session_checking = Controllo di OpenCL
cli_session_asking_packages = Interrogazione del gestore dei pacchetti
cli_session_cannot_replay = impossibile riprodurre { $path }

cli_build_cannot_read = impossibile leggere { $file }
cli_build_file_is_empty = { $file } è vuoto
cli_build_file_is_binary = { $file } non è codice sorgente OpenCL C: contiene dati binari
cli_build_no_such_device = il dispositivo { $index } non esiste; "cldoctor devices" elenca i dispositivi
cli_build_hint_no_double = questo dispositivo non ha la doppia precisione: usa float o un altro dispositivo, oppure con Rusticl prova RUSTICL_FEATURES=fp64
cli_build_hint_timeout = il compilatore non aveva finito, quindi il kernel potrebbe essere corretto: concedi più tempo con --timeout
cli_build_hint_headers = indica la cartella dei tuoi header con --options "-I FOLDER"
cli_build_byte_order_mark = { $file } inizia con un BOM (byte-order mark). Alcuni compilatori lo rifiutano, e lo rifiutano tutti se un programma inserisce del testo prima: salva il file come UTF-8 senza BOM.
cli_build_utf16 = { $file } è salvato come UTF-16, che i compilatori OpenCL non sanno leggere: salvalo come UTF-8 senza BOM.

cli_capture_saved = Istantanea salvata. Puoi riprodurla ovunque con:
cli_check_cannot_write_summary = impossibile scrivere il riepilogo del passaggio in { $path }: { $error }
cli_explain_unknown_topic = { $topic } non contiene errori, codici di problemi o termini noti a cldoctor; "cldoctor explain" li elenca
cli_explain_cannot_read = impossibile leggere lo standard input
cli_explain_no_input_yet = non è arrivato nulla sullo standard input, quindi ecco l'elenco; "cldoctor explain -" resta in attesa dell'input

cli_windows_open_download_page = Aprire nel browser la pagina di download del driver grafico?
cli_windows_no_browser = impossibile avviare un browser ({ $error }); vai su { $page }
cli_windows_check_again = Installa il driver grafico. Controllare di nuovo ora?
cli_windows_press_enter = Premi Invio per chiudere questa finestra.

cli_recommend_unknown_app = --app { $typed }: cldoctor conosce solo i requisiti di queste applicazioni: { $ids }
cli_recommend_to_install = Per installare il primo
cli_recommend_fix_would_run_here = "cldoctor fix" eseguirebbe:
cli_recommend_fix_would_run_there = "cldoctor fix" eseguirebbe su quel computer:
cli_recommend_installed_already = Il primo è già installato. "cldoctor check" mostra se funziona.
cli_recommend_kernel_placeholder = { $placeholder } è ciò che mostra "uname -r".

cli_typed_gpu_is_no_gpu = { $id } è "{ $name }", che non è una GPU; usa la riga di "lspci -nn" che contiene VGA, 3D o Display
cli_typed_gpu_unknown = nessuna GPU è nota come { $typed }; indica invece il suo ID PCI, ad esempio 10de:2684 ("lspci -nn" lo mostra)
cli_typed_gpu_ambiguous = { $typed } può corrispondere a { $count } GPU; indica uno di questi ID ("lspci -nn" mostra il tuo):
cli_typed_gpu_no_graphics = { $typed } è un processore senza grafica integrata; indica invece la scheda grafica del computer o il suo ID PCI ("lspci -nn" lo mostra)
cli_typed_gpu_unknown_product = cldoctor non sa quale GPU si trova in { $typed }; indica il numero di modello completo, oppure il nome o l'ID PCI della GPU ("lspci -nn" lo mostra)
cli_typed_gpu_graphics_of = { $chip } (grafica di { $typed })
cli_typed_gpu_nearest = { $product } (il modello più vicino a { $typed })

cli_verify_db_nothing_to_verify = l'overlay non aggiunge né download né repository
cli_verify_db_ok = ok
cli_verify_db_failed = FALLITO
cli_explain_guess = è stato trovato solo un numero. Quanto segue vale se proviene da una chiamata OpenCL.
cli_not_on_path = cldoctor non è nel tuo PATH. Nei comandi, al posto di cldoctor digita { $path }

session_culprits = { $count ->
    [1] l'installazione è a posto, ma { $culprits } impedisce al runtime di funzionare
   *[other] l'installazione è a posto, ma { $culprits } impediscono al runtime di funzionare
}
session_gone_without = { $count ->
    [1] correggendo solo questo, il problema scompare
   *[other] correggendo solo questi, il problema scompare
}
session_limit_on_memory = il limite di memoria ({ $limit })
session_limit_on_stack = il limite dello stack ({ $limit })
session_limit_on_file_size = il limite di dimensione dei file ({ $limit })
session_limit_on_open_files = il limite di file aperti ({ $limit })
session_limit_on_processes = il limite di processi e thread ({ $limit })
session_limit_on_cpu_time = il limite di tempo CPU ({ $limit })
session_variable = la variabile { $name }
session_cache = la cartella della cache (~/.cache)
session_home = qualcosa nella cartella home
session_working_folder = la cartella corrente
session_subject = questa sessione
session_interferes = la causa non è l'installazione, ma qualcosa che questa shell o questo job trasmette ai suoi programmi
session_gone_when_pristine = con i limiti predefiniti, un ambiente pulito e una cartella home nuova, il problema scompare
session_runs_under = per questo processo vale { $limit }
session_try_new_login = prova con una nuova sessione; se non funziona neanche lì, controlla PATH, le altre variabili e le cache dei runtime nella tua cartella home
session_lift_limit = togli quel limite dove è impostato: in questa shell, nel suo profilo, nel job o nel servizio
session_extend_path = metti le cartelle di sistema all'inizio di PATH, perché il runtime avvia dei programmi da lì
session_replace_cache = libera spazio in quella cartella e consenti a questo utente di scriverci, elimina al suo interno la sottocartella del runtime, oppure indica un'altra cartella della cache
session_look_in_home = controlla lì le impostazioni e le cache del runtime, come ~/.drirc e ~/.nv, e verifica che la cartella sia scrivibile
session_leave_folder = avvia il programma in un'altra cartella

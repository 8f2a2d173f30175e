other_users_files_closed = gli altri utenti non hanno il permesso di leggere { $paths }, quindi non possono usare quel runtime
other_users_trial_failed = funziona per root, ma non per un utente senza privilegi e con una cartella home nuova
other_users_check_as_user = per vedere il motivo, esegui il controllo con l'account dell'utente che eseguirà il programma
other_users_node_closed = solo root può aprire { $path }, quindi gli altri utenti non possono usare la GPU
other_users_share_node = assegna il file di dispositivo al gruppo render con i permessi 0660 e aggiungi quegli utenti al gruppo; su un host, "cldoctor fix --user NAME" fa entrambe le cose

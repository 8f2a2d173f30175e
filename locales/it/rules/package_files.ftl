package_files_damaged = { $count ->
    [1] il runtime non funziona, e un file che gli serve manca o è danneggiato
   *[other] il runtime non funziona, e alcuni file che gli servono mancano o sono danneggiati
}
package_files_missing = manca { $path }
package_files_altered = { $path } non è come lo ha installato il suo pacchetto
package_files_closed = questo utente non ha il permesso di leggere { $paths }, di cui il runtime ha bisogno
package_files_open = consenti a tutti gli utenti di leggerlo, a meno che l'accesso sia stato tolto di proposito
package_files_move_out_of_home = si trova in una cartella home, che deve restare privata: installa il runtime in /opt e registra quella copia

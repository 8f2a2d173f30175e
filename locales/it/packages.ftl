packages_removal_breaks_dependents = rimuovendo i pacchetti smetterebbe di funzionare qualcosa che richiede { $names }

apt_would_change_others = apt modificherebbe anche { $names }
dpkg_interrupted = dpkg è stato interrotto, oppure è in esecuzione ora
dpkg_half_installed = { $name } è installato solo in parte

rpm_database_unreadable = rpm non può leggere il suo database: { $error }

zypper_answer_unreadable = impossibile leggere la risposta di zypper

pacman_database_unreadable = impossibile leggere il database di pacman
pacman_lock_exists = { $path } esiste, quindi pacman è in esecuzione o è stato terminato forzatamente
pacman_package_held = { $name } è bloccato da IgnorePkg in pacman.conf
pacman_conflict = { $name } è in conflitto con { $rival }, che è installato; prima rimuovi quest'ultimo

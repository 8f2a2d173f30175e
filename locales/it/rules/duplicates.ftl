duplicates_registered = { $name } è registrato { $count } volte, quindi i programmi elencano altrettante volte ogni suo dispositivo
duplicates_same_library = { $origins } indicano la stessa libreria
duplicates_installed = due installazioni di { $runtime } elencano entrambe { $gpu }
duplicates_uninstall_older = disinstalla la più vecchia

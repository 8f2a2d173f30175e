plan_only_advises = su { $system } cldoctor dà solo consigli e non modifica nulla
plan_no_action_for_code = cldoctor non ha un'azione che risolva { $code }; segnalalo, per favore
plan_install_by_hand = { $runtime } va installato a mano: { $instructions }
plan_install_by_hand_from_page = { $runtime } va installato a mano, da { $page }
plan_install_by_hand_from_maker = { $runtime } va installato a mano, procurandoselo dal produttore
plan_damaged_package_is_held = { $package } ha file danneggiati, ma è bloccato, quindi cldoctor non lo tocca: sbloccalo ed esegui di nuovo cldoctor fix, oppure reinstallalo tu
plan_no_reinstallation = la reinstallazione, perché { $reason }
plan_kernel_driver_in_guest = i pacchetti porterebbero con sé un kernel o un driver del kernel, che non vanno installati in un container o in WSL
plan_package_database_unreadable = impossibile leggere il database dei pacchetti: { $reason }
plan_package_database_broken = prima occorre sistemare il database dei pacchetti: { $reason }. Quando non ci sono altre installazioni in corso, di solito lo ripara "sudo { $command }"
plan_kernel_too_old = un runtime per { $gpu }, che non può funzionare finché il computer non usa Linux { $needed } o successivo: aggiorna il sistema, oppure passa a una versione più recente della distribuzione
plan_newer_kernel_beside_nvidia = un runtime per { $gpu }, che richiede Linux { $needed } o successivo. Un kernel più recente potrebbe lasciare la GPU NVIDIA senza il suo driver del kernel, quindi installa tu il nuovo kernel

plan_enrolment_needs_console = Questo computer non ha un ambiente desktop. La schermata di registrazione della chiave appare solo sulla sua console, prima che la rete sia attiva. Se non puoi vedere quella console durante il riavvio, non continuare: la GPU resterebbe senza driver del kernel. In tal caso disattiva invece Secure Boot.
plan_nvidia_in_guest = il driver grafico NVIDIA, compreso il suo runtime, appartiene all'host e non va mai installato in un container o in WSL
plan_nvidia_from_run_installer = questo driver grafico NVIDIA proviene da un programma di installazione .run, e installandoci sopra dei pacchetti non funzionerebbero né il driver né i pacchetti: esegui di nuovo quel programma, oppure rimuovi il driver con "sudo nvidia-uninstall" ed esegui cldoctor fix
plan_nvidia_modprobe_missing = nvidia-modprobe non è installato; installalo ed esegui di nuovo cldoctor fix

plan_runtime_unknown = runtime { $id } sconosciuto; scegli tra: { $known_ids }
plan_runtime_has_no_gpu = --runtime { $id }: questo computer non ha GPU che { $runtime } possa gestire
plan_runtime_ruled_out = --runtime { $id } non può gestire { $device }: { $reason }
plan_runtime_unsupported = --runtime { $id } non può gestire { $device }: non supporta quel dispositivo su questo sistema

plan_repair_did_not_help = in questa esecuzione è stato provato un rimedio, ma il problema c'è ancora. Il rimedio era: { $remedy }
plan_repair_did_not_help_remedy = vedi le note qui sopra; altrimenti prova un altro runtime, oppure segnala il problema allegando l'output di "cldoctor capture"

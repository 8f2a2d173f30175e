recommend_usual_runtime = il runtime usato di solito per queste GPU
recommend_mesa_runtime = il runtime di Mesa
recommend_download_from = scaricalo da { $page }
recommend_run_installer = esegui il programma di installazione, poi di nuovo cldoctor
recommend_run_command = esegui: { $command }
recommend_install_packages = installa { $packages } nel modo in cui si installano i pacchetti su questo sistema
recommend_set_variable = imposta { $name }={ $value } per i tuoi programmi

recommend_conflicts = non si può installare insieme a { $packages }
recommend_list_of_conflicts = { $list } o { $next }
recommend_recipe_from_index = i test di cldoctor non hanno provato questo modo di installarlo; i suoi pacchetti sono stati trovati nell'indice della distribuzione
recommend_recipe_from_documentation = i test di cldoctor non hanno provato questo modo di installarlo; è tratto dalla documentazione
recommend_newest_may_not_do = questa è la versione più recente disponibile qui, ma la GPU potrebbe richiedere { $requirement }
recommend_nvidia_gpu_left_out = nessun driver del kernel supporta da solo tutte le schede NVIDIA presenti, quindi { $gpu } non funzionerà
recommend_nvidia_failed_before = qui la compilazione del suo driver del kernel è già fallita, e cldoctor non ne conosce altri adatti
recommend_nvidia_needs_fabric_manager = le GPU di questa scheda eseguono calcoli solo con NVIDIA Fabric Manager, che questa procedura di installazione non include: installalo nella stessa identica versione del driver del kernel

recommend_nvidia_unknown_system = installa il driver grafico NVIDIA come indicato dagli autori di { $system }, perché cldoctor non sa quali pacchetti sono adatti al suo kernel
recommend_nvidia_unknown_kernel = installa il driver grafico NVIDIA come indicato dagli autori di Linux { $kernel }, oppure rimuovi quel kernel, perché non è uno di quelli forniti da { $system }
recommend_nvidia_then_fix = riavvia il computer ed esegui "cldoctor fix" per il resto

recommend_no_recipe = cldoctor non ha una procedura di installazione per questo runtime su { $system } ({ $arch })
recommend_no_fitting_version = questa GPU richiede { $requirement }, mentre { $system } dispone di { $versions }
recommend_not_in_lists = nessun pacchetto negli elenchi di { $system } gestisce questa GPU
recommend_nvidia_vgpu = questa è una porzione di GPU (una vGPU), che solo il driver guest NVIDIA GRID può usare: chiedi al tuo fornitore cloud o all'amministratore la versione adatta all'host
recommend_nvidia_kernel_too_new = nessun driver del kernel per questa GPU si compila per Linux { $linux }: usa un kernel più vecchio, ad esempio quello originale di questa versione della distribuzione, e rimuovi quello troppo recente
recommend_nvidia_cannot_enrol = questo kernel carica solo driver del kernel firmati, questo driver va compilato qui e manca shim per registrarne la chiave: disattiva Secure Boot e module.sig_enforce, oppure firma il driver con la chiave che firma il tuo kernel
recommend_nvidia_not_signed = questo kernel carica solo driver del kernel firmati, e cldoctor non può far firmare questo driver: installalo con lo strumento del sistema e firmalo con la chiave che firma il tuo kernel
recommend_nvidia_no_shared_version = un computer ha un solo driver del kernel NVIDIA, e nessuno supporta sia questa scheda sia quella più recente
recommend_nvidia_no_package_for_module = è installato il driver del kernel NVIDIA { $version }, e { $system } non ha un pacchetto OpenCL di quella versione: prendilo dalla stessa fonte di quel driver del kernel

recommend_macos_built_in = non c'è alcun runtime da installare: OpenCL fa parte di macOS
recommend_macos_limits = si ferma a OpenCL 1.2, e Apple silicon non ha la doppia precisione
recommend_unknown_system = cldoctor non conosce { $system }, quindi non vi modifica nulla: con il gestore dei pacchetti del sistema, installa tu un loader OpenCL (spesso chiamato ocl-icd) e un runtime, ad esempio PoCL per la CPU
recommend_system_is_newer = { $system } è più recente del database di cldoctor, quindi si usano le regole per { $distribution } { $version }
recommend_system_ended_on = il supporto di { $system } è terminato in data { $day }
recommend_system_ended = il supporto di { $system } è terminato
recommend_unknown_release = cldoctor non riesce a stabilire su quale versione di { $distribution } si basa { $system }
recommend_gpu_is_newer = questa GPU è più recente del database di cldoctor, quindi si usa la regola attuale per { $vendor }
recommend_gpu_needs_kernel = questa GPU richiede Linux { $version } o successivo
recommend_install_one_of = per questa GPU installa { $runtimes }
recommend_list_of_runtimes = { $list } o, in alternativa, { $next }
recommend_needs_variable = { $needs }, con l'impostazione { $name }={ $value }
recommend_no_cpu_runtime = cldoctor non conosce alcun pacchetto di un runtime per CPU per { $system }: PoCL si può compilare dal codice sorgente o installare da conda-forge
recommend_no_runtime_here = cldoctor non conosce alcun runtime per questa GPU su { $system } ({ $arch })
recommend_no_runtime_until = cldoctor non conosce alcun runtime per questa GPU su { $system } ({ $arch }); { $release } è la più vecchia versione ancora supportata che ne ha uno
recommend_no_runtime_since = cldoctor non conosce alcun runtime per questa GPU su { $system } ({ $arch }); { $release } è l'ultima versione che ne ha uno

code_gpu_not_allotted = la GPU non è assegnata a questo processo
    .causes = La GPU è riservata a una macchina virtuale (vfio), non è stata passata al container, oppure appartiene a un altro job di uno scheduler o di un cgroup. Non è un guasto, e cldoctor non aggira mai questo limite.
    .next = Se ti serve la GPU, richiedila per il job, oppure avvia il container con le opzioni indicate nel rapporto.

code_no_vendor_runtime = non esiste un runtime OpenCL per questa scheda
    .causes = I chip grafici di gestione dei server, le schede video virtuali e i chip molto vecchi non possono eseguire OpenCL. NVIDIA non lo offre in WSL2 né sulle schede Jetson.
    .next = Usa un'altra GPU, oppure esegui i kernel OpenCL sulla CPU: `cldoctor fix --runtime pocl`.

code_firmware_or_topology = il firmware o lo slot del computer impedisce alla GPU di calcolare
    .causes = La GPU può gestire uno schermo ma non calcolare: il suo slot non ha le operazioni atomiche PCIe, Resizable BAR è disattivato, l'IOMMU è configurata male, oppure la scheda è scomparsa dal bus.
    .next = Cambia l'impostazione del firmware o lo slot indicati nel rapporto, oppure usa un runtime che non ne abbia bisogno (`cldoctor recommend`).

code_gpu_switched_off = la GPU è spenta di proposito
    .causes = Su un portatile, bbswitch, prime-select, envycontrol, system76-power o supergfxctl tiene spenta la GPU NVIDIA per risparmiare energia. Non c'è alcun guasto, e cldoctor lascia a te la scelta.
    .next = Accendila con il comando di quello strumento, indicato nel rapporto.

code_gpu_partitioned = la GPU è suddivisa con MIG
    .causes = In modalità MIG un programma riceve al massimo un'istanza di una sola GPU, e nulla se non è stata creata alcuna istanza.
    .next = Indica un'istanza in CUDA_VISIBLE_DEVICES, oppure chiedi all'amministratore di disattivare MIG.

code_kernel_driver_not_bound = la GPU non è gestita dal driver del kernel giusto
    .causes = Il driver del kernel non è installato o non è compilato per questo kernel, un altro (nouveau, radeon) ha preso la GPU, un'opzione di avvio come nomodeset o una blacklist lo blocca, manca il suo firmware, oppure il kernel è più vecchio della GPU.
    .next = `cldoctor fix --allow kernel-driver` installa il driver del kernel NVIDIA o il firmware mancante. Le opzioni di avvio e le blacklist devi toglierle tu. Poi riavvia.
    .windows = La GPU non ha un driver grafico, usa Scheda video di base, oppure ha un codice di errore in Gestione dispositivi. Il rapporto spiega il codice e indica la pagina da cui scaricare il driver grafico.

code_secure_boot_blocks_module = Secure Boot rifiuta il driver del kernel
    .causes = Un modulo del kernel compilato su questo computer è firmato con una chiave che il firmware non conosce. La chiave non è mai stata registrata, oppure la schermata blu di registrazione all'avvio è stata saltata.
    .next = `cldoctor fix --allow kernel-driver` mette in coda la chiave e ti dà una password monouso. Riavvia e scegli Enroll MOK nella schermata blu.

code_nvidia_version_mismatch = il driver del kernel e le librerie NVIDIA hanno versioni diverse
    .causes = Il driver del kernel è stato aggiornato ma è ancora in esecuzione il vecchio modulo, sono mescolati pacchetti di due rami, oppure l'immagine di un container contiene una propria copia delle librerie del driver grafico NVIDIA.
    .next = Riavvia. Se non basta, porta tutti i pacchetti NVIDIA alla stessa versione. Non includere nelle immagini le librerie del driver grafico NVIDIA.

code_nvidia_uvm_unavailable = /dev/nvidia-uvm manca o non funziona
    .causes = L'OpenCL di NVIDIA richiede il modulo nvidia-uvm e il suo file di dispositivo. Senza un nvidia-modprobe setuid compaiono solo dopo che root ha usato la GPU, e una sospensione può renderli inutilizzabili. nvidia-smi funziona in ogni caso.
    .next = `cldoctor fix` lo carica ora e a ogni avvio. Dopo una sospensione, ricarica il modulo o riavvia.

code_fabric_manager_missing = manca Fabric Manager di NVIDIA
    .causes = Le schede con più GPU A100, H100 o successive le collegano con chip NVSwitch. nvidia-smi elenca le GPU, ma nessuna calcola finché un servizio, Fabric Manager, non ha configurato gli switch.
    .next = `cldoctor fix` lo installa, se la distribuzione lo fornisce, e abilita il servizio. Deve avere la stessa identica versione del driver del kernel; su Ubuntu è compatibile solo con i pacchetti -server.

code_device_node_missing = un file di dispositivo che serve al runtime non esiste
    .causes = Un container ha ricevuto solo alcuni file di dispositivo della GPU (ROCm richiede sia /dev/kfd sia /dev/dri), un servizio ha PrivateDevices= attivo, oppure il kernel è compilato senza KFD.
    .next = Passa il file di dispositivo con le opzioni indicate nel rapporto, oppure modifica l'unità del servizio.

code_device_node_permission = non hai il permesso di aprire il file di dispositivo della GPU
    .causes = Il file di dispositivo appartiene a un gruppo, di solito render, di cui l'utente non fa parte o in cui è entrato dopo l'inizio della sessione. Una sessione desktop ottiene l'accesso automaticamente; le sessioni SSH, i servizi e i container no.
    .next = `cldoctor fix` ti aggiunge al gruppo; poi accedi di nuovo. In un container, usa --group-add con il numero del gruppo.

code_confined_process = una sandbox o una policy di sicurezza nasconde la GPU
    .causes = I programmi Flatpak e snap hanno librerie e dispositivi propri, e l'unità di un servizio può nascondere dispositivi e cartelle. SELinux, AppArmor o un cgroup dei dispositivi può negare un file di dispositivo, quali che siano i suoi permessi. Un filtro seccomp, MemoryDenyWriteExecute= o un disco montato con noexec può fermare un runtime o il suo compilatore.
    .next = Controlla dall'esterno con --app, --service o --container: ti verrà indicato l'ostacolo. Altrimenti consenti il file di dispositivo nella policy.

code_runtime_not_installed = non è installato alcun runtime OpenCL per il dispositivo
    .causes = OpenCL è un pacchetto separato dal driver grafico, quindi il desktop, la decodifica video e perfino CUDA possono funzionare senza. I programmi segnalano 0 piattaforme o l'errore -1001.
    .next = `cldoctor fix` installa quello giusto; `cldoctor recommend` mostra le alternative.
    .windows = OpenCL è incluso nel driver grafico, ma può mancare in quello di Windows Update o del produttore di un portatile. Installa quello della pagina indicata nel rapporto.

code_gpu_unsupported_by_runtime = il runtime installato non supporta questa GPU
    .causes = I runtime abbandonano le GPU vecchie e non conoscono quelle nuove: il runtime attuale di Intel parte da Gen12, ROCm ha abbandonato Polaris e le precedenti, e NVIDIA supporta ogni generazione solo fino a un certo ramo.
    .next = `cldoctor fix` installa un runtime che la supporta, se ne esiste uno per questo sistema.

code_runtime_version_skew = è noto che questa versione del runtime qui non funziona
    .causes = Il runtime è troppo vecchio per il kernel, oppure questa combinazione di runtime, kernel e GPU ha un difetto noto.
    .next = Passa alla versione indicata nel rapporto.

code_vendor_dependency_missing = manca una libreria che serve al runtime
    .causes = Il runtime è registrato, ma non è possibile caricare il runtime stesso o una libreria che apre in seguito (IGC di Intel, comgr di AMD). Il loader ignora un runtime del genere senza avvisare.
    .next = `cldoctor fix` reinstalla il pacchetto a cui appartiene il file. Se la libreria c'è ma il linker non la trova, corregge la cache o la configurazione del linker. Altrimenti, installa tu la libreria.
    .windows = L'ICD richiede un'altra DLL, che manca. Reinstalla il driver grafico.

code_shadowed_dependency = un'altra copia di una libreria nasconde quella che serve al runtime
    .causes = LD_LIBRARY_PATH, o la cartella di un programma, contiene una libreria più vecchia, come libstdc++, che viene trovata prima di quella di sistema.
    .next = Rimuovi o aggiorna quella copia, oppure togli la sua cartella da LD_LIBRARY_PATH.

code_library_clash = una libreria del programma sostituisce codice che serve al runtime
    .causes = Il programma include una libreria che esporta una funzione con lo stesso nome di una usata dal runtime, spesso da un'altra versione della libreria C++. Il runtime chiama così quella sbagliata, e va in crash solo in quel programma.
    .next = Aggiorna il programma, oppure segnala a chi lo sviluppa la libreria e il simbolo indicati da cldoctor. Nel frattempo spesso aiuta caricare prima la libreria di sistema con LD_PRELOAD.

code_runtime_file_damaged = un file dei pacchetti del runtime manca o è danneggiato
    .causes = Il runtime non funziona, e il gestore dei pacchetti rileva che un file dei suoi pacchetti, o di uno da cui dipendono, è scomparso o è stato modificato.
    .next = `cldoctor fix` reinstalla solo i pacchetti danneggiati.

code_runtime_file_closed = questo utente non ha il permesso di leggere un file del runtime
    .causes = Una libreria, un header o una cartella che li contiene non è accessibile a questo utente, come accade quando root installa con una umask restrittiva. Il runtime potrebbe funzionare per altri.
    .next = Esegui il comando chmod indicato nel rapporto, a meno che l'accesso al file sia stato tolto di proposito.

code_runtime_crashed = un runtime va in crash
    .causes = Il loader avvia in ogni programma tutti i runtime registrati, quindi uno che va in crash fa chiudere anche i programmi che vogliono la GPU di un altro produttore. Di solito è un residuo o un'installazione danneggiata.
    .next = `cldoctor fix` lo disabilita o lo reinstalla, e `cldoctor undo` lo ripristina.

code_runtime_hung = un runtime si blocca
    .causes = Un runtime non ha risposto in tempo e aveva smesso di usare la CPU. La GPU potrebbe essere bloccata o molto occupata, oppure il runtime è danneggiato.
    .next = Se la GPU è solo lenta ad avviarsi, aumenta --timeout. Altrimenti riavvia, oppure lascia che `cldoctor fix` disabiliti il runtime.

code_runtime_slow = un runtime stava ancora lavorando allo scadere del tempo
    .causes = Il processo di prova ha usato la CPU fino alla fine, quindi ha avuto circa quattro volte il tempo limite. Il computer potrebbe essere lento, emulato o occupato. Un runtime in un ciclo infinito si presenta allo stesso modo.
    .next = Controlla di nuovo con un --timeout più lungo. In questo caso `cldoctor fix` non modifica nulla.

code_runtime_fails_at_exit = un runtime manda in crash o blocca i programmi alla chiusura
    .causes = Il lavoro viene svolto, ma poi la pulizia finale del runtime non riesce: gli script vedono un errore e l'output ancora nel buffer può andare perso. È solo un avviso se non succede a un programma che rilascia tutto ciò che ha creato.
    .next = Aggiorna il runtime. `cldoctor fix` lo disabilita se altri runtime hanno tutti i suoi dispositivi.

code_runtime_conflict = due runtime non possono essere caricati insieme
    .causes = Ognuno funziona da solo, ma includono copie in conflitto di una libreria, il più delle volte LLVM in Mesa e ROCm.
    .next = Tieni un solo runtime per ogni GPU; `cldoctor fix` disabilita quello in più. Per tenerli entrambi, dai a ogni programma una propria cartella in OCL_ICD_VENDORS.

code_rusticl_not_enabled = Rusticl di Mesa non è attivato per il dispositivo
    .causes = Rusticl non mostra alcun dispositivo se RUSTICL_ENABLE non indica il driver Mesa della GPU (radeonsi, iris, llvmpipe). Il valore 1 non attiva nulla.
    .next = `cldoctor fix` imposta la variabile per tutte le sessioni. Un servizio di sistema deve averla nella sua unità.

code_cache_dir_unusable = PoCL non può usare la sua cartella della cache
    .causes = La cartella home manca, è di sola lettura, è piena o è montata con noexec, oppure dopo un'esecuzione con sudo la cache è rimasta di proprietà di root. PoCL allora non elenca alcun dispositivo e non avvisa.
    .next = Rendi scrivibile la cartella, oppure indicane una scrivibile in POCL_CACHE_DIR.

code_icd_not_registered = il runtime è installato ma non registrato
    .causes = Il loader trova i runtime tramite piccoli file di testo, i file ICD, in /etc/OpenCL/vendors (su Windows, tramite il Registro di sistema). Nessuno di essi indica questo runtime. È il problema tipico dei container NVIDIA, dove nvidia-smi funziona comunque.
    .next = Esegui `cldoctor fix`.
    .windows = La voce del runtime nel Registro di sistema è disabilitata, oppure una vecchia OpenCL.dll non legge il punto in cui si trova. È normale che la chiave Vendors sia vuota.

code_icd_file_unreadable = impossibile leggere la registrazione del runtime
    .causes = Il file ICD o la sua cartella ha permessi che consentono la lettura solo a root, quindi OpenCL funziona con sudo ma non senza.
    .next = Esegui `cldoctor fix`.

code_icd_file_malformed = la registrazione del runtime ha un formato errato
    .causes = Un file ICD deve contenere il nome dell'ICD, cioè la libreria del runtime, e nient'altro. I fine riga di Windows, un byte-order mark, le virgolette, gli spazi o un commento diventano parte del nome.
    .next = `cldoctor fix` riscrive il file.
    .windows = La voce del Registro di sistema è del tipo sbagliato. Nella chiave Vendors deve essere un REG_DWORD con valore 0, e lì un valore più lungo nasconde tutti quelli successivi.

code_icd_path_unresolvable = la libreria registrata non esiste
    .causes = Il file ICD indica una libreria che è stata rimossa o spostata, spesso da un aggiornamento, oppure contiene solo un nome che non si trova nel percorso delle librerie.
    .next = `cldoctor fix` fa puntare il file all'ICD, oppure reinstalla il runtime.
    .windows = Una voce del Registro di sistema indica una DLL che non c'è più, spesso dopo un aggiornamento. Elimina la voce, e reinstalla il driver grafico se nessun'altra voce lo indica.

code_duplicate_icd = un runtime è registrato due volte
    .causes = Due file ICD indicano la stessa libreria, oppure un runtime è installato due volte. I programmi elencano due volte ogni dispositivo, e alcuni vanno in crash o disattivano OpenCL.
    .next = `cldoctor fix` disabilita il file in più.
    .windows = Nel Registro di sistema ci sono due copie dello stesso runtime. `cldoctor fix` disabilita la voce più vecchia.

code_bitness_mismatch = sono mescolati componenti a 32 e a 64 bit
    .causes = Un programma può caricare solo un loader e dei runtime con il suo stesso numero di bit.
    .next = Usa una versione a 64 bit del programma, oppure installa il loader e il runtime a 32 bit, se il produttore li fornisce ancora.

code_loader_missing = manca il loader OpenCL
    .causes = I programmi accedono a tutti i runtime tramite un'unica libreria, il loader (libOpenCL.so.1, OpenCL.dll). Diversi pacchetti di runtime non lo includono. Alcuni programmi richiedono libOpenCL.so, che si trova solo nel pacchetto di sviluppo.
    .next = Esegui `cldoctor fix`.
    .windows = OpenCL.dll viene fornita con il driver grafico, quindi reinstalla il driver. Non prendere mai il file da un sito di download di DLL.

code_loader_shadowed = ha la precedenza il loader OpenCL sbagliato
    .causes = Un toolkit o un programma include un proprio loader, che è troppo vecchio o cerca i runtime con regole diverse da quelle del loader di sistema.
    .next = Tieni un solo loader aggiornato all'inizio del percorso delle librerie, e registra i runtime con file ICD, che tutti i loader leggono.
    .windows = Una OpenCL.dll accanto al programma ha la precedenza su quella di sistema. Rinominala, oppure aggiorna il programma.

code_vendor_dir_mismatch = il loader cerca i runtime in un'altra cartella
    .causes = conda, Nix e alcuni wheel di Python includono un loader che legge una propria cartella invece di /etc/OpenCL/vendors, oppure un runtime si è registrato in una cartella che nessuno legge.
    .next = In conda, installa ocl-icd-system. Altrove esegui `cldoctor fix`, oppure indica la cartella in OCL_ICD_VENDORS, con la barra finale.

code_env_var_interferes = una variabile d'ambiente lo nasconde o gli impedisce di funzionare
    .causes = Una variabile reindirizza il loader (OCL_ICD_VENDORS), nasconde dei dispositivi (CUDA_VISIBLE_DEVICES, POCL_DEVICES) o cambia il modo in cui un runtime compila. cldoctor lo segnala solo dopo aver visto OpenCL funzionare senza la variabile.
    .next = Rimuovila, anche dal profilo, dal servizio o dallo script del job che la imposta.

code_session_interferes = un limite, una variabile o la cartella home di questa sessione gli impedisce di funzionare
    .causes = L'installazione funziona, ma non con ciò che questa shell, questo job o questo servizio trasmette ai suoi programmi: un limite di memoria, file o processi (ulimit), una variabile come PATH, o qualcosa nella cartella home. cldoctor lo segnala solo dopo aver visto il problema scomparire con i limiti predefiniti, un ambiente pulito e una cartella home nuova. In tal caso non modifica nulla, perché il computer funziona per tutti gli altri.
    .next = Correggi ciò che il rapporto indica. Se non indica nulla, prova con una nuova sessione e poi con un nuovo utente.

code_platform_without_devices = il runtime non trova alcun dispositivo, per un motivo sconosciuto
    .causes = Il runtime è installato, è registrato e si carica, e nessuna delle cause note a cldoctor corrisponde.
    .next = Esegui `sudo cldoctor check`, che può leggere il log del kernel. Prova un altro runtime tra quelli di `cldoctor recommend`. Allega l'output di `cldoctor capture` a una segnalazione di bug.

code_kernel_compiler_incomplete = il compilatore di kernel OpenCL del runtime è incompleto
    .causes = Il dispositivo viene elencato, ma anche un kernel OpenCL valido dà l'errore -11 o non fa nulla, perché manca una parte del compilatore: nvvm o ptxjitcompiler di NVIDIA, il linker eseguito da PoCL, oppure libclc di Mesa.
    .next = `cldoctor fix` installa o reinstalla la parte mancante, se appartiene a un pacchetto.

code_pocl_unknown_cpu = questa CPU è più recente del compilatore di PoCL
    .causes = L'LLVM di PoCL non conosce la CPU, quindi ogni compilazione termina con l'errore -11 e "unknown target CPU 'generic'".
    .next = Installa un PoCL compilato con un LLVM più recente, da una versione successiva del sistema o da conda-forge.

code_wrong_result = il dispositivo calcola valori errati
    .causes = Tutte le chiamate sono riuscite, ma il risultato era errato o non è mai stato scritto. Il runtime è danneggiato o non supporta davvero la GPU, oppure l'hardware è difettoso o in overclock.
    .next = Non fidarti di alcun risultato di questo dispositivo. Reinstalla o aggiorna questo runtime, oppure provane un altro.

code_smoke_kernel_failed = un piccolo kernel OpenCL valido non funziona, per un motivo sconosciuto
    .causes = Una chiamata OpenCL non è riuscita su un dispositivo elencato, e nessuna delle cause note a cldoctor corrisponde. Il rapporto indica la chiamata, il suo errore e il messaggio del runtime.
    .next = Cerca l'errore con `cldoctor explain NUMBER`, e aggiorna o reinstalla il runtime.

code_memory_errors = la memoria del dispositivo non conserva ciò che vi viene scritto
    .causes = Un chip di memoria o una linea di indirizzo si sta guastando, oppure la memoria è in overclock o troppo calda. Con una CPU o una GPU integrata si tratta della memoria del computer.
    .next = Smetti di usare il dispositivo. Riporta le sue frequenze ai valori predefiniti e ripeti il test; se ancora non lo supera, sostituiscilo.

code_transfer_corrupt = i dati si alterano nel trasferimento da o verso il dispositivo
    .causes = Un riser o un cavo è difettoso, la scheda è inserita male nello slot, oppure è difettosa la memoria del computer.
    .next = Smetti di usare il dispositivo. Reinserisci la scheda, provala senza il riser e fai un test della memoria del computer.

code_inexact_function = una funzione matematica è meno precisa di quanto OpenCL consenta
    .causes = Il compilatore o la libreria del runtime ha un difetto, oppure una variabile gli fa compilare ogni kernel OpenCL con calcoli veloci ma imprecisi.
    .next = Cerca una variabile che aggiunge opzioni di compilazione; altrimenti aggiorna il runtime o usane un altro.

code_hardware_errors = l'hardware ha rilevato errori propri
    .causes = La memoria della scheda o il suo collegamento PCIe ha avuto errori. Quelli corretti sono un primo avvertimento. Quelli non corretti hanno causato una perdita di dati.
    .next = Esegui un reset della GPU o riavvia, e ripeti il test. Se gli errori continuano ad aumentare, reinserisci o sostituisci la scheda.

code_health_test_failed = non è stato possibile completare il test di integrità
    .causes = I test sono andati in crash, si sono bloccati o hanno visto rifiutata una chiamata OpenCL, spesso perché altri programmi occupano tutta la memoria del dispositivo, o perché la GPU è stata reimpostata o è scomparsa dal bus.
    .next = Ripeti il test quando il dispositivo è inattivo, e leggi il log del kernel.

code_link_degraded = il collegamento PCIe è più lento o ha meno linee di quanto consentano la scheda e lo slot
    .causes = La scheda è inserita male, un riser è difettoso, lo slot condivide le sue linee con un altro dispositivo, oppure il firmware lo limita.
    .next = Reinserisci la scheda e controlla le impostazioni dello slot nel firmware del computer.

code_slower_than_expected = il dispositivo è molto più lento del dovuto
    .causes = Un altro programma lo sta usando, è troppo caldo o poco alimentato, le sue frequenze sono limitate, oppure il suo collegamento ha poche linee. Succede anche con un portatile a batteria.
    .next = Ripeti il test quando il dispositivo è inattivo, e controllane il raffreddamento e l'alimentazione.

code_memory_partly_tested = è stata verificata meno memoria del previsto
    .causes = Il dispositivo ha rifiutato altre allocazioni, il più delle volte perché altri programmi occupano il resto.
    .next = Ripeti il test quando il dispositivo è inattivo.

code_app_without_opencl = nulla indica che il programma usi OpenCL
    .causes = Molte applicazioni esistono in versioni con e senza OpenCL. Un programma può anche usare al suo posto CUDA, HIP o Vulkan, oppure caricare OpenCL tramite un plug-in che cldoctor non vede.
    .next = Procurati la versione con OpenCL, oppure indica il programma o il plug-in che svolge i calcoli.

code_app_refuses_device = l'applicazione rifiuta un dispositivo funzionante
    .causes = Le applicazioni hanno regole proprie: molte non accettano dispositivi CPU, e alcune rifiutano certi runtime, le versioni vecchie o i dispositivi privi di una funzionalità.
    .next = Esegui "cldoctor fix --app NAME", che installa un runtime accettato dall'applicazione, se ne esiste uno.

code_app_setting_off = un'impostazione dell'applicazione le impedisce di usare il dispositivo
    .causes = In alcune applicazioni OpenCL, o un runtime, è disattivato in partenza. darktable e LibreOffice lo disattivano anche da soli dopo un errore, e lo lasciano disattivato anche quando il problema è risolto.
    .next = Attivalo nell'applicazione, oppure chiudila ed esegui "cldoctor fix --app NAME".

code_app_needs_device_choice = bisogna indicare all'applicazione quale dispositivo usare
    .causes = Senza indicazioni prende il primo dispositivo, solo una GPU, oppure nessuno se ce n'è più d'uno. Installare un secondo runtime può cambiare l'ordine. Inoltre una variabile potrebbe indicare un dispositivo che non c'è più.
    .next = Usa la riga con cui termina "cldoctor check --app NAME".

code_service_not_restarted = il servizio è ancora in esecuzione con le impostazioni precedenti
    .causes = cldoctor controlla l'unità di un servizio così com'è ora. Il processo in esecuzione mantiene la sandbox, i gruppi e le variabili con cui è stato avviato.
    .next = Riavvia il servizio quando preferisci.

code_c_compiler_missing = non c'è un compilatore C funzionante
    .causes = `check --dev` prova il compilatore indicato dalla variabile CC, o altrimenti cc, gcc o clang, con un programma senza OpenCL. Non ne è stato trovato nessuno, oppure la prova non è riuscita, di solito perché manca il pacchetto di sviluppo della libreria C.
    .next = Esegui `cldoctor fix --dev`.
    .windows = Installa Visual Studio con "Sviluppo di applicazioni desktop con C++", oppure MinGW-w64.

code_development_files_missing = mancano gli header o la libreria di link di OpenCL
    .causes = Per eseguire un programma bastano il loader e un runtime. Per compilarlo servono anche gli header (CL/cl.h) e la libreria di link (-lOpenCL), che sono in pacchetti a parte.
    .next = Esegui `cldoctor fix --dev`.
    .windows = Sono forniti con un SDK, non con il driver grafico. `cldoctor check --dev` trova gli SDK installati e ne indica le cartelle.

code_build_tool_missing = pkg-config o CMake manca, oppure non trova OpenCL
    .causes = Per compilare un programma basta un compilatore, ma molti progetti cercano OpenCL con uno di questi strumenti. CMake richiede anche make.
    .next = Esegui `cldoctor fix --dev`. Se i file di OpenCL sono in una cartella a parte, indicala in PKG_CONFIG_PATH o CMAKE_PREFIX_PATH.

code_works_only_for_root = OpenCL funziona per root, ma non per gli altri utenti
    .causes = Un file ICD, una libreria, una cartella o un file di dispositivo non è accessibile a nessun altro. In un'immagine lo si nota solo quando ha effetto una riga USER.
    .next = Esegui il comando indicato nel rapporto, oppure esegui il controllo con `--user NAME`, indicando l'utente che userà davvero OpenCL.

code_no_image_support = il runtime della GPU non supporta le immagini
    .causes = Il runtime calcola, ma dichiara di non supportare le immagini. darktable e altri programmi per foto e video rifiutano quindi il dispositivo.
    .next = Se ti servono le immagini, prova un altro runtime tra quelli di `cldoctor recommend`.

code_no_double_precision = la GPU non ha la doppia precisione
    .causes = I chip Apple silicon calcolano solo in precisione singola, quindi la compilazione di un kernel OpenCL che usa `double` termina con l'errore -11.
    .next = Usa `float` o la modalità a precisione singola del programma. Nessun runtime aggiunge la doppia precisione.

code_empty_platform = una piattaforma non ha dispositivi
    .causes = È registrato un runtime per hardware che questo computer non ha. È innocuo, tranne che per i programmi che prendono la prima piattaforma o si fermano davanti a una vuota.
    .next = Indica al programma quale piattaforma usare, oppure disinstalla quel runtime.

code_gpu_not_first = il primo dispositivo non è la GPU migliore
    .causes = Molti programmi prendono il primo dispositivo della prima piattaforma. Qui è la CPU o una GPU integrata, quindi funzionano lentamente e non avvisano.
    .next = Indica al programma i numeri di piattaforma e di dispositivo presenti nel rapporto.

code_not_tested = non è stato possibile eseguire la prova
    .causes = Nessun processo di prova può sostituire un programma a 32 bit, o uno script il cui esito si conosce solo eseguendolo. cldoctor potrebbe non riuscire ad avviarsi in un container, e la sua versione musl non può caricare i runtime per glibc. Ciò che non è stato provato non viene mai dichiarato pronto.
    .next = Risolvi gli altri problemi e indica il vero eseguibile con --app.

code_requirement_unmet = il computer non soddisfa i requisiti indicati
    .causes = OpenCL potrebbe funzionare, ma non come richiesto da --require, --vendor, --min-devices, --min-opencl, --min-memory, --extension o --deny. Ciò che un dispositivo non dichiara è considerato non soddisfatto.
    .next = Confronta il requisito con `cldoctor devices`.

complaint_header_not_found = il compilatore non trova gli header di OpenCL
    .causes = Gli header sono in un pacchetto a parte, non nel driver. Su macOS l'header è <OpenCL/opencl.h>. Quelli per C++, come CL/opencl.hpp, sono spesso in un altro pacchetto ancora.
    .next = Esegui `cldoctor fix --dev`.
    .windows = `cldoctor check --dev` indica la cartella da aggiungere al progetto.

complaint_library_not_found = il linker non trova la libreria di link di OpenCL
    .causes = I programmi vengono eseguiti con libOpenCL.so.1, ma collegati a libOpenCL.so, che è nel pacchetto di sviluppo. Il nome è -lOpenCL, proprio con queste maiuscole. Su macOS si usa invece -framework OpenCL.
    .next = Esegui `cldoctor fix --dev`.
    .windows = `cldoctor check --dev` indica la cartella da aggiungere al progetto.

complaint_undefined_reference = il programma non è collegato a OpenCL
    .causes = Il comando non contiene -lOpenCL, oppure lo mette prima dei file sorgente, dove il linker lo scarta. Se mancano solo le funzioni più recenti, la libreria di link è più vecchia degli header.
    .next = Mettilo per ultimo: `cc hello.c -o hello -lOpenCL`. Con CMake, collega il programma a OpenCL::OpenCL.
    .windows = Aggiungi OpenCL.lib agli input del linker e compila per x64.

complaint_target_version = il programma non dice per quale versione di OpenCL è scritto
    .causes = È solo una nota. In questo caso gli header usano la loro versione più recente, che un dispositivo potrebbe non avere.
    .next = Scrivi `#define CL_TARGET_OPENCL_VERSION 120` sopra la riga #include. L'header per C++ usa CL_HPP_TARGET_OPENCL_VERSION e CL_HPP_MINIMUM_OPENCL_VERSION.

complaint_deprecated_function = una versione più recente di OpenCL ha sostituito questa funzione
    .causes = È solo un avviso. Le vecchie funzioni come clCreateCommandQueue si possono ancora usare, e su più dispositivi rispetto a quelle che le sostituiscono.
    .next = Scrivi `#define CL_TARGET_OPENCL_VERSION 120` sopra la riga #include.

complaint_package_not_found = CMake o pkg-config non trova OpenCL
    .causes = Gli header o la libreria di link mancano, oppure sono in una cartella in cui lo strumento non cerca.
    .next = Esegui `cldoctor fix --dev`, elimina la cartella di compilazione e ripeti la configurazione.
    .windows = `cldoctor check --dev` indica le opzioni per CMake.

complaint_no_pyopencl = questo Python non ha PyOpenCL
    .causes = Non è installato, oppure è installato per un altro Python o un altro ambiente virtuale.
    .next = Installa il pacchetto del tuo sistema, oppure esegui `python3 -m pip install pyopencl` in un ambiente virtuale.

term_opencl = uno standard con cui i programmi eseguono calcoli su GPU e CPU
    .names = OpenCL
    .causes = Un programma chiama il loader, il loader trova un runtime, e il runtime gestisce il dispositivo. Servono tutti e tre.
    .next = Esegui `cldoctor` per configurarlo.

term_runtime = il software che fa funzionare OpenCL sull'hardware di un produttore
    .names = driver OpenCL
    .causes = I produttori lo chiamano spesso driver OpenCL. NVIDIA OpenCL, ROCm, Intel Compute Runtime, Rusticl e PoCL sono runtime. Un computer può averne più di uno.
    .next = `cldoctor recommend` elenca in ordine di preferenza quelli adatti a questo computer.

term_loader = la libreria con cui ogni programma accede a OpenCL
    .names = loader OpenCL
    .causes = È libOpenCL.so.1 su Linux e OpenCL.dll su Windows. Non esegue calcoli: trova i runtime registrati e inoltra loro ogni chiamata.
    .next = La prima riga di `cldoctor check` indica il loader in uso.

term_icd = la libreria di un runtime, così come la conosce il loader
    .names = file ICD, registrazione
    .causes = ICD sta per Installable Client Driver. Un runtime si registra con un file ICD: una riga, in /etc/OpenCL/vendors, che indica la sua libreria. Senza quel file i programmi vedono "0 platforms".
    .next = `cldoctor check --verbose` mostra quale file registra il runtime di ogni GPU.
    .windows = Al posto del file c'è una voce nel Registro di sistema.

term_platform = un runtime, così come lo vedono i programmi
    .names = piattaforma
    .causes = I programmi elencano prima le piattaforme, poi i dispositivi di ciascuna. Una piattaforma può non avere dispositivi.
    .next = `cldoctor devices` elenca piattaforme e dispositivi.

term_device = una GPU o una CPU, così come la offre un runtime
    .names = dispositivo
    .causes = I programmi scelgono un dispositivo con due numeri, ad esempio 0:1 per il secondo dispositivo della prima piattaforma. Due runtime possono offrire la stessa GPU.
    .next = `cldoctor devices` elenca i dispositivi.

term_kernel = una funzione che viene eseguita su un dispositivo
    .names = kernel OpenCL
    .causes = È scritta in OpenCL C, e il runtime la compila mentre il programma è in esecuzione. Non ha nulla a che fare con il kernel Linux né con un driver del kernel.
    .next = `cldoctor example hello` scrive un kernel, e `cldoctor build FILE` compila il tuo.

term_smoke_kernel = la piccola prova a cui cldoctor sottopone un dispositivo
    .names = kernel di prova
    .causes = cldoctor compila un nuovo kernel, lo esegue e confronta ogni valore. Un dispositivo è considerato funzionante solo se la prova riesce.
    .next = `cldoctor health` prova un dispositivo molto più a fondo.

term_kernel_driver = la parte del sistema operativo che gestisce una GPU
    .names = driver del kernel, driver grafico
    .causes = amdgpu, i915, xe, nvidia e nouveau sono driver del kernel. A un runtime serve quello giusto: il runtime di NVIDIA non funziona con nouveau. Il driver grafico di un produttore contiene sia il runtime sia il driver del kernel. Un driver del kernel gestisce anche lo schermo, quindi cldoctor chiede un consenso a parte prima di installarne uno.
    .next = `cldoctor check --verbose` mostra quello di ogni GPU.

term_device_node = il file in /dev con cui un runtime accede a una GPU
    .names = file di dispositivo
    .causes = /dev/dri/renderD128, /dev/kfd e /dev/nvidia0 sono file di dispositivo. Spesso appartengono al gruppo render o video, e un container ha solo quelli che gli sono stati passati.
    .next = `cldoctor check` dice se hai il permesso di aprirli.

term_work_group = un gruppo di work-item che vengono eseguiti insieme e possono condividere memoria
    .names = gruppo di lavoro
    .causes = Un kernel viene eseguito una volta per ogni work-item. La dimensione globale è il loro numero totale, quella locale è il loro numero in un gruppo. La dimensione locale ha un limite per ogni kernel e dispositivo, e di solito deve essere un divisore di quella globale.
    .next = Prova le tue dimensioni con `cldoctor build FILE --global 1000 --local 64`.

term_local_memory = memoria veloce condivisa all'interno di un work-group
    .names = memoria locale
    .causes = La usano le variabili dichiarate __local, e una GPU ne ha solo qualche decina di KiB. La memoria privata contiene le variabili di un singolo work-item.
    .next = `cldoctor build FILE` mostra quanta ne usa ogni kernel.

term_link_library = insieme agli header, ciò che serve a un compilatore per creare un programma OpenCL
    .names = libreria di link, intestazioni
    .causes = Gli header dichiarano le funzioni di OpenCL, e la libreria di link collega un programma al loader. Su Windows sono forniti insieme in un SDK. Ai programmi già compilati non servono.
    .next = Esegui `cldoctor check --dev`.

term_pocl = Portable Computing Language, un runtime per CPU
    .names = PoCL
    .causes = È open source e permette ai programmi di usare OpenCL senza GPU. Va bene per imparare e fare prove, ma alcune applicazioni lo rifiutano.
    .next = `cldoctor fix --runtime pocl` lo installa.

term_rusticl = il runtime di Mesa, la raccolta di driver grafici open source di Linux
    .names = Rusticl
    .causes = Gestisce GPU AMD, Intel e di altri produttori, e sostituisce Clover, il vecchio runtime di Mesa. Spesso elenca una GPU solo se la variabile RUSTICL_ENABLE ne indica il driver.
    .next = `cldoctor fix --runtime rusticl` lo installa e imposta quella variabile.

term_rocm = il software di AMD per eseguire calcoli sulle sue GPU
    .names = ROCm
    .causes = Include un runtime OpenCL. Ogni versione supporta solo alcune GPU, e richiede l'accesso a /dev/kfd.
    .next = `cldoctor recommend` dice se è adatto alla tua GPU.

term_secure_boot = un'impostazione del firmware che consente di caricare solo driver del kernel firmati
    .names = avvio protetto
    .causes = Un driver del kernel compilato su questo computer viene firmato con la chiave del computer stesso (una MOK). Quella chiave va registrata una volta, in una schermata blu all'avvio successivo.
    .next = `cldoctor fix` crea la chiave e dice cosa premere.

term_package_source = un server da cui il sistema installa il software
    .names = fonte di pacchetti
    .causes = Si chiama anche repository. Debian tiene il software proprietario, dal codice chiuso, nelle sezioni non-free e contrib del proprio archivio. I pacchetti di una fonte vengono installati come root, quindi cldoctor chiede prima di aggiungerne una.
    .next = `cldoctor undo` la toglie di nuovo.

term_not_allotted = questa GPU non è destinata a questa sessione
    .names = non assegnata
    .causes = Uno scheduler, un container o la configurazione di una macchina virtuale non la rende disponibile. Non è un guasto, e cldoctor non esegue mai calcoli su una GPU del genere.
    .next = `cldoctor check` dice che cosa impedisce di usarla e come renderla disponibile.

term_finding = un problema rilevato da cldoctor, con i suoi riscontri e il rimedio
    .names = problema
    .causes = Un errore porta a "Non pronto", un avviso no. "Pronto" significa che i dispositivi richiesti hanno eseguito il kernel di prova. Ogni problema ha un codice, ad esempio icd-not-registered.
    .next = `cldoctor explain CODE` ne spiega uno.

term_receipt = il registro delle modifiche fatte da una correzione
    .names = registro delle modifiche, piano
    .causes = fix segue una procedura di installazione per ogni runtime, e ne mostra i passaggi in un piano prima di chiedere conferma. Un passaggio è provvisorio se i suoi pacchetti si conoscono solo dopo aver scaricato gli elenchi dei pacchetti. Ciò che è stato fatto viene annotato in un registro delle modifiche, che undo legge.
    .next = `cldoctor undo --list` mostra questi registri.

term_capture = un'istantanea, cioè un file con tutto ciò che cldoctor ha visto di un computer
    .names = istantanea
    .causes = I nomi degli utenti e degli host vengono tolti. Chiunque può riprodurla con `cldoctor check --from FILE`.
    .next = Esegui `cldoctor capture --output FILE` e allega il file alla segnalazione di un bug.

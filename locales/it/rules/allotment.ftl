allotment_unsupported = { $gpu } non può eseguire OpenCL: { $why }
allotment_passthrough = la GPU { $gpu } è riservata a una macchina virtuale
allotment_virtual_function = { $gpu } è una funzione SR-IOV di un'altra GPU, creata per una macchina virtuale
allotment_container = la GPU { $gpu } non è stata passata a questo container
allotment_cgroup = un cgroup dei dispositivi nega a questo processo la GPU { $gpu }
allotment_scheduler = la GPU { $gpu } non è assegnata a questo job { $scheduler }
allotment_unknown_scheduler = la GPU { $gpu } non è assegnata a questo job batch
allotment_passthrough_unnamed = è riservata a una macchina virtuale
allotment_virtual_function_unnamed = è una funzione SR-IOV di un'altra GPU, creata per una macchina virtuale
allotment_container_unnamed = non è stata passata a questo container
allotment_cgroup_unnamed = un cgroup dei dispositivi la nega a questo processo
allotment_scheduler_unnamed = non è assegnata a questo job { $scheduler }
allotment_unknown_scheduler_unnamed = non è assegnata a questo job batch
allotment_passthrough_remedy = usala nella macchina virtuale, oppure toglila a vfio-pci e riavvia
allotment_container_remedy = passala al container con: { $flags }
allotment_cgroup_remedy = richiedi la GPU per questo job, oppure consenti i suoi file di dispositivo con DeviceAllow= nell'unità del servizio
allotment_scheduler_remedy = richiedi più GPU per il job, se gli servono

allotment_unsupported = { $gpu } не может работать с OpenCL: { $why }
allotment_passthrough = GPU { $gpu } зарезервирован для виртуальной машины
allotment_virtual_function = { $gpu } — функция SR-IOV другого GPU, созданная для виртуальной машины
allotment_container = GPU { $gpu } не передан в этот контейнер
allotment_cgroup = GPU { $gpu } закрыт для этого процесса правилами cgroup для устройств
allotment_scheduler = GPU { $gpu } не выделен этому заданию { $scheduler }
allotment_unknown_scheduler = GPU { $gpu } не выделен этому пакетному заданию
allotment_passthrough_unnamed = он зарезервирован для виртуальной машины
allotment_virtual_function_unnamed = это функция SR-IOV другого GPU, созданная для виртуальной машины
allotment_container_unnamed = он не передан в этот контейнер
allotment_cgroup_unnamed = он закрыт для этого процесса правилами cgroup для устройств
allotment_scheduler_unnamed = он не выделен этому заданию { $scheduler }
allotment_unknown_scheduler_unnamed = он не выделен этому пакетному заданию
allotment_passthrough_remedy = используйте его в виртуальной машине либо отвяжите от vfio-pci и перезагрузите компьютер
allotment_container_remedy = передайте его так: { $flags }
allotment_cgroup_remedy = запросите GPU для этого задания или разрешите его файлы устройств через DeviceAllow= в юните службы
allotment_scheduler_remedy = запросите для задания больше GPU, если они ему нужны

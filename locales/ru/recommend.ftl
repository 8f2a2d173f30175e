recommend_usual_runtime = обычная среда выполнения для таких GPU
recommend_mesa_runtime = среда выполнения Mesa
recommend_download_from = скачайте со страницы { $page }
recommend_run_installer = запустите установщик, а затем снова cldoctor
recommend_run_command = выполните: { $command }
recommend_install_packages = установите { $packages } обычным для этой системы способом
recommend_set_variable = задайте { $name }={ $value } для своих программ

recommend_conflicts = нельзя установить вместе с { $packages }
recommend_list_of_conflicts = { $list } или { $next }
recommend_recipe_from_index = этот способ установки не проверялся тестами cldoctor; его пакеты были найдены в индексе пакетов дистрибутива
recommend_recipe_from_documentation = этот способ установки не проверялся тестами cldoctor; он взят из документации
recommend_newest_may_not_do = это самая новая из доступных здесь версий, но для GPU может потребоваться { $requirement }
recommend_nvidia_gpu_left_out = ни один драйвер ядра не поддерживает сразу все видеокарты NVIDIA этого компьютера, поэтому { $gpu } работать не будет
recommend_nvidia_failed_before = её драйвер ядра здесь раньше не удалось скомпилировать, а другого подходящего cldoctor не знает
recommend_nvidia_needs_fabric_manager = GPU на этой плате выполняют вычисления только с NVIDIA Fabric Manager, которого нет в этом способе установки: установите его точно той же версии, что и драйвер ядра

recommend_nvidia_unknown_system = установите видеодрайвер NVIDIA по инструкции разработчиков { $system }, так как cldoctor не знает, какие пакеты подходят к ядру этой системы
recommend_nvidia_unknown_kernel = установите видеодрайвер NVIDIA по инструкции разработчиков ядра Linux { $kernel } или удалите это ядро, так как оно не входит в число собственных ядер { $system }
recommend_nvidia_then_fix = перезагрузите компьютер и запустите "cldoctor fix", чтобы сделать остальное

recommend_no_recipe = у cldoctor нет для неё способа установки в системе { $system } ({ $arch })
recommend_no_fitting_version = этому GPU требуется { $requirement }, а для системы { $system } есть { $versions }
recommend_not_in_lists = в списках пакетов { $system } нет пакета, который поддерживает этот GPU
recommend_nvidia_vgpu = это часть GPU (vGPU), с которой может работать только гостевой драйвер NVIDIA GRID: получите подходящую к хосту версию у своего облачного провайдера или администратора
recommend_nvidia_kernel_too_new = ни один драйвер ядра для этого GPU не компилируется для Linux { $linux }: используйте более старое ядро, например то, с которым вышел этот выпуск, а ядро { $linux } удалите
recommend_nvidia_cannot_enrol = это ядро загружает только подписанные драйверы ядра, этот драйвер нужно собирать на месте, а shim, чтобы зарегистрировать для него ключ, отсутствует: отключите Secure Boot и module.sig_enforce или подпишите драйвер тем же ключом, что и ваше ядро
recommend_nvidia_not_signed = это ядро загружает только подписанные драйверы ядра, а cldoctor не может обеспечить подпись этого драйвера: установите его штатным средством системы и подпишите тем же ключом, что и ваше ядро
recommend_nvidia_no_shared_version = на компьютере может быть только один драйвер ядра NVIDIA, и ни один не поддерживает одновременно эту видеокарту и более новую
recommend_nvidia_no_package_for_module = установлен драйвер ядра NVIDIA { $version }, а в системе { $system } нет пакета OpenCL этой версии: возьмите его там же, откуда взят этот драйвер ядра

recommend_macos_built_in = устанавливать среду выполнения не нужно: OpenCL входит в состав macOS
recommend_macos_limits = поддерживаются версии не выше OpenCL 1.2, а на Apple silicon нет двойной точности
recommend_unknown_system = cldoctor не знает систему { $system }, поэтому ничего в ней не меняет: установите через её менеджер пакетов загрузчик OpenCL (часто он называется ocl-icd) и среду выполнения, например PoCL для процессора
recommend_system_is_newer = система { $system } новее базы данных cldoctor, поэтому используются правила для { $distribution } { $version }
recommend_system_ended_on = поддержка системы { $system } закончилась { $day }
recommend_system_ended = поддержка системы { $system } закончилась
recommend_unknown_release = cldoctor не может определить, на каком выпуске { $distribution } основана система { $system }
recommend_gpu_is_newer = этот GPU новее базы данных cldoctor, поэтому используется текущее правило для { $vendor }
recommend_gpu_needs_kernel = этому GPU нужен Linux { $version } или новее
recommend_install_one_of = для этого GPU установите { $runtimes }
recommend_list_of_runtimes = { $list }, а если не получится — { $next }
recommend_needs_variable = { $needs }, с заданной переменной { $name }={ $value }
recommend_no_cpu_runtime = cldoctor не знает пакета со средой выполнения для процессора в системе { $system }: PoCL можно собрать из исходного кода или установить из conda-forge
recommend_no_runtime_here = cldoctor не знает среды выполнения для этого GPU в системе { $system } ({ $arch })
recommend_no_runtime_until = cldoctor не знает среды выполнения для этого GPU в системе { $system } ({ $arch }); самый старый поддерживаемый выпуск, в котором она есть, — { $release }
recommend_no_runtime_since = cldoctor не знает среды выполнения для этого GPU в системе { $system } ({ $arch }); последний выпуск, в котором она есть, — { $release }

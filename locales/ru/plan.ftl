plan_only_advises = в системе { $system } cldoctor только даёт советы и ничего не меняет
plan_no_action_for_code = у cldoctor нет действия, которое исправляет проблему { $code }; пожалуйста, сообщите об этом
plan_install_by_hand = { $runtime } нужно установить вручную: { $instructions }
plan_install_by_hand_from_page = { $runtime } нужно установить вручную со страницы { $page }
plan_install_by_hand_from_maker = { $runtime } нужно получить у производителя и установить вручную
plan_damaged_package_is_held = файлы пакета { $package } повреждены, но он зафиксирован, поэтому cldoctor его не трогает: снимите фиксацию и снова запустите cldoctor fix или переустановите пакет сами
plan_no_reinstallation = переустановка, так как { $reason }
plan_kernel_driver_in_guest = вместе с пакетами установилось бы ядро или драйвер ядра, а в контейнере и в WSL их быть не должно
plan_package_database_unreadable = не удалось прочитать базу данных пакетов: { $reason }
plan_package_database_broken = сначала нужно привести в порядок базу данных пакетов: { $reason }. Дождитесь окончания других установок; после этого обычно помогает "sudo { $command }"
plan_kernel_too_old = среда выполнения для { $gpu }: этот GPU не заработает, пока на компьютере не будет запущен Linux { $needed } или новее. Обновите систему или перейдите на более новый выпуск
plan_newer_kernel_beside_nvidia = среда выполнения для { $gpu }: этому GPU нужен Linux { $needed } или новее. С более новым ядром GPU NVIDIA может остаться без драйвера ядра, поэтому установите новое ядро сами

plan_enrolment_needs_console = На этом компьютере нет рабочего стола. Экран регистрации ключа появляется только на его собственной консоли, до подключения к сети. Если вы не сможете следить за этой консолью во время перезагрузки, не продолжайте: GPU останется без драйвера ядра. Вместо этого отключите Secure Boot.
plan_nvidia_in_guest = видеодрайвер NVIDIA вместе с его средой выполнения относится к хосту и никогда не устанавливается в контейнере или в WSL
plan_nvidia_from_run_installer = этот видеодрайвер NVIDIA поставлен установщиком .run, и установка пакетов поверх него повредила бы и драйвер, и пакеты: запустите этот установщик ещё раз или удалите драйвер командой "sudo nvidia-uninstall" и запустите cldoctor fix
plan_nvidia_modprobe_missing = nvidia-modprobe не установлен; установите его и снова запустите cldoctor fix

plan_runtime_unknown = неизвестная среда выполнения { $id }; выберите одну из этих: { $known_ids }
plan_runtime_has_no_gpu = --runtime { $id }: в этом компьютере нет GPU, с которым может работать { $runtime }
plan_runtime_ruled_out = --runtime { $id } не может обслуживать { $device }: { $reason }
plan_runtime_unsupported = --runtime { $id } не может обслуживать { $device }: эта среда выполнения не поддерживает такое устройство в этой системе

plan_repair_did_not_help = в этом запуске была попытка исправить сбой, но он остался. Испробованное решение: { $remedy }
plan_repair_did_not_help_remedy = см. примечания выше; если они не помогут, попробуйте другую среду выполнения или сообщите об ошибке, приложив вывод "cldoctor capture"

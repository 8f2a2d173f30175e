access_node_missing = нет файла { $path }, через который среда выполнения обращается к GPU
access_node_does_not_exist = файл { $path } не существует
access_pass_into_container = передайте его в контейнер так: { $flags }
access_use_kernel_with_kfd = для ROCm нужно ядро, собранное с KFD: используйте штатное ядро дистрибутива или замените ROCm на Rusticl из Mesa
access_turn_off_private_devices = у этой службы своя папка /dev: задайте PrivateDevices=no в её юните
access_make_dev_visible = в службе отключите PrivateDevices=; в chroot смонтируйте /dev; в остальных случаях перезагрузите компьютер
access_confined = политика безопасности не даёт этому процессу открыть файл { $path }, хотя права доступа это позволяют
access_selinux_enforcing = SELinux работает в принудительном режиме (enforcing)
access_let_containers_use_devices = на хосте разрешите контейнерам использовать устройства
access_look_up_denial = найдите запись об отказе и разрешите это действие в политике
access_pass_as_device = передайте его как устройство, а не как том: { $flags }
access_allow_in_unit_or_profile = разрешите его в юните службы (DeviceAllow=) или в её профиле AppArmor
access_denied = пользователю { $user } не разрешено открывать файл { $path }
access_denied_to_nameless_user = этому пользователю не разрешено открывать файл { $path }
access_only_in_local_login = файл { $path } доступен этому пользователю только при локальном входе, поэтому OpenCL не будет работать по SSH и в службах
access_mode_and_group = файл { $path } имеет права { $mode } и принадлежит группе { $group }
access_change_nvidia_options = уберите параметр NVreg_DeviceFileMode из /etc/modprobe.d или укажите в NVreg_DeviceFileGID группу, в которую входит пользователь; затем перезагрузите компьютер
access_log_in_again = выйдите из системы и войдите заново: пользователь входит в эту группу, но сеанс начался до его добавления
access_join_group = добавьте пользователя в группу { $groups }, затем войдите в систему заново
access_share_and_join_group = назначьте файлу устройства группу render правилом udev, добавьте пользователя в группу { $groups }, затем войдите в систему заново

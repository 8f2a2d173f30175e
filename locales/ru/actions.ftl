action_step_failed = не удалось выполнить шаг «{ $description }»
action_changed_since = { $subject }: с тех пор были изменения, поэтому остаётся как есть
action_unsupported_system = в системе { $system } cldoctor ничего не меняет
action_unknown_signing = cldoctor не знает, как в системе { $system } подписываются модули ядра
action_not_an_icd_file = { $path } не является файлом ICD

add_components_step = Включить { $components } в архиве дистрибутива
add_components_invalid = { $components } — не компоненты архива
add_backports_step = Включить backports для этого выпуска
add_backports_no_archive = среди источников apt нет собственного архива дистрибутива, рядом с которым находятся backports
enable_stream_step = Включить поток модуля { $stream }
enable_stream_unknown = в базе данных нет потока модуля { $stream }
add_repository_step = Добавить источник пакетов: { $repository }
add_repository_unknown = в базе данных нет репозитория { $id }
add_repository_not_for_pacman = cldoctor не добавляет репозитории в pacman
add_repository_key_undo = Удалить ключ { $fingerprint } из rpm
refresh_step = Обновить списки пакетов
refresh_partly_failed = некоторые списки пакетов не удалось обновить, поэтому используются их старые копии: { $error }

install_step = Установить { $packages }
install_again_step = Переустановить { $packages }
install_phase_downloading = Скачивание
install_phase_installing = Установка
install_changes_held_package = установка изменила бы зафиксированный пакет { $name }; если его можно менять, снимите фиксацию
install_simulation_failed = менеджер пакетов не может это установить
install_unknown_suite = { $suite } не является backports этого выпуска
install_database_broken = сначала нужно привести в порядок базу данных пакетов: { $reason }
install_also_removes = с обновлёнными списками пакетов этот шаг также удаляет { $packages }
install_removal_is_final = ни в одном из настроенных источников нет { $packages }, поэтому отмена не сможет вернуть удалённое
install_invalid_package_name = { $name } не является именем пакета
install_package_in_no_recipe = пакета { $name } нет ни в одном способе установки
install_download_in_no_recipe = адреса { $url } нет ни в одном способе установки
install_over_run_installer = видеодрайвер NVIDIA был установлен из файла .run
install_files_intact = файлы пакета { $name } не повреждены
install_kernel_driver_in_guest = этот шаг установил бы ядро или драйвер ядра, а в контейнере и в WSL их быть не должно
install_copy_lacks_checksum = контрольная сумма SHA-256 копии { $url } не совпадает с закреплённой
recover_step = Завершить прерванную операцию с пакетами
recover_not_ours = базу данных пакетов оставил в незавершённом состоянии не cldoctor
winget_step = Установить { $id } для этого пользователя
winget_in_no_recipe = пакета { $id } нет ни в одном способе установки для этой системы
winget_undo = Удалить { $id }
winget_removal_failed = не удалось удалить { $id }: { $reason }

revert_packages_remove = { $count ->
    [one] Удалить { $count } пакет
    [few] Удалить { $count } пакета
    [many] Удалить { $count } пакетов
   *[other] Удалить { $count } пакета
}
revert_packages_install = Снова установить { $packages }
revert_packages_remove_and_install = { $count ->
    [one] Удалить { $count } пакет. Снова установить { $packages }
    [few] Удалить { $count } пакета. Снова установить { $packages }
    [many] Удалить { $count } пакетов. Снова установить { $packages }
   *[other] Удалить { $count } пакета. Снова установить { $packages }
}
revert_packages_only_reinstalled = пакеты были переустановлены, поэтому отменять нечего
revert_packages_recovery_failed = не удалось завершить прерванную операцию с пакетами
revert_packages_fetch = Скачать { $packages }
revert_packages_download_failed = не удаётся скачать { $packages }, поэтому вернуть удалённое сейчас нельзя.
revert_packages_cannot_return = нельзя вернуть { $packages }: { $error }
revert_packages_return_removes_others = нельзя вернуть { $packages }, не удалив { $others }
revert_packages_install_failed = не удалось снова установить { $packages }

write_files_cannot_write = не удалось записать { $path }
write_files_cannot_create = не удалось создать { $folder }
write_files_cannot_copy = не удалось скопировать { $copy }
write_files_cannot_own_link = не удалось назначить владельца ссылке на { $target }
write_files_old_file_kept = прежний файл { $path } сохранён как { $copy }
write_files_not_a_file = { $path } не является файлом
write_files_folder_not_root_only = право записи в папку с файлом { $path } есть не только у root
write_files_outside_opencl_folders = { $path } находится вне системных папок OpenCL
write_files_out_of_reach = { $path } находится в папке, право записи в которую есть не только у root, поэтому остаётся как есть
write_files_link_on_windows = ссылки бывают только в журналах изменений для Linux
write_files_remove_folder = Удалить папку { $path }, если она пуста
write_files_delete = Удалить { $path }
write_files_delete_unless_changed = Удалить файл { $path }, если он с тех пор не менялся
write_files_restore = Восстановить { $path }
write_files_restore_unless_changed = Восстановить файл { $path }, если он с тех пор не менялся
write_files_changed_since = файл { $path } с тех пор был изменён, поэтому остаётся как есть; его содержимое до исправления сохранено в { $copy }
claimed_files_undo = Восстановить { $path }
claimed_files_with_package_undo = Восстановить файл { $path }, если он будет удалён вместе со своим пакетом
claimed_files_stays = файл { $path } остаётся в нынешнем виде; его содержимое до исправления сохранено в { $copy }

disable_step = Отключить { $path }
disable_invalid_name = имя { $new_path } не подходит для отключённого файла
disable_file_gone = файла { $path } больше нет
disable_name_taken = { $new_path } уже существует
disable_works_for_root = файл { $path } не был отключён: при проверке от имени root, со стандартными ограничениями и чистым окружением, у его среды выполнения этого сбоя нет. Значит, причина в правах или ограничениях этого пользователя, а другим пользователям этот файл может быть нужен.
disable_exists_again = файл { $path } появился снова и остаётся как есть; прежний файл остаётся под именем { $new_path }
disable_undo = Снова включить { $path }
register_step = Зарегистрировать { $library } в файле { $file }
register_library_missing = библиотека { $library } не существует
register_library_untrusted = { $library } не является библиотекой, которую может изменять только root
make_readable_step = Разрешить всем пользователям читать { $path }
make_readable_link_leads_out = { $path } — ссылка, ведущая за пределы папок OpenCL
make_readable_cannot_find = не удалось найти { $path }
make_readable_undo = Вернуть прежние права доступа к { $path }
edit_registry_dll_unprotected = { $dll } не является DLL, которую могут изменять только администраторы
edit_registry_entry_missing = { $entry } не существует
edit_registry_undo = Восстановить { $entry }

join_group_step = Добавить пользователя { $user } в группу { $group }
join_group_invalid_name = { $user } или { $group } не является простым именем
join_group_too_powerful = группа { $group } даёт гораздо больше прав, чем доступ к GPU
join_group_owns_no_node = группе { $group } не принадлежит ни один файл устройства GPU
join_group_undo = Исключить пользователя { $user } из группы { $group }
share_nodes_step = Передать файлы устройств GPU группе render
share_nodes_stay_shared = файлы устройств, которые udev передал группе render, останутся у неё до перезагрузки
set_variables_step = Задавать { $names } при каждом входе в систему
set_variables_unknown = { $name }={ $value } не является настройкой какой-либо среды выполнения

update_linker_step = Перестроить кеш библиотек компоновщика
update_linker_add_folder = Настроить компоновщик на поиск библиотек в папке { $folder }
update_linker_unsafe_folder = папку { $folder } может изменять не только root, или в ней есть библиотека, которая перекрыла бы системную
update_linker_cache_stays = кеш компоновщика остаётся обновлённым

load_uvm_step = Загружать nvidia-uvm и создавать файлы устройств NVIDIA: сейчас и при каждой загрузке системы
load_uvm_stays_loaded = модуль nvidia-uvm останется загруженным до перезагрузки, так как его могут использовать программы
verify_module_step = Проверить, что модуль NVIDIA готов к следующей загрузке системы
verify_module_not_built = модуль для Linux { $kernel } не собран
verify_module_build_failed = модуль для Linux { $kernel } не собран: { $error }
nvidia_packages_fabric_manager_differs = в списках пакетов есть Fabric Manager { $version }, который не работает с установленным драйвером ядра { $installed }: сначала обновите пакеты NVIDIA и перезагрузите компьютер
nvidia_packages_too_new = пакеты содержат драйвер ядра NVIDIA { $version }, который уже не поддерживает этот GPU
nvidia_packages_versions_differ = у всех пакетов NVIDIA должна быть одна версия, но источники предлагают { $first } { $version } и { $other } { $other_version }. Если источники сейчас обновляются, повторите попытку через день; иначе берите все пакеты NVIDIA из одного источника
nvidia_packages_origins_differ = все пакеты NVIDIA должны быть из одного источника, но { $first } и { $other } были бы взяты из разных. Удалите один из источников, которые их предлагают
failed_build_errors = Ошибки компилятора из журнала, сохранённого как { $path }:
driver_profile_step = Установить видеодрайвер NVIDIA для каждого ядра с помощью { $program }
driver_profile_not_here = { $program } не является программой для установки видеодрайверов в этой системе
driver_profile_undo = Удалить настройки, появившиеся вместе с видеодрайвером
driver_profile_file_stays = программа дистрибутива изменила или удалила файл { $path }; это остаётся как есть
fabric_manager_step = Запускать Fabric Manager при каждой загрузке системы
fabric_manager_undo = Больше не запускать Fabric Manager при загрузке системы
make_key_step = Создать ключ, чтобы подписать драйвер ядра для Secure Boot, если ключа ещё нет
make_key_half_exists = из двух файлов, { $key } и { $certificate }, существует только один
make_key_is_enrolled = ключ подписи { $certificate } зарегистрирован и может быть нужен другим модулям, поэтому остаётся как есть
make_key_undo = Удалить ключ подписи
queue_key_step = Поставить ключ подписи в очередь на регистрацию при следующей загрузке системы
queue_key_already_queued = ключ уже был в очереди, поэтому действует его прежний одноразовый пароль.
queue_key_not_queued = mokutil не поставил { $certificate } в очередь
queue_key_password = запишите одноразовый пароль для экрана регистрации ключа: { $password }
queue_key_module_unsigned = модуль { $module } не подписан, поэтому Secure Boot отклонил бы его
queue_key_undo = Отменить регистрацию ключа подписи
queue_key_others_keep_password = для остальных ключей в очереди по-прежнему действует одноразовый пароль, который показал cldoctor
queue_key_still_queued = mokutil оставил ключ в очереди

add_i386_step = Разрешить dpkg устанавливать пакеты для 32-разрядной архитектуры x86 (i386)
add_i386_undo = Запретить dpkg принимать пакеты для 32-разрядной архитектуры x86, если таких пакетов не осталось
add_i386_stays = dpkg по-прежнему принимает пакеты для 32-разрядной архитектуры x86, так как такие пакеты установлены

change_setting_step = Задать параметру { $key } значение { $value } в файле { $file }; root сделает это только с правами пользователя { $user }
change_setting_undo = Вернуть параметр { $key } в файле { $file } в прежнее состояние
change_setting_subject = параметр { $key } в файле { $file }
change_setting_unknown = { $key } не входит в число параметров, которые cldoctor меняет для приложения { $application }
change_setting_is_running = программа { $program } запущена и при завершении перезаписала бы этот параметр; сначала закройте её

drop_in_step = Записать файл drop-in для службы { $unit }, не перезапуская её
drop_in_undo = Заново прочитать настройки службы { $unit } в systemd; если она запущена, файл drop-in будет действовать, пока вы её не перезапустите
drop_in_invalid = в файле drop-in от cldoctor не должно быть { $text }
flatpak_override_step = Задать { $option } для Flatpak-приложения { $id } у пользователя { $user }
flatpak_install_step = Установить расширение Flatpak { $extension }
flatpak_install_undo = Удалить расширение Flatpak { $extension }
flatpak_invalid = { $text } не относится к тому, что cldoctor передаёт во Flatpak
flatpak_unusual_folder = файл { $file } находится не в обычной папке Flatpak; вместо этого выполните команду flatpak, которую предлагает "cldoctor check"
connect_plug_step = Подключить разъём (plug) snap-пакета { $plug }
connect_plug_undo = Отключить разъём (plug) snap-пакета { $plug }
connect_plug_unknown = { $plug } не является разъёмом (plug) snap-пакета для интерфейса opengl

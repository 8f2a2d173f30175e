report_label_next = Далее:
report_label_note = примечание:

report_heading_container = контейнер { $kind }
report_heading_loader = загрузчик { $name }
report_heading_no_loader = нет загрузчика
report_heading_macos = OpenCL входит в состав macOS, поэтому устанавливать среду выполнения не нужно.
report_heading_as_program = Проверено с точки зрения программы { $program }.
report_heading_as_user_under_sudo = Проверено от имени пользователя { $user }. Команда sudo скрыла переменные его оболочки; чтобы учесть их, запустите проверку без sudo.
report_heading_as_user = Проверено от имени пользователя { $user }, с чистым окружением.
report_heading_in_service = Проверено с переменными и песочницей службы { $unit }, от имени пользователя { $user }.
report_heading_in_flatpak = Проверено в песочнице Flatpak-приложения { $id }.
report_heading_in_snap = Проверено в песочнице snap-пакета { $name }.
report_heading_in_container = Проверено в контейнере { $name }.
report_heading_runs_in_sandbox = cldoctor запущен в песочнице { $sandbox }, поэтому показано то, что видно из неё, а не состояние самого компьютера.
report_heading_gpus_unreadable = Список GPU может быть неполным: { $why }.

report_gpu_id_at_address = { $id } по адресу { $address }
report_gpu_and_twins = { $place } и ещё { $count }
report_gpu_other_device_is_gpu = (GPU)
report_gpu_other_device_is_no_gpu = (не GPU)
report_gpu_withheld_with_remedy = { $reason }; { $remedy }

report_row_no_opencl = Нет OpenCL
report_row_not_allotted = Не выделен
report_row_environment = Окружение
report_row_kernel_driver = Драйвер ядра
report_row_device_access = Доступ
report_row_runtime = Среда выполнения
report_row_registration = Регистрация
report_row_loader = Загрузчик
report_row_smoke_kernel = Тестовое ядро

report_smoke_passed = выполнено (устройство { $index }, { $runtime })
report_smoke_failed = сбой (устройство { $index }, { $runtime }): { $why }
report_smoke_not_run = не запускалось (устройство { $index }, { $runtime })
report_smoke_blocked = запуск невозможен
report_smoke_blocked_by = запуск невозможен: { $cause }

report_check_ready = Готово:
report_check_not_ready = Не готово:
report_finding_error = ошибка[{ $code }]:
report_finding_warning = предупреждение[{ $code }]:
report_finding_note = примечание[{ $code }]:
report_finding_seen = факты:
report_finding_fix = решение:
report_finding_compose = или в разделе его службы в файле Compose:
report_finding_more = подробнее:

report_next_run_time_flags = При запуске для GPU { $vendor } нужно указать:
report_next_build = Если ваше собственное ядро OpenCL не собирается, выполните: cldoctor build FILE
report_next_check_dev = Чтобы узнать, можно ли собрать программу на C с OpenCL, выполните: cldoctor check --dev
report_next_example = Чтобы создать первую программу, выполните: cldoctor example hello
report_next_reboot = перезагрузите компьютер и снова запустите cldoctor.
report_next_login = выйдите из системы, войдите заново и снова запустите cldoctor.
report_next_fix = выполните команду "cldoctor fix". Прежде чем что-либо менять, она покажет план и спросит вашего согласия.
report_next_fix_below = выполните команду ниже. Прежде чем что-либо менять, она покажет план и спросит вашего согласия.

report_github_fix = решение: { $remedy }
report_github_heading_ready = OpenCL: готово
report_github_heading_not_ready = OpenCL: не готово
report_github_column_device = Устройство
report_github_column_status = Состояние
report_github_summary_fix = Решение: { $remedy }
report_markdown_details = Полный отчёт cldoctor { $version }
report_junit_not_run = тестовое ядро на этом устройстве не выполнено

report_build_device_built = Устройство { $index } { $name }: собрано
report_build_device_failed = Устройство { $index } { $name }: { $error }
report_build_kernel_at_fault = Дело в вашем ядре OpenCL или параметрах его сборки, а не в установке:
report_build_kernel_at_fault_why = собственное ядро cldoctor на этом устройстве собирается и выполняется.
report_build_installation_at_fault = Дело в установке, а не в вашем ядре OpenCL:
report_build_installation_at_fault_why = на этом устройстве не работает и собственное небольшое ядро cldoctor.
report_build_hint = подсказка:
report_build_no_device = Нет устройства OpenCL, на котором можно собрать { $file }.

report_devices_platform = Платформа { $index }:
report_devices_platform_is_empty = нет устройств
report_devices_listing_died = При получении списка устройств { $ending }. Чтобы узнать причину, выполните: cldoctor check
report_devices_not_tested = Не проверено: { $why }.
report_devices_none = Устройств OpenCL нет. Чтобы узнать причину, выполните: cldoctor check
report_devices_index = Индекс
report_devices_units = Блоки
report_devices_memory = Память
report_devices_max_work_group = Макс. группа
report_devices_name = Название
report_devices_legend = Индекс имеет вид платформа:устройство, как их нумерует программа. Флаг --verbose покажет все ограничения.
report_devices_device = Устройство { $index }:
report_devices_vendor = Производитель
report_devices_type = Тип
report_devices_pci_address = Адрес PCI
report_devices_opencl_version = Версия OpenCL
report_devices_opencl_c_version = Версия OpenCL C
report_devices_driver_version = Версия драйвера
report_devices_compute_units = Вычислительные блоки
report_devices_max_work_group_size = Макс. размер рабочей группы
report_devices_max_work_item_sizes = Макс. элементов по осям
report_devices_global_memory = Глобальная память
report_devices_local_memory = Локальная память
report_devices_constant_memory = Константная память
report_devices_max_allocation = Макс. блок памяти
report_devices_images = Изображения
report_devices_extensions = Расширения
report_devices_not_given = не указано
report_devices_yes = да
report_devices_no = нет

report_explain_on_windows = В Windows:
report_explain_finding_codes = Коды проблем
report_explain_opencl_errors = Ошибки OpenCL
report_explain_complaints = Сообщения компиляторов и других программ
report_explain_terms = Термины

report_advice_heading = Среды выполнения: { $subject }, система { $system }
report_advice_choice = { $name } (--runtime { $id }): { $why }
report_advice_choice_cpu_only = { $name } (--runtime { $id }, только процессор): { $why }
report_advice_choice_recommended = { $name } (--runtime { $id }, рекомендуется): { $why }
report_advice_choice_recommended_cpu_only = { $name } (--runtime { $id }, рекомендуется, только процессор): { $why }
report_advice_ruled_out = { $runtime } не подходит: { $why }

report_plan_runtime_for_cpu = { $runtime } для процессора
report_plan_runtime_for_gpu = { $runtime } для { $gpu }
report_plan_runtime_for_gpus = { $runtime } для { $gpu } и ещё { $count } GPU
report_plan_runtime_with_reason = { $runtime } ({ $subject }): { $why }
report_plan_why = причина:
report_plan_heading = План
report_plan_rights_for_receipt = (чтобы сохранить журнал изменений для отмены, нужны права администратора)
report_plan_rights_for_registry = (для изменения реестра нужны права администратора)
report_plan_rights_of_root = (все шаги выполняются от имени root)
report_plan_caution = Внимание:
report_plan_proprietary = { $name } — проприетарное ПО: исходный код закрыт, и действует лицензия производителя.
report_plan_replaces = Драйвер NVIDIA заменит nouveau — открытый драйвер, который сейчас управляет этим GPU.
report_plan_secure_boot = Режим Secure Boot включён.
report_plan_secure_boot_why = В нём загружаются только драйверы ядра, подписанные известным ему ключом, поэтому нужно один раз зарегистрировать собственный ключ этого компьютера: { $enrolment }.
report_plan_black_screen = Если после перезагрузки экран остаётся чёрным:
report_plan_black_screen_remedy = нажмите Ctrl+Alt+F3, чтобы открыть текстовую консоль (или выберите в меню загрузки режим восстановления, recovery mode), войдите в систему, выполните "sudo { $program } undo" и перезагрузите компьютер.
report_plan_needs_reboot = После этого потребуется перезагрузка.
report_plan_needs_login = После этого нужно будет выйти из системы и войти заново.
report_plan_not_planned = Не вошло в план:

report_step_needs_consent = нужно согласие:
report_step_download = скачать { $url }
report_step_key = ключ { $fingerprints }
report_step_either_key = { $earlier } или { $last }
report_step_write = записать { $path }
report_step_write_private = записать { $path } с правом чтения только для root
report_step_provisional = Предварительно: все последствия этого шага станут известны только после обновления списков пакетов. Тогда он будет смоделирован и остановится, если потребуется дополнительное согласие.
report_step_installs = { $count ->
    [one] Всего будет установлен { $count } пакет.
    [few] Всего будет установлено { $count } пакета.
    [many] Всего будет установлено { $count } пакетов.
   *[other] Всего будет установлено { $count } пакета.
}
report_size = { $download } для скачивания и { $disk } на диске
report_size_of_download = { $download } для скачивания
report_step_size = Объём: { $size }.
report_step_upgrades = Обновит { $packages }; отменить это обновление будет невозможно.
report_step_removes = Удалит
report_step_irreversible = Отменить это будет невозможно:
report_step_irreversible_why = ни в одном из настроенных источников нет { $packages }.

report_script_usage = Создано командой cldoctor fix --dry-run. Запустите скрипт от имени root, затем выполните cldoctor check.
report_script_no_receipt = Скрипт не ведёт журнал изменений, поэтому cldoctor undo не сможет отменить его действия.
report_script_by_hand = Этот скрипт не может выполнить следующее, сделайте это вручную: { $step }
report_script_has_secret = Шаг «{ $step }» содержит пароль или частный адрес, а в скриптах они не показываются. Запустите cldoctor fix.
report_script_would_ask = cldoctor запросил бы { $flag }
report_script_not_planned = Не вошло в план: { $obstacle }
report_script_needs_root = Запустите этот скрипт от имени root.
report_script_needs_program = Сначала установите { $program }.
report_script_wrong_key = { $url } не содержит закреплённого ключа

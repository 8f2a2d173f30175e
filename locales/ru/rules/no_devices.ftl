no_devices_only_mesa = { $runtime } не показывает для него устройство, хотя Mesa показывает
no_devices_only_mesa_remedy = чтобы узнать причину, выполните проверку только с этой средой выполнения
no_devices_conflict = { $runtime } не показывает устройств, если загружается вместе с { $others }
no_devices_conflict_evidence = если зарегистрирована только эта среда выполнения, она показывает устройство
no_devices_conflict_remedy = отключите ненужную среду выполнения, добавив ".disabled" к имени её файла ICD
no_devices_not_enabled = { $runtime } показывает это устройство, только если задано { $settings }
no_devices_current_value = сейчас значение { $name } — { $value }
no_devices_not_enabled_evidence = с этой настройкой устройство появляется в списке
no_devices_set_in_unit = служба запускается без входа в систему, поэтому добавьте Environment={ $settings } в её юнит
no_devices_set_for_logins = задайте это для всех сеансов; только для этой оболочки используйте строку ниже
no_devices_log_in_again = выйдите из системы и войдите заново, так как для новых сеансов это уже задано; или задайте это в текущей оболочке
no_devices_cache = PoCL не может использовать свою папку кеша { $folder }, а без неё не работает
no_devices_cache_remedy = укажите PoCL папку, доступную этому пользователю для записи, на диске, где есть место и разрешён запуск программ
no_devices_small_bar = функция Resizable BAR выключена, а с драйвером ядра xe она нужна среде выполнения Intel
no_devices_small_bar_evidence = самое большое окно памяти GPU — { $size }
no_devices_small_bar_remedy = включите Resizable BAR и Above 4G Decoding в настройках прошивки (BIOS/UEFI)
no_devices_check_from_outside = выполните "cldoctor check --app NAME" в терминале вне песочницы: вы получите строку, которая позволит приложению использовать GPU
no_devices_sandbox = этот процесс работает в песочнице { $sandbox }, которая скрывает системные среды выполнения и устройства
no_devices_too_old_for_kernel = { $runtime }: эта версия слишком старая для запущенного ядра
no_devices_workaround_evidence = с настройками ниже GPU появляется в списке
no_devices_workaround_remedy = установите версию { $version } или новее; до тех пор задайте эти настройки
no_devices_known_fault = это известная ошибка ({ $source })
no_devices_running_kernel = запущен Linux { $kernel }
no_devices_unknown_for_gpu = { $runtimes } не находит устройство для { $gpu }, и причина неизвестна
no_devices_unknown_for_machine = { $runtimes } не находит устройств на этом компьютере, и причина неизвестна
no_devices_runtime_list = { $runtimes } или { $next }
no_devices_platform_devices = { $count ->
    [one] у платформы { $platform } { $count } устройство
    [few] у платформы { $platform } { $count } устройства
   *[many] у платформы { $platform } { $count } устройств
}
no_devices_no_platform = { $library } не предоставляет ни одной платформы
no_devices_node_fails = не удаётся открыть { $path }: { $error }
no_devices_check_with_sudo = повторите проверку с sudo: так можно прочитать журнал ядра
no_devices_try_another = попробуйте другую среду выполнения или сообщите об ошибке, приложив вывод "cldoctor capture"

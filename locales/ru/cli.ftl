cli_terminal_error = ошибка:
cli_terminal_warning = предупреждение:
cli_terminal_cannot_print = не удалось записать в стандартный вывод
cli_terminal_cannot_save = не удалось записать { $path }
cli_terminal_cannot_read_answer = не удалось прочитать ответ

cli_session_checking = Проверка OpenCL
cli_session_asking_packages = Запрос к менеджеру пакетов
cli_session_cannot_replay = не удалось воспроизвести снимок { $path }

cli_build_cannot_read = не удалось прочитать { $file }
cli_build_file_is_empty = файл { $file } пуст
cli_build_file_is_binary = файл { $file } не является исходным кодом на OpenCL C: в нём двоичные данные
cli_build_no_such_device = устройства { $index } нет; список устройств покажет "cldoctor devices"
cli_build_hint_no_double = это устройство не поддерживает двойную точность: используйте float или другое устройство, а с Rusticl попробуйте RUSTICL_FEATURES=fp64
cli_build_hint_timeout = компилятор не успел закончить, так что ядро OpenCL вполне может быть правильным: дайте больше времени с помощью --timeout
cli_build_hint_headers = укажите папку с заголовочными файлами с помощью --options "-I FOLDER"
cli_build_byte_order_mark = файл { $file } начинается с метки порядка байтов (BOM). Некоторые компиляторы её не принимают, а если программа добавит перед ней текст, её не примет ни один: сохраните файл в UTF-8 без BOM.
cli_build_utf16 = файл { $file } сохранён в кодировке UTF-16, которую компиляторы OpenCL не читают: сохраните его в UTF-8 без BOM.

cli_capture_saved = Снимок сохранён. Воспроизвести его на любом компьютере можно так:
cli_check_cannot_write_summary = не удалось записать сводку шага { $path }: { $error }
cli_explain_unknown_topic = в тексте { $topic } нет ни ошибки, ни кода проблемы, ни термина, известных cldoctor; их список покажет "cldoctor explain"
cli_explain_cannot_read = не удалось прочитать стандартный ввод
cli_explain_no_input_yet = на стандартный ввод ничего не поступило, поэтому показан список; команда "cldoctor explain -" дождётся ввода

cli_windows_open_download_page = Открыть в браузере страницу загрузки видеодрайвера?
cli_windows_no_browser = не удалось запустить браузер ({ $error }); откройте страницу { $page }
cli_windows_check_again = Установите видеодрайвер. Повторить проверку сейчас?
cli_windows_press_enter = Нажмите Enter, чтобы закрыть это окно.

cli_recommend_unknown_app = --app { $typed }: cldoctor знает требования только этих приложений: { $ids }
cli_recommend_to_install = Чтобы установить первую среду выполнения из списка
cli_recommend_fix_would_run_here = команда "cldoctor fix" выполнила бы:
cli_recommend_fix_would_run_there = команда "cldoctor fix" выполнила бы на том компьютере:
cli_recommend_installed_already = Первая среда выполнения из списка уже установлена. Работает ли она, покажет "cldoctor check".
cli_recommend_kernel_placeholder = { $placeholder } — это то, что выводит "uname -r".

cli_typed_gpu_is_no_gpu = { $id } — это «{ $name }», а не GPU; возьмите из вывода "lspci -nn" строку, в которой есть VGA, 3D или Display
cli_typed_gpu_unknown = GPU с названием { $typed } неизвестен; укажите вместо названия идентификатор PCI, например 10de:2684 (его покажет "lspci -nn")
cli_typed_gpu_ambiguous = { $typed } может означать любой из { $count } GPU; укажите один из этих идентификаторов (ваш покажет "lspci -nn"):
cli_typed_gpu_no_graphics = { $typed } — процессор без встроенной графики; укажите вместо него видеокарту компьютера или её идентификатор PCI (его покажет "lspci -nn")
cli_typed_gpu_unknown_product = cldoctor не знает, какой GPU стоит в { $typed }; укажите полный номер модели, название GPU или его идентификатор PCI (его покажет "lspci -nn")
cli_typed_gpu_graphics_of = { $chip } (графика в { $typed })
cli_typed_gpu_nearest = { $product } (ближе всего к { $typed })

cli_verify_db_nothing_to_verify = дополнение к базе данных не добавляет ни скачиваемых файлов, ни репозиториев
cli_verify_db_ok = в порядке
cli_verify_db_failed = ОШИБКА
cli_explain_guess = найдено только число. Объяснение ниже верно, если это число получено от вызова OpenCL.
cli_not_on_path = cldoctor нет в вашем PATH. В командах вместо cldoctor вводите { $path }

app_built_without_opencl = в этой сборке { $name } нет OpenCL
app_no_sign_in = ни { $path }, ни библиотеки этой программы не скомпонованы с загрузчиком OpenCL и не упоминают его
app_vetoed = { $setting } отключает OpenCL в приложении { $name }
app_settings_unreadable = настройки приложения { $name } не проверены, так как не удалось прочитать { $path }: { $why }
app_check_as_its_user = выполните проверку от имени пользователя, который запускает приложение; если файл повреждён, исправьте его
app_refuses = приложение { $name } не будет использовать { $device } через { $runtime }: { $why }
app_refuses_runtime = приложение { $name } не будет использовать эту среду выполнения: { $why }
app_refuses_every_runtime = приложение { $name } не принимает ни одну из сред выполнения, доступных для этого устройства
app_install_accepted = установите { $runtime }: эту среду выполнения приложение { $name } принимает
app_no_other_runtime = у cldoctor нет для этого GPU другой среды выполнения, которую приняло бы приложение { $name }; может помочь более новая среда выполнения или другая версия { $name }
app_needs_a_gpu = предоставьте приложению работающий GPU; до тех пор { $name } будет обходиться без OpenCL

app_switched_off = приложение { $name } не использует { $device }, пока это запрещает его параметр { $key }
app_its_settings = файл настроек приложения
app_setting_is = { $file } содержит { $key }={ $value }
app_setting_starts_off = параметр { $key } выключен, если { $file } не задаёт иное
app_switch_on_in_menu = включите это в меню { $menu }; или закройте { $name }, откройте { $file } и задайте параметру { $key } значение { $value }
app_switch_on_in_file = закройте { $name }, откройте { $file } и задайте параметру { $key } значение { $value }
app_take_off_list = откройте { $file }, уберите номер устройства из параметра { $key } и перезапустите { $name }
app_ships_switched_off = приложение { $name } использует эту среду выполнения, только если включить { $key }; как это сделать, подскажет "cldoctor check --app { $id }"

app_left_to_itself = по умолчанию
app_as_told_by = с настройкой { $choice }
app_is_undecided = здесь несколько устройств, поэтому приложение { $name } завершается с ошибкой, если не указать ему, какое использовать
app_picks_nothing = { $circumstance } приложение { $name } не находит подходящего устройства
app_picks_unusable = { $circumstance } приложение { $name } выбирает устройство { $device }, с которым не может работать
app_picks_another = { $circumstance } приложение { $name } выбирает { $device }, а не { $wanted }

app_verdict_accepts = приложение { $name } принимает устройство { $device }, на котором выполнено тестовое ядро
app_verdict_accepts_cpu = только процессор. Приложение { $name } принимает устройство { $device }, на котором выполнено тестовое ядро
app_verdict_no_sign = { $summary }, но нет признаков того, что { $program } использует OpenCL
app_verdict_outside_service = { $summary }; служба приложения не проверялась

report_app_checked = Проверено:
report_app_not_checked = Не проверено:
report_app_libraries = загрузчик и библиотеки, которые получает { $path }
report_app_script = переменные, которые задаёт { $path }
report_app_rules_lab = требования { $name } к устройству (сверены с работающим приложением)
report_app_rules_source = требования { $name } к устройству (взяты из исходного кода)
report_app_rules_second_hand = требования { $name } к устройству (по сведениям других проектов)
report_app_settings = настройки приложения в { $path }
report_app_default_settings = настройки приложения по умолчанию, так как сохранённых настроек нет
report_app_own_demands = требования приложения к устройству, его собственные настройки и библиотеки, которые оно загружает во время работы
report_app_packed = библиотеки внутри AppImage (чтобы проверить их, распакуйте его с помощью --appimage-extract и укажите squashfs-root/AppRun)
report_app_arguments = аргументы, которые скрипт передаёт приложению { $name }
report_app_version = версия приложения (применены правила для самой новой)
report_app_own_test = Собственный тест приложения:
report_app_line = Чтобы приложение { $name } использовало { $device }, { $usage }:

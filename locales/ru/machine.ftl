machine_probe_not_tried = проверка не проводилась

machine_target_cpu = процессор
machine_target_vendors_gpus = GPU { $vendor }
machine_gpu_at_address = { $name } по адресу { $address }
machine_model_unknown = неизвестный GPU
machine_model_hidden = GPU

machine_gpu_unknown = cldoctor не знает для него ни одной среды выполнения OpenCL
machine_gpu_without_runtime = для него не существует среды выполнения OpenCL
machine_gpu_is_console = он только выводит изображение на консоль сервера
machine_gpu_is_virtual = это виртуальный дисплей, а не GPU
machine_gpu_is_console_or_virtual = он только выводит изображение на консоль или виртуальный экран
machine_gpu_in_macos_guest = macOS не предоставляет OpenCL для GPU виртуальной машины
machine_gpu_only_guessed = в Windows есть файлы его производителя, но среда выполнения не находит такого GPU
machine_gpu_older_than_neighbour = ни один драйвер ядра NVIDIA не поддерживает одновременно его и более новую видеокарту этого компьютера

machine_icd_file_wrong_ending = его имя не оканчивается на ".icd" строчными буквами
machine_icd_file_in_sub_folder = он находится во вложенной папке

machine_icd_file_is_folder = файл ICD { $path } на самом деле папка, а не файл
machine_icd_file_is_special = файл ICD { $path } на самом деле устройство или канал, а не файл
machine_icd_file_oversized = файл ICD { $path } слишком велик (предел — 64 КиБ)
machine_icd_file_not_text = файл ICD { $path } сохранён в UTF-16 или вообще не является текстом
machine_icd_file_names_nothing = в файле ICD { $path } не указана библиотека
machine_icd_file_utf16 = файл ICD { $path } сохранён в UTF-16
machine_icd_file_byte_order_mark = файл ICD { $path } начинается с метки порядка байтов (BOM)
machine_icd_file_windows_line_endings = в файле ICD { $path } окончания строк Windows
machine_icd_file_empty_first_line = файл ICD { $path } начинается с пустой строки
machine_icd_file_comment = в файле ICD { $path } есть комментарий
machine_icd_file_quotes = в файле ICD { $path } имя библиотеки заключено в кавычки
machine_icd_file_white_space = в файле ICD { $path } вокруг имени библиотеки есть пробельные символы
machine_icd_file_several_lines = в файле ICD { $path } больше одной строки
machine_icd_file_stray_characters = в файле ICD { $path } рядом с именем библиотеки есть лишние символы

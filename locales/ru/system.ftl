files_not_regular = это не обычный файл
files_too_large = размер превышает предел ({ $limit })
files_too_many_entries = число элементов превышает { $count }
files_ignored = путь { $path } пропущен: { $error }

process_empty_command = пустая команда
process_not_installed = программа { $program } не установлена
process_output_unreadable = не удалось прочитать вывод программы { $program }
process_no_answer = программа { $program } не ответила за { $seconds } с

interrupt_notice = Прервано.
interrupt_error = прервано

download_not_built_in = не удалось скачать { $url }: этот cldoctor собран без функции `download`
download_failed = не удалось скачать { $url }
download_gave_up = { $count ->
    [one] прекращено после { $count } попытки
    [few] прекращено после { $count } попыток
    [many] прекращено после { $count } попыток
   *[other] прекращено после { $count } попытки
}
download_no_certificates = в системе нет пригодных сертификатов; установите пакет ca-certificates
download_no_answer = нет ответа: { $cause }
download_error_status = сервер ответил { $status }
download_cannot_write = не удалось записать { $path }
download_too_large = размер превышает предел ({ $limit })
download_broke_off = передача оборвалась: { $cause }

user_unknown = на этом компьютере нет пользователя { $name }
user_cannot_switch_on_windows = в Windows cldoctor не может действовать от имени другого пользователя; войдите как { $name } и запустите его в этом сеансе

no_registry_off_windows = реестр есть только в Windows

settings_unreadable = не удалось прочитать { $path }
settings_unwritable = не удалось изменить { $path }
settings_format_read_only = cldoctor не изменяет файлы такого типа
settings_no_end = файл не оканчивается на { $end }

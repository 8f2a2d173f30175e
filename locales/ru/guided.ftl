prompt_words_for_yes = д да
prompt_words_for_no = н нет
prompt_choices_default_yes = [Да/нет]
prompt_choices_default_no = [да/Нет]
prompt_type_yes_or_no = Введите «да» или «нет».
prompt_type_a_number = Введите номер (Enter — вариант 1, q — ни один):
prompt_no_such_number = Нужен номер от 1 до { $last }.
prompt_details_hint = Введите ?, чтобы увидеть точные команды и файлы.

guided_found = Найдено в системе { $system }:
guided_no_gpu = GPU нет, поэтому OpenCL может работать только на процессоре.
guided_cpu = Процессор
guided_state = { $subject }: { $state }.
guided_works = OpenCL работает
guided_lacks_driver = драйвер OpenCL не установлен
guided_does_not_work = OpenCL пока не работает

guided_label_recommended = Рекомендуется:
guided_install = установить { $drivers }.
guided_size_estimated = Объём: примерно до { $size }.
guided_size_unknown = Объём пока неизвестен.
guided_which_driver = Какой драйвер выбрать для { $gpu }?
guided_which_driver_for_cpu = Какой драйвер выбрать для процессора?
guided_choice = { $name }: { $purpose }
guided_choice_with_marks = { $name } ({ $marks }): { $purpose }
guided_mark_recommended = рекомендуется
guided_mark_cpu_only = только процессор
guided_mark_proprietary = закрытый код
guided_steps = Что будет сделано с правами администратора:
guided_new_source = Программы будут взяты из источника, нового для этого компьютера:
guided_step_from = { $step } (адрес: { $hosts })
guided_other_gpu = { $gpu } можно настроить отдельно. Посмотреть как?

guided_ready = OpenCL верно выполнил небольшой тест на { $devices }.
guided_next = запустите программу, для которой вам нужен OpenCL. Чтобы создать свою первую программу, выполните:
guided_more = Чтобы узнать больше о строках со знаком «!», выполните:
guided_label_way_back = Вернуть как было:
guided_way_back = { $count ->
    [1] эта команда отменит только что внесённые изменения.
    [few] чтобы отменить только что внесённые изменения, выполните эту команду { $count } раза.
   *[other] чтобы отменить только что внесённые изменения, выполните эту команду { $count } раз.
}
guided_which_application = У приложений свои правила. Проверить, будет ли одно из них использовать OpenCL?
guided_no_application = Нет, завершить
guided_by_hand = Сам cldoctor этого исправить не может: { $remedy }.

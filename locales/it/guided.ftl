prompt_words_for_yes = s sì si
prompt_words_for_no = n no
prompt_choices_default_yes = [S/n]
prompt_choices_default_no = [s/N]
prompt_type_yes_or_no = Digita s (sì) o n (no).
prompt_type_a_number = Digita un numero (Invio sceglie 1, q nessuno):
prompt_no_such_number = I numeri vanno da 1 a { $last }.
prompt_details_hint = Rispondi ? per vedere i comandi e i file esatti.

guided_found = Rilevato su { $system }:
guided_no_gpu = Nessuna GPU, quindi OpenCL può usare solo la CPU.
guided_cpu = CPU
guided_state = { $subject }: { $state }.
guided_works = OpenCL funziona
guided_lacks_driver = manca il driver OpenCL
guided_does_not_work = OpenCL non funziona ancora

guided_label_recommended = Consiglio:
guided_install = installa { $drivers }.
guided_size_estimated = Al massimo sono circa { $size }.
guided_size_unknown = La dimensione non è ancora nota.
guided_which_driver = Quale driver vuoi per { $gpu }?
guided_which_driver_for_cpu = Quale driver vuoi per la CPU?
guided_choice = { $name }: { $purpose }
guided_choice_with_marks = { $name } ({ $marks }): { $purpose }
guided_mark_recommended = consigliato
guided_mark_cpu_only = solo CPU
guided_mark_proprietary = proprietario
guided_steps = Ecco cosa verrà fatto, con i permessi di amministratore:
guided_new_source = Verrà preso del software da una fonte che questo computer non usa ancora:
guided_step_from = { $step } (da { $hosts })
guided_other_gpu = { $gpu } si può configurare a parte. Vuoi vedere come?

guided_ready = OpenCL ha eseguito una piccola prova su { $devices }, e il risultato è corretto.
guided_next = avvia il programma per cui ti serve OpenCL. Per scrivere il tuo primo programma, esegui:
guided_more = Per saperne di più sulle righe segnate con "!", esegui:
guided_label_way_back = Per tornare indietro:
guided_way_back = { $count ->
    [1] questo comando annulla le modifiche appena fatte.
   *[other] esegui questo comando { $count } volte per annullare le modifiche appena fatte.
}
guided_which_application = Ogni applicazione ha le sue regole. Controllare se una di queste userà OpenCL?
guided_no_application = No, termina
guided_by_hand = cldoctor non può risolverlo da solo: { $remedy }.

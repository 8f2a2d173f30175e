machine_probe_not_tried = la prova non è stata eseguita

machine_target_cpu = la CPU
machine_target_vendors_gpus = GPU { $vendor }
machine_gpu_at_address = { $name } all'indirizzo { $address }
machine_model_unknown = GPU sconosciuta
machine_model_hidden = GPU

machine_gpu_unknown = cldoctor non conosce alcun runtime OpenCL per questa GPU
machine_gpu_without_runtime = non esiste alcun runtime OpenCL per questa GPU
machine_gpu_is_console = gestisce solo la console del server
machine_gpu_is_virtual = è uno schermo virtuale, non una GPU
machine_gpu_is_console_or_virtual = gestisce solo una console o uno schermo virtuale
machine_gpu_in_macos_guest = macOS non offre OpenCL per la GPU di una macchina virtuale
machine_gpu_only_guessed = Windows ha i file del suo produttore, ma il runtime non trova una GPU di questo tipo
machine_gpu_older_than_neighbour = nessun driver del kernel NVIDIA supporta sia questa GPU sia la scheda più recente di questo computer

machine_icd_file_wrong_ending = il suo nome non termina con ".icd", in minuscolo
machine_icd_file_in_sub_folder = si trova in una sottocartella

machine_icd_file_is_folder = il file ICD { $path } è una cartella, non un file
machine_icd_file_is_special = il file ICD { $path } è un dispositivo o una pipe, non un file
machine_icd_file_oversized = il file ICD { $path } è decisamente troppo grande (il limite è 64 KiB)
machine_icd_file_not_text = il file ICD { $path } è salvato come UTF-16, oppure non è un file di testo
machine_icd_file_names_nothing = il file ICD { $path } non indica alcuna libreria
machine_icd_file_utf16 = il file ICD { $path } è salvato come UTF-16
machine_icd_file_byte_order_mark = il file ICD { $path } inizia con un BOM (byte-order mark)
machine_icd_file_windows_line_endings = il file ICD { $path } ha i fine riga di Windows
machine_icd_file_empty_first_line = il file ICD { $path } inizia con una riga vuota
machine_icd_file_comment = il file ICD { $path } contiene un commento
machine_icd_file_quotes = il file ICD { $path } ha il nome della libreria tra virgolette
machine_icd_file_white_space = il file ICD { $path } ha degli spazi attorno al nome della libreria
machine_icd_file_several_lines = il file ICD { $path } ha più di una riga
machine_icd_file_stray_characters = il file ICD { $path } ha caratteri estranei accanto al nome della libreria

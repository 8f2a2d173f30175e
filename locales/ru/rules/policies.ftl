policies_seccomp_kills = фильтр seccomp завершает этот процесс из-за системного вызова, который делает среда выполнения
policies_relax_seccomp = разрешите этот вызов в SystemCallFilter= службы или в профиле seccomp контейнера; его номер есть в журнале аудита ядра
policies_has_seccomp = этот процесс работает под фильтром seccomp, который может отклонять системный вызов, нужный среде выполнения
policies_no_new_code = этому процессу нельзя выполнять только что скомпилированный им код, и причина, вероятно, в этом
policies_new_code_error = не удаётся сделать записанную память исполняемой: { $error }
policies_allow_new_code = отключите MemoryDenyWriteExecute= в юните службы или разрешите execmem в политике SELinux

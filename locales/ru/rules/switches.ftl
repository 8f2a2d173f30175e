switches_gpu_is_off = GPU { $gpu } выключен программой { $tool } для экономии энергии
switches_hidden_gpu_is_off = программа { $tool } настроена держать GPU NVIDIA выключенным, поэтому здесь он не показан
switches_setting_is_in = так указано в файле { $file }

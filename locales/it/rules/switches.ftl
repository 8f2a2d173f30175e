switches_gpu_is_off = la GPU { $gpu } è tenuta spenta da { $tool }, per risparmiare energia
switches_hidden_gpu_is_off = { $tool } è impostato per tenere spenta una GPU NVIDIA, quindi qui non ne compare nessuna
switches_setting_is_in = lo indica { $file }

switches_gpu_is_off = { $tool } 도구가 절전을 위해 { $gpu } 장치를 꺼 두었습니다
switches_hidden_gpu_is_off = { $tool } 도구가 NVIDIA GPU를 꺼 두도록 설정되어 있어 여기에 표시되지 않습니다
switches_setting_is_in = { $file } 파일에 그렇게 설정되어 있습니다

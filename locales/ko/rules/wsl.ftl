wsl_node_missing = WSL2가 Windows의 GPU에 접근할 때 쓰는 { $node } 파일이 없습니다
wsl_update_in_windows = Windows에서 그래픽 드라이버와 WSL을 업데이트하고 WSL을 다시 시작하세요. 여기에는 리눅스 커널 드라이버를 절대 설치하지 마세요
wsl_gpu_unconfirmed = 런타임이 { $gpu } 장치를 찾지 못합니다. 장치가 꺼져 있거나, 제거되었거나, 런타임에 비해 너무 오래되었거나 너무 최신일 수 있습니다
wsl_update_both = Windows에 그 GPU가 있다면 Windows에서는 그래픽 드라이버를, 여기서는 런타임을 업데이트하고 --require gpu 옵션으로 검사하세요

plan_only_advises = cldoctor는 { $system }에서 조언만 하며 아무것도 변경하지 않습니다
plan_no_action_for_code = cldoctor에는 { $code } 문제를 고치는 작업이 없습니다. 이 사실을 개발자에게 알려 주세요
plan_install_by_hand = { $runtime } 런타임은 직접 설치해야 합니다: { $instructions }
plan_install_by_hand_from_page = { $runtime } 런타임은 { $page } 페이지에서 받아 직접 설치해야 합니다
plan_install_by_hand_from_maker = { $runtime } 런타임은 제조사에서 받아 직접 설치해야 합니다
plan_damaged_package_is_held = { $package } 패키지에 손상된 파일이 있지만, 고정된 패키지이므로 cldoctor는 그대로 둡니다. 고정을 해제하고 cldoctor fix를 다시 실행하거나 직접 재설치하세요
plan_no_reinstallation = 재설치. 이유: { $reason }
plan_kernel_driver_in_guest = 이 패키지는 커널이나 커널 드라이버를 함께 설치하게 되는데, 컨테이너나 WSL에는 설치하면 안 됩니다
plan_package_database_unreadable = 패키지 데이터베이스를 읽을 수 없습니다: { $reason }
plan_package_database_broken = 패키지 데이터베이스의 문제를 먼저 해결해야 합니다: { $reason }. 진행 중인 다른 설치가 없을 때 "sudo { $command }" 명령을 실행하면 보통 복구됩니다
plan_kernel_too_old = { $gpu }용 런타임. 이 GPU는 리눅스 { $needed } 이상에서만 작동합니다. 시스템을 업데이트하거나 더 새로운 릴리스로 옮기세요
plan_newer_kernel_beside_nvidia = { $gpu }용 런타임. 이 GPU에는 리눅스 { $needed } 이상이 필요합니다. 새 커널에서는 NVIDIA GPU의 커널 드라이버가 없어질 수 있으므로 새 커널은 직접 설치하세요

plan_enrolment_needs_console = 이 컴퓨터에는 데스크톱 환경이 없습니다. 키 등록 화면은 네트워크가 연결되기 전에 이 컴퓨터의 콘솔에만 나타납니다. 재부팅하는 동안 그 콘솔을 볼 수 없다면 진행하지 마세요. 진행하면 GPU가 커널 드라이버 없이 남게 됩니다. 그런 경우에는 대신 Secure Boot를 끄세요.
plan_nvidia_in_guest = NVIDIA 그래픽 드라이버는 런타임을 포함해 호스트에 설치하는 것이며, 컨테이너나 WSL에는 절대 설치하지 않습니다
plan_nvidia_from_run_installer = 이 NVIDIA 그래픽 드라이버는 .run 설치 프로그램으로 설치되었으며, 그 위에 패키지를 설치하면 둘 다 망가집니다. 그 설치 프로그램을 다시 실행하거나, "sudo nvidia-uninstall"로 드라이버를 제거한 뒤 cldoctor fix를 실행하세요
plan_nvidia_modprobe_missing = nvidia-modprobe가 설치되어 있지 않습니다. 설치한 뒤 cldoctor fix를 다시 실행하세요

plan_runtime_unknown = { $id } 런타임을 알지 못합니다. 다음 중 하나를 선택하세요: { $known_ids }
plan_runtime_has_no_gpu = --runtime { $id }: 이 컴퓨터에는 { $runtime } 런타임으로 구동할 수 있는 GPU가 없습니다
plan_runtime_ruled_out = --runtime { $id } 옵션은 { $device }에 사용할 수 없습니다: { $reason }
plan_runtime_unsupported = --runtime { $id } 옵션은 { $device }에 사용할 수 없습니다: 이 시스템에서는 이 런타임이 그 장치를 지원하지 않습니다

plan_repair_did_not_help = 이번 실행에서 해결 방법을 시도했지만 문제가 그대로 남아 있습니다. 시도한 방법: { $remedy }
plan_repair_did_not_help_remedy = 위의 참고 사항을 확인하세요. 그래도 안 되면 다른 런타임을 시도하거나 "cldoctor capture"의 출력과 함께 문제를 보고하세요

report_label_next = 다음:
report_label_note = 참고:

report_heading_container = { $kind } 컨테이너
report_heading_loader = 로더 { $name }
report_heading_no_loader = 로더 없음
report_heading_macos = OpenCL은 macOS에 포함되어 있으므로 설치할 런타임이 없습니다.
report_heading_as_program = { $program }의 관점에서 검사했습니다.
report_heading_as_user_under_sudo = { $user } 사용자로 검사했습니다. sudo 때문에 그 사용자의 셸 변수는 보이지 않았습니다. 변수를 포함하려면 sudo 없이 실행하세요.
report_heading_as_user = 깨끗한 환경에서 { $user } 사용자로 검사했습니다.
report_heading_in_service = { $unit }의 변수와 샌드박스를 적용하여 { $user } 사용자로 검사했습니다.
report_heading_in_flatpak = Flatpak { $id }의 샌드박스 안에서 검사했습니다.
report_heading_in_snap = snap { $name }의 샌드박스 안에서 검사했습니다.
report_heading_in_container = { $name } 컨테이너 안에서 검사했습니다.
report_heading_runs_in_sandbox = cldoctor가 { $sandbox } 안에서 실행 중이므로, 이 결과는 컴퓨터 전체가 아니라 그 샌드박스에서 본 것입니다.
report_heading_gpus_unreadable = GPU 목록이 불완전할 수 있습니다: { $why }.

report_gpu_id_at_address = { $id }, 주소 { $address }
report_gpu_and_twins = { $place } 외 { $count }개
report_gpu_other_device_is_gpu = (GPU)
report_gpu_other_device_is_no_gpu = (GPU 아님)
report_gpu_withheld_with_remedy = { $reason }. { $remedy }

report_row_no_opencl = OpenCL 없음
report_row_not_allotted = 할당되지 않음
report_row_environment = 환경
report_row_kernel_driver = 커널 드라이버
report_row_device_access = 장치 접근
report_row_runtime = 런타임
report_row_registration = 등록
report_row_loader = 로더
report_row_smoke_kernel = 테스트 커널

report_smoke_passed = 통과(장치 { $index }, { $runtime })
report_smoke_failed = 실패(장치 { $index }, { $runtime }): { $why }
report_smoke_not_run = 실행 안 함(장치 { $index }, { $runtime })
report_smoke_blocked = 실행 불가
report_smoke_blocked_by = 실행 불가: { $cause }

report_check_ready = 준비됨:
report_check_not_ready = 준비 안 됨:
report_finding_seen = 근거:
report_finding_fix = 해결:
report_finding_compose = 또는 Compose 파일의 해당 서비스 아래에:
report_finding_more = 자세히:

report_next_run_time_flags = 실행할 때 { $vendor } GPU에 필요한 옵션:
report_next_build = 직접 작성한 OpenCL 커널이 빌드되지 않으면 다음을 실행하세요: cldoctor build FILE
report_next_development_packages = OpenCL을 사용하는 프로그램을 컴파일하려면 헤더와 링크 라이브러리를 설치하세요: { $packages }
report_next_reboot = 재부팅한 뒤 cldoctor를 다시 실행하세요.
report_next_login = 로그아웃했다가 다시 로그인한 뒤 cldoctor를 다시 실행하세요.
report_next_fix = "cldoctor fix"를 실행하세요. 무엇이든 변경하기 전에 계획을 보여 주고 동의를 구합니다.
report_next_fix_below = 아래 명령을 실행하세요. 무엇이든 변경하기 전에 계획을 보여 주고 동의를 구합니다.

report_github_fix = 해결: { $remedy }
report_github_heading_ready = OpenCL: 준비됨
report_github_heading_not_ready = OpenCL: 준비 안 됨
report_github_column_device = 장치
report_github_column_status = 상태
report_github_summary_fix = 해결: { $remedy }
report_junit_not_run = 테스트 커널을 실행하지 못했습니다

report_build_device_built = 장치 { $index } { $name }: 빌드됨
report_build_device_failed = 장치 { $index } { $name }: { $error }
report_build_kernel_at_fault = 설치 문제가 아니라 작성한 OpenCL 커널이나 그 옵션의 문제입니다:
report_build_kernel_at_fault_why = 이 장치에서 cldoctor 자체의 OpenCL 커널은 빌드되고 실행됩니다.
report_build_installation_at_fault = 작성한 OpenCL 커널이 아니라 설치의 문제입니다:
report_build_installation_at_fault_why = 이 장치에서는 cldoctor 자체의 작은 OpenCL 커널도 실패합니다.
report_build_hint = 힌트:
report_build_no_device = { $file } 파일을 빌드할 OpenCL 장치가 없습니다.

report_devices_platform = 플랫폼 { $index }:
report_devices_platform_is_empty = 장치 없음
report_devices_listing_died = 장치 목록을 가져오는 중에 { $ending }. 원인을 알아보려면 다음을 실행하세요: cldoctor check
report_devices_not_tested = 테스트 안 함: { $why }.
report_devices_none = OpenCL 장치가 없습니다. 원인을 알아보려면 다음을 실행하세요: cldoctor check
report_devices_legend = 인덱스는 프로그램이 세는 순서에 따른 플랫폼:장치 번호입니다. --verbose를 쓰면 모든 한도가 표시됩니다.
report_devices_device = 장치 { $index }:
report_devices_vendor = 제조사
report_devices_type = 유형
report_devices_pci_address = PCI 주소
report_devices_opencl_version = OpenCL 버전
report_devices_opencl_c_version = OpenCL C 버전
report_devices_driver_version = 드라이버 버전
report_devices_compute_units = 연산 유닛
report_devices_max_work_group_size = 최대 작업 그룹 크기
report_devices_max_work_item_sizes = 최대 작업 항목 크기
report_devices_global_memory = 전역 메모리
report_devices_local_memory = 로컬 메모리
report_devices_constant_memory = 상수 메모리
report_devices_max_allocation = 최대 할당 크기
report_devices_images = 이미지
report_devices_extensions = 확장
report_devices_not_given = 정보 없음
report_devices_yes = 예
report_devices_no = 아니요

report_explain_on_windows = Windows에서:
report_explain_finding_codes = 문제 코드
report_explain_opencl_errors = OpenCL 오류

report_advice_heading = { $system }에서 { $subject }에 쓸 수 있는 런타임
report_advice_choice = { $name } (--runtime { $id }): { $why }
report_advice_choice_cpu_only = { $name } (--runtime { $id }, CPU 전용): { $why }
report_advice_choice_recommended = { $name } (--runtime { $id }, 권장): { $why }
report_advice_choice_recommended_cpu_only = { $name } (--runtime { $id }, 권장, CPU 전용): { $why }
report_advice_ruled_out = { $runtime } 제외: { $why }

report_plan_runtime_for_cpu = CPU용 { $runtime }
report_plan_runtime_for_gpu = { $gpu }용 { $runtime }
report_plan_runtime_for_gpus = { $gpu } 외 { $count }개 GPU용 { $runtime }
report_plan_runtime_with_reason = { $subject }용 { $runtime }: { $why }
report_plan_why = 이유:
report_plan_heading = 계획
report_plan_rights_for_receipt = (undo용 변경 기록을 남기려면 관리자 권한이 필요합니다)
report_plan_rights_for_registry = (레지스트리를 변경하려면 관리자 권한이 필요합니다)
report_plan_rights_of_root = (모든 단계를 root로 실행합니다)
report_plan_caution = 주의:
report_plan_secure_boot = Secure Boot가 켜져 있습니다.
report_plan_secure_boot_why = Secure Boot는 등록된 키로 서명된 커널 드라이버만 로드하므로 이 컴퓨터의 자체 키를 한 번 등록해야 합니다: { $enrolment }.
report_plan_black_screen = 재부팅 후 검은 화면이 계속되면:
report_plan_black_screen_remedy = Ctrl+Alt+F3을 눌러 텍스트 콘솔을 열고(또는 부팅 메뉴에서 복구 모드(recovery mode)를 선택하고) 로그인한 뒤, "sudo cldoctor undo"를 실행하고 재부팅하세요.
report_plan_needs_reboot = 끝난 뒤에 재부팅해야 합니다.
report_plan_needs_login = 끝난 뒤에 로그아웃했다가 다시 로그인해야 합니다.
report_plan_not_planned = 계획에서 제외:

report_step_needs_consent = 동의 필요:
report_step_download = 다운로드 { $url }
report_step_key = 키 { $fingerprints }
report_step_either_key = { $earlier } 또는 { $last }
report_step_write = { $path } 쓰기
report_step_write_private = { $path } 쓰기(root만 읽을 수 있음)
report_step_provisional = 잠정 단계: 전체 영향은 패키지 목록을 갱신해야 알 수 있습니다. 갱신 후 모의 실행하며, 추가 동의가 필요하면 멈춥니다.
report_step_installs = 패키지를 모두 { $count }개 설치합니다.
report_step_upgrades = { $packages } 패키지를 업그레이드합니다. 이 업그레이드는 undo로 되돌릴 수 없습니다.
report_step_removes = 제거할 패키지:
report_step_irreversible = undo로 되돌릴 수 없습니다:
report_step_irreversible_why = 설정된 어느 패키지 저장소에도 { $packages } 패키지가 없습니다.

report_script_usage = cldoctor fix --dry-run으로 만든 스크립트입니다. root로 실행한 뒤 cldoctor check를 실행하세요.
report_script_no_receipt = 변경 기록을 남기지 않으므로 cldoctor undo로 되돌릴 수 없습니다.
report_script_by_hand = 다음 작업은 이 스크립트로 할 수 없으니 직접 하세요: { $step }
report_script_has_secret = "{ $step }" 단계에는 비밀번호나 비공개 주소가 들어 있어 스크립트에 표시하지 않습니다. cldoctor fix를 실행하세요.
report_script_would_ask = cldoctor라면 { $flag } 옵션을 요구할 작업입니다
report_script_not_planned = 계획에서 제외: { $obstacle }
report_script_needs_root = 이 스크립트는 root로 실행하세요.
report_script_needs_program = 먼저 { $program } 프로그램을 설치하세요.
report_script_wrong_key = 지정된 키가 { $url }에 들어 있지 않습니다

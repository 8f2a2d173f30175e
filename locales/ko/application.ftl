app_built_without_opencl = 이 { $name } 빌드에는 OpenCL 기능이 없습니다
app_no_sign_in = { $path } 파일과 그 라이브러리 모두 OpenCL 로더에 링크되어 있지 않으며, 로더의 이름도 들어 있지 않습니다
app_vetoed = { $setting } 설정 때문에 { $name }에서 OpenCL이 꺼집니다
app_settings_unreadable = { $path } 파일을 읽을 수 없어 { $name }의 설정을 검사하지 않았습니다: { $why }
app_check_as_its_user = 이 프로그램을 실행하는 사용자로 검사하세요. 파일이 손상되었다면 고치세요
app_refuses = { $name }에서는 { $runtime } 런타임으로 { $device } 장치를 사용하지 않습니다: { $why }
app_refuses_runtime = { $name }에서는 이 런타임을 사용하지 않습니다: { $why }
app_refuses_every_runtime = 이 장치용으로 구할 수 있는 런타임 중 { $name }에서 허용하는 것이 없습니다
app_install_accepted = { $name }에서 허용하는 { $runtime } 런타임을 설치하세요
app_no_other_runtime = cldoctor에는 { $name }에서 허용할 만한 이 GPU용 런타임이 더 없습니다. 더 새로운 런타임이나 다른 버전의 { $name } 프로그램이 도움이 될 수 있습니다
app_needs_a_gpu = 작동하는 GPU를 제공하세요. 그때까지 { $name } 프로그램은 OpenCL 없이 실행됩니다

app_switched_off = { $key } 설정이 막고 있는 동안 { $name }에서는 { $device } 장치를 사용하지 않습니다
app_its_settings = 설정 파일
app_setting_is = { $file }에 { $key }={ $value } 설정이 있습니다
app_setting_starts_off = { $file }에서 따로 지정하지 않으면 { $key } 설정은 꺼져 있습니다
app_switch_on_in_menu = { $menu }에서 켜세요. 또는 { $name } 프로그램을 닫고 { $file }에서 { $key } 값을 { $value }(으)로 설정하세요
app_switch_on_in_file = { $name } 프로그램을 닫고 { $file }에서 { $key } 값을 { $value }(으)로 설정하세요
app_take_off_list = { $file }의 { $key }에서 이 장치의 번호를 지우고 { $name } 프로그램을 다시 시작하세요
app_ships_switched_off = { $key } 설정을 켜야 { $name }에서 사용합니다. 방법은 "cldoctor check --app { $id }" 명령으로 확인하세요

app_left_to_itself = 따로 지정하지 않으면
app_as_told_by = { $choice } 설정을 쓰면
app_is_undecided = 장치가 여러 개이므로 사용할 장치를 지정하지 않으면 { $name } 프로그램이 실패합니다
app_picks_nothing = { $circumstance } { $name } 프로그램은 사용할 장치를 찾지 못합니다
app_picks_unusable = { $circumstance } { $name } 프로그램은 { $device } 장치를 선택하는데, 이 장치는 이 프로그램에서 작동하지 않습니다
app_picks_another = { $circumstance } { $name } 프로그램은 { $wanted } 대신 { $device } 장치를 선택합니다

app_verdict_accepts = 테스트 커널을 실행한 { $device } 장치를 { $name }에서 사용할 수 있습니다
app_verdict_accepts_cpu = CPU 전용. 테스트 커널을 실행한 { $device } 장치를 { $name }에서 사용할 수 있습니다
app_verdict_no_sign = { $summary }. 하지만 { $program }에는 OpenCL을 사용하는 흔적이 없습니다
app_verdict_outside_service = { $summary }. 이 프로그램의 서비스는 검사하지 않았습니다

report_app_checked = 검사함:
report_app_not_checked = 검사 안 함:
report_app_libraries = { $path }에서 쓰게 되는 로더와 라이브러리
report_app_script = { $path }에서 설정하는 변수
report_app_rules_lab = { $name }의 장치 요구 사항(실행 중인 프로그램과 비교함)
report_app_rules_source = { $name }의 장치 요구 사항(소스 코드에서 확인함)
report_app_rules_second_hand = { $name }의 장치 요구 사항(다른 프로젝트의 보고에 따름)
report_app_settings = { $path }에 있는 설정
report_app_default_settings = 기본 설정(저장된 설정이 없음)
report_app_own_demands = 장치 요구 사항, 자체 설정, 실행 중에 로드하는 라이브러리
report_app_packed = AppImage 안의 라이브러리(검사하려면 --appimage-extract로 압축을 풀고 squashfs-root/AppRun을 지정하세요)
report_app_arguments = 스크립트가 { $name }에 전달하는 인수
report_app_version = 버전(최신 버전의 규칙을 적용함)
report_app_own_test = 자체 테스트:
report_app_line = { $name }에서 { $device } 장치를 사용하려면 { $usage }:

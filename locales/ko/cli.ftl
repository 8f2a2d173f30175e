cli_terminal_error = 오류:
cli_terminal_warning = 경고:
cli_terminal_cannot_print = 표준 출력에 쓸 수 없습니다
cli_terminal_cannot_save = { $path } 파일을 쓸 수 없습니다
cli_terminal_cannot_read_answer = 입력한 답을 읽을 수 없습니다

cli_session_checking = OpenCL 검사 중
cli_session_asking_packages = 패키지 관리자에 조회 중
cli_session_cannot_replay = { $path } 파일을 재현할 수 없습니다

cli_build_cannot_read = { $file } 파일을 읽을 수 없습니다
cli_build_file_is_empty = { $file } 파일이 비어 있습니다
cli_build_file_is_binary = { $file } 파일은 OpenCL C 소스가 아닙니다. 바이너리 데이터가 들어 있습니다
cli_build_no_such_device = { $index } 장치가 없습니다. "cldoctor devices"로 목록을 확인하세요
cli_build_hint_no_double = 이 장치는 배정밀도를 지원하지 않습니다. float 또는 다른 장치를 사용하세요. Rusticl이라면 RUSTICL_FEATURES=fp64 설정을 시도해 보세요
cli_build_hint_timeout = 컴파일이 끝나지 않은 것이므로 OpenCL 커널에는 문제가 없을 수도 있습니다. --timeout으로 시간을 늘리세요
cli_build_hint_headers = --options "-I FOLDER" 옵션으로 헤더가 있는 폴더를 지정하세요
cli_build_byte_order_mark = { $file } 파일이 바이트 순서 표시(BOM)로 시작합니다. 일부 컴파일러는 이를 거부하며, 프로그램이 그 앞에 텍스트를 붙이면 모든 컴파일러가 거부합니다. BOM 없는 UTF-8로 저장하세요.
cli_build_utf16 = { $file } 파일이 OpenCL 컴파일러가 읽을 수 없는 UTF-16으로 저장되어 있습니다. BOM 없는 UTF-8로 저장하세요.

cli_capture_saved = 저장했습니다. 다음 명령으로 어디서나 재현할 수 있습니다:
cli_check_cannot_write_summary = 단계 요약 파일 { $path }에 쓸 수 없습니다: { $error }
cli_explain_unknown_topic = { $topic }에는 cldoctor가 아는 오류, 문제 코드, 용어가 없습니다. "cldoctor explain"으로 목록을 확인하세요
cli_explain_cannot_read = 표준 입력을 읽을 수 없습니다
cli_explain_no_input_yet = 표준 입력으로 들어온 내용이 없어 목록을 표시합니다. 입력을 기다리게 하려면 "cldoctor explain -" 명령을 사용하세요

cli_windows_open_download_page = 브라우저에서 그래픽 드라이버 다운로드 페이지를 여시겠습니까?
cli_windows_no_browser = 브라우저를 시작하지 못했습니다({ $error }). { $page } 페이지를 직접 여세요
cli_windows_check_again = 그래픽 드라이버를 설치하세요. 지금 다시 검사하시겠습니까?
cli_windows_press_enter = 이 창을 닫으려면 Enter 키를 누르세요.

cli_recommend_unknown_app = --app { $typed }: cldoctor는 다음 프로그램의 요구 사항만 알고 있습니다: { $ids }
cli_recommend_to_install = 첫 번째 런타임을 설치하려면
cli_recommend_fix_would_run_here = "cldoctor fix"는 다음을 실행하게 됩니다:
cli_recommend_fix_would_run_there = "cldoctor fix"는 그 시스템에서 다음을 실행하게 됩니다:
cli_recommend_installed_already = 첫 번째 런타임은 이미 설치되어 있습니다. 작동하는지는 "cldoctor check"로 확인하세요.
cli_recommend_kernel_placeholder = { $placeholder } 부분은 "uname -r" 명령의 출력입니다.

cli_typed_gpu_is_no_gpu = { $id } 장치는 "{ $name }"이며 GPU가 아닙니다. "lspci -nn" 출력에서 VGA, 3D 또는 Display라고 적힌 줄을 사용하세요
cli_typed_gpu_unknown = { $typed }에 해당하는 GPU를 알지 못합니다. 대신 10de:2684 같은 PCI ID를 입력하세요("lspci -nn"으로 확인)
cli_typed_gpu_ambiguous = { $typed }에 해당할 수 있는 GPU가 { $count }개입니다. 다음 ID 중 하나를 입력하세요(내 GPU의 ID는 "lspci -nn"으로 확인):
cli_typed_gpu_no_graphics = { $typed }은(는) 내장 그래픽이 없는 프로세서입니다. 대신 컴퓨터의 그래픽 카드 이름이나 그 PCI ID를 입력하세요("lspci -nn"으로 확인)
cli_typed_gpu_unknown_product = cldoctor는 { $typed }에 어떤 GPU가 들어 있는지 알지 못합니다. 전체 모델 번호, GPU 이름 또는 PCI ID를 입력하세요("lspci -nn"으로 확인)
cli_typed_gpu_graphics_of = { $typed }의 { $chip } 그래픽
cli_typed_gpu_nearest = { $product } ({ $typed }에 가장 가까운 모델)

cli_verify_db_nothing_to_verify = 오버레이가 추가하는 다운로드나 저장소가 없습니다
cli_verify_db_ok = 정상
cli_verify_db_failed = 실패
cli_explain_guess = 숫자만 찾았습니다. 아래 설명은 그 숫자가 OpenCL 호출에서 나온 경우에만 해당합니다.
cli_not_on_path = cldoctor가 PATH에 없습니다. 명령에서 cldoctor 대신 다음을 입력하세요: { $path }

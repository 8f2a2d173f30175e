files_not_regular = 일반 파일이 아닙니다
files_too_large = 크기가 한도({ $limit })를 넘습니다
files_too_many_entries = 항목이 { $count }개보다 많습니다
files_ignored = { $path } 경로를 무시했습니다: { $error }

process_empty_command = 명령이 비어 있습니다
process_not_installed = { $program } 프로그램이 설치되어 있지 않습니다
process_output_unreadable = { $program }의 출력을 읽을 수 없습니다
process_no_answer = { $program } 프로그램이 { $seconds }초 동안 응답하지 않았습니다

interrupt_notice = 중단되었습니다.
interrupt_error = 중단되었습니다

download_not_built_in = { $url } 파일을 다운로드할 수 없습니다: 이 cldoctor는 `download` 기능 없이 빌드되었습니다
download_failed = { $url } 파일을 다운로드할 수 없습니다
download_gave_up = { $count }번 시도한 뒤 중단했습니다
download_no_certificates = 사용할 수 있는 시스템 인증서가 없습니다. ca-certificates 패키지를 설치하세요
download_no_answer = 응답이 없습니다: { $cause }
download_error_status = 서버가 { $status } 응답을 보냈습니다
download_cannot_write = { $path } 파일을 쓸 수 없습니다
download_too_large = 크기가 한도({ $limit })를 넘습니다
download_broke_off = 전송이 끊겼습니다: { $cause }

user_unknown = 이 컴퓨터에는 { $name } 사용자가 없습니다
user_cannot_switch_on_windows = Windows에서는 cldoctor가 다른 사용자로 동작할 수 없습니다. { $name } 사용자로 로그인해서 실행하세요

no_registry_off_windows = 레지스트리는 Windows에만 있습니다

settings_unreadable = { $path } 파일을 읽을 수 없습니다
settings_unwritable = { $path } 파일을 변경할 수 없습니다
settings_format_read_only = cldoctor는 이런 종류의 파일을 변경하지 않습니다
settings_no_end = 파일이 { $end }(으)로 끝나지 않습니다

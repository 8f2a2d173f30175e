facts_not_a_pci_id = { $text }은(는) 10de:2684 같은 PCI ID가 아닙니다
facts_not_an_id_range = { $text }은(는) "73bf" 같은 ID도 "1e02-28f8" 같은 범위도 아닙니다
facts_not_a_version = { $text }은(는) 1.2 같은 버전이 아닙니다
facts_package_not_verified = 패키지 관리자가 { $name } 패키지를 검증하지 못했습니다: { $error }
facts_package_intact = 패키지 관리자의 검사 결과, { $name } 패키지와 그에 필요한 패키지는 손상되지 않았습니다

registry_delete = { $key }의 { $dll } 항목 삭제
registry_enable = { $key }의 { $dll } 항목 활성화
registry_disable = { $key }의 { $dll } 항목 비활성화
registry_entry = { $key }의 { $dll } 항목

process_killed_by_signal = { $process }이(가) { $signal } 시그널로 강제 종료되었습니다
process_killed_by_unknown_signal = { $process }이(가) 시그널로 강제 종료되었습니다
process_exited = { $process }이(가) 종료되었습니다(상태 { $status })
process_access_violation = { $process }이(가) 액세스 위반으로 비정상 종료되었습니다
process_ended_with_code = { $process }이(가) 종료되었습니다(코드 { $code })
process_closed_pipe = { $process }이(가) cldoctor와 연결된 파이프를 닫았습니다
probe_the_process = 프로세스
probe_exit_finished = 프로세스가 완료되었습니다
probe_exit_hung = 프로세스가 { $seconds }초 동안 응답하지 않았습니다
probe_exit_busy = 프로세스가 { $seconds }초 뒤에도 CPU를 사용하고 있었습니다
probe_exit_not_run = 프로세스가 끝까지 실행되지 않았습니다: { $why }

capture_file_not_json = JSON 문서가 아닙니다
capture_file_no_version = capture_version이 없으므로 "cldoctor capture"로 만든 파일이 아닙니다
capture_file_newer = 더 새로운 cldoctor로 만든 파일입니다(형식 { $version }). 그 버전을 사용하세요
capture_file_too_many_records = 레코드 수가 한도({ $limit }개)를 넘습니다
capture_file_too_many_gpus = GPU 수가 한도({ $limit }개)를 넘습니다
capture_file_too_many_nodes = 장치 파일 수가 한도({ $limit }개)를 넘습니다
capture_file_too_many_libraries = 라이브러리 수가 한도({ $limit }개)를 넘습니다
capture_file_too_many_icd_files = ICD 파일 수가 한도({ $limit }개)를 넘습니다
capture_file_too_many_registrations = 등록 항목 수가 한도({ $limit }개)를 넘습니다
capture_file_too_many_probes = 검사 수가 한도({ $limit }개)를 넘습니다
capture_file_too_many_devices = 장치 수가 한도({ $limit }개)를 넘습니다

facts_near_misses = { $complaint }. 비슷한 이름: { $names }

session_culprits = { $count ->
   *[other] 설치는 정상이지만 { $culprits } 때문에 런타임이 작동하지 않습니다
}
session_gone_without = { $count ->
   *[other] 그 부분만 바로잡으면 문제가 사라집니다
}
session_limit_on_memory = 메모리 제한({ $limit })
session_limit_on_stack = 스택 제한({ $limit })
session_limit_on_file_size = 파일 크기 제한({ $limit })
session_limit_on_open_files = 열린 파일 수 제한({ $limit })
session_limit_on_processes = 프로세스와 스레드 수 제한({ $limit })
session_limit_on_cpu_time = CPU 시간 제한({ $limit })
session_variable = { $name } 변수
session_cache = 캐시 폴더(~/.cache)
session_home = 홈 폴더 안의 무언가
session_working_folder = 현재 폴더
session_subject = 이 세션
session_interferes = 설치 문제가 아니라, 이 셸이나 작업이 프로그램에 물려주는 무언가가 원인입니다
session_gone_when_pristine = 기본 제한, 깨끗한 환경, 새 홈 폴더에서는 문제가 사라집니다
session_runs_under = 이 프로세스에 적용된 제한은 { $limit }입니다
session_try_new_login = 새로 로그인해 보세요. 그래도 안 되면 PATH 등의 변수와 홈 폴더에 있는 런타임 캐시를 확인하세요
session_lift_limit = 그 제한이 설정된 곳(이 셸, 셸 프로필, 작업 또는 서비스)에서 제한을 해제하세요
session_extend_path = 런타임이 시스템 폴더의 프로그램을 실행하므로, 시스템 폴더를 PATH의 맨 앞에 두세요
session_replace_cache = 그 폴더에 여유 공간을 만들고 이 사용자에게 쓰기 권한을 주거나, 그 안의 런타임 하위 폴더를 삭제하거나, 다른 폴더를 지정하세요
session_look_in_home = 홈 폴더에서 ~/.drirc, ~/.nv 같은 런타임 설정과 캐시를 살펴보고, 폴더가 쓰기 가능한지 확인하세요
session_leave_folder = 다른 폴더에서 프로그램을 시작하세요

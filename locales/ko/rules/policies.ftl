policies_seccomp_kills = 런타임이 사용하는 시스템 호출 때문에 seccomp 필터가 이 프로세스를 강제 종료합니다
policies_relax_seccomp = 서비스의 SystemCallFilter= 설정이나 컨테이너의 seccomp 프로필에서 그 호출을 허용하세요. 호출 번호는 커널의 감사 로그에 나옵니다
policies_has_seccomp = 이 프로세스에 seccomp 필터가 적용되어 있어 런타임의 호출이 거부될 수 있습니다
policies_no_new_code = 이 프로세스는 방금 컴파일한 코드를 실행할 권한이 없으며, 이것이 원인일 가능성이 높습니다
policies_new_code_error = 기록한 메모리를 실행 가능하게 바꿀 수 없습니다: { $error }
policies_allow_new_code = 서비스의 유닛에서 MemoryDenyWriteExecute= 설정을 끄거나, SELinux 정책에서 execmem을 허용하세요

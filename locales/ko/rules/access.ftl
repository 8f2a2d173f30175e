access_node_missing = 런타임이 GPU에 접근할 때 쓰는 { $path } 파일이 없습니다
access_node_does_not_exist = { $path } 파일이 없습니다
access_pass_into_container = 다음과 같이 컨테이너에 전달하세요: { $flags }
access_use_kernel_with_kfd = ROCm에는 KFD를 포함해 빌드한 커널이 필요합니다. 배포판의 기본 커널을 사용하거나 Mesa의 Rusticl을 대신 사용하세요
access_turn_off_private_devices = 이 서비스는 별도의 /dev를 사용합니다. 유닛에 PrivateDevices=no를 설정하세요
access_make_dev_visible = 서비스에서는 PrivateDevices= 설정을 끄고, chroot에서는 /dev를 마운트하고, 그 밖에는 재부팅하세요
access_confined = 권한은 있지만 보안 정책 때문에 이 프로세스가 { $path } 파일을 열 수 없습니다
access_selinux_enforcing = SELinux가 enforcing 모드입니다
access_let_containers_use_devices = 호스트에서 컨테이너의 장치 사용을 허용하세요
access_look_up_denial = 거부 기록을 찾아보고 정책에서 허용하세요
access_pass_as_device = 볼륨이 아닌 장치로 전달하세요: { $flags }
access_allow_in_unit_or_profile = 서비스의 유닛(DeviceAllow=)이나 AppArmor 프로필에서 허용하세요
access_denied = { $user } 사용자는 { $path } 파일을 열 권한이 없습니다
access_denied_to_nameless_user = 이 사용자는 { $path } 파일을 열 권한이 없습니다
access_only_in_local_login = 이 사용자는 로컬 로그인에서만 { $path } 파일을 열 수 있으므로, SSH와 서비스에서는 OpenCL이 작동하지 않습니다
access_mode_and_group = { $path } 파일은 모드가 { $mode }이고 { $group } 그룹에 속합니다
access_change_nvidia_options = /etc/modprobe.d에서 NVreg_DeviceFileMode 옵션을 제거하거나 NVreg_DeviceFileGID에 사용자가 속한 그룹을 지정한 다음, 재부팅하세요
access_log_in_again = 로그아웃했다가 다시 로그인하세요. 사용자가 그 그룹에 속해 있지만, 현재 로그인은 그룹에 추가되기 전에 시작되었습니다
access_join_group = 사용자를 { $groups } 그룹에 추가한 다음 다시 로그인하세요
access_share_and_join_group = udev 규칙으로 장치 파일의 그룹을 render로 지정하고, 사용자를 { $groups } 그룹에 추가한 다음 다시 로그인하세요

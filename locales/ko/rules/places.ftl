service_blocked = { $reasons } 때문에 { $unit }에서 OpenCL이 작동하지 않습니다
service_has_directive = { $directive } 설정이 있는 점
service_lacks_group = 서비스의 사용자가 { $group } 그룹에 속하지 않은 점
service_lacks_variable = { $assignment } 설정이 없는 점
service_lacks_cache = 서비스의 사용자에게 컴파일된 OpenCL 커널을 보관할 홈 폴더가 없는 점
service_works_without = { $count ->
   *[other] 그 부분만 바꾸자 테스트 커널이 실행되었습니다
}
service_add_drop_in = 다음 드롭인 설정을 추가하고 서비스를 다시 시작하세요. 이 설정으로도 테스트 커널이 실행되었습니다
service_edit_unit = 서비스의 유닛(Environment=, SupplementaryGroups=, CacheDirectory= 또는 제한 값)에서 그 부분을 바꾸고 서비스를 다시 시작하세요
service_runs_old_settings = { $unit } 서비스는 유닛이 마지막으로 바뀌기 전에 시작되어 아직 그때의 설정으로 실행 중입니다
service_restart = 서비스를 다시 시작하세요
sandbox_flatpak_hides_node = Flatpak { $id } 앱은 { $path }에 접근할 권한이 없습니다
sandbox_flatpak_lacks = Flatpak { $id } 앱은 { $options } 없이는 OpenCL을 사용할 수 없습니다
sandbox_works_with_it = 이를 적용하자 샌드박스에서 테스트 커널이 실행되었습니다
sandbox_allow_and_restart = 허용한 다음 프로그램을 다시 시작하세요
sandbox_no_nvidia_extension = Flatpak은 NVIDIA 런타임의 자체 사본을 쓰는데, 로드된 커널 드라이버에 맞는 사본이 없습니다
sandbox_no_mesa_extension = Flatpak은 Mesa 런타임의 자체 사본을 쓰는데, 그 사본이 설치되지 않았습니다
sandbox_install_extension = 설치한 다음 프로그램을 다시 시작하세요
sandbox_snap_not_connected = { $name } snap은 opengl 인터페이스가 연결되지 않아 GPU를 사용할 수 없습니다
sandbox_snap_without_plug = { $name } snap은 opengl 인터페이스를 요청하지 않아 GPU를 사용할 수 없습니다
sandbox_no_runtime = 이 { $sandbox }에는 { $subject }에서 작동하는 런타임이 없으며, 시스템의 런타임도 보이지 않습니다
sandbox_use_another_package = 패키지 제작자만 바꿀 수 있습니다. { $sandbox } 이외의 방법으로 프로그램을 설치하세요
sandbox_update_or_leave = { $sandbox } 패키지와 그 기반 구성 요소를 업데이트하세요. 그래도 안 되면 다른 방법으로 프로그램을 설치하세요
sandbox_snap_takes_hosts_nvidia = snapd는 시스템의 NVIDIA 런타임을 전달하므로, "cldoctor check" 결과가 준비됨인지, nvidia.icd에 경로 없이 libnvidia-opencl.so.1 이름만 적혀 있는지 확인하세요. 둘 다 맞다면 다른 방법으로 프로그램을 설치하세요
sandbox_node_missing_outside = 샌드박스 밖에도 { $path } 파일이 없습니다
sandbox_node_closed_outside = 이 사용자는 샌드박스 밖에서도 { $path } 파일을 열 권한이 없습니다
sandbox_mend_outside_first = 먼저 샌드박스 밖에서 GPU가 작동하게 하세요
container_make_again = 기존 옵션에 다음 옵션을 추가해 { $name } 컨테이너를 다시 만드세요
container_install_toolkit_first = 호스트에 NVIDIA Container Toolkit을 설치하세요. 그런 다음 { $summary }
container_change_image = 컨테이너의 이미지에서 할 일: { $summary }

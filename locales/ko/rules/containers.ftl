containers_resource_limit = 리소스 제한 { $limit }
containers_give_group = 컨테이너의 사용자를 그 그룹에 추가하세요
containers_share_on_host = 호스트에서 장치 파일의 그룹을 render로, 모드를 0660으로 지정하세요
containers_keep_groups = rootless Podman은 사용자의 그룹을 유지하지 않습니다. 호스트에서 사용자를 장치 파일의 그룹에 넣고, Podman이 그룹을 유지하게 하세요(crun 필요)
containers_rootless_docker = rootless 컨테이너에는 호스트의 사용자 그룹이 적용되지 않습니다. 호스트에서 setfacl로 사용자에게 장치 파일 접근 권한을 주거나, root의 Docker로 컨테이너를 실행하세요
containers_supplemental_groups = 파드의 securityContext에 supplementalGroups: [{ $gids }] 설정을 추가하세요
containers_map_group = 호스트에서 이 컨테이너 안의 render 그룹 번호로 장치 파일을 전달하고(Proxmox: pct set ID --dev0 NODE,gid=NUMBER; LXD: lxc config device add NAME gpu gpu gid=NUMBER), 사용자를 그 그룹에 추가하세요
containers_match_hosts_nvidia = 이 컨테이너에는 호스트의 커널 드라이버와 버전이 정확히 같은 NVIDIA 라이브러리만 설치하고, 커널 모듈은 설치하지 마세요
containers_nvidia_in_pod = 파드에 runtimeClassName: nvidia를 지정하고, NVIDIA_DRIVER_CAPABILITIES에 compute를 포함하세요
containers_bind_hosts_runtime = Apptainer가 호스트의 런타임과 그 ICD 파일을 가져오게 하세요
containers_bind_icd_files = Apptainer는 호스트의 런타임만 가져오고 ICD 파일은 가져오지 않으므로, 옵션에 다음을 추가하세요

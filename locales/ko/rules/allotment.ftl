allotment_unsupported = { $gpu }에서는 OpenCL을 실행할 수 없습니다: { $why }
allotment_passthrough = { $gpu } 장치는 가상 머신용으로 예약되어 있습니다
allotment_virtual_function = { $gpu } 장치는 가상 머신용으로 만든, 다른 GPU의 SR-IOV 기능입니다
allotment_container = { $gpu } 장치가 이 컨테이너에 전달되지 않았습니다
allotment_cgroup = 장치 cgroup이 이 프로세스의 { $gpu } 사용을 막고 있습니다
allotment_scheduler = { $gpu } 장치가 이 { $scheduler } 작업에 할당되지 않았습니다
allotment_unknown_scheduler = { $gpu } 장치가 이 배치 작업에 할당되지 않았습니다
allotment_passthrough_unnamed = 가상 머신용으로 예약되어 있습니다
allotment_virtual_function_unnamed = 가상 머신용으로 만든, 다른 GPU의 SR-IOV 기능입니다
allotment_container_unnamed = 이 컨테이너에 전달되지 않았습니다
allotment_cgroup_unnamed = 장치 cgroup이 이 프로세스의 접근을 막고 있습니다
allotment_scheduler_unnamed = 이 { $scheduler } 작업에 할당되지 않았습니다
allotment_unknown_scheduler_unnamed = 이 배치 작업에 할당되지 않았습니다
allotment_passthrough_remedy = 가상 머신 안에서 사용하거나, vfio-pci에서 분리하고 재부팅하세요
allotment_container_remedy = 다음과 같이 전달하세요: { $flags }
allotment_cgroup_remedy = 이 작업에 GPU를 요청하거나, 서비스 유닛의 DeviceAllow= 설정으로 장치 파일을 허용하세요
allotment_scheduler_remedy = 작업에 GPU가 더 필요하면 추가로 요청하세요

code_gpu_not_allotted = 이 프로세스에 GPU가 할당되지 않았습니다
    .causes = GPU가 가상 머신용으로 예약되었거나(vfio), 컨테이너에 전달되지 않았거나, 스케줄러나 cgroup의 다른 작업에 속해 있습니다. 고장이 아니며, cldoctor는 이 제한을 절대 우회하지 않습니다.
    .next = GPU가 필요하면 작업에 GPU를 요청하거나, 보고서에 나온 옵션으로 컨테이너를 시작하세요.

code_no_vendor_runtime = 이 어댑터용 OpenCL 런타임은 존재하지 않습니다
    .causes = 서버 관리용 그래픽, 가상 디스플레이 어댑터, 아주 오래된 칩은 OpenCL을 실행할 수 없습니다. NVIDIA는 WSL2와 Jetson 보드에 OpenCL을 제공하지 않습니다.
    .next = 다른 GPU를 사용하거나 CPU에서 OpenCL 커널을 실행하세요: `cldoctor fix --runtime pocl`.

code_firmware_or_topology = 컴퓨터의 펌웨어나 슬롯 때문에 GPU가 연산하지 못합니다
    .causes = GPU가 화면은 출력할 수 있지만 연산은 하지 못합니다. 슬롯이 PCIe atomics를 지원하지 않거나, Resizable BAR가 꺼져 있거나, IOMMU 설정이 잘못되었거나, 카드와 버스의 연결이 끊어졌습니다.
    .next = 보고서에 나온 펌웨어 설정이나 슬롯을 바꾸거나, 그 기능이 필요 없는 런타임을 사용하세요(`cldoctor recommend`).

code_gpu_switched_off = GPU가 의도적으로 꺼져 있습니다
    .causes = 노트북에서 bbswitch, prime-select, envycontrol, system76-power 또는 supergfxctl이 절전을 위해 NVIDIA GPU를 꺼 두고 있습니다. 고장이 아니며, cldoctor는 선택을 사용자에게 맡깁니다.
    .next = 보고서에 나온 해당 도구의 명령으로 GPU를 켜세요.

code_gpu_partitioned = GPU가 MIG로 분할되어 있습니다
    .causes = MIG 모드에서 프로그램은 GPU 하나의 인스턴스 하나까지만 쓸 수 있고, 만들어진 인스턴스가 없으면 아무것도 쓸 수 없습니다.
    .next = CUDA_VISIBLE_DEVICES에 인스턴스를 지정하거나, 관리자에게 MIG를 꺼 달라고 요청하세요.

code_kernel_driver_not_bound = GPU에 올바른 커널 드라이버가 연결되지 않았습니다
    .causes = 커널 드라이버가 설치되지 않았거나 이 커널용으로 빌드되지 않은 경우, 다른 드라이버(nouveau, radeon)가 GPU를 차지한 경우, nomodeset 같은 부팅 옵션이나 블랙리스트가 드라이버를 막는 경우, 펌웨어가 없는 경우, 커널이 GPU보다 오래된 경우에 발생합니다.
    .next = `cldoctor fix --allow kernel-driver` 명령이 NVIDIA 커널 드라이버나 빠진 펌웨어를 설치합니다. 부팅 옵션과 블랙리스트는 직접 제거해야 합니다. 그런 다음 재부팅하세요.
    .windows = GPU에 그래픽 드라이버가 없거나, GPU가 기본 디스플레이 드라이버로 작동 중이거나, 장치 관리자에 문제 코드가 표시됩니다. 보고서에 코드 설명과 그래픽 드라이버 다운로드 페이지가 나옵니다.

code_secure_boot_blocks_module = Secure Boot가 커널 드라이버를 거부합니다
    .causes = 이 컴퓨터에서 빌드한 커널 모듈이 펌웨어가 모르는 키로 서명되어 있습니다. 키를 등록한 적이 없거나, 부팅할 때 파란색 키 등록 화면을 놓쳤습니다.
    .next = `cldoctor fix --allow kernel-driver` 명령이 키를 등록 대기열에 추가하고 일회용 비밀번호를 알려 줍니다. 재부팅한 뒤 파란색 화면에서 Enroll MOK를 선택하세요.

code_nvidia_version_mismatch = NVIDIA 커널 드라이버와 라이브러리의 버전이 다릅니다
    .causes = 커널 드라이버를 업데이트했지만 이전 모듈이 아직 실행 중이거나, 두 브랜치의 패키지가 섞여 있거나, 컨테이너 이미지에 NVIDIA 그래픽 드라이버의 라이브러리가 따로 들어 있습니다.
    .next = 재부팅하세요. 그래도 안 되면 모든 NVIDIA 패키지를 같은 버전으로 맞추세요. NVIDIA 그래픽 드라이버의 라이브러리는 이미지에 넣지 마세요.

code_nvidia_uvm_unavailable = /dev/nvidia-uvm이 없거나 작동하지 않습니다
    .causes = NVIDIA OpenCL에는 nvidia-uvm 모듈과 그 장치 파일이 필요합니다. setuid가 설정된 nvidia-modprobe가 없으면 root가 GPU를 사용한 뒤에야 이들이 생기며, 절전 모드 후에는 쓸 수 없게 되기도 합니다. 어느 경우든 nvidia-smi는 작동합니다.
    .next = `cldoctor fix` 명령이 모듈을 지금 로드하고 부팅할 때마다 로드되게 합니다. 절전 모드 후에는 모듈을 다시 로드하거나 재부팅하세요.

code_fabric_manager_missing = NVIDIA Fabric Manager가 없습니다
    .causes = A100, H100 또는 그 이후의 GPU가 여러 개 달린 보드는 NVSwitch 칩으로 GPU를 연결합니다. nvidia-smi에 GPU가 표시되더라도, Fabric Manager 서비스가 스위치를 설정하기 전에는 어느 GPU도 연산하지 못합니다.
    .next = 배포판에서 제공하는 경우 `cldoctor fix` 명령이 이를 설치하고 서비스를 활성화합니다. 버전이 커널 드라이버와 정확히 같아야 하며, Ubuntu에서는 -server 패키지에만 맞습니다.

code_device_node_missing = 런타임에 필요한 장치 파일이 없습니다
    .causes = 컨테이너에 GPU 장치 파일이 일부만 전달되었거나(ROCm에는 /dev/kfd와 /dev/dri가 모두 필요), 서비스에 PrivateDevices= 설정이 켜져 있거나, 커널이 KFD 없이 빌드되었습니다.
    .next = 보고서에 나온 옵션으로 장치 파일을 전달하거나 서비스의 유닛을 수정하세요.

code_device_node_permission = GPU 장치 파일을 열 권한이 없습니다
    .causes = 장치 파일이 속한 그룹(보통 render)에 사용자가 들어 있지 않거나, 로그인한 뒤에 추가되었습니다. 데스크톱 로그인에는 접근 권한이 자동으로 주어지지만 SSH 세션, 서비스, 컨테이너에는 주어지지 않습니다.
    .next = `cldoctor fix` 명령이 사용자를 그룹에 추가합니다. 그런 다음 다시 로그인하세요. 컨테이너에서는 --group-add 옵션에 그룹 번호를 지정하세요.

code_confined_process = 샌드박스나 보안 정책이 GPU를 숨깁니다
    .causes = Flatpak과 snap 프로그램은 라이브러리와 장치를 따로 쓰며, 서비스의 유닛은 장치와 폴더를 숨길 수 있습니다. SELinux, AppArmor, 장치 cgroup은 권한과 상관없이 장치 파일 접근을 거부할 수 있습니다. seccomp 필터, MemoryDenyWriteExecute= 설정, noexec 마운트는 런타임이나 그 컴파일러를 막을 수 있습니다.
    .next = 바깥에서 --app, --service 또는 --container 옵션으로 검사하면 무엇이 막고 있는지 알려 줍니다. 아니면 정책에서 장치 파일을 허용하세요.

code_runtime_not_installed = 이 장치용 OpenCL 런타임이 설치되지 않았습니다
    .causes = OpenCL은 그래픽 드라이버와 별개의 패키지이므로, OpenCL이 없어도 데스크톱과 동영상 디코딩은 물론 CUDA도 작동할 수 있습니다. 프로그램에는 플랫폼 0개 또는 오류 -1001이 표시됩니다.
    .next = `cldoctor fix` 명령이 알맞은 런타임을 설치합니다. 선택지는 `cldoctor recommend` 명령으로 볼 수 있습니다.
    .windows = OpenCL은 그래픽 드라이버에 들어 있지만, Windows Update나 노트북 제조사의 드라이버에는 빠져 있을 수 있습니다. 보고서에 나온 페이지의 드라이버를 설치하세요.

code_gpu_unsupported_by_runtime = 설치된 런타임이 이 GPU를 지원하지 않습니다
    .causes = 런타임은 오래된 GPU의 지원을 중단하고, 새 GPU는 아직 지원하지 못하기도 합니다. Intel의 현재 런타임은 Gen12부터 지원하고, ROCm은 Polaris와 그 이전 세대의 지원을 중단했으며, NVIDIA는 세대마다 특정 브랜치에서 지원을 끝냅니다.
    .next = 이 GPU를 지원하는 런타임이 이 시스템용으로 제공되면 `cldoctor fix` 명령이 설치합니다.

code_runtime_version_skew = 이 런타임 버전은 이 환경에서 실패한다고 알려져 있습니다
    .causes = 런타임이 커널에 비해 너무 오래되었거나, 이 런타임, 커널, GPU 조합에 알려진 결함이 있습니다.
    .next = 보고서에 나온 버전으로 바꾸세요.

code_vendor_dependency_missing = 런타임에 필요한 라이브러리가 없습니다
    .causes = 런타임은 등록되어 있지만, 런타임 자체나 런타임이 나중에 여는 라이브러리(Intel의 IGC, AMD의 comgr)를 로드할 수 없습니다. 로더는 이런 런타임을 아무 알림 없이 건너뜁니다.
    .next = `cldoctor fix` 명령이 그 파일이 속한 패키지를 다시 설치합니다. 라이브러리가 있는데 링커가 찾지 못하는 경우에는 링커의 캐시나 설정을 고칩니다. 그 밖의 경우에는 라이브러리를 설치하세요.
    .windows = ICD에 필요한 다른 DLL이 없습니다. 그래픽 드라이버를 다시 설치하세요.

code_shadowed_dependency = 다른 사본이 런타임에 필요한 라이브러리를 가립니다
    .causes = LD_LIBRARY_PATH나 프로그램 자체 폴더에 libstdc++ 같은 라이브러리의 이전 버전이 있어 시스템 라이브러리보다 먼저 발견됩니다.
    .next = 그 사본을 제거 또는 업데이트하거나, 그 폴더를 LD_LIBRARY_PATH에서 빼세요.

code_library_clash = 프로그램의 라이브러리가 런타임에 필요한 코드를 대체합니다
    .causes = 프로그램에 포함된 라이브러리가 런타임이 쓰는 함수와 같은 이름의 함수를 내보냅니다. 다른 버전의 C++ 라이브러리에서 온 함수인 경우가 많습니다. 그러면 런타임이 잘못된 함수를 호출해 그 프로그램에서만 비정상 종료됩니다.
    .next = 프로그램을 업데이트하거나, cldoctor가 알려 준 라이브러리와 심볼을 제작자에게 전하세요. 그동안은 LD_PRELOAD로 시스템 라이브러리를 먼저 로드하면 해결되는 경우가 많습니다.

code_runtime_file_damaged = 런타임 패키지의 파일이 없거나 손상되었습니다
    .causes = 런타임이 작동하지 않으며, 패키지 관리자로 확인한 결과 런타임 패키지나 그 의존 패키지의 파일이 없어졌거나 바뀌었습니다.
    .next = `cldoctor fix` 명령이 손상된 패키지만 다시 설치합니다.

code_runtime_file_closed = 이 사용자는 런타임의 파일을 읽을 권한이 없습니다
    .causes = 이 사용자가 라이브러리, 헤더 또는 그 상위 폴더에 접근할 수 없습니다. root가 엄격한 umask로 설치하면 이렇게 됩니다. 다른 사용자에게는 런타임이 작동할 수도 있습니다.
    .next = 일부러 접근을 막은 파일이 아니라면 보고서에 나온 chmod 명령을 실행하세요.

code_runtime_crashed = 런타임이 비정상 종료됩니다
    .causes = 로더는 등록된 모든 런타임을 각 프로그램 안에서 시작하므로, 하나가 비정상 종료되면 다른 제조사의 GPU를 쓰려는 프로그램까지 종료됩니다. 보통 예전 설치의 잔여물이나 손상된 설치가 원인입니다.
    .next = `cldoctor fix` 명령이 런타임을 비활성화하거나 다시 설치하며, `cldoctor undo` 명령으로 되돌릴 수 있습니다.

code_runtime_hung = 런타임이 응답하지 않습니다
    .causes = 런타임이 제한 시간 안에 응답하지 않았고 CPU 사용도 멈춘 상태였습니다. GPU가 멈췄거나 매우 바쁘거나, 런타임이 손상되었을 수 있습니다.
    .next = GPU의 시작이 느릴 뿐이라면 --timeout 값을 늘리세요. 아니면 재부팅하거나 `cldoctor fix` 명령으로 런타임을 비활성화하세요.

code_runtime_slow = 제한 시간이 끝났을 때 런타임이 아직 작업 중이었습니다
    .causes = 검사 프로세스가 끝까지 CPU를 쓰고 있어서 제한 시간의 약 네 배를 기다렸습니다. 컴퓨터가 느리거나, 에뮬레이션 중이거나, 바쁠 수 있습니다. 런타임이 무한 루프에 빠진 경우에도 똑같이 보입니다.
    .next = --timeout 값을 늘려 다시 검사하세요. `cldoctor fix` 명령은 이 문제에 대해 아무것도 바꾸지 않습니다.

code_runtime_fails_at_exit = 런타임 때문에 프로그램이 끝날 때 비정상 종료되거나 멈춥니다
    .causes = 작업이 끝난 뒤 런타임의 정리 과정이 실패하므로, 스크립트에는 실패로 보이고 버퍼에 있던 출력이 사라질 수 있습니다. 만든 자원을 모두 해제하는 프로그램에 문제가 없다면 경고로만 처리합니다.
    .next = 런타임을 업데이트하세요. 이 런타임의 모든 장치를 다른 런타임에서도 쓸 수 있으면 `cldoctor fix` 명령이 이 런타임을 비활성화합니다.

code_runtime_conflict = 두 런타임을 함께 로드할 수 없습니다
    .causes = 각각은 작동하지만, 서로 충돌하는 라이브러리 사본을 가져옵니다. Mesa와 ROCm의 LLVM이 가장 흔한 예입니다.
    .next = GPU마다 런타임을 하나만 두세요. `cldoctor fix` 명령이 불필요한 쪽 런타임을 비활성화합니다. 둘 다 쓰려면 프로그램마다 OCL_ICD_VENDORS에 별도의 폴더를 지정하세요.

code_rusticl_not_enabled = 이 장치에 Mesa의 Rusticl이 켜져 있지 않습니다
    .causes = RUSTICL_ENABLE에 GPU의 Mesa 드라이버(radeonsi, iris, llvmpipe)를 지정하지 않으면 Rusticl은 장치를 표시하지 않습니다. 값을 1로 설정하면 아무것도 켜지지 않습니다.
    .next = `cldoctor fix` 명령이 모든 로그인에 적용되도록 설정합니다. 시스템 서비스는 유닛에 설정해야 합니다.

code_cache_dir_unusable = PoCL이 캐시 폴더를 사용할 수 없습니다
    .causes = 홈 폴더가 없거나, 읽기 전용이거나, 가득 찼거나, noexec로 마운트되었습니다. 또는 전에 sudo로 실행해서 캐시가 root 소유가 되었습니다. 이때 PoCL은 아무 알림 없이 장치를 표시하지 않습니다.
    .next = 폴더를 쓰기 가능하게 하거나, POCL_CACHE_DIR에 쓰기 가능한 폴더를 지정하세요.

code_icd_not_registered = 런타임이 설치되었지만 등록되지 않았습니다
    .causes = 로더는 /etc/OpenCL/vendors에 있는 작은 텍스트 파일인 ICD 파일로 런타임을 찾습니다(Windows에서는 레지스트리). 이 런타임을 가리키는 파일이 없습니다. NVIDIA 컨테이너에서 흔한 문제이며, 이때도 nvidia-smi는 작동합니다.
    .next = `cldoctor fix` 명령을 실행하세요.
    .windows = 레지스트리에서 런타임 항목이 비활성화되어 있거나, 오래된 OpenCL.dll이 그 항목의 위치를 읽지 않습니다. Vendors 키가 비어 있는 것은 정상입니다.

code_icd_file_unreadable = 런타임의 등록 정보를 읽을 수 없습니다
    .causes = ICD 파일이나 그 폴더가 root만 읽을 수 있는 권한으로 만들어져, sudo를 쓸 때만 OpenCL이 작동합니다.
    .next = `cldoctor fix` 명령을 실행하세요.

code_icd_file_malformed = 런타임의 등록 정보 형식이 잘못되었습니다
    .causes = ICD 파일에는 ICD, 즉 런타임 라이브러리의 이름만 들어 있어야 합니다. Windows 줄 바꿈, 바이트 순서 표시(BOM), 따옴표, 공백, 주석은 이름의 일부로 읽힙니다.
    .next = `cldoctor fix` 명령이 파일을 다시 작성합니다.
    .windows = 레지스트리 항목의 형식이 잘못되었습니다. Vendors 키에서는 값이 0인 REG_DWORD여야 하며, 이보다 긴 값이 있으면 그 뒤의 모든 항목이 가려집니다.

code_icd_path_unresolvable = 등록된 라이브러리 파일이 존재하지 않습니다
    .causes = ICD 파일이 삭제되거나 옮겨진 라이브러리를 가리킵니다(업그레이드 때문인 경우가 많습니다). 또는 경로 없이 이름만 적혀 있는데 그 라이브러리가 라이브러리 경로에 없습니다.
    .next = `cldoctor fix` 명령이 ICD를 가리키도록 파일을 고치거나 런타임을 다시 설치합니다.
    .windows = 레지스트리 항목이 없어진 DLL을 가리킵니다. 업데이트 후에 흔히 생깁니다. 항목을 삭제하고, 그 DLL이 다른 항목에도 없으면 그래픽 드라이버를 다시 설치하세요.

code_duplicate_icd = 런타임이 두 번 등록되어 있습니다
    .causes = ICD 파일 두 개가 같은 라이브러리를 가리키거나, 한 런타임이 두 번 설치되었습니다. 프로그램에 각 장치가 두 번씩 표시되고, 일부 프로그램은 비정상 종료되거나 OpenCL을 끕니다.
    .next = `cldoctor fix` 명령이 중복된 파일을 비활성화합니다.
    .windows = 한 런타임의 사본 두 개가 레지스트리에 있습니다. `cldoctor fix` 명령이 더 오래된 항목을 비활성화합니다.

code_bitness_mismatch = 32비트와 64비트 구성 요소가 섞여 있습니다
    .causes = 프로그램은 자신과 비트 수가 같은 로더와 런타임만 로드할 수 있습니다.
    .next = 프로그램의 64비트 빌드를 사용하거나, 제조사가 아직 제공한다면 32비트 로더와 런타임을 설치하세요.

code_loader_missing = OpenCL 로더가 없습니다
    .causes = 프로그램은 로더(libOpenCL.so.1, OpenCL.dll)라는 라이브러리 하나를 통해 모든 런타임에 접근합니다. 로더를 함께 설치하지 않는 런타임 패키지도 여럿 있습니다. 일부 프로그램은 개발 패키지에만 있는 libOpenCL.so를 요구합니다.
    .next = `cldoctor fix` 명령을 실행하세요.
    .windows = OpenCL.dll은 그래픽 드라이버에 들어 있으므로 그래픽 드라이버를 다시 설치하세요. DLL 다운로드 사이트에서는 절대 받지 마세요.

code_loader_shadowed = 잘못된 OpenCL 로더가 먼저 사용됩니다
    .causes = 툴킷이나 프로그램에 자체 로더가 들어 있는데, 이 로더가 너무 오래되었거나 시스템 로더와 다른 규칙으로 런타임을 찾습니다.
    .next = 최신 로더 하나를 라이브러리 경로의 맨 앞에 두고, 모든 로더가 읽는 ICD 파일로 런타임을 등록하세요.
    .windows = 프로그램과 같은 폴더에 있는 OpenCL.dll이 시스템의 것보다 우선합니다. 그 파일의 이름을 바꾸거나 프로그램을 업데이트하세요.

code_vendor_dir_mismatch = 로더가 다른 폴더에서 런타임을 찾습니다
    .causes = conda, Nix, 일부 Python wheel에는 /etc/OpenCL/vendors 대신 자체 폴더를 읽는 로더가 들어 있습니다. 또는 런타임이 어느 로더도 읽지 않는 폴더에 등록되었습니다.
    .next = conda에서는 ocl-icd-system을 설치하세요. 그 밖에는 `cldoctor fix` 명령을 실행하거나, OCL_ICD_VENDORS에 그 폴더를 끝에 슬래시를 붙여 지정하세요.

code_env_var_interferes = 환경 변수가 장치를 숨기거나 작동을 방해합니다
    .causes = 변수가 로더의 검색 위치를 바꾸거나(OCL_ICD_VENDORS), 장치를 숨기거나(CUDA_VISIBLE_DEVICES, POCL_DEVICES), 런타임의 빌드 방식을 바꿉니다. cldoctor는 그 변수 없이 OpenCL이 작동하는 것을 확인한 뒤에만 이 문제를 보고합니다.
    .next = 변수를 해제하고, 이를 설정하는 프로필, 서비스, 작업 스크립트에서도 지우세요.

code_session_interferes = 이 세션의 제한, 변수 또는 홈 폴더가 작동을 방해합니다
    .causes = 설치는 정상이지만, 이 셸, 작업 또는 서비스가 프로그램에 물려주는 환경에서는 작동하지 않습니다. 메모리, 파일, 프로세스 제한(ulimit), PATH 같은 변수, 또는 홈 폴더 안의 무언가가 원인입니다. cldoctor는 기본 제한, 깨끗한 환경, 새 홈 폴더에서 문제가 사라지는 것을 확인한 뒤에만 이 문제를 보고합니다. 다른 사용자에게는 컴퓨터가 정상이므로 이때는 아무것도 바꾸지 않습니다.
    .next = 보고서에 나온 원인을 바로잡으세요. 원인이 나와 있지 않으면 새로 로그인해 보고, 그다음에는 새 사용자로 시도해 보세요.

code_platform_without_devices = 알 수 없는 이유로 런타임이 장치를 찾지 못합니다
    .causes = 런타임이 설치 및 등록되어 있고 로드도 되지만, cldoctor가 아는 원인 중에는 맞는 것이 없습니다.
    .next = 커널 로그를 읽을 수 있는 `sudo cldoctor check` 명령을 실행하세요. `cldoctor recommend`에 나온 다른 런타임을 사용해 보세요. 버그를 보고할 때는 `cldoctor capture` 결과를 첨부하세요.

code_kernel_compiler_incomplete = 런타임의 OpenCL 커널 컴파일러가 불완전합니다
    .causes = 장치는 표시되지만, 컴파일러의 일부가 없어서 올바른 OpenCL 커널도 -11 오류로 실패하거나 아무 일도 하지 않습니다. 빠진 부분은 NVIDIA의 nvvm이나 ptxjitcompiler, PoCL이 실행하는 링커, 또는 Mesa의 libclc입니다.
    .next = 빠진 부분이 패키지에 속해 있으면 `cldoctor fix` 명령이 설치하거나 다시 설치합니다.

code_pocl_unknown_cpu = 이 CPU가 PoCL의 컴파일러보다 최신입니다
    .causes = PoCL의 LLVM이 이 CPU를 알지 못해 모든 빌드가 -11 오류와 "unknown target CPU 'generic'" 메시지를 내며 실패합니다.
    .next = 시스템의 이후 릴리스나 conda-forge에서 더 새로운 LLVM으로 빌드한 PoCL을 설치하세요.

code_wrong_result = 장치가 잘못된 값을 계산합니다
    .causes = 모든 호출이 성공했지만 결과가 틀렸거나 기록되지 않았습니다. 런타임이 손상되었거나 GPU를 제대로 지원하지 않거나, 하드웨어가 고장 났거나 오버클럭되어 있습니다.
    .next = 이 장치의 결과는 어느 것도 믿지 마세요. 이 런타임을 다시 설치 또는 업데이트하거나, 다른 런타임을 사용해 보세요.

code_smoke_kernel_failed = 작고 올바른 OpenCL 커널이 알 수 없는 이유로 실패합니다
    .causes = 목록에 있는 장치에서 OpenCL 호출이 실패했지만, cldoctor가 아는 원인 중에는 맞는 것이 없습니다. 보고서에 해당 호출과 오류, 런타임이 낸 메시지가 나옵니다.
    .next = `cldoctor explain NUMBER` 명령으로 오류를 찾아보고, 런타임을 업데이트하거나 다시 설치하세요.

code_memory_errors = 장치의 메모리가 기록된 내용을 유지하지 못합니다
    .causes = 메모리 칩이나 주소선에 결함이 있거나, 메모리가 오버클럭 또는 과열되었습니다. CPU나 내장 GPU라면 컴퓨터 자체의 메모리 문제입니다.
    .next = 장치 사용을 중단하세요. 클럭을 기본값으로 되돌리고 다시 테스트하세요. 그래도 실패하면 교체하세요.

code_transfer_corrupt = 장치와 주고받는 도중에 데이터가 바뀝니다
    .causes = 라이저, 케이블, 카드의 슬롯 장착 상태 또는 컴퓨터 자체의 메모리가 불량입니다.
    .next = 장치 사용을 중단하세요. 카드를 다시 꽂고, 라이저 없이 시도해 보고, 컴퓨터의 메모리를 테스트하세요.

code_inexact_function = 수학 함수의 정확도가 OpenCL 기준에 못 미칩니다
    .causes = 런타임의 컴파일러나 라이브러리에 결함이 있거나, 어떤 변수 때문에 모든 OpenCL 커널이 빠르지만 부정확한 연산으로 빌드됩니다.
    .next = 빌드 옵션을 추가하는 변수가 있는지 찾아보고, 없으면 런타임을 업데이트하거나 다른 런타임을 사용하세요.

code_hardware_errors = 하드웨어에 자체 오류가 기록되어 있습니다
    .causes = 카드의 메모리나 PCIe 링크에서 오류가 있었습니다. 정정된 오류는 조기 경고입니다. 정정되지 않은 오류는 데이터가 손실되었다는 뜻입니다.
    .next = GPU를 리셋하거나 재부팅한 뒤 다시 테스트하세요. 오류 수가 계속 늘면 카드를 다시 꽂거나 교체하세요.

code_health_test_failed = 상태 테스트를 끝내지 못했습니다
    .causes = 테스트가 비정상 종료되었거나, 멈췄거나, OpenCL 호출이 거부되었습니다. 다른 프로그램이 장치 메모리를 모두 차지했거나, GPU가 리셋되었거나 버스와 연결이 끊어진 경우가 많습니다.
    .next = 장치가 유휴 상태일 때 다시 테스트하고, 커널 로그를 확인하세요.

code_link_degraded = PCIe 링크가 카드와 슬롯의 사양보다 느리거나 좁습니다
    .causes = 카드가 제대로 꽂히지 않았거나, 라이저가 불량이거나, 슬롯이 다른 장치와 레인을 공유하거나, 펌웨어가 링크를 제한합니다.
    .next = 카드를 다시 꽂고, 컴퓨터 펌웨어에서 슬롯 설정을 확인하세요.

code_slower_than_expected = 장치가 정상보다 훨씬 느립니다
    .causes = 다른 프로그램이 사용 중이거나, 과열되었거나, 전력이 부족하거나, 클럭이 제한되었거나, 링크가 좁습니다. 배터리로 작동하는 노트북에서도 이렇게 됩니다.
    .next = 장치가 유휴 상태일 때 다시 테스트하고, 냉각과 전원 공급 상태를 확인하세요.

code_memory_partly_tested = 예정보다 적은 메모리만 테스트했습니다
    .causes = 장치가 추가 할당을 거부했습니다. 대개 다른 프로그램이 나머지를 차지하고 있기 때문입니다.
    .next = 장치가 유휴 상태일 때 다시 테스트하세요.

code_app_without_opencl = 프로그램이 OpenCL을 사용하는 흔적이 없습니다
    .causes = 많은 프로그램에 OpenCL이 있는 빌드와 없는 빌드가 따로 있습니다. 프로그램이 CUDA, HIP, Vulkan을 대신 쓰거나, cldoctor가 볼 수 없는 플러그인으로 OpenCL을 로드할 수도 있습니다.
    .next = OpenCL이 있는 빌드를 구하거나, 실제로 연산을 하는 프로그램이나 플러그인을 지정하세요.

code_app_refuses_device = 장치는 정상이지만 프로그램이 사용을 거부합니다
    .causes = 프로그램마다 자체 규칙이 있습니다. CPU 장치를 쓰지 않는 경우가 많고, 특정 런타임, 오래된 버전, 어떤 기능이 없는 장치를 거부하기도 합니다.
    .next = "cldoctor fix --app NAME" 명령을 실행하세요. 프로그램이 받아들이는 런타임이 있으면 설치합니다.

code_app_setting_off = 프로그램의 설정 때문에 장치를 사용하지 못합니다
    .causes = 일부 프로그램은 OpenCL이나 특정 런타임이 꺼진 채로 배포됩니다. darktable과 LibreOffice는 오류가 나면 스스로 끄기도 하며, 문제가 해결된 뒤에도 꺼 둡니다.
    .next = 프로그램에서 설정을 켜거나, 프로그램을 닫고 "cldoctor fix --app NAME" 명령을 실행하세요.

code_app_needs_device_choice = 프로그램에 사용할 장치를 지정해야 합니다
    .causes = 지정하지 않으면 첫 번째 장치를 쓰거나, GPU만 쓰거나, 장치가 여러 개일 때 아무것도 쓰지 않습니다. 런타임을 하나 더 설치하면 그 순서가 바뀔 수 있습니다. 변수가 이제는 없는 장치를 가리킬 수도 있습니다.
    .next = "cldoctor check --app NAME" 출력의 마지막에 나오는 줄을 사용하세요.

code_service_not_restarted = 서비스가 아직 이전 설정으로 실행 중입니다
    .causes = cldoctor는 서비스 유닛의 현재 내용을 검사합니다. 실행 중인 프로세스는 시작할 때의 샌드박스, 그룹, 변수를 그대로 유지합니다.
    .next = 편할 때 서비스를 다시 시작하세요.

code_c_compiler_missing = 작동하는 C 컴파일러가 없습니다
    .causes = `check --dev` 명령은 CC 변수에 지정된 컴파일러로, 지정된 것이 없으면 cc, gcc 또는 clang으로 OpenCL을 쓰지 않는 프로그램을 빌드해 봅니다. 컴파일러를 찾지 못했거나 빌드에 실패했습니다. 실패의 가장 흔한 원인은 C 라이브러리의 개발 패키지가 없는 것입니다.
    .next = `cldoctor fix --dev` 명령을 실행하세요.
    .windows = "C++를 사용한 데스크톱 개발"(Desktop development with C++)을 포함해 Visual Studio를 설치하거나, MinGW-w64를 설치하세요.

code_development_files_missing = OpenCL 헤더나 링크 라이브러리가 없습니다
    .causes = 프로그램을 실행하는 데는 로더와 런타임만 있으면 됩니다. 빌드하려면 헤더(CL/cl.h)와 링크 라이브러리(-lOpenCL)도 필요하며, 이들은 별도의 패키지에 들어 있습니다.
    .next = `cldoctor fix --dev` 명령을 실행하세요.
    .windows = 그래픽 드라이버가 아니라 SDK에 들어 있습니다. `cldoctor check --dev` 명령이 설치된 SDK를 찾아 그 폴더를 알려 줍니다.

code_build_tool_missing = pkg-config나 CMake가 없거나 OpenCL을 찾지 못합니다
    .causes = 컴파일러만으로도 프로그램을 빌드할 수 있지만, 많은 프로젝트가 이 도구 중 하나로 OpenCL을 찾습니다. CMake에는 make도 필요합니다.
    .next = `cldoctor fix --dev` 명령을 실행하세요. OpenCL 파일이 별도의 폴더에 있으면 그 폴더를 PKG_CONFIG_PATH나 CMAKE_PREFIX_PATH에 지정하세요.

code_works_only_for_root = OpenCL이 root에게만 작동합니다
    .causes = 다른 사용자는 ICD 파일, 라이브러리, 폴더 또는 장치 파일에 접근할 수 없습니다. 이미지에서는 USER 줄이 적용된 뒤에야 이 문제가 드러납니다.
    .next = 보고서에 나온 명령을 실행하거나, `--user NAME` 옵션을 써서 실제 사용자로 검사하세요.

code_no_image_support = GPU의 런타임이 이미지를 지원하지 않습니다
    .causes = 런타임이 연산은 하지만 이미지를 지원하지 않는다고 보고합니다. 이 경우 darktable 등의 사진 및 동영상 프로그램이 장치를 거부합니다.
    .next = 이미지 지원이 필요하면 `cldoctor recommend`에 나온 다른 런타임을 사용해 보세요.

code_no_double_precision = GPU가 배정밀도를 지원하지 않습니다
    .causes = Apple silicon은 단정밀도로만 연산하므로, `double`을 쓰는 OpenCL 커널은 -11 오류로 빌드에 실패합니다.
    .next = `float` 자료형이나 프로그램의 단정밀도 모드를 사용하세요. 어떤 런타임도 배정밀도를 추가해 주지 않습니다.

code_empty_platform = 장치가 없는 플랫폼이 있습니다
    .causes = 이 컴퓨터에 없는 하드웨어용 런타임이 등록되어 있습니다. 첫 번째 플랫폼을 쓰거나 빈 플랫폼에서 중단하는 프로그램이 아니면 문제가 되지 않습니다.
    .next = 프로그램에 사용할 플랫폼을 지정하거나 그 런타임을 제거하세요.

code_gpu_not_first = 첫 번째 장치가 가장 좋은 GPU가 아닙니다
    .causes = 많은 프로그램이 첫 번째 플랫폼의 첫 번째 장치를 사용합니다. 여기서는 그 장치가 CPU나 내장 GPU여서 프로그램이 아무 알림 없이 느리게 실행됩니다.
    .next = 보고서에 나온 플랫폼 번호와 장치 번호를 프로그램에 지정하세요.

code_not_tested = 테스트할 수 없었습니다
    .causes = 32비트 프로그램이나, 실행해 봐야만 결과를 알 수 있는 스크립트는 검사 프로세스로 대신할 수 없습니다. 컨테이너 안에서 cldoctor가 실행되지 않을 수도 있고, musl 빌드의 cldoctor는 glibc 런타임을 로드할 수 없습니다. 테스트하지 않은 것은 절대 준비됨으로 표시하지 않습니다.
    .next = 다른 문제를 해결하고, --app 옵션으로 실제 실행 파일을 지정하세요.

code_requirement_unmet = 요청한 조건을 이 컴퓨터가 충족하지 않습니다
    .causes = OpenCL이 작동하더라도 --require, --vendor, --min-devices, --min-opencl, --min-memory, --extension 또는 --deny 옵션의 조건에는 맞지 않습니다. 장치가 보고하지 않는 항목은 충족하지 않은 것으로 봅니다.
    .next = 조건을 `cldoctor devices` 결과와 비교하세요.

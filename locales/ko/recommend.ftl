recommend_usual_runtime = 이런 GPU에 일반적으로 쓰는 런타임
recommend_mesa_runtime = Mesa의 런타임
recommend_download_from = { $page } 페이지에서 다운로드하세요
recommend_run_installer = 설치 프로그램을 실행한 뒤 cldoctor를 다시 실행하세요
recommend_run_command = 다음을 실행하세요: { $command }
recommend_install_packages = 이 시스템의 패키지 설치 방식으로 { $packages } 패키지를 설치하세요
recommend_set_variable = 사용할 프로그램에 { $name }={ $value } 변수를 설정하세요

recommend_conflicts = { $packages } 패키지와 함께 설치할 수 없습니다
recommend_list_of_conflicts = { $list } 또는 { $next }
recommend_recipe_from_index = 이 설치 방법은 cldoctor의 테스트에서 시험해 보지 않았습니다. 패키지가 배포판의 색인에 있는 것은 확인했습니다
recommend_recipe_from_documentation = 이 설치 방법은 cldoctor의 테스트에서 시험해 보지 않았습니다. 문서에서 가져온 방법입니다
recommend_newest_may_not_do = 여기서는 이것이 최신이지만, GPU에는 다음이 필요할 수 있습니다: { $requirement }
recommend_nvidia_gpu_left_out = 이 컴퓨터의 모든 NVIDIA 카드를 함께 지원하는 커널 드라이버가 없어 { $gpu } 카드는 작동하지 않게 됩니다
recommend_nvidia_failed_before = 이 커널 드라이버는 전에 여기서 컴파일에 실패했으며, cldoctor는 알맞은 다른 드라이버를 알지 못합니다
recommend_nvidia_needs_fabric_manager = 이 보드의 GPU는 NVIDIA Fabric Manager가 있어야 연산할 수 있는데 이 설치 방법에는 빠져 있습니다. 커널 드라이버와 정확히 같은 버전으로 설치하세요

recommend_nvidia_unknown_system = cldoctor는 이 시스템의 커널에 맞는 패키지를 알지 못하므로 { $system } 제작사의 안내에 따라 NVIDIA 그래픽 드라이버를 설치하세요
recommend_nvidia_unknown_kernel = 리눅스 { $kernel } 커널은 { $system }의 자체 커널이 아니므로, 그 커널 제작자의 안내에 따라 NVIDIA 그래픽 드라이버를 설치하거나 그 커널을 제거하세요
recommend_nvidia_then_fix = 재부팅한 뒤 "cldoctor fix"를 실행해 나머지를 처리하세요

recommend_no_recipe = cldoctor에는 이 런타임을 { $system }({ $arch })에 설치하는 방법이 없습니다
recommend_no_fitting_version = 이 GPU의 요구 사항은 { $requirement }인데, { $system }에 제공되는 버전은 { $versions }입니다
recommend_not_in_lists = { $system }의 패키지 목록에 이 GPU를 구동하는 패키지가 없습니다
recommend_nvidia_vgpu = GPU의 일부를 나눈 것(vGPU)이므로 NVIDIA의 GRID 게스트 드라이버로만 사용할 수 있습니다. 클라우드 업체나 관리자에게서 호스트에 맞는 버전을 받으세요
recommend_nvidia_kernel_too_new = 이 GPU용 커널 드라이버 중 리눅스 { $linux }에서 컴파일되는 것이 없습니다. 릴리스의 기본 커널 같은 이전 커널을 사용하고 이 커널은 제거하세요
recommend_nvidia_cannot_enrol = 이 커널은 서명된 커널 드라이버만 로드하는데, 이 드라이버는 여기서 빌드해야 하고 키를 등록할 shim도 없습니다. Secure Boot와 module.sig_enforce를 끄거나, 커널에 서명한 키로 드라이버에 서명하세요
recommend_nvidia_not_signed = 이 커널은 서명된 커널 드라이버만 로드하는데, cldoctor는 이 드라이버가 서명되게 할 수 없습니다. 시스템 자체 도구로 설치하고, 커널에 서명한 키로 드라이버에 서명하세요
recommend_nvidia_no_shared_version = NVIDIA 커널 드라이버는 컴퓨터에 하나만 둘 수 있는데, 이 카드와 더 새로운 카드를 함께 지원하는 것이 없습니다
recommend_nvidia_no_package_for_module = NVIDIA 커널 드라이버 { $version } 버전이 설치되어 있지만 { $system }에는 그 버전의 OpenCL 패키지가 없습니다. 그 커널 드라이버를 받은 곳에서 받으세요

recommend_macos_built_in = 설치할 런타임이 없습니다. OpenCL은 macOS에 포함되어 있습니다
recommend_macos_limits = OpenCL 1.2까지만 지원하며, Apple silicon은 배정밀도를 지원하지 않습니다
recommend_unknown_system = cldoctor는 { $system } 시스템을 알지 못하므로 아무것도 변경하지 않습니다. 그 시스템의 패키지 관리자로 OpenCL 로더(보통 ocl-icd라는 이름)와 런타임(예: CPU용 PoCL)을 설치하세요
recommend_system_is_newer = { $system } 시스템이 cldoctor의 데이터베이스보다 새로우므로 { $distribution } { $version }의 규칙을 사용합니다
recommend_system_ended_on = { $system }의 지원이 { $day }에 종료되었습니다
recommend_system_ended = { $system }의 지원이 종료되었습니다
recommend_unknown_release = cldoctor는 { $system } 시스템이 { $distribution }의 어느 릴리스를 기반으로 하는지 알 수 없습니다
recommend_gpu_is_newer = 이 GPU는 cldoctor의 데이터베이스보다 새로우므로 { $vendor }의 최신 규칙을 사용합니다
recommend_gpu_needs_kernel = 이 GPU에는 리눅스 { $version } 이상이 필요합니다
recommend_install_one_of = 이 GPU에는 다음을 설치하세요: { $runtimes }
recommend_list_of_runtimes = { $list }, 안 되면 { $next }
recommend_needs_variable = { $needs }, { $name }={ $value } 설정 필요
recommend_no_cpu_runtime = cldoctor는 { $system }용 CPU 런타임 패키지를 알지 못합니다. PoCL을 소스에서 빌드하거나 conda-forge에서 설치할 수 있습니다
recommend_no_runtime_here = cldoctor는 { $system }({ $arch })에서 이 GPU에 쓸 런타임을 알지 못합니다
recommend_no_runtime_until = cldoctor는 { $system }({ $arch })에서 이 GPU에 쓸 런타임을 알지 못합니다. 런타임이 있고 아직 지원되는 릴리스 중 가장 오래된 것은 { $release }입니다
recommend_no_runtime_since = cldoctor는 { $system }({ $arch })에서 이 GPU에 쓸 런타임을 알지 못합니다. 런타임이 있는 마지막 릴리스는 { $release }입니다

complaint_header_not_found = 컴파일러가 OpenCL 헤더를 찾지 못합니다
    .causes = 헤더는 드라이버가 아니라 별도의 패키지에 들어 있습니다. macOS의 헤더는 <OpenCL/opencl.h>입니다. CL/opencl.hpp 같은 C++ 헤더는 또 다른 패키지인 경우가 많습니다.
    .next = `cldoctor fix --dev` 명령을 실행하세요.
    .windows = `cldoctor check --dev` 명령이 프로젝트에 추가할 폴더를 알려 줍니다.

complaint_library_not_found = 링커가 OpenCL 링크 라이브러리를 찾지 못합니다
    .causes = 프로그램을 실행할 때는 libOpenCL.so.1을 쓰지만, 링크할 때는 개발 패키지에 있는 libOpenCL.so를 씁니다. 이름은 대소문자까지 정확히 -lOpenCL입니다. macOS에서는 대신 -framework OpenCL을 씁니다.
    .next = `cldoctor fix --dev` 명령을 실행하세요.
    .windows = `cldoctor check --dev` 명령이 프로젝트에 추가할 폴더를 알려 줍니다.

complaint_undefined_reference = 프로그램이 OpenCL과 링크되지 않았습니다
    .causes = 명령에 -lOpenCL이 없거나, 소스 파일보다 앞에 있어 링커가 무시합니다. 새 함수만 찾지 못한다면 링크 라이브러리가 헤더보다 오래된 것입니다.
    .next = 맨 뒤에 쓰세요: `cc hello.c -o hello -lOpenCL`. CMake에서는 OpenCL::OpenCL에 링크하세요.
    .windows = 링커 입력에 OpenCL.lib를 추가하고 x64용으로 빌드하세요.

complaint_target_version = 프로그램에 대상 OpenCL 버전이 지정되지 않았습니다
    .causes = 참고 메시지일 뿐입니다. 이때 헤더는 최신 버전을 가정하는데, 장치가 그 버전을 지원하지 않을 수도 있습니다.
    .next = #include 위에 `#define CL_TARGET_OPENCL_VERSION 120` 줄을 쓰세요. C++ 헤더에는 CL_HPP_TARGET_OPENCL_VERSION과 CL_HPP_MINIMUM_OPENCL_VERSION을 사용합니다.

complaint_deprecated_function = 새 OpenCL 버전에서 다른 함수로 대체된 함수입니다
    .causes = 경고일 뿐입니다. clCreateCommandQueue 같은 이전 함수는 여전히 작동하며, 새 함수보다 더 많은 장치에서 쓸 수 있습니다.
    .next = #include 위에 `#define CL_TARGET_OPENCL_VERSION 120` 줄을 쓰세요.

complaint_package_not_found = CMake나 pkg-config가 OpenCL을 찾지 못합니다
    .causes = 헤더나 링크 라이브러리가 없거나, 그 도구가 검색하지 않는 폴더에 있습니다.
    .next = `cldoctor fix --dev` 명령을 실행하고, 빌드 폴더를 삭제한 다음 다시 구성(configure)하세요.
    .windows = `cldoctor check --dev` 명령이 CMake에 쓸 옵션을 알려 줍니다.

complaint_no_pyopencl = 이 Python에는 PyOpenCL이 없습니다
    .causes = 설치되지 않았거나, 다른 Python이나 가상 환경에 설치되어 있습니다.
    .next = 시스템의 PyOpenCL 패키지를 설치하거나, 가상 환경에서 `python3 -m pip install pyopencl` 명령을 실행하세요.

term_opencl = 프로그램이 GPU와 CPU에서 연산하는 표준 방식
    .names = OpenCL
    .causes = 프로그램이 로더를 호출하고, 로더가 런타임을 찾고, 런타임이 장치를 구동합니다. 셋이 모두 있어야 합니다.
    .next = 설정하려면 `cldoctor` 명령을 실행하세요.

term_runtime = 한 제조사의 하드웨어에서 OpenCL이 작동하게 하는 소프트웨어
    .names = 런타임, 드라이버, OpenCL 드라이버
    .causes = 제조사에서는 흔히 OpenCL 드라이버라고 부릅니다. NVIDIA OpenCL, ROCm, Intel Compute Runtime, Rusticl, PoCL이 런타임입니다. 한 컴퓨터에 여러 개가 있을 수 있습니다.
    .next = `cldoctor recommend` 명령이 이 컴퓨터에 맞는 런타임을 권장 순서대로 보여 줍니다.

term_loader = 모든 프로그램이 OpenCL에 접근할 때 쓰는 라이브러리
    .names = 로더
    .causes = 리눅스에서는 libOpenCL.so.1, Windows에서는 OpenCL.dll입니다. 직접 연산하지는 않고, 등록된 런타임을 찾아 각 호출을 전달합니다.
    .next = 사용 중인 로더는 `cldoctor check` 출력의 첫 줄에 나옵니다.

term_icd = 로더의 관점에서 본 런타임의 라이브러리
    .names = ICD 파일, 등록
    .causes = ICD는 Installable Client Driver의 약자입니다. 런타임은 ICD 파일로 등록합니다. /etc/OpenCL/vendors에 있는 이 파일에는 라이브러리 이름이 한 줄 적혀 있습니다. 이 파일이 없으면 프로그램에 "0 platforms"(플랫폼 0개)가 표시됩니다.
    .next = `cldoctor check --verbose` 명령이 각 GPU의 런타임을 등록하는 파일을 보여 줍니다.
    .windows = 레지스트리 항목이 이 파일을 대신합니다.

term_platform = 프로그램의 관점에서 본 런타임 하나
    .names = 플랫폼
    .causes = 프로그램은 먼저 플랫폼을 조회한 다음 각 플랫폼의 장치를 조회합니다. 장치가 없는 플랫폼도 있을 수 있습니다.
    .next = `cldoctor devices` 명령이 둘 다 보여 줍니다.

term_device = 한 런타임이 제공하는 GPU나 CPU
    .names = 장치
    .causes = 프로그램은 번호 두 개로 장치를 고릅니다. 예를 들어 0:1은 첫 번째 플랫폼의 두 번째 장치입니다. 두 런타임이 같은 GPU를 제공할 수도 있습니다.
    .next = 목록은 `cldoctor devices` 명령으로 볼 수 있습니다.

term_kernel = 장치에서 실행되는 함수
    .names = 커널, OpenCL 커널
    .causes = OpenCL C로 작성하며, 프로그램이 실행되는 동안 런타임이 컴파일합니다. 리눅스 커널이나 커널 드라이버와는 관계가 없습니다.
    .next = `cldoctor example hello` 명령은 예제를 만들고, `cldoctor build FILE` 명령은 직접 작성한 OpenCL 커널을 컴파일합니다.

term_smoke_kernel = cldoctor가 장치에서 실행하는 간단한 테스트
    .names = 테스트 커널
    .causes = cldoctor는 새 OpenCL 커널을 컴파일해 실행하고 모든 값을 비교합니다. 이 테스트를 통과해야만 장치가 작동한다고 판단합니다.
    .next = `cldoctor health` 명령은 장치를 훨씬 철저하게 테스트합니다.

term_kernel_driver = 운영 체제에서 GPU를 구동하는 부분
    .names = 커널 드라이버, 그래픽 드라이버
    .causes = amdgpu, i915, xe, nvidia, nouveau가 커널 드라이버입니다. 런타임에는 알맞은 커널 드라이버가 필요합니다. 예를 들어 NVIDIA 런타임은 nouveau에서 작동하지 않습니다. 제조사의 그래픽 드라이버에는 둘 다 들어 있습니다. 커널 드라이버는 화면 출력도 담당하므로 cldoctor는 설치하기 전에 따로 동의를 구합니다.
    .next = `cldoctor check --verbose` 명령이 각 GPU의 커널 드라이버를 보여 줍니다.

term_device_node = 런타임이 GPU에 접근할 때 쓰는 /dev 안의 파일
    .names = 장치 파일
    .causes = /dev/dri/renderD128, /dev/kfd, /dev/nvidia0이 장치 파일입니다. 흔히 render나 video 그룹에 속하며, 컨테이너에는 전달된 장치 파일만 있습니다.
    .next = 열 권한이 있는지는 `cldoctor check` 명령으로 확인하세요.

term_work_group = 함께 실행되며 메모리를 공유할 수 있는 작업 항목의 묶음
    .names = 작업 그룹, 워크 그룹
    .causes = OpenCL 커널은 작업 항목마다 한 번씩 실행됩니다. 전역 크기는 전체 작업 항목 수이고, 로컬 크기는 한 그룹의 항목 수입니다. 로컬 크기에는 커널과 장치마다 한도가 있으며, 보통 전역 크기가 로컬 크기의 배수여야 합니다.
    .next = 사용할 크기는 `cldoctor build FILE --global 1000 --local 64` 같은 명령으로 시험해 보세요.

term_local_memory = 한 작업 그룹이 공유하는 빠른 메모리
    .names = 로컬 메모리
    .causes = __local로 선언한 변수가 사용하며, GPU에는 수십 KiB밖에 없습니다. 프라이빗 메모리에는 각 작업 항목의 자체 변수가 들어갑니다.
    .next = `cldoctor build FILE` 명령이 각 OpenCL 커널의 사용량을 보여 줍니다.

term_link_library = 컴파일러가 OpenCL 프로그램을 빌드할 때 헤더와 함께 필요한 것
    .names = 링크 라이브러리, 헤더
    .causes = 헤더는 OpenCL 함수를 선언하고, 링크 라이브러리는 프로그램을 로더에 연결합니다. Windows에서는 둘 다 SDK로 제공됩니다. 완성된 프로그램에는 둘 다 필요 없습니다.
    .next = `cldoctor check --dev` 명령을 실행하세요.

term_pocl = CPU용 런타임인 Portable Computing Language
    .names = PoCL
    .causes = 오픈 소스이며, GPU 없이도 프로그램이 OpenCL을 쓸 수 있게 합니다. 학습과 테스트에 알맞지만 일부 프로그램은 이를 거부합니다.
    .next = `cldoctor fix --runtime pocl` 명령으로 설치할 수 있습니다.

term_rusticl = 리눅스의 오픈 소스 그래픽 드라이버인 Mesa의 런타임
    .names = Rusticl
    .causes = AMD, Intel 등의 GPU를 지원하며, Mesa의 이전 런타임인 Clover를 대체합니다. RUSTICL_ENABLE 변수에 GPU의 드라이버를 지정해야만 그 GPU를 표시하는 경우가 많습니다.
    .next = `cldoctor fix --runtime rusticl` 명령이 설치하고 그 변수도 설정합니다.

term_rocm = AMD GPU에서 연산하기 위한 AMD 자체 소프트웨어
    .names = ROCm
    .causes = OpenCL 런타임이 들어 있습니다. 버전마다 일부 GPU만 지원하며, /dev/kfd에 접근할 수 있어야 합니다.
    .next = 사용 중인 GPU에 맞는지는 `cldoctor recommend` 명령으로 확인하세요.

term_secure_boot = 서명된 커널 드라이버만 로드되게 하는 펌웨어 설정
    .names = 보안 부팅
    .causes = 이 컴퓨터에서 빌드한 커널 드라이버는 컴퓨터의 자체 키(MOK)로 서명됩니다. 다음 부팅 때 파란색 화면에서 이 키를 한 번 등록해야 합니다.
    .next = `cldoctor fix` 명령이 키를 만들고 무엇을 눌러야 하는지 알려 줍니다.

term_package_source = 시스템이 소프트웨어를 받아 설치하는 서버
    .names = 패키지 저장소, 저장소
    .causes = 리포지터리라고도 합니다. Debian은 소스가 공개되지 않은 독점 소프트웨어를 자체 아카이브의 non-free와 contrib 영역에 둡니다. 저장소의 패키지는 root 권한으로 설치되므로 cldoctor는 저장소를 추가하기 전에 묻습니다.
    .next = `cldoctor undo` 명령이 저장소를 다시 제거합니다.

term_not_allotted = 이 세션에 할당되지 않은 GPU
    .names = 할당되지 않음
    .causes = 스케줄러, 컨테이너 또는 가상 머신 설정이 GPU 사용을 막고 있습니다. 고장이 아니며, cldoctor는 이런 GPU에서 절대 연산하지 않습니다.
    .next = `cldoctor check` 명령이 무엇이 막고 있는지와 GPU를 전달하는 방법을 알려 줍니다.

term_finding = cldoctor가 발견한 문제 하나와 그 근거 및 해결 방법
    .names = 문제
    .causes = 오류는 "준비 안 됨"의 이유가 되지만 경고는 그렇지 않습니다. "준비됨"은 요청한 장치에서 테스트 커널을 실행했다는 뜻입니다. 문제마다 icd-not-registered 같은 코드가 있습니다.
    .next = `cldoctor explain CODE` 명령으로 설명을 볼 수 있습니다.

term_receipt = 한 번의 수정으로 변경한 내용의 기록
    .names = 변경 기록, 계획
    .causes = fix는 런타임별 설치 방법을 따르며, 동의를 구하기 전에 그 단계들을 계획으로 보여 줍니다. 패키지 목록을 갱신해야 패키지를 알 수 있는 단계는 잠정 단계입니다. 수행한 작업은 변경 기록에 남고, undo가 이 기록을 읽습니다.
    .next = 목록은 `cldoctor undo --list` 명령으로 볼 수 있습니다.

term_capture = cldoctor가 컴퓨터에서 확인한 모든 내용을 담은 파일
    .names = 캡처
    .causes = 사용자 이름과 호스트 이름은 제거됩니다. 누구나 `cldoctor check --from FILE` 명령으로 재현할 수 있습니다.
    .next = `cldoctor capture --output FILE` 명령을 실행하고 그 파일을 버그 보고에 첨부하세요.

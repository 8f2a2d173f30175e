duplicates_registered = { $name }이(가) { $count }번 등록되어 있어 프로그램에 각 장치가 그 횟수만큼 표시됩니다
duplicates_same_library = { $origins }이(가) 같은 라이브러리를 가리킵니다
duplicates_installed = { $runtime } 설치본 두 개가 모두 { $gpu } 장치를 표시합니다
duplicates_uninstall_older = 더 오래된 쪽을 제거하세요

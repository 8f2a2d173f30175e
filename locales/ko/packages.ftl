packages_removal_breaks_dependents = 패키지를 제거하면 { $names }에 의존하는 항목이 작동하지 않게 됩니다

apt_would_change_others = apt가 { $names } 패키지도 변경하게 됩니다
dpkg_interrupted = dpkg가 중단되었거나 지금 실행 중입니다
dpkg_half_installed = { $name } 패키지가 일부만 설치되어 있습니다

rpm_database_unreadable = rpm이 데이터베이스를 읽을 수 없습니다: { $error }

zypper_answer_unreadable = zypper의 응답을 읽을 수 없습니다

pacman_database_unreadable = pacman의 데이터베이스를 읽을 수 없습니다
pacman_lock_exists = { $path } 파일이 있으므로 pacman이 실행 중이거나 강제 종료된 것입니다
pacman_package_held = { $name } 패키지가 pacman.conf의 IgnorePkg로 고정되어 있습니다
pacman_conflict = { $name } 패키지가 이미 설치된 { $rival } 패키지와 충돌합니다. 설치된 패키지를 먼저 제거하세요

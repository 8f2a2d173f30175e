other_users_files_closed = 다른 사용자는 { $paths }에 대한 읽기 권한이 없어 그 런타임을 쓸 수 없습니다
other_users_trial_failed = root에게는 작동하지만, 특별한 권한이 없고 새 홈 폴더를 쓰는 사용자에게는 작동하지 않습니다
other_users_check_as_user = 원인을 알아보려면 프로그램을 실행할 사용자로 검사하세요
other_users_node_closed = { $path } 파일은 root만 열 수 있어 다른 사용자는 GPU를 쓸 수 없습니다
other_users_share_node = 장치 파일의 그룹을 render로, 모드를 0660으로 지정하고 해당 사용자를 그 그룹에 추가하세요. 호스트에서는 "cldoctor fix --user NAME" 명령이 둘 다 처리합니다

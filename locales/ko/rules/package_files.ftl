package_files_damaged = { $count ->
   *[other] 런타임이 작동하지 않으며, 런타임에 필요한 파일이 없거나 손상되었습니다
}
package_files_missing = { $path } 파일이 없습니다
package_files_altered = { $path } 파일이 패키지가 설치한 상태와 다릅니다
package_files_closed = 이 사용자는 런타임에 필요한 { $paths }에 대한 읽기 권한이 없습니다
package_files_open = 일부러 접근을 막은 것이 아니라면 모든 사용자가 읽을 수 있게 하세요
package_files_move_out_of_home = 다른 사용자에게 열면 안 되는 홈 폴더 안에 있습니다. 런타임을 /opt 아래에 설치하고 그 사본을 등록하세요

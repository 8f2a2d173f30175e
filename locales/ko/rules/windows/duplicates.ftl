windows_duplicate_icd = { $icd } 사본 두 개가 등록되어 있어 프로그램에 각 장치가 두 번씩 표시됩니다
windows_duplicate_to_keep = { $path } 파일이 같은 장치를 표시하며, 이쪽을 남겨야 합니다

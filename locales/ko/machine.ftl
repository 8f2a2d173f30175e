machine_probe_not_tried = 시도하지 않았습니다

machine_target_cpu = CPU
machine_target_vendors_gpus = { $vendor } GPU
machine_gpu_at_address = { $name }({ $address })
machine_model_unknown = 알 수 없는 GPU
machine_model_hidden = GPU

machine_gpu_unknown = cldoctor는 이 GPU용 OpenCL 런타임을 알지 못합니다
machine_gpu_without_runtime = 이 GPU용 OpenCL 런타임은 존재하지 않습니다
machine_gpu_is_console = 서버의 콘솔 화면만 출력하는 장치입니다
machine_gpu_is_virtual = GPU가 아니라 가상 디스플레이입니다
machine_gpu_is_console_or_virtual = 콘솔이나 가상 화면만 출력하는 장치입니다
machine_gpu_in_macos_guest = macOS는 가상 머신의 GPU에 OpenCL을 제공하지 않습니다
machine_gpu_only_guessed = Windows에 이 GPU 제조사의 파일은 있지만, 런타임이 그런 GPU를 찾지 못합니다
machine_gpu_older_than_neighbour = 이 GPU와 이 컴퓨터의 더 새로운 카드를 함께 지원하는 NVIDIA 커널 드라이버가 없습니다

machine_icd_file_wrong_ending = 이름이 소문자 ".icd"로 끝나지 않습니다
machine_icd_file_in_sub_folder = 하위 폴더에 있습니다

machine_icd_file_is_folder = { $path } ICD 파일이 파일이 아니라 폴더입니다
machine_icd_file_is_special = { $path } ICD 파일이 파일이 아니라 장치나 파이프입니다
machine_icd_file_oversized = { $path } ICD 파일이 지나치게 큽니다(한도는 64 KiB)
machine_icd_file_not_text = { $path } ICD 파일이 UTF-16으로 저장되어 있거나 텍스트가 아닙니다
machine_icd_file_names_nothing = { $path } ICD 파일에 라이브러리 이름이 없습니다
machine_icd_file_utf16 = { $path } ICD 파일이 UTF-16으로 저장되어 있습니다
machine_icd_file_byte_order_mark = { $path } ICD 파일이 바이트 순서 표시(BOM)로 시작합니다
machine_icd_file_windows_line_endings = { $path } ICD 파일의 줄 바꿈이 Windows 방식입니다
machine_icd_file_empty_first_line = { $path } ICD 파일이 빈 줄로 시작합니다
machine_icd_file_comment = { $path } ICD 파일에 주석이 있습니다
machine_icd_file_quotes = { $path } ICD 파일의 라이브러리 이름이 따옴표로 묶여 있습니다
machine_icd_file_white_space = { $path } ICD 파일의 라이브러리 이름 앞이나 뒤에 공백이 있습니다
machine_icd_file_several_lines = { $path } ICD 파일이 두 줄 이상입니다
machine_icd_file_stray_characters = { $path } ICD 파일의 라이브러리 이름 옆에 불필요한 문자가 있습니다

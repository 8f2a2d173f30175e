prompt_words_for_yes = 예 네
prompt_words_for_no = 아니요 아니오 아뇨
prompt_choices_default_yes = [예(Y)/아니요(n), Enter=예]
prompt_choices_default_no = [예(y)/아니요(N), Enter=아니요]
prompt_type_yes_or_no = 예(y) 또는 아니요(n)로 답하세요.
prompt_type_a_number = 번호를 입력하세요(Enter는 1번, 선택 안 함은 q):
prompt_no_such_number = 번호는 1번부터 { $last }번까지입니다.
prompt_details_hint = 정확한 명령과 파일을 보려면 ?를 입력하세요.

guided_found = { $system } 검사 결과:
guided_no_gpu = GPU가 없어 OpenCL은 CPU에서만 실행할 수 있습니다.
guided_cpu = CPU
guided_state = { $subject }: { $state }.
guided_works = OpenCL이 작동합니다
guided_lacks_driver = OpenCL 드라이버가 설치되지 않았습니다
guided_does_not_work = OpenCL이 아직 작동하지 않습니다

guided_label_recommended = 권장:
guided_install = { $drivers } 설치.
guided_size_estimated = 용량은 많아야 { $size } 정도입니다.
guided_size_unknown = 용량은 아직 알 수 없습니다.
guided_which_driver = { $gpu }에 어떤 드라이버를 사용하시겠습니까?
guided_which_driver_for_cpu = CPU에 어떤 드라이버를 사용하시겠습니까?
guided_choice = { $name }: { $purpose }
guided_choice_with_marks = { $name } ({ $marks }): { $purpose }
guided_mark_recommended = 권장
guided_mark_cpu_only = CPU 전용
guided_mark_proprietary = 독점 소프트웨어
guided_steps = 관리자 권한으로 다음 작업을 합니다:
guided_new_source = 이 컴퓨터가 아직 사용하지 않는 저장소에서 소프트웨어를 받습니다:
guided_step_from = { $step }(출처: { $hosts })
guided_other_gpu = { $gpu } 장치는 따로 설정할 수 있습니다. 살펴보시겠습니까?

guided_ready = { $devices }에서 간단한 OpenCL 테스트를 통과했습니다.
guided_next = OpenCL이 필요한 프로그램을 시작하세요. 첫 프로그램을 직접 만들려면:
guided_more = "!" 표시가 있는 줄을 자세히 보려면 다음을 실행하세요:
guided_label_way_back = 되돌리려면:
guided_way_back = { $count ->
    [1] 아래 명령이 방금 변경한 내용을 되돌립니다.
   *[other] 방금 변경한 내용을 되돌리려면 아래 명령을 { $count }번 실행하세요.
}
guided_which_application = 프로그램마다 조건이 다릅니다. 이 중 하나를 골라 그 프로그램이 OpenCL을 사용하는지 검사하시겠습니까?
guided_no_application = 아니요, 끝내기
guided_by_hand = cldoctor가 직접 고칠 수 없는 문제입니다: { $remedy }.

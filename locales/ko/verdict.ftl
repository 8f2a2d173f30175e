verdict_gpus_ran = { $count ->
    [1] { $name }에서 테스트 커널을 실행했습니다
   *[other] GPU { $count }개에서 테스트 커널을 실행했습니다
}
verdict_gpus_did_not_run = { $count ->
    [1] { $name }에서 테스트 커널을 실행하지 못했습니다
   *[other] GPU { $count }개에서 테스트 커널을 실행하지 못했습니다
}
verdict_cpu_ran = CPU 전용. { $name }에서 테스트 커널을 실행했습니다
verdict_cpu_ran_without_gpu = { $gpu } 장치가 이 컨테이너에 전달되지 않아 CPU 전용입니다. { $name }에서 테스트 커널을 실행했습니다
verdict_only_through_pack = { $name } 장치는 Microsoft의 호환성 팩을 통해서만 작동하는데, darktable 같은 프로그램은 이 팩을 거부합니다
verdict_programs_fail_at_exit = 테스트 커널은 실행되었지만, OpenCL을 사용하는 프로그램이 종료할 때 오류가 납니다
verdict_some_cpu_ran = CPU 전용. 한 장치에서 테스트 커널을 실행했습니다
verdict_no_device_ran = 테스트 커널을 실행한 장치가 없습니다
verdict_not_tested = 테스트하지 않았습니다
verdict_no_usable_gpu = 작동하는 GPU가 필요하지만 OpenCL이 사용할 수 있는 GPU를 찾지 못했습니다
verdict_program_cannot_start = 프로그램이 OpenCL을 시작할 수 없습니다
verdict_cannot_build = OpenCL은 작동하지만, 이를 사용하는 C 프로그램은 빌드할 수 없습니다
verdict_image_complete = 이미지에 OpenCL에 필요한 것이 갖춰져 있습니다. GPU에서는 OpenCL 커널이 실행되지 않았습니다
verdict_image_complete_and_cpu_ran = 이미지에 OpenCL에 필요한 것이 갖춰져 있습니다. CPU에서는 테스트 커널을 실행했지만 GPU에서는 OpenCL 커널이 실행되지 않았습니다
verdict_image_incomplete = 이미지에 OpenCL에 필요한 것이 일부 빠져 있습니다. GPU에서는 OpenCL 커널이 실행되지 않았습니다
verdict_image_incomplete_and_cpu_ran = 이미지에 OpenCL에 필요한 것이 일부 빠져 있습니다. CPU에서는 테스트 커널을 실행했지만 GPU에서는 OpenCL 커널이 실행되지 않았습니다

verdict_subject = 요구 사항
verdict_subject_and_more = { $name } 외 { $count }개
verdict_wanted_no_warnings = 경고가 없어야 하지만 다음 경고가 있습니다: { $codes }
verdict_no_such_gpu = --gpu { $typed }에 해당하는 GPU가 없습니다. 이 컴퓨터의 GPU: { $gpus }
verdict_no_gpu_to_match = --gpu { $typed }에 해당하는 GPU가 없습니다. 이 컴퓨터에는 GPU가 없습니다
size_needs_a_unit = 8G, "8 GiB", 8192M처럼 크기에 단위를 붙여 입력하세요
size_too_large = 메모리가 그렇게 큰 장치는 없습니다

shortfall_gpu = 작동하는 { $vendor } GPU가 필요합니다. 찾은 장치: { $devices }
shortfall_gpu_with = { $minimums } 조건을 갖추고 작동하는 { $vendor } GPU가 필요합니다. 찾은 장치: { $devices }
shortfall_cpu = 작동하는 CPU 장치가 필요합니다. 찾은 장치: { $devices }
shortfall_cpu_with = { $minimums } 조건을 갖추고 작동하는 CPU 장치가 필요합니다. 찾은 장치: { $devices }
shortfall_device_with = { $minimums } 조건을 갖추고 작동하는 장치가 필요합니다. 찾은 장치: { $devices }
shortfall_every_gpu_with = 모든 GPU가 { $minimums } 조건을 갖춰야 합니다. 찾은 장치: { $devices }
shortfall_too_few = 작동하는 장치가 { $count }개 필요하지만 { $found_count }개를 찾았습니다
shortfall_too_few_with = { $minimums } 조건을 갖추고 작동하는 장치가 { $count }개 필요하지만 { $found_count }개를 찾았습니다
shortfall_working_here = 여기서 작동하는 장치: { $devices }
shortfall_no_devices = 없음
shortfall_minimum_opencl = OpenCL { $version } 이상
shortfall_minimum_memory = 메모리 { $size } 이상
shortfall_and = { $first } 및 { $second }

shortfall_device_that_lacks = { $name }({ $lacks })
shortfall_has_opencl = OpenCL { $version } 지원
shortfall_reports_no_opencl = OpenCL 버전 정보 없음
shortfall_has_memory = 메모리 { $size }
shortfall_reports_no_memory = 메모리 크기 정보 없음
shortfall_lacks_extension = { $extension } 없음

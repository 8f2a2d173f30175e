pitfalls_empty_platforms = { $count ->
   *[other] { $names } 플랫폼에 장치가 없으며, 일부 프로그램은 이런 플랫폼을 만나면 중단합니다
}
pitfalls_choose_platform = 사용 중인 프로그램이 그렇다면 사용할 플랫폼을 지정하세요. 목록은 "cldoctor devices" 명령으로 볼 수 있습니다
pitfalls_gpu_not_first = 첫 번째 장치를 쓰는 프로그램은 { $gpu } 대신 { $first } 장치를 사용하게 됩니다
pitfalls_choose_device = 프로그램이 { $platform }번 플랫폼의 { $device }번 장치를 사용하도록 지정하세요

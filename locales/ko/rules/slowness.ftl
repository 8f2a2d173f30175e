slowness_listing = { $names }에서 장치를 조회하는 도중에 제한 시간이 끝났습니다
slowness_device = 런타임이 { $device }에서 작업하는 도중에 제한 시간이 끝났습니다
slowness_allow_more_time = 컴퓨터가 느리거나 바쁠 뿐일 수도 있습니다. --timeout 옵션으로 시간을 늘리세요. 아무리 늘려도 부족하면 런타임이 무한 루프에 빠진 것입니다

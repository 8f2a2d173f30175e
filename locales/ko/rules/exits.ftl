exits_crashes_every_program = { $name } 때문에 OpenCL을 사용하는 프로그램이 끝날 때 비정상 종료됩니다
exits_hangs_every_program = { $name } 때문에 OpenCL을 사용하는 프로그램이 종료되지 않습니다
exits_crashes_some_programs = { $name } 때문에 컨텍스트를 해제하지 않고 끝난 프로그램이 비정상 종료되었습니다
exits_hangs_some_programs = { $name } 때문에 컨텍스트를 해제하지 않은 프로그램이 종료되지 않았습니다
exits_ending = 작업을 마친 뒤 { $ending }
exits_release_first = 런타임을 업데이트하세요. 그때까지는 프로그램이 만든 자원을 해제하게 하세요. 그렇게 하면 문제가 생기지 않는 것을 확인했습니다
exits_update_runtime = 이 런타임을 업데이트하거나 다른 런타임을 사용해 보세요

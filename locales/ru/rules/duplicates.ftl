duplicates_registered = { $count ->
    [few] среда выполнения { $name } зарегистрирована { $count } раза, поэтому программы столько же раз показывают каждое её устройство
   *[other] среда выполнения { $name } зарегистрирована { $count } раз, поэтому программы столько же раз показывают каждое её устройство
}
duplicates_same_library = { $origins } указывают на одну и ту же библиотеку
duplicates_installed = две установленные копии { $runtime } показывают один и тот же GPU { $gpu }
duplicates_uninstall_older = удалите более старую

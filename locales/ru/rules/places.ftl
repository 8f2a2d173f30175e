service_blocked = OpenCL не работает в службе { $unit }, потому что { $reasons }
service_has_directive = в ней задано { $directive }
service_lacks_group = её пользователь не входит в группу { $group }
service_lacks_variable = в ней не задано { $assignment }
service_lacks_cache = у её пользователя нет домашней папки, где среда выполнения могла бы хранить скомпилированные ядра OpenCL
service_works_without = { $count ->
    [1] после одного лишь этого изменения тестовое ядро выполнилось
   *[other] после одних лишь этих изменений тестовое ядро выполнилось
}
service_add_drop_in = добавьте службе этот файл drop-in, с которым тестовое ядро тоже выполнилось, и перезапустите её
service_edit_unit = измените это в юните службы (Environment=, SupplementaryGroups=, CacheDirectory= или ограничения) и перезапустите её
service_runs_old_settings = служба { $unit } запущена до последнего изменения её юнита и всё ещё работает с прежними настройками
service_restart = перезапустите её
sandbox_flatpak_hides_node = Flatpak-приложению { $id } не разрешено видеть { $path }
sandbox_flatpak_lacks = Flatpak-приложение { $id } не может использовать OpenCL без { $options }
sandbox_works_with_it = с этим тестовое ядро выполнилось в его песочнице
sandbox_allow_and_restart = разрешите это, а затем запустите приложение заново
sandbox_no_nvidia_extension = Flatpak использует свою копию среды выполнения NVIDIA, но копии, подходящей к загруженному драйверу ядра, у него нет
sandbox_no_mesa_extension = Flatpak использует свою копию среды выполнения Mesa, а она не установлена
sandbox_install_extension = установите её, а затем запустите приложение заново
sandbox_snap_not_connected = snap-пакету { $name } нельзя использовать GPU, так как его интерфейс opengl не подключён
sandbox_snap_without_plug = snap-пакету { $name } нельзя использовать GPU, так как он не запрашивает интерфейс opengl
sandbox_no_runtime = в пакете { $sandbox } нет работающей среды выполнения для этого оборудования ({ $subject }), а системные ему не видны
sandbox_use_another_package = изменить это может только автор пакета; установите приложение другим способом, не как пакет { $sandbox }
sandbox_update_or_leave = обновите пакет { $sandbox } и то, на чём он основан; если не поможет, установите приложение другим способом
sandbox_snap_takes_hosts_nvidia = snapd передаёт внутрь системную среду выполнения NVIDIA, поэтому убедитесь, что "cldoctor check" сообщает о готовности и что в nvidia.icd записано имя libnvidia-opencl.so.1 без пути; если верно и то и другое, установите приложение другим способом
sandbox_node_missing_outside = файла { $path } нет и вне песочницы
sandbox_node_closed_outside = этому пользователю нельзя открывать { $path } и вне песочницы
sandbox_mend_outside_first = сначала добейтесь работы GPU вне песочницы
container_make_again = создайте контейнер { $name } заново, добавив эти флаги к его прежним
container_install_toolkit_first = установите на хосте NVIDIA Container Toolkit, а затем { $summary }
container_change_image = в образе контейнера: { $summary }

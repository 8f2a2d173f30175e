containers_resource_limit = лимит ресурсов { $limit }
containers_give_group = добавьте пользователя контейнера в эту группу
containers_share_on_host = на хосте назначьте файлу устройства группу render и права 0660
containers_keep_groups = Podman без root сбрасывает ваши группы: вступите на хосте в группу файла устройства и укажите Podman сохранять группы (для этого нужен crun)
containers_rootless_docker = в контейнере, запущенном без root (rootless), нет ваших групп с хоста: откройте на хосте своему пользователю доступ к файлу устройства через setfacl или запустите контейнер в Docker, работающем от root
containers_supplemental_groups = добавьте supplementalGroups: [{ $gids }] в securityContext пода
containers_map_group = на хосте передайте файл устройства с тем номером, который группа render имеет здесь (Proxmox: pct set ID --dev0 NODE,gid=NUMBER; LXD: lxc config device add NAME gpu gpu gid=NUMBER), и добавьте пользователя в эту группу
containers_match_hosts_nvidia = установите здесь только библиотеки NVIDIA, точно той же версии, что и драйвер ядра на хосте, без модуля ядра
containers_nvidia_in_pod = задайте поду runtimeClassName: nvidia и добавьте compute в NVIDIA_DRIVER_CAPABILITIES
containers_bind_hosts_runtime = укажите Apptainer подключить среду выполнения хоста и её файл ICD
containers_bind_icd_files = Apptainer подключает среду выполнения хоста, но не её файл ICD, поэтому добавьте к его флагам следующее

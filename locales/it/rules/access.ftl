access_node_missing = { $path }, con cui il runtime accede alla GPU, non esiste
access_node_does_not_exist = { $path } non esiste
access_pass_into_container = passalo al container con: { $flags }
access_use_kernel_with_kfd = ROCm richiede un kernel compilato con KFD: usa il kernel della distribuzione, oppure passa a Rusticl di Mesa
access_turn_off_private_devices = questo servizio ha una /dev tutta sua: imposta PrivateDevices=no nella sua unità
access_make_dev_visible = in un servizio, disattiva PrivateDevices=; in un chroot, monta /dev; altrimenti riavvia
access_confined = una policy di sicurezza impedisce a questo processo di aprire { $path }, anche se i permessi lo consentono
access_selinux_enforcing = SELinux è in modalità enforcing
access_let_containers_use_devices = sull'host, consenti ai container di usare i dispositivi
access_look_up_denial = cerca l'accesso negato nel log e consentilo nella policy
access_pass_as_device = passalo come dispositivo, non come volume: { $flags }
access_allow_in_unit_or_profile = consentilo nell'unità del servizio (DeviceAllow=) o nel suo profilo AppArmor
access_denied = { $user } non ha il permesso di aprire { $path }
access_denied_to_nameless_user = questo utente non ha il permesso di aprire { $path }
access_only_in_local_login = questo utente può aprire { $path } solo in una sessione locale, quindi OpenCL non funzionerà via SSH e nei servizi
access_mode_and_group = { $path } ha i permessi { $mode } e appartiene al gruppo { $group }
access_change_nvidia_options = togli l'opzione NVreg_DeviceFileMode da /etc/modprobe.d, oppure indica in NVreg_DeviceFileGID un gruppo di cui l'utente fa parte; poi riavvia
access_log_in_again = esci dalla sessione e accedi di nuovo: l'utente è in quel gruppo, ma vi è entrato dopo l'inizio di questa sessione
access_join_group = entra nel gruppo { $groups }, poi accedi di nuovo
access_share_and_join_group = assegna il file di dispositivo al gruppo render con una regola udev, entra nel gruppo { $groups }, poi accedi di nuovo

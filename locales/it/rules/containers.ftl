containers_resource_limit = un limite di risorse { $limit }
containers_give_group = aggiungi l'utente del container a quel gruppo
containers_share_on_host = sull'host, assegna il file di dispositivo al gruppo render con i permessi 0660
containers_keep_groups = Podman rootless scarta i tuoi gruppi: sull'host entra nel gruppo del file di dispositivo, e fai in modo che Podman li mantenga (serve crun)
containers_rootless_docker = un container rootless non ha nessuno dei tuoi gruppi dell'host: sull'host, dai al tuo utente l'accesso al file di dispositivo con setfacl, oppure esegui il container con il Docker di root
containers_supplemental_groups = aggiungi supplementalGroups: [{ $gids }] al securityContext del pod
containers_map_group = sull'host, passa il file di dispositivo con il numero che il gruppo render ha qui dentro (Proxmox: pct set ID --dev0 NODE,gid=NUMBER; LXD: lxc config device add NAME gpu gpu gid=NUMBER) e aggiungi l'utente a quel gruppo
containers_match_hosts_nvidia = qui dentro installa solo le librerie NVIDIA, nella stessa identica versione del driver del kernel dell'host, e nessun modulo del kernel
containers_nvidia_in_pod = imposta runtimeClassName: nvidia nel pod e includi compute in NVIDIA_DRIVER_CAPABILITIES
containers_bind_hosts_runtime = fai importare ad Apptainer il runtime dell'host e il suo file ICD
containers_bind_icd_files = Apptainer importa il runtime dell'host ma non il suo file ICD, quindi aggiungi questo alle sue opzioni

# Stands in for a command's flags on Kubernetes. $limit is like "nvidia.com/gpu: 1".
containers_resource_limit = a resource limit of { $limit }

## The node's group

containers_give_group = give the container's user that group
containers_share_on_host = on the host, give the node to the group render with mode 0660
containers_keep_groups = rootless Podman drops your groups: be in the node's group on the host, and have Podman keep them (this needs crun)
containers_rootless_docker = a rootless container has none of your groups on the host: there, open the node to your user with setfacl, or run the container with root's Docker
containers_supplemental_groups = add supplementalGroups: [{ $gids }] to the pod's securityContext
containers_map_group = on the host, pass the node in with the number that the group render has in here (Proxmox: pct set ID --dev0 NODE,gid=NUMBER; LXD: lxc config device add NAME gpu gpu gid=NUMBER), and have the user join that group

## The runtime

containers_match_hosts_nvidia = in here, install only NVIDIA's libraries, in exactly the version of the host's kernel driver, and no kernel module
containers_nvidia_in_pod = give the pod runtimeClassName: nvidia, and have NVIDIA_DRIVER_CAPABILITIES include compute
containers_bind_hosts_runtime = have Apptainer bring in the host's runtime and its ICD file
containers_bind_icd_files = Apptainer brings in the host's runtime but not its ICD file, so add this to its flags

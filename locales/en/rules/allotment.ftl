allotment_unsupported = { $gpu } cannot run OpenCL: { $why }

allotment_passthrough = { $gpu } is reserved for a virtual machine
allotment_virtual_function = { $gpu } is an SR-IOV function of another GPU, made for a virtual machine
allotment_container = { $gpu } was not passed into this container
allotment_cgroup = { $gpu } is withheld from this process by a device cgroup
# $scheduler is a batch system's name, such as Slurm.
allotment_scheduler = { $gpu } is not allotted to this { $scheduler } job
allotment_unknown_scheduler = { $gpu } is not allotted to this batch job

## The same, under a heading that names the GPU

allotment_passthrough_unnamed = it is reserved for a virtual machine
allotment_virtual_function_unnamed = it is an SR-IOV function of another GPU, made for a virtual machine
allotment_container_unnamed = it was not passed into this container
allotment_cgroup_unnamed = it is withheld from this process by a device cgroup
allotment_scheduler_unnamed = it is not allotted to this { $scheduler } job
allotment_unknown_scheduler_unnamed = it is not allotted to this batch job

## Remedies

allotment_passthrough_remedy = use it inside the virtual machine, or take it off vfio-pci and reboot
allotment_container_remedy = pass it in with: { $flags }
allotment_cgroup_remedy = request the GPU for this job, or allow its nodes with DeviceAllow= in the service's unit
allotment_scheduler_remedy = request more GPUs for the job if it needs them

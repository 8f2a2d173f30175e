#!/bin/bash
# Installs the Flatpak org.lab.App from a local remote. It has no device permission. The remote also offers the
# extension for NVIDIA's driver, laid out as the freedesktop runtime has it, with the stub for a runtime.
set -euo pipefail
mkdir /srv/flatpak
cd /srv/flatpak
gl=lib/x86_64-linux-gnu/GL

small_root.sh runtime
mkdir -p runtime/files runtime/usr/$gl app/{files/bin,export} nvidia/{files,usr/lib,usr/OpenCL/vendors}
cp runtime/etc/os-release runtime/usr/lib/
# Flatpak adds the extensions' folders only to an empty one.
install -D -m 644 /dev/null runtime/usr/etc/ld.so.conf
cat >runtime/metadata <<END
[Runtime]
name=org.lab.Platform
[Extension org.freedesktop.Platform.GL]
versions=24.08;24.08extra;1.4
version=1.4
directory=$gl
subdirectories=true
no-autodownload=true
autodelete=false
add-ld-path=lib
merge-dirs=OpenCL/vendors
enable-if=active-gl-driver
[Environment]
OCL_ICD_VENDORS=/usr/$gl/OpenCL/vendors
END

printf '#!/bin/sh\nexec smoke "$@"\n' | install /dev/stdin app/files/bin/start
printf '[Application]\nname=org.lab.App\nruntime=org.lab.Platform/x86_64/master\ncommand=start\n' >app/metadata

cp /srv/stubs/libnvidia-opencl.so.1 nvidia/usr/lib/
echo libnvidia-opencl.so.1 >nvidia/usr/OpenCL/vendors/nvidia.icd
printf '[Runtime]\nname=org.freedesktop.Platform.GL.nvidia-550-163-01\n' >nvidia/metadata

flatpak build-export --runtime repo runtime
flatpak build-export --runtime repo nvidia 1.4
flatpak build-export repo app
flatpak remote-add --no-gpg-verify lab "$PWD/repo"
flatpak install --noninteractive lab org.lab.App

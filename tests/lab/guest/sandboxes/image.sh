#!/bin/bash
# Imports the image "lab", which has the stub for NVIDIA's runtime.
# Usage: image.sh ENGINE
set -euo pipefail
root=$(mktemp -d)
chmod 755 "$root"
small_root.sh "$root"
install -D /srv/stubs/libnvidia-opencl.so.1 "$root/srv/libnvidia-opencl.so.1"
install -D -m 644 /dev/stdin "$root/etc/OpenCL/vendors/nvidia.icd" <<</srv/libnvidia-opencl.so.1
tar -C "$root" -c . | "$1" import - lab

#!/bin/bash
# Adds what a Debian root needs to boot, to build a module, and to run programs in each kind of sandbox.
set -euo pipefail

mkdir -p /etc/initramfs-tools/conf.d
printf 'MODULES=list\nCOMPRESS=zstd\nCOMPRESSLEVEL=1\n' >/etc/initramfs-tools/conf.d/guest

apt-get install --yes --no-install-recommends \
    systemd-sysv udev dbus libpam-systemd libnss-systemd initramfs-tools zstd linux-image-amd64 linux-headers-amd64 \
    make e2fsprogs pocl-opencl-icd ocl-icd-libopencl1 busybox-static \
    flatpak snapd squashfs-tools podman crun uidmap docker.io docker-cli

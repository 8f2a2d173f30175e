#!/bin/bash
# Turns the machine that it runs in into a guest that boots directly: its kernel, initramfs and disk in /run/guest.
# Expects the module's source in /tmp/nvidia.c.
set -euo pipefail
kernel=$(ls /lib/modules)
mkdir /run/guest

mkdir /tmp/module
cp /tmp/nvidia.c /tmp/module/
echo 'obj-m := nvidia.o' >/tmp/module/Makefile
make -C "/lib/modules/$kernel/build" M=/tmp/module modules
install -D /tmp/module/nvidia.ko "/lib/modules/$kernel/updates/nvidia.ko"
echo 'blacklist nouveau' >/etc/modprobe.d/nvidia.conf
depmod "$kernel"

printf '%s\n' virtio_pci virtio_blk ext4 >>/etc/initramfs-tools/modules
update-initramfs -u -k "$kernel"
cp -L /vmlinuz /initrd.img /run/guest/

# Each test starts the daemon that it needs.
rm -f /etc/systemd/system/*.wants/{snapd,podman,netavark,docker,containerd,apparmor}*
rm /usr/local/bin/cldoctor

# A plain bind mount shows the root without /proc, /sys, /dev and /run.
mount --bind / /mnt
mke2fs -q -t ext4 -d /mnt /run/guest/root.img 5G

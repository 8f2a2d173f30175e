#!/bin/bash
# Turns the machine that it runs in into a guest's disks: /run/guest/root.img, and the EFI partition's files in
# /run/guest/esp.
set -euo pipefail
kernel=$(ls /lib/modules)
output=/run/guest

# DKMS runs depmod, which would take minutes under emulation to read every module.
keep_only_needed_modules() {
    modprobe --set-version "$kernel" --show-depends --all virtio_pci virtio_blk ext4 efivarfs nouveau |
        awk '$1 == "insmod" { print $2 }' >/tmp/needed
    find "/lib/modules/$kernel/kernel" -type f | grep -vxFf /tmp/needed | xargs rm
    depmod "$kernel"
    printf '%s\n' virtio_pci virtio_blk ext4 efivarfs >>/etc/initramfs-tools/modules
    update-initramfs -u -k "$kernel"
}

make_the_efi_partition() {
    local boot=$output/esp/EFI/BOOT
    install -D /usr/lib/shim/shimx64.efi.signed $boot/BOOTX64.EFI
    install /usr/lib/shim/mmx64.efi.signed $boot/mmx64.efi
    install /usr/lib/grub/x86_64-efi-signed/grubx64.efi.signed $boot/grubx64.efi
    # Nothing but the agent may write to the serial line. The last two options save time.
    install -D /dev/stdin $output/esp/EFI/debian/grub.cfg <<EOF
search --no-floppy --file --set=root /etc/debian_version
linux /vmlinuz root=/dev/vda rw console=ttyS0 loglevel=1 systemd.show_status=no mitigations=off cryptomgr.notests
initrd /initrd.img
boot
EOF
    cp $output/esp/EFI/debian/grub.cfg $boot/
}

make_the_root_disk() {
    rm /usr/local/bin/cldoctor
    # With it, each build would spend long on type information for the module.
    rm -f /usr/src/linux-headers-*/vmlinux
    # A plain bind mount shows the root without /proc, /sys, /dev and /run.
    mount --bind / /mnt
    mke2fs -q -t ext4 -d /mnt $output/root.img 2G
}

keep_only_needed_modules
make_the_efi_partition
make_the_root_disk

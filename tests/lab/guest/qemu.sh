#!/bin/bash
# Runs the guest in /guest under software emulation, with no network, and with its serial line on stdin and stdout.
# Usage: qemu.sh GPU_SOCKET_DESCRIPTOR FILE...
# It boots under Secure Boot if it has an EFI partition, and otherwise directly.
# The files appear in the guest under the same paths.
set -euo pipefail
cd /guest
tar -cf programs.tar "${@:2}"

options=(
    -accel tcg -cpu Nehalem -smp 1 -nic none -display none -vga none -monitor none -serial stdio
    -device 'virtio-rng-pci,addr=4'

    # The proxy device needs memory that can be shared.
    -m 1G -object 'memory-backend-memfd,id=ram,size=1G,share=on' -machine memory-backend=ram
    -device "x-pci-proxy-dev,id=gpu,addr=5,fd=$1"

    # GRUB sees only disks that have a bootindex.
    -drive 'if=none,id=root,format=raw,cache=unsafe,file=root.img'
    -device 'virtio-blk-pci,drive=root,addr=6,bootindex=1'
    -drive 'if=none,id=programs,format=raw,readonly=on,file=programs.tar'
    -device 'virtio-blk-pci,drive=programs,addr=8,serial=programs'
)

if [[ -d esp ]]; then
    # These variables have Secure Boot on, and trust Microsoft's keys as a PC does.
    cp /usr/share/OVMF/OVMF_VARS_4M.ms.fd variables.fd
    options+=(
        -machine 'q35,smm=on' -global 'driver=cfi.pflash01,property=secure,value=on'
        -drive 'if=pflash,format=raw,readonly=on,file=/usr/share/OVMF/OVMF_CODE_4M.secboot.fd'
        -drive 'if=pflash,format=raw,file=variables.fd'
        -drive 'if=none,id=esp,format=raw,readonly=on,file=fat:esp'
        -device 'virtio-blk-pci,drive=esp,addr=7,bootindex=0'
    )
else
    options+=(
        -machine q35 -kernel vmlinuz -initrd initrd.img
        -append 'root=/dev/vda rw console=ttyS0 loglevel=1 systemd.show_status=no mitigations=off cryptomgr.notests'
    )
fi
exec qemu-system-x86_64 "${options[@]}"

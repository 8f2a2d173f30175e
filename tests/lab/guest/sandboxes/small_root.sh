#!/bin/bash
# Makes a root with a shell, the real loader and the smoke program, but no OpenCL runtime.
# Usage: small_root.sh FOLDER
set -euo pipefail
root=$1 lib=usr/lib/x86_64-linux-gnu

mkdir -p "$root"/{usr/bin,usr/lib64,$lib,etc}
mkdir -m 1777 "$root/tmp"
cp /usr/bin/busybox /usr/local/bin/smoke /usr/sbin/ldconfig "$root/usr/bin/"
for name in sh cat chmod rm sleep; do
    ln -s busybox "$root/usr/bin/$name"
done
cp -L /$lib/lib{c.so.6,m.so.6,dl.so.2,pthread.so.0,rt.so.1,gcc_s.so.1,OpenCL.so.1} "$root/$lib/"
cp -L /lib64/ld-linux-x86-64.so.2 "$root/usr/lib64/"
cp -L /etc/os-release "$root/etc/"
for folder in bin lib lib64; do
    ln -s usr/$folder "$root/$folder"
done

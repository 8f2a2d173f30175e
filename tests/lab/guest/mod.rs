//! A guest that really boots: firmware with Secure Boot, shim, GRUB, Debian's kernel and systemd.

mod image;
mod mock_gpu;
mod qemu;
mod sandboxes;
mod secure_boot;

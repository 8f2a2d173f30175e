#!/bin/bash
# Has a guest start its agent at boot. Expects the agent in /usr/local/sbin/agent.
set -euo pipefail

cat >/etc/systemd/system/agent.service <<EOF
[Unit]
After=multi-user.target
[Service]
ExecStart=/usr/local/sbin/agent
StandardInput=tty
TTYPath=/dev/ttyS0
[Install]
WantedBy=multi-user.target
EOF
systemctl enable agent.service
# The first would share the agent's line. The others cost time, or could hold apt's lock.
systemctl mask serial-getty@.service getty@.service getty-static.service ldconfig.service e2scrub_reap.service \
    timers.target
systemd-machine-id-setup

#!/bin/bash
# Installs the strict snap "lab", which brings its own runtime and has an opengl plug.
set -euo pipefail
mkdir /srv/snap
cd /srv/snap
systemctl start apparmor snapd.apparmor snapd.socket snapd
snap wait system seed.loaded
snap set system store.access=offline

small_root.sh core
mkdir -p core/{meta,dev,etc/apparmor.d,home,media,mnt,proc,root,run,snap,sys} \
    core/var/{lib/snapd,log,snap,tmp} core/usr/{src,lib/{snapd,modules,firmware}}
cp -L /usr/bin/bash core/usr/bin/
cp -L /usr/lib/x86_64-linux-gnu/libtinfo.so.6 core/usr/lib/x86_64-linux-gnu/
cp /etc/apparmor.d/usr.lib.snapd.snap-confine* core/etc/apparmor.d/usr.lib.snapd.snap-confine
cp /usr/lib/snapd/snap-exec core/usr/lib/snapd/
printf 'name: core\nversion: "1"\ntype: os\n' >core/meta/snap.yaml
# snapd would otherwise want this from its store.
cp -a core snapd
printf 'name: snapd\nversion: "1"\ntype: snapd\n' >snapd/meta/snap.yaml

mkdir -p app/{meta,bin,lib}
cp /usr/local/bin/smoke app/bin/
cp /srv/stubs/libnvidia-opencl.so.1 app/lib/
install /dev/stdin app/bin/start <<'END'
#!/bin/sh
export OCL_ICD_VENDORS="$SNAP/lib/libnvidia-opencl.so.1"
exec "$SNAP/bin/smoke" "$@"
END
cat >app/meta/snap.yaml <<END
name: lab
version: "1"
confinement: strict
apps:
  lab:
    command: bin/start
    plugs:
    - opengl
END

for name in snapd core app; do
    mksquashfs $name $name.snap -quiet -no-progress -no-compression -all-root
    snap install --dangerous $name.snap
done

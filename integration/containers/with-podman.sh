#!/usr/bin/env bash
# Usage: with-podman.sh <folder> <command>...
# Imports the images laid out in <folder>/images into a podman of its own, and runs the command against that.
# integration/src/brokers/stand-ins.ts calls it, inside new network, mount and process namespaces.
set -euo pipefail
work=$1
shift
if [ $$ != 1 ]; then
  echo 'This mounts over /run, so it needs namespaces of its own. Use "npm run demo:stand-ins".' >&2
  exit 2
fi

ip link set lo up
mount -t tmpfs tmpfs /run
# crun refuses a machine that mixes both versions of cgroups.
mount -t cgroup2 cgroup2 /sys/fs/cgroup

export CONTAINERS_CONF=$work/containers.conf
cat >"$CONTAINERS_CONF" <<CONF
[containers]
cgroups = "disabled"
default_ulimits = []
log_driver = "k8s-file"
[engine]
cgroup_manager = "cgroupfs"
events_logger = "file"
runtime = "crun"
[network]
network_backend = "netavark"
network_config_dir = "$work/networks"
CONF
podman=(podman --root "$work/storage" --runroot /run/storage)

for image in "$work"/images/*; do
  mapfile -t arguments <"$image/import"
  echo "Importing a stand-in for ${arguments[-1]}" >&2
  tar -C "$image/root" -c . | "${podman[@]}" import --quiet "${arguments[@]}" >/dev/null
done

"${podman[@]}" system service --time=0 unix:///run/podman.sock &
until [ -S /run/podman.sock ]; do
  kill -0 $!
  sleep 0.1
done

# The reaper is an image too, and the end of the namespaces does its work.
export DOCKER_HOST=unix:///run/podman.sock TESTCONTAINERS_RYUK_DISABLED=true REDELIVER_RUNNER=container
unset REDELIVER_URLS
"$@"

#!/bin/sh
# Runs a command beside a Docker engine of its own, which ends with it: images/engine.sh make matrix
# The engine has its own socket and data folder, and leaves the machine's network alone, so its
# containers have none. Needs Linux, root and dockerd (Debian's docker.io).
set -eu

fail() {
  printf 'cannot start an engine: %s\nhint: %s\n' "$1" "$2" >&2
  exit 2
}

[ $# -gt 0 ] || fail "no command to run" "try '$0 make matrix'"
command -v dockerd >/dev/null || fail "dockerd is not installed" "run 'apt-get install docker.io'"
[ "$(id -u)" = 0 ] || fail "dockerd needs root" "run 'sudo $0 $*'"

# A socket's path holds about 100 bytes, so this one cannot be inside the checkout.
folder=$(mktemp -d /tmp/byline-engine.XXXXXX)
export DOCKER_HOST="unix://$folder/docker.sock"
unset DOCKER_CONTEXT DOCKER_TLS_VERIFY
# Its containers could not add git to a pulled base, so bases are built here instead.
export PULL="${PULL:-0}"

# Engines that are too old for --validate write a key to /etc/docker unless told where else.
printf '{"deprecated-key-path": "%s/key.json"}\n' "$folder" >"$folder/daemon.json"
if dockerd --help | grep -q -e --validate; then echo '{}' >"$folder/daemon.json"; fi

dockerd --host "$DOCKER_HOST" --config-file "$folder/daemon.json" --pidfile "$folder/pid" \
  --data-root "$folder/data" --exec-root "$folder/exec" --containerd-namespace "byline-$$" \
  --bridge=none --iptables=false --ip6tables=false --ip-forward=false --ip-masq=false \
  >"$folder/log" 2>&1 &
engine=$!

stop() {
  docker ps --quiet 2>/dev/null | xargs -r docker rm --force >/dev/null 2>&1 || :
  kill "$engine" 2>/dev/null || :
  wait "$engine" || :
  umount "$folder/exec/netns/default" 2>/dev/null || :
  rm -rf "$folder"
}
trap stop EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

tries=0
until docker version >/dev/null 2>&1; do
  tries=$((tries + 1))
  if [ "$tries" -gt 300 ] || ! kill -0 "$engine" 2>/dev/null; then
    tail -n 20 "$folder/log" >&2
    fail "dockerd does not answer" "its last words are above"
  fi
  sleep 0.2
done

"$@"

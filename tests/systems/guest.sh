# The first process of a booted kernel: sets the machine up, and runs the checks that its arguments name.
# shellcheck shell=bash

# Does what the packages' own scripts would have done.
set_up_machine() {
  export PATH=/usr/local/bin:/usr/bin:/usr/sbin LANG=C.UTF-8
  mkdir -p /dev/pts /dev/shm /usr/local /usr/lib/modules
  mount -t proc proc /proc && mount -t sysfs sys /sys && mount -t devpts devpts /dev/pts
  for folder in /dev/shm /tmp /run; do mount -t tmpfs tmpfs $folder; done
  ln -s /proc/self/fd /dev/fd && ln -s fd/0 /dev/stdin && ln -s fd/1 /dev/stdout && ln -s fd/2 /dev/stderr
  mount --bind /home/local /usr/local && mount --bind /home/lib/modules /usr/lib/modules
  chown -R 0:0 /home && chown -R 1000:1000 /home/ada
  ip link set lo up
  [[ ! -f /etc/hosts ]] || return 0
  cp /usr/share/base-passwd/passwd.master /etc/passwd && echo ada:x:1000:1000::/home/ada:/bin/bash >>/etc/passwd
  cp /usr/share/base-passwd/group.master /etc/group && echo ada:x:1000: >>/etc/group
  install -m 600 /dev/null /etc/shadow && cp /usr/share/libc-bin/nsswitch.conf /etc
  ln -sf gcc /usr/bin/cc && ln -sf mawk /usr/bin/awk && ldconfig
  python3 -c 'import multiprocessing.pool, multiprocessing.forkserver, ctypes' # only root can keep them compiled
  echo 127.0.0.1 localhost >/etc/hosts
}

as_ada() {
  setpriv --reuid=1000 --regid=1000 --clear-groups env -i -C /home/ada/gatesh PATH="$PATH" LANG=$LANG HOME=/home/ada "$@"
}

# with SETTING=VALUE: for sandboxes that start from now on.
with() { as_ada gatesh stop >/dev/null && sysctl -w "$1"; }

# runs_in TIER
runs_in() { as_ada gatesh -c 'ls README.md' && as_ada gatesh ps --json | grep -q "\"tier\": *\"$1\""; }

# is_refused_for WORDS: nothing runs, and both the command and `doctor` give that cause and no other.
is_refused_for() {
  local said status=0
  said=$(as_ada gatesh -c 'touch ran' 2>&1) || status=$?
  echo "$said"
  [[ $status == 125 && ! -e /home/ada/gatesh/ran && $said == *"$1"* && $said != *AppArmor* ]] || return
  ! said=$(as_ada gatesh doctor 2>&1) && echo "$said" && [[ $said == *"$1"* && $said != *AppArmor* ]]
}

has_landlock_tier() { printf '%s\n' 6.2 "$(uname -r)" | sort --check=quiet --version-sort; }

kernel_is_too_old() { is_refused_for "takes Linux 5.14 or later, and this is $(uname -r)"; }

doctor_passes() { as_ada gatesh doctor && runs_in namespaces; }

sockets_need_no_module() {
  local own='from socket import *; s = socket(AF_UNIX); s.bind("own.sock"); s.listen(); socket(AF_UNIX).connect("own.sock")'
  [[ ! -d /sys/module/unix_diag ]] && with kernel.modprobe=/bin/false || return
  as_ada gatesh -c "python3 -c '$own'" && [[ ! -d /sys/module/unix_diag ]]
}

# Root sets each scene up, and an ordinary user runs gatesh in it.
end_to_end() {
  local tests left_out=root
  has_landlock_tier || left_out+=' or container'
  read -ra tests </home/tests
  GATESH=/usr/local/bin/gatesh GATESH_TESTS_MUST_RUN=1 env -C /home/ada/gatesh/tests/e2e \
    python3 -m pytest -q -rsf --color=no --tb=short --durations=8 -k "not ($left_out)" "${tests[@]}"
}

without_namespaces() {
  with user.max_user_namespaces=0 || return
  has_landlock_tier || { is_refused_for 'user.max_user_namespaces is 0' && return; } || return
  runs_in landlock && with kernel.yama.ptrace_scope=1 && runs_in landlock &&
    with kernel.yama.ptrace_scope=2 && is_refused_for 'ptrace_scope is 2'
}

# Last, since only a reboot lowers it from 3.
ptrace_scopes() {
  with kernel.yama.ptrace_scope=2 && runs_in namespaces &&
    with kernel.yama.ptrace_scope=3 && is_refused_for 'ptrace_scope is 3'
}

set_up_machine
uname -srm
usual=$(sysctl kernel.modprobe user.max_user_namespaces kernel.yama.ptrace_scope)
failed=()
for check; do
  as_ada gatesh stop >/dev/null
  sysctl -q --load=- <<<"$usual"
  echo "== $check, $SECONDS seconds after the start"
  "$check" || failed+=("$check")
done
if ((${#failed[@]})); then echo "failed: ${failed[*]}"; else echo "every check passed"; fi
sync && echo u >/proc/sysrq-trigger && echo b >/proc/sysrq-trigger

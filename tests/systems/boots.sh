# Boots Debian's kernels under QEMU, with no network. guest.sh is their first process.
# shellcheck shell=bash disable=SC2154

guest_packages=('?essential' mawk git gcc libc6-dev libseccomp-dev python3-pytest iproute2 procps kmod mount curl lsof
  make strace gh rsync openssl ca-certificates)
# Few, since an emulated processor is slow: one or two for each thing that gatesh asks of a kernel. The last changes a
# stopped program's registers.
quick_tests=(
  test_walls.py::test_{no_write_outside_the_workspace,servers_and_sockets_outside_are_out_of_reach}
  test_walls.py::test_{ways_round_the_filter_are_shut,host_processes_cannot_be_seen_or_signalled}
  test_walls.py::test_debuggers_work_on_their_own_children
  test_other_processes.py::test_those_calls_work_on_a_commands_own_processes
  test_protected.py::test_protection_survives_a_save_by_renaming
  test_while_it_runs.py::test_deny_rules_hold_for_every_descendant
  test_undo.py::test_undo_leaves_the_tree_as_it_was
  test_egress.py::test_{a_job_cannot_use_another_commands_grant,half_closes_and_resets_are_passed_on}
  test_limits.py::test_processes
  test_grants.py::test_gh_has_its_sign_in_and_its_neighbours_do_not
)

# make_disk IMAGE ROOT HOME. One disk, since the kernel numbers two in either order.
make_disk() {
  rm -f "$1" && truncate --size 3G "$1"
  # shellcheck disable=SC2016
  as_root unshare --mount sh -ec 'mount --bind "$2" "$1/home"; /sbin/mke2fs -qF -t ext4 -d "$1" "$0"' "$@"
}

# prepare_machine ARCHITECTURE SUITE
prepare_machine() {
  local kernel=$cache/linux-$2-$1 root=$cache/guest-$1 home=$cache/home-$2-$1
  install_packages qemu-system-x86 qemu-system-arm e2fsprogs kmod
  unpack "$kernel" "$2" "$1" "linux-image-cloud-$1"
  unpack "$root" trixie "$1" "${guest_packages[@]}"

  # /home has all that changes from one run to the next.
  rm -rf "$home" && mkdir -p "$home/ada" "$home/lib"
  cp -r "$cache/installed-$1" "$home/local"
  cp -r "$cache/source" "$home/ada/gatesh"
  echo "${GATESH_SYSTEMS_TESTS:-${quick_tests[*]}}" >"$home/tests"
  cp -r "$(find "$kernel"/{,usr/}lib/modules -maxdepth 0 2>/dev/null | sed -n 1p)" "$home/lib"
  /sbin/depmod -b "$home" "$(ls "$home/lib/modules")"
  make_disk "$home.img" "$root" "$home"
  rm -rf "$home"
}

# boot ARCHITECTURE SUITE CHECK...: the kernel is that suite's, and the programs are Debian 13's.
boot() {
  local kernel=$cache/linux-$2-$1 home=$cache/home-$2-$1 machine console
  case $1 in
    amd64) machine=(qemu-system-x86_64 -machine q35 -cpu Nehalem) console=ttyS0 ;;
    arm64) machine=(qemu-system-aarch64 -machine virt -cpu cortex-a72) console=ttyAMA0 ;;
  esac
  { # machines that boot side by side share some files
    flock 9
    prepare_machine "$1" "$2"
  } 9>"$cache/lock"

  local start="mount -t devtmpfs dev /dev; . /home/ada/gatesh/tests/systems/guest.sh ${*:3}"
  timeout --foreground 1800 "${machine[@]}" -accel tcg -m 2G -nodefaults -display none -no-reboot -serial stdio \
    -drive "file=$home.img,id=root,format=raw,if=none,cache=unsafe" -device nvme,serial=disk,drive=root \
    -kernel "$kernel"/boot/vmlinuz-* -append "console=$console quiet panic=-1 mitigations=off root=/dev/nvme0n1 rw rootwait \
      init=/bin/bash -- -c \"$start\"" | tee "$home.log"
  grep -q '^every check passed' "$home.log"
  rm -f "$home".{img,log}
}

# Boots Debian's kernels under QEMU, with no network. guest.sh is their first process.
# shellcheck shell=bash disable=SC2154

guest_packages=('?essential' mawk git gcc libc6-dev libseccomp-dev python3-pytest iproute2 procps kmod mount curl lsof
  make strace gh openssl ca-certificates)
# Few, since an emulated processor is slow. These lean hardest on the kernel, and the last on the processor's registers.
quick_tests=(test_walls.py test_other_processes.py test_grants.py::test_gh_has_its_sign_in_and_its_neighbours_do_not)

# make_disk IMAGE FOLDER
make_disk() {
  rm -f "$1.new" && truncate --size 2G "$1.new"
  as_root /sbin/mke2fs -qF -t ext4 -d "$2" "$1.new"
  mv "$1.new" "$1"
}

# boot ARCHITECTURE SUITE BUILD_FOLDER CHECK...: the kernel is that suite's, and the programs are Debian 13's.
boot() {
  local kernel=$cache/linux-$2-$1 root=$cache/guest-$1 home=$cache/home-$2-$1 machine console
  case $1 in
    amd64) install_packages qemu-system-x86 && machine=(qemu-system-x86_64 -machine q35 -cpu Nehalem) console=ttyS0 ;;
    arm64) install_packages qemu-system-arm && machine=(qemu-system-aarch64 -machine virt -cpu cortex-a72) console=ttyAMA0 ;;
  esac
  install_packages e2fsprogs kmod
  unpack "$kernel" "$2" "$1" "linux-image-cloud-$1"
  unpack "$root" trixie "$1" "${guest_packages[@]}"
  [[ $root.img -nt $root.recipe ]] || make_disk "$root.img" "$root"

  # The second disk is /home, and has all that changes from one run to the next.
  rm -rf "$home" "$home.img" && mkdir -p "$home/ada" "$home/lib"
  cmake --install "$3" --prefix "$home/local" >/dev/null
  cp -r "$cache/source" "$home/ada/gatesh"
  echo "${GATESH_SYSTEMS_TESTS:-${quick_tests[*]}}" >"$home/tests"
  cp -r "$(find "$kernel"/{,usr/}lib/modules -maxdepth 0 2>/dev/null | sed -n 1p)" "$home/lib"
  /sbin/depmod -b "$home" "$(ls "$home/lib/modules")"
  make_disk "$home.img" "$home"

  local start="mount -t devtmpfs dev /dev; mount /dev/nvme0n2 /home; . /home/ada/gatesh/tests/systems/guest.sh ${*:4}"
  timeout --foreground 1800 "${machine[@]}" -accel tcg -m 2G -nodefaults -display none -no-reboot -serial stdio \
    -drive "file=$root.img,id=root,format=raw,if=none,cache=unsafe" \
    -drive "file=$home.img,id=home,format=raw,if=none,cache=unsafe" \
    -device nvme,serial=disks -device nvme-ns,drive=root -device nvme-ns,drive=home \
    -kernel "$kernel"/boot/vmlinuz-* -append "console=$console quiet panic=-1 mitigations=off root=/dev/nvme0n1 rw rootwait \
      init=/bin/bash -- -c \"$start\"" | tee "$home.log"
  grep -q '^every check passed' "$home.log"
  rm -rf "$home" "$home".{img,log}
}

# boot_this_build SUITE CHECK...
boot_this_build() {
  build_gatesh
  boot amd64 "$1" "$build" "${@:2}"
}

# boot_cross_build SUITE CHECK...
boot_cross_build() {
  cross_build "$1"
  boot arm64 "$1" "$cache/build-arm64" "${@:2}"
}

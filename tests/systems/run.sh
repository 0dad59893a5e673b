# `./dev test-systems [PART...]`: builds and runs gatesh on other systems than this one. ./dev reads this file in.
# shellcheck shell=bash disable=SC2154

systems=$project/tests/systems
cache=$(realpath -m "${GATESH_SYSTEMS_CACHE:-$project/build-systems}")

# shellcheck source=tests/systems/roots.sh
source "$systems/roots.sh"
# shellcheck source=tests/systems/builds.sh
source "$systems/builds.sh"
# shellcheck source=tests/systems/boots.sh
source "$systems/boots.sh"

builds=(debian-13 clang gcc-11 gcc-13)
boots=(arm64 linux-6.12 linux-6.1 linux-5.10) # the slowest first

run_part() {
  local on_a_kernel=(doctor_passes sockets_need_no_module end_to_end without_namespaces ptrace_scopes)
  case $1 in
    debian-13) follow_the_readme trixie ;; # with GCC 14
    clang) cross_build trixie ;;
    gcc-11) build_with_gcc 11 sysroot_linux-64=2.34 ;; # as in RHEL 9; Ubuntu 22.04 has glibc 2.35
    gcc-13) build_with_gcc 13 sysroot_linux-64=2.39 libboost-headers=1.91 ;; # as in Ubuntu 24.04, but for Boost
    arm64) boot arm64 trixie doctor_passes end_to_end ;;
    linux-6.12) boot amd64 trixie "${on_a_kernel[@]}" ;;
    linux-6.1) boot amd64 bookworm "${on_a_kernel[@]}" ;;
    linux-5.10) boot amd64 bullseye kernel_is_too_old ;;
  esac
}

# report_on PART: runs it, and prints one line. Its log is renamed if it fails.
report_on() {
  local log=$cache/logs/$1 outcome=passed
  SECONDS=0
  trap - INT # or in the background it would ignore Ctrl-C
  # In the background, because `set -e` does not hold in a command whose status is tested.
  (trap - INT; run_part "$1") </dev/null &>"$log" &
  wait $! || { outcome="FAILED; see $log.failed" && mv "$log"{,.failed} && tail -n 40 "$log.failed"; }
  printf '%-11s %4d s  %s\n' "$1" "$SECONDS" "$outcome"
}

test_systems() {
  local part wanted
  for part; do
    [[ " ${builds[*]} ${boots[*]} " == *" $part "* ]] ||
      { echo "there is no part $part; there are ${builds[*]} ${boots[*]}" >&2 && exit 2; }
  done
  wanted=" ${*:-${builds[*]} ${boots[*]}} "
  [[ $wanted != *linux-* ]] || wanted+='debian-13 '
  [[ $wanted != *arm64* ]] || wanted+='clang '
  [[ $(dpkg --print-architecture) == amd64 ]] || { echo "this needs Debian on x86-64" >&2 && exit 2; }
  install_packages "${build_packages[@]}" mmdebstrap debian-archive-keyring rsync
  rm -rf "$cache/logs" && mkdir -p "$cache/logs"
  copy_source "$cache/source"

  # A build takes every core, and a virtual machine one.
  for part in "${builds[@]}"; do
    [[ $wanted != *" $part "* ]] || report_on "$part"
  done
  for part in "${boots[@]}"; do
    while (($(jobs -pr | wc -l) >= $(nproc))); do wait -n; done
    [[ $wanted != *" $part "* ]] || report_on "$part" &
  done
  wait
  ! compgen -G "$cache/logs/*.failed" >/dev/null
}

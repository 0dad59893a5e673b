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

all_parts=(gcc-11 gcc-13 gcc-14 clang debian-13 linux-5.10 linux-6.1 linux-6.12 arm64)

run_part() {
  case $1 in
    gcc-11) build_with_gcc 11 sysroot_linux-64=2.34 ;; # as in RHEL 9; Ubuntu 22.04 has glibc 2.35
    gcc-13) build_with_gcc 13 sysroot_linux-64=2.39 ;; # as in Ubuntu 24.04
    gcc-14) build_with_gcc 14 sysroot_linux-64=2.39 libboost-headers=1.91 ;;
    clang) build_with_clang ;;
    debian-13) follow_the_readme trixie ;;
    linux-5.10) boot_this_build bullseye kernel_is_too_old ;;
    linux-6.1) boot_this_build bookworm doctor_passes sockets_need_no_module end_to_end without_namespaces ptrace_scopes ;;
    linux-6.12) boot_this_build trixie doctor_passes sockets_need_no_module end_to_end without_namespaces ptrace_scopes ;;
    arm64) boot_cross_build trixie doctor_passes end_to_end ;;
  esac
}

test_systems() {
  local part status failed=0
  (($#)) || set -- "${all_parts[@]}"
  for part; do
    [[ " ${all_parts[*]} " == *" $part "* ]] || { echo "there is no part $part; there are ${all_parts[*]}" >&2 && exit 2; }
  done
  [[ $(dpkg --print-architecture) == amd64 ]] || { echo "this needs Debian on x86-64" >&2 && exit 2; }
  install_packages "${build_packages[@]}" mmdebstrap debian-archive-keyring rsync
  mkdir -p "$cache/logs"
  copy_source "$cache/source"
  for part; do
    SECONDS=0 status=passed
    # In the background, because `set -e` does not hold in a command whose status is tested.
    run_part "$part" </dev/null &>"$cache/logs/$part" &
    trap 'kill $!' INT TERM
    wait $! || { status="FAILED; see $cache/logs/$part" failed=1 && tail -n 40 "$cache/logs/$part"; }
    printf '%-11s %4d s  %s\n' "$part" "$SECONDS" "$status"
  done
  return "$failed"
}

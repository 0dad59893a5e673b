#!/usr/bin/env bash
# Prints the notices of the libraries that are compiled into gatesh, as this machine's packages carry them.
set -euo pipefail

libraries=(libc6-dev "libstdc++-$(c++ -dumpversion)-dev" libseccomp-dev libcap-dev libyaml-cpp-dev libsodium-dev zlib1g-dev
  libboost-dev libspdlog-dev libfmt-dev libcereal-dev nlohmann-json3-dev)

cat <<'END'
gatesh is linked statically with the libraries below. The GNU C Library and libseccomp are under the GNU
Lesser General Public License: to use other versions of them, build gatesh from its source.
END

notices=()
for library in "${libraries[@]}"; do
  # libboost-dev only names the package that has the code.
  [[ $library != libboost-dev ]] || library=$(dpkg-query -Wf '${Depends}' "$library")
  notice=/usr/share/doc/$library/copyright
  [[ -f $notice ]] || { echo "there is no notice at $notice" >&2 && exit 1; }
  printf '\n===== %s %s =====\n\n' "$library" "$(dpkg-query -Wf '${Version}\n' "$library" | head -n 1)"
  cat "$notice"
  notices+=("$notice")
done

# The notices refer to these by their paths, which other systems do not have.
grep -oh '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "${notices[@]}" | sort -u | while read -r licence; do
  [[ ! -f $licence ]] || { printf '\n===== %s =====\n\n' "$licence" && cat "$licence"; }
done

# Builds with other compilers and libraries. The virtual machines run what two of them leave in installed-ARCHITECTURE.
# shellcheck shell=bash disable=SC2016,SC2154

mapfile -t libraries < <(printf '%s\n' "${build_packages[@]}" | grep -- '-dev$')

# build_strictly NAME OPTION...: any warning fails it. Unoptimised, which takes half the time.
build_strictly() {
  local folder=$cache/build-$1
  made_by "$folder" cmake -S "$cache/source" -B "$folder" -G Ninja -DCMAKE_BUILD_TYPE=None -DGATESH_WERROR=ON \
    -DGATESH_TESTS=OFF "${@:2}"
  cmake --build "$folder" -j "$(nproc)" --target gatesh -- -k 0
}

# link_library_headers FOLDER PACKAGE...: the headers of these packages and of those that they need, without the C and
# C++ libraries' and the kernel's, which lie in the same folder.
link_library_headers() {
  local header name
  apt-cache depends --important --installed "${@:2}" | grep -oP '[\w.+-]+-dev$' | grep -v '^libc6\?-\|^libstdc' |
    xargs dpkg-query --listfiles | grep -P '^/usr/include/(x86_64-linux-gnu/)?+(sys/)?+(?!sys$|x86_64)[^/]+$' |
    while read -r header; do
      name=${header#/usr/include/} && name=$1/${name#x86_64-linux-gnu/}
      mkdir -p "${name%/*}" && ln -sfn "$header" "$name"
    done
}

# build_with_gcc VERSION PACKAGE...: the compiler, its C library and the kernel's headers are conda-forge's.
build_with_gcc() {
  local tools=$cache/gcc-$1 folder=$cache/build-gcc-$1 headers=$cache/library-headers compiler libc compiling linking
  command -v micromamba >/dev/null || { echo "install micromamba, which fetches the compilers" && return 1; }
  made_by "$tools" micromamba create -qy -p "$tools" -c conda-forge "gxx_impl_linux-64=$1" "${@:2}"
  made_by "$headers" link_library_headers "$headers" "${libraries[@]}"
  compiler=$tools/bin/x86_64-conda-linux-gnu-g++
  # A distribution's compiler gives programs no run path.
  sed -i "s|-rpath $tools/lib||" "$("$compiler" -print-file-name=specs)"
  # This C library may be newer than this machine's, so its own loader starts the programs that the build itself runs.
  libc=$tools/x86_64-conda-linux-gnu/sysroot/lib64
  # Unoptimised, GCC 11 takes `array.size()` for a use of the array's contents.
  compiling="-isystem $tools/include -isystem $headers -Wno-maybe-uninitialized"
  # This C++ library was built for a glibc whose threads were optional, and so does not pull them into a static program.
  linking=$(nm --quiet "$("$compiler" -print-file-name=libstdc++.a)" | sed -n 's/^ *w \(_*pthread_\)/-u \1/p' | sort -u | xargs)
  # This machine's libcurl needs this machine's C library, which it will find when it runs.
  linking+=" -Wl,--allow-shlib-undefined"
  build_strictly "gcc-$1" -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_CXX_FLAGS="$compiling" -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_CROSSCOMPILING_EMULATOR="$libc/ld-linux-x86-64.so.2;--library-path;$libc:$tools/lib" \
    -DCMAKE_EXE_LINKER_FLAGS="$linking" -DCMAKE_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu -DCMAKE_INCLUDE_PATH="$headers"
  mkdir -p "$folder/home"
  env -i -C "$folder/home" HOME="$folder/home" PATH=/usr/bin:/bin "$folder/gatesh" doctor
}

# cross_build SUITE: with Clang, for arm64. The programs that the build itself runs are emulated.
cross_build() {
  local root=$cache/libraries-arm64
  rm -rf "$cache/installed-arm64"
  install_packages "clang-$clang_version" "lld-$clang_version" qemu-user
  unpack "$root" "$1" arm64 base-files libstdc++-14-dev "${libraries[@]}"
  build_strictly arm64 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_SYSROOT="$root" \
    -DCMAKE_CXX_COMPILER="clang++-$clang_version" -DCMAKE_CXX_COMPILER_TARGET=aarch64-linux-gnu \
    -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;$root" \
    -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER
  cmake --install "$cache/build-arm64" --prefix "$cache/installed-arm64" >/dev/null
}

# in_root ROOT COMMAND: as the user `ada`, in her clone. The kernel gives no user namespace under a mere chroot.
in_root() {
  as_root unshare --mount --pid --fork --kill-child bash -ec '
    mount --bind "$1" "$1" && cd "$1"
    mount --rbind /dev dev && mount -t proc proc proc && mount --rbind /sys sys && mount -t tmpfs tmpfs tmp
    cp /etc/resolv.conf /etc/hosts etc
    pivot_root . mnt && umount --lazy /mnt
    env -i /usr/sbin/runuser --login ada --command "cd gatesh && $2"' in_root "$@"
}

# follow_the_readme SUITE: in a root that had only sudo and git, as someone who has just cloned the repository.
follow_the_readme() {
  local root=$cache/root-$1 commands
  rm -rf "$cache/installed-amd64"
  # The hook that does nothing puts the packages in the recipe, so that the root keeps none that ./dev has dropped.
  made_by "$root" bootstrap "$root" "$1" --variant=apt --include=sudo,git,passwd,mount \
    --customize-hook='chroot "$1" useradd --create-home --shell /bin/bash ada' \
    --customize-hook='echo "ada ALL=(ALL) NOPASSWD: ALL" >"$1/etc/sudoers.d/ada"' \
    --customize-hook=": ${build_packages[*]}"
  as_root rsync --recursive --links --perms --checksum --delete --exclude=/{build,.git} --owner --group \
    --chown=1000:1000 "$cache/source/" "$root/home/ada/gatesh"
  commands=$(sed -n '/^```sh$/,/^```$/p' "$project/README.md" | sed '/^```$/q' | grep -v '^```\|^\./dev test')
  in_root "$root" 'rm -rf ~/.local ~/.claude && git init -q'
  in_root "$root" "set -ex; $commands"
  in_root "$root" 'grep -q -- -Wall build/compile_commands.json && ! grep -m 1 -- -Werror build/compile_commands.json'
  in_root "$root" 'cmake --install build --prefix ~/.local/alone >/dev/null'
  as_root rsync --archive --chown="$EUID" "$root/home/ada/.local/alone/" "$cache/installed-amd64"
}

# Folders that hold another system's files. Each is made once, and again when its recipe changes.
# shellcheck shell=bash disable=SC2154

# made_by PATH COMMAND...: COMMAND makes PATH, unless the same words have made it before.
made_by() {
  [[ -e $1 && -f $1.recipe && $(<"$1.recipe") == "${*:2}" ]] && return
  as_root rm -rf --one-file-system "$1" "$1.recipe"
  "${@:2}"
  echo "${*:2}" >"$1.recipe"
}

# bootstrap FOLDER SUITE OPTION...: from the mirror that this machine uses, or else from mmdebstrap's own.
bootstrap() {
  local mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  as_root mmdebstrap --keyring=/usr/share/keyrings/debian-archive-keyring.gpg \
    --dpkgopt='path-exclude=/usr/share/'{man,locale}'/*' "${@:3}" "$2" "$1" ${mirror:+"$mirror"}
}

# unpack FOLDER SUITE ARCHITECTURE PACKAGE...: none of the packages' programs runs, so any architecture will do.
unpack() {
  local packages=("${@:4}")
  made_by "$1" bootstrap "$1" "$2" --variant=extract --architectures="$3" "${packages[@]/#/--include=}"
}

# copy_source FOLDER: as in a clone. Files that have not changed keep their times, so builds are incremental.
copy_source() {
  local fresh
  fresh=$(mktemp -d)
  git -C "$project" ls-files -z --cached --others --exclude-standard |
    rsync --archive --from0 --files-from=- --ignore-missing-args "$project/" "$fresh"
  rsync --recursive --links --perms --chmod=a+rX --checksum --delete --exclude=/build "$fresh/" "$1"
  rm -rf "$fresh"
}

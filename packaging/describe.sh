#!/usr/bin/env bash
# describe.sh GATESH FOLDER: writes the man pages and completions. Their subcommands and options are read from
# `gatesh --help`, which prints the program's own table.
set -euo pipefail

here=$(dirname "${BASH_SOURCE[0]}")
gatesh=$1 out=$2
commands=() options=()
declare -A usage summary

while IFS= read -r line; do
  if [[ $line =~ ^\ \ gatesh\ ([a-z-]+)\ ?(.*) ]]; then
    name=${BASH_REMATCH[1]} && commands+=("$name") && usage[$name]=${BASH_REMATCH[2]}
    read -r line && summary[$name]=$line
  elif [[ $line =~ ^\ \ (--[a-z-]+)\ ([A-Za-z]+)\ +(.*) ]]; then
    name=${BASH_REMATCH[1]} && options+=("$name") && usage[$name]=${BASH_REMATCH[2]} && summary[$name]=${BASH_REMATCH[3]}
  fi
done < <("$gatesh" --help)
((${#commands[@]} && ${#options[@]})) || { echo "cannot read $gatesh --help" >&2 && exit 1; }

# What may follow a subcommand or an option: the flags and plain words of its usage, and the usual values.
words_after() {
  local text word words=()
  text=$(tr "][|" " " <<<"${usage[$1]}")
  for word in $text; do
    case $word in
      OPTIONS) words+=("${options[@]}") ;;
      CLIENT) words+=(claude codex gemini opencode) ;;
      MODE) words+=(auto manual acceptEdits bypassPermissions) ;;
      [-[:lower:]]*) words+=("$word") ;;
    esac
  done
  [[ $1 != --profile ]] || words+=(dev ci offline readonly)
  echo "${words[*]}"
}

single_quoted() { printf "'%s'" "${1//\'/\'\\\'\'}"; }

# case_arms BEFORE AFTER NAME...
case_arms() {
  local name
  for name in "${@:3}"; do echo "    $name) $1$(words_after "$name")$2 ;;"; done
}

roff_items() {
  local name
  for name; do printf '.TP\n\\fB%s\\fR %s\n%s.\n' "$name" "${usage[$name]}" "${summary[$name]^}"; done | sed 's/-/\\-/g'
}

man_page() {
  local line
  while IFS= read -r line; do
    case $line in
      @COMMANDS@) roff_items "${commands[@]}" ;;
      @OPTIONS@) roff_items "${options[@]}" ;;
      *) printf '%s\n' "${line//@VERSION@/$version}" ;;
    esac
  done <"$here/man/$1.in" | gzip -9n >"$out/$1.gz"
}

bash_completion() {
  cat <<END
_gatesh() {
  local words=
  case \${COMP_WORDS[1]} in
$(case_arms "words='" "'" "${commands[@]}")
    *) words='-c --help --version ${options[*]}' ;;
  esac
  ((COMP_CWORD > 1)) || words='${commands[*]} -c --help --version ${options[*]}'
  case \$3 in
$(case_arms "words='" "'" "${options[@]}")
  esac
  mapfile -t COMPREPLY < <(compgen -W "\$words" -- "\$2")
}
complete -o default -F _gatesh gatesh
END
}

zsh_completion() {
  local name
  cat <<END
#compdef gatesh
local -a subcommands=(
$(for name in "${commands[@]}"; do echo "  $(single_quoted "$name:${summary[$name]}")"; done)
) choices=(-c --help --version ${options[*]})
if ((CURRENT == 2)); then
  _describe subcommand subcommands
else
  case \$words[2] in
$(case_arms 'choices=(' ')' "${commands[@]}")
  esac
  case \$words[CURRENT-1] in
$(case_arms 'choices=(' ')' "${options[@]}")
  esac
fi
compadd -a choices || _files
END
}

fish_completion() {
  local name
  for name in "${commands[@]}"; do
    echo "complete -c gatesh -n __fish_use_subcommand -a $name -d $(single_quoted "${summary[$name]}")"
    echo "complete -c gatesh -n '__fish_seen_subcommand_from $name' -a '$(words_after "$name")'"
  done
  for name in "${options[@]}"; do
    echo "complete -c gatesh -l ${name#--} -r -a '$(words_after "$name")' -d $(single_quoted "${summary[$name]}")"
  done
}

mkdir -p "$out"
version=$("$gatesh" --version)
man_page gatesh.1
man_page gatesh.yaml.5
bash_completion >"$out/gatesh.bash"
zsh_completion >"$out/gatesh.zsh"
fish_completion >"$out/gatesh.fish"

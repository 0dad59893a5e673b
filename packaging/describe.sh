#!/usr/bin/env bash
# describe.sh FOLDER [EMULATOR...] GATESH: writes the man pages and completions. Their subcommands and options are
# read from `gatesh --help` and `gatesh SUBCOMMAND --help`, which print the program's own tables.
set -euo pipefail

here=$(dirname "${BASH_SOURCE[0]}")
out=$1 gatesh=("${@:2}")
commands=() valued=()
# By subcommand, or "gatesh" for itself; and by "SUBCOMMAND --option".
declare -A usage summary options spelling

read_options() {
  local line key
  while IFS= read -r line; do
    [[ $line =~ ^\ \ ((-.,\ )?(--[a-z-]+))(\ ([^ ]+))?\ \ +(.*) ]] || continue
    key="$1 ${BASH_REMATCH[3]}"
    options[$1]+=" ${BASH_REMATCH[3]}" spelling[$key]=${BASH_REMATCH[1]}
    usage[$key]=${BASH_REMATCH[5]} summary[$key]=${BASH_REMATCH[6]}
    [[ -z ${usage[$key]} ]] || valued+=("$key")
  done
}

while IFS= read -r line; do
  [[ $line =~ ^\ \ gatesh\ ([a-z-]+)\ ?(.*) ]] || continue
  name=${BASH_REMATCH[1]} && commands+=("$name") && usage[$name]=${BASH_REMATCH[2]} && options[$name]=
  read -r line && summary[$name]=$line
  read_options "$name" < <("${gatesh[@]}" "$name" --help </dev/null)
done < <("${gatesh[@]}" --help)
read_options gatesh < <("${gatesh[@]}" --help)
((${#commands[@]} && ${#valued[@]})) || { echo "cannot read ${gatesh[*]} --help" >&2 && exit 1; }

# What may follow a subcommand or an option: the plain words of its usage, its usual values, and its options.
words_after() {
  local text word words=()
  text=$(sed -E 's/--[a-z]+ [a-z|]+//g; s/[][|]/ /g' <<<"${usage[$1]}")
  for word in $text; do
    case $word in
      CLIENT) words+=(claude codex gemini opencode) ;;
      SUBCOMMAND) words+=("${commands[@]}") ;;
      MODE) words+=(auto manual acceptEdits bypassPermissions) ;;
      -c | [[:lower:]]*) words+=("$word") ;;
    esac
  done
  [[ $1 != *--profile ]] || words+=(dev ci offline readonly)
  echo "${words[*]}${options[$1]:-}"
}

single_quoted() { printf "'%s'" "${1//\'/\'\\\'\'}"; }

# case_arms BEFORE AFTER KEY...: an option has one arm, whichever subcommands take it.
case_arms() {
  local key
  for key in "${@:3}"; do echo "    ${key#* }) $1$(words_after "$key")$2 ;;"; done | sort -u
}

roff_item() { printf '.TP\n\\fB%s\\fR %s\n%s.\n' "$1" "${usage[$2]}" "${summary[$2]^}" | sed 's/-/\\-/g'; }

roff_options() {
  local option
  for option in ${options[$1]}; do roff_item "${spelling[$1 $option]}" "$1 $option"; done
}

roff_commands() {
  local name
  for name in "${commands[@]}"; do roff_item "$name" "$name" && echo .RS && roff_options "$name" && echo .RE; done
}

man_page() {
  local line
  while IFS= read -r line; do
    case $line in
      @COMMANDS@) roff_commands ;;
      @OPTIONS@) roff_options gatesh ;;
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
    *) words='-c${options[gatesh]}' ;;
  esac
  ((COMP_CWORD > 1)) || words='${commands[*]} -c${options[gatesh]}'
  case \$3 in
$(case_arms "words='" "'" "${valued[@]}")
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
) choices=(-c${options[gatesh]})
if ((CURRENT == 2)); then
  _describe subcommand subcommands
else
  case \$words[2] in
$(case_arms 'choices=(' ')' "${commands[@]}")
  esac
  case \$words[CURRENT-1] in
$(case_arms 'choices=(' ')' "${valued[@]}")
  esac
fi
compadd -a choices || _files
END
}

# fish_options CONDITION SUBCOMMAND
fish_options() {
  local option key values
  for option in ${options[$2]}; do
    key="$2 $option" && values="-r -a '$(words_after "$key")'"
    echo "complete -c gatesh -n '$1' -l ${option#--} ${usage[$key]:+$values} -d $(single_quoted "${summary[$key]}")"
  done
}

fish_completion() {
  local name words
  for name in "${commands[@]}"; do
    words=$(words_after "$name")
    echo "complete -c gatesh -n __fish_use_subcommand -a $name -d $(single_quoted "${summary[$name]}")"
    echo "complete -c gatesh -n '__fish_seen_subcommand_from $name' -a '${words%% --*}'"
    fish_options "__fish_seen_subcommand_from $name" "$name"
  done
  fish_options "not __fish_seen_subcommand_from ${commands[*]}" gatesh
}

mkdir -p "$out"
version=$("${gatesh[@]}" --version)
man_page gatesh.1
man_page gatesh.yaml.5
bash_completion >"$out/gatesh.bash"
zsh_completion >"$out/gatesh.zsh"
fish_completion >"$out/gatesh.fish"

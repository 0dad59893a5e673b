#include "runner/supervisor/live_shell.h"

#include <poll.h>
#include <sys/ioctl.h>

#include "base/files.h"

namespace gatesh {
namespace {

// Runs in a subshell, and leaves no trace.
constexpr std::string_view kAskFunction = R"bash(
__gatesh_ask() {
  { set +eux; } 2>/dev/null
  unset __gatesh_text __gatesh_line
  IFS=$'\n'
  export -- $(compgen -v) 2>/dev/null
  local answer=$(exec /dev/gatesh "$1" 2>/dev/null)
  [[ $answer != gatesh:* ]] || printf '%s\n' "${answer%$'\n'run}" >&2
  printf %s "${answer##*$'\n'}"
}
)bash";

}  // namespace

std::string interactive_start_up() {
  // PS0 is expanded once a whole command has been read and before it runs. An interrupt then abandons it.
  return concat("[[ $- == *i* ]] || return 0\n", kAskFunction, R"bash(
__gatesh_gate() {
  local line
  [[ -o history ]] && line=$(HISTTIMEFORMAT= builtin history 1) || return 0
  [[ $(__gatesh_ask "${line#*[0-9][ *] }") == @(run|more) ]] || kill -INT $$ $BASHPID
}
readonly -f __gatesh_ask __gatesh_gate
readonly PS0='$(__gatesh_gate)'
HISTCONTROL= HISTIGNORE= HISTSIZE=10000
shopt -s checkwinsize cmdhist histappend lithist
PS1='[gatesh] \w\$ '
if [[ -t 1 && ${TERM:-dumb} != dumb ]]; then
  PS1='\[\e[32m\][gatesh]\[\e[0m\] \[\e[1;34m\]\w\[\e[0m\]\$ '
  alias ls='ls --color=auto' grep='grep --color=auto'
fi
[[ -v BASH_COMPLETION_VERSINFO || ! -r /usr/share/bash-completion/bash_completion ]] ||
  . /usr/share/bash-completion/bash_completion
)bash");
}

std::string piped_shell_loop() {
  // `(exit N) && :` gives the next command its $? without tripping `set -e`.
  return concat(kAskFunction, R"bash(
__gatesh_text= __gatesh_status=0
while IFS= read -r __gatesh_line || [[ $__gatesh_line ]]; do
  __gatesh_text+=$__gatesh_line$'\n'
  case $(__gatesh_ask "$__gatesh_text") in
    more) continue ;;
    run) ((__gatesh_status == 0)) || { (exit $__gatesh_status) && :; }; eval "$__gatesh_text" ;;
    *) (exit 126) ;;
  esac
  __gatesh_status=$? __gatesh_text=
done
[[ -z $__gatesh_text ]] || { echo 'gatesh: the input ended in the middle of a command' >&2; exit 2; }
exit $__gatesh_status
)bash");
}

bool input_stays_open() {
  constexpr int kMillisecondsToFinish = 250;
  constexpr int kMoreThanAnyoneTypes = 32 << 10;
  const auto info = entry_info("", STDIN_FILENO);
  if (!info || (!S_ISFIFO(info->st_mode) && !S_ISSOCK(info->st_mode))) return false;
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  ::poll(&input, 1, -1);
  input.events = POLLRDHUP;
  int waiting = 0;
  return ::poll(&input, 1, kMillisecondsToFinish) == 0 && ::ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 &&
         waiting < kMoreThanAnyoneTypes;
}

}  // namespace gatesh

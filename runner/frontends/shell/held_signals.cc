#include "runner/frontends/shell/held_signals.h"

#include <poll.h>
#include <sys/signalfd.h>

namespace gatesh {

Result<HeldSignals> HeldSignals::hold() {
  sigset_t passed_on;
  ::sigemptyset(&passed_on);
  for (const int signal :
       {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGTSTP, SIGCONT, SIGWINCH})
    ::sigaddset(&passed_on, signal);
  HeldSignals held;
  held.waiting_ = UniqueFd{::signalfd(-1, &passed_on, SFD_CLOEXEC)};
  TRY(checked(held.fd(), "signalfd"));
  ::sigprocmask(SIG_BLOCK, &passed_on, &held.blocked_before_);
  return held;
}

void HeldSignals::release() const { ::sigprocmask(SIG_SETMASK, &blocked_before_, nullptr); }

bool HeldSignals::deliver() const {
  sigset_t blocked;
  ::sigprocmask(SIG_SETMASK, &blocked_before_, &blocked);
  ::sigprocmask(SIG_SETMASK, &blocked, nullptr);
  pollfd left{fd(), POLLIN};
  return ::poll(&left, 1, 0) == 0;
}

}  // namespace gatesh

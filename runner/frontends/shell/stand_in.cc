#include "runner/frontends/shell/stand_in.h"

#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <csignal>

#include "base/exit_status.h"
#include "base/messages.h"
#include "base/secrets/secrets.h"
#include "runner/frontends/shell/terminal_relay.h"

namespace gatesh {
namespace {

void take_default_action(int signal) {
  sigset_t only;
  sigset_t before;
  ::sigemptyset(&only);
  ::sigaddset(&only, signal);
  std::signal(signal, SIG_DFL);
  ::sigprocmask(SIG_UNBLOCK, &only, &before);
  std::raise(signal);
  ::sigprocmask(SIG_SETMASK, &before, nullptr);
}

void pass_on_signal(const Channel& supervisor, int signals, std::optional<TerminalRelay>& relay) {
  signalfd_siginfo caught{};
  if (::read(signals, &caught, sizeof caught) != sizeof caught) return;
  const auto signal = static_cast<int>(caught.ssi_signo);
  if (relay && signal == SIGCONT) relay->claim();
  if (relay && signal == SIGWINCH)
    relay->copy_window_size();
  else
    (void)send(supervisor, SignalNotice{signal});
}

}  // namespace

Result<Progress> stand_in(const Channel& supervisor, Waker waker, int signals, UniqueFd terminal,
                          const std::vector<int>& terminal_streams, const KnownSecrets& secrets) {
  std::optional<TerminalRelay> relay;
  if (terminal) relay.emplace(std::move(terminal), terminal_streams, secrets);
  for (;;) {
    const auto streams = relay ? relay->wanted() : std::array<pollfd, 2>{{{.fd = -1}, {.fd = -1}}};
    // Signals are polled last and taken first, so that a new window size is set before what was typed after
    // it.
    std::array<pollfd, 4> watched{{{supervisor.fd(), POLLIN}, streams[0], streams[1], {signals, POLLIN}}};
    const long ready =
        TEMP_FAILURE_RETRY(::poll(watched.data(), watched.size(), waker.milliseconds_to_wait()));
    TRY(checked(ready, "poll"));
    if (ready == 0) waker.wake();
    if (watched[3].revents) pass_on_signal(supervisor, signals, relay);
    if (relay) relay->carry({watched[1], watched[2]});
    if (!watched[0].revents) continue;

    TRY_ASSIGN(auto progress, receive<Progress>(supervisor));
    if (relay) relay->drain();
    if (relay) relay->release();
    if (progress.message.kind == Progress::Kind::note) {
      for (const std::string& note : progress.message.notes) tell(note);
      if (relay) relay->claim();
      continue;
    }
    if (relay && relay->has_masked()) add_once(progress.message.notes, kMaskingNote);
    if (progress.message.kind != Progress::Kind::stopped) return std::move(progress.message);
    take_default_action(WSTOPSIG(progress.message.wait_status));
    // Also reached at once if nobody could ever continue us, in which case the kernel ignores the stop.
    std::raise(SIGCONT);
  }
}

void end_like(int wait_status) {
  if (WIFSIGNALED(wait_status)) {
    const rlimit no_core{};
    ::setrlimit(RLIMIT_CORE, &no_core);
    take_default_action(WTERMSIG(wait_status));
  }
  ::_exit(WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status));
}

}  // namespace gatesh

// gatesh-model: holds HTTP, TLS, open connections and the verdict cache, so that gatesh need not.
// gatesh starts it with a listening socket as standard input, and it ends when idle, or after an empty
// message.
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "base/diagnostics.h"
#include "base/files.h"
#include "base/messages.h"
#include "classifier/model/service/adviser.h"

namespace gatesh::model {
namespace {

constexpr int kIdleMilliseconds = 15 * 60 * 1000;
constexpr int kSecondsForRequest = 10;
constexpr int kLogDescriptor = 3;

// Those who are in the queue are still answered. The connection closes with the process, which tells the
// caller.
void begin_ending(const Channel& caller, int listener) {
  ::shutdown(listener, SHUT_RDWR);
  ::fcntl(caller.fd(), F_DUPFD_CLOEXEC, 0);
}

void answer(const Channel& caller, Adviser& adviser, int listener) {
  caller.limit_waiting(kSecondsForRequest);
  try {
    const auto request = caller.receive_bytes();
    if (request && request->message.empty()) return begin_ending(caller, listener);
    if (const auto consultation = request ? from_wire<Consultation>(request->message) : request.error())
      (void)send(caller, adviser.advise(*consultation));
  } catch (const std::exception& problem) {
    diagnostics::note("internal error: ", problem.what());
    (void)send(caller, Advice{.failure = problem.what()});
  }
}

[[noreturn]] void serve(int listener) {
  Adviser adviser;
  std::atomic<int> callers = 0;
  pollfd watched{.fd = listener, .events = POLLIN};
  while (TEMP_FAILURE_RETRY(::poll(&watched, 1, kIdleMilliseconds)) > 0 || callers > 0) {
    UniqueFd socket{watched.revents != 0 ? ::accept4(listener, nullptr, nullptr, SOCK_CLOEXEC) : -1};
    if (!socket && watched.revents & POLLHUP && callers == 0) break;
    if (!socket) {
      ::usleep(1000);
      continue;
    }
    ++callers;
    std::thread{[&adviser, &callers, listener, caller = Channel{std::move(socket)}] {
      answer(caller, adviser, listener);
      --callers;
    }}.detach();
  }
  ::_exit(0);
}

}  // namespace
}  // namespace gatesh::model

int main() {
  int is_listening = 0;
  socklen_t size = sizeof is_listening;
  if (::getsockopt(STDIN_FILENO, SOL_SOCKET, SO_ACCEPTCONN, &is_listening, &size) != 0 || is_listening == 0) {
    (void)gatesh::write_all(STDERR_FILENO,
                            "gatesh-model is started by gatesh, when `classifier.model` is set.\n");
    return 2;
  }
  ::prctl(PR_SET_DUMPABLE, 0);  // keys pass through its memory
  gatesh::diagnostics::adopt(gatesh::UniqueFd{gatesh::model::kLogDescriptor}.get());
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  std::ignore = std::signal(SIGCHLD, SIG_DFL);
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  gatesh::model::serve(STDIN_FILENO);
}

#include "runner/frontends/shell/waking.h"

#include <sys/socket.h>

#include <csignal>

#include "base/daemon.h"
#include "base/files.h"
#include "sandbox/kernel/processes.h"

namespace gatesh {
namespace {

constexpr int kLongestSilence = 8000;

void wake_own_processes(pid_t process, bool is_supervisor) {
  const std::string status = '\n' + read_file(concat("/proc/", process, "/status")).value_or("");
  const std::string name = sandbox::field_of(status, "Name");
  if (!is_supervisor && !is_one_of(name, {"gatesh-judge", "gatesh-init", "gatesh-launcher", "gatesh-keeper"}))
    return;
  // Children first, or a keeper would report its waiting process as a command that has been stopped.
  for (const pid_t child : sandbox::children_of(process)) wake_own_processes(child, false);
  if (sandbox::field_of(status, "State").starts_with('T')) ::kill(process, SIGCONT);
}

}  // namespace

pid_t wake_supervisor(const Channel& supervisor) {
  ucred peer{};
  socklen_t size = sizeof peer;
  ::getsockopt(supervisor.fd(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
  if (peer.pid > 0) wake_own_processes(peer.pid, true);
  return peer.pid;
}

// On a new connection: one that was made while the supervisor started names its starter as the peer.
pid_t Waker::wake() {
  wait_ = std::min(2 * wait_, kLongestSilence);
  const auto supervisor = connect_if_running(folder_);
  return supervisor ? wake_supervisor(*supervisor) : 0;
}

}  // namespace gatesh

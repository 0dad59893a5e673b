// PID 1: when it ends, the kernel kills everything else in the sandbox. Without namespaces it is a subreaper,
// and does that itself.

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <csignal>

#include "base/messages.h"
#include "sandbox/inside/processes.h"
#include "sandbox/kernel/namespaces.h"
#include "sandbox/kernel/processes.h"
#include "sandbox/view/layers.h"

namespace gatesh::sandbox {
namespace {

Status set_up_init(const Tier& tier, const Channel& supervisor, const std::string& stage,
                   const Strings& devices) {
  close_all_except({supervisor.fd()});
  // If the supervisor has died already, the wait for its word ends us.
  TRY(tier.tie_init_to_supervisor());
  TRY(receive<Reply>(supervisor));
  // Only now: the id maps of a process that cannot be traced belong to root.
  TRY(checked(::prctl(PR_SET_DUMPABLE, 0), "prctl"));
  ::prctl(PR_SET_NAME, "gatesh-init");
  ::umask(022);

  // All of gatesh's processes in here outlast a careless `kill -1` or `pkill`.
  sigset_t all;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, signal == SIGCHLD ? SIG_IGN : SIG_DFL);

  return tier.furnish(stage, devices);
}

void answer_with_socket(const Channel& supervisor, const OpenSocket& request) {
  const UniqueFd socket{::socket(request.family, request.type | SOCK_CLOEXEC, request.protocol)};
  (void)(socket ? send(supervisor, Reply{}, {socket.get()})
                : send(supervisor, Reply{system_error("socket")}));
}

}  // namespace

void give_up(const Channel& supervisor, const Error& error) {
  (void)send(supervisor, Reply{error});
  ::_exit(1);
}

void run_init(const Tier& tier, const Channel& supervisor, const std::string& stage, const Strings& devices) {
  if (const Status ready = set_up_init(tier, supervisor, stage, devices); !ready)
    give_up(supervisor, ready.error());
  (void)send(supervisor, Reply{});
  while (auto request = receive<InitRequest>(supervisor)) {
    if (const auto* socket = std::get_if<OpenSocket>(&request->message)) {
      answer_with_socket(supervisor, *socket);
      continue;
    }
    const auto& view = std::get<OpenView>(request->message);
    mount_layers(stage, view.mounts);
    if (::fork() != 0) continue;
    ::close(supervisor.fd());
    run_launcher(tier, stage, view, std::move(request->descriptors));
  }
  tier.end_commands();
  ::_exit(0);
}

}  // namespace gatesh::sandbox

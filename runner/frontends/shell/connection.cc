#include "runner/frontends/shell/connection.h"

#include <sys/mman.h>

#include <poll.h>
#include <csignal>
#include "base/daemon.h"
#include "base/files.h"
#include "base/messages.h"
#include "base/paths.h"
#include "runner/frontends/shell/waking.h"
#include "runner/supervisor/protocol.h"

namespace gatesh {
namespace {

Status start_supervisor(const Context& context, const std::string& name, int listener) {
  // `ulimit -f` holds for a file in memory too.
  std::signal(SIGXFSZ, SIG_IGN);
  const UniqueFd set_up{::memfd_create("set-up", MFD_CLOEXEC)};
  const SupervisorSetUp message{context.places.state, context.sandbox.state, name, context.config.profile,
                                context.sandbox.devices};
  if (!set_up || !write_all(set_up.get(), to_wire(message)))
    return system_error("cannot start the supervisor");
  ::lseek(set_up.get(), 0, SEEK_SET);
  static_assert(kSetUpDescriptor == 3 && kListenerDescriptor == 4);
  TRY_ASSIGN(const std::string program, find_companion(kSupervisorName));
  return start_detached(program, kSupervisorName, {-1, -1, -1, set_up.get(), listener});
}

// Of every build of gatesh.
void connect_to_all_in(const std::string& path, std::vector<Channel>& channels) {
  const UniqueFd folder = open_file(path, O_RDONLY | O_DIRECTORY).value_or({});
  for (const std::string& name : list_folder(".", folder.get()).value_or({})) {
    if (!name.ends_with(kSocketEnding)) continue;
    if (auto channel = connect_within(folder.get(), name)) channels.push_back(*std::move(channel));
  }
}

// Other workspaces share it: it first answers what it has been asked, and the next question starts it again.
void stop_model_service(const Places& places) {
  std::vector<Channel> services;
  connect_to_all_in(places.state + "/model", services);
  for (const Channel& service : services) {
    service.limit_waiting(1);
    if (service.send_bytes("")) (void)service.receive_bytes();
  }
}

}  // namespace

Result<Channel> connect_or_start_supervisor(const Context& context) {
  return connect_or_start(context.sandbox.state, [&context](const std::string& name, int listener) {
    return start_supervisor(context, name, listener);
  });
}

Result<std::optional<Parcel<std::string>>> exchange_with_supervisor(const Channel& supervisor,
                                                                    std::string_view request,
                                                                    std::span<const int> descriptors,
                                                                    const std::string& folder,
                                                                    Patience patience) {
  constexpr size_t kSurelyFitsInSocket = 64 << 10;
  if (request.size() > kSurelyFitsInSocket) wake_supervisor(supervisor);
  if (!supervisor.send_bytes(request, descriptors)) return std::optional<Parcel<std::string>>{};
  return await_supervisor(supervisor, folder, patience);
}

Result<std::optional<Parcel<std::string>>> await_supervisor(const Channel& supervisor,
                                                            const std::string& folder, Patience patience) {
  using Answer = std::optional<Parcel<std::string>>;
  constexpr uint64_t kMillisecondsToAnswer = 45'000;
  Waker waker{folder};
  std::array<pollfd, 2> watched{
      {{supervisor.fd(), POLLIN}, {patience.signals ? patience.signals->fd() : -1, POLLIN}}};
  for (uint64_t waited = 0;
       ::poll(watched.data(), watched.size(), waker.milliseconds_to_wait()) >= 0 && !watched[0].revents;) {
    if (watched[1].revents) {
      // One that the caller had blocked stays, and would end every wait.
      if (!patience.signals->deliver()) watched[1].fd = -1;
      continue;
    }
    waited += waker.milliseconds_to_wait();
    const pid_t process = waker.wake();
    if (waited > kMillisecondsToAnswer + patience.more_time) return supervisor_is_stuck(process);
  }
  auto answer = supervisor.receive_bytes();
  // It was an answer, whose terminal we had no room for. The command may have started.
  if (!answer && answer.error().code == EMFILE) return answer.error();
  return answer ? Answer{*std::move(answer)} : Answer{};
}

std::vector<Channel> connect_to_supervisors(const Places& places) {
  std::vector<Channel> channels;
  const std::string state = places.workspace_state();
  for (const std::string& profile : list_folder(state).value_or({}))
    connect_to_all_in(join_path(state, profile), channels);
  return channels;
}

std::vector<SandboxSummary> list_sandboxes(const Places& places) {
  std::vector<SandboxSummary> sandboxes;
  for (const Channel& supervisor : connect_to_supervisors(places)) {
    wake_supervisor(supervisor);
    supervisor.limit_waiting(5);
    if (!send(supervisor, Request{ListRequest{}})) continue;
    if (auto answer = receive<SandboxSummary>(supervisor)) sandboxes.push_back(std::move(answer->message));
  }
  return sandboxes;
}

Status stop_sandboxes(const Places& places) {
  for (const Channel& supervisor : connect_to_supervisors(places)) {
    const pid_t process = wake_supervisor(supervisor);
    supervisor.limit_waiting(10);
    // Its only answer is to end, once everything inside has.
    if (send(supervisor, Request{StopRequest{}}) && supervisor.receive_bytes().error().code == EAGAIN)
      return supervisor_is_stuck(process);
  }
  stop_model_service(places);
  return {};
}

Error supervisor_is_stuck(pid_t process) {
  return {.cause = concat("the supervisor", process > 0 ? concat(", process ", process, ',') : "",
                          " does not answer"),
          .remedy = "kill it; its jobs die with it"};
}

}  // namespace gatesh

// One command's sockets in the tier without namespaces, where they belong to the machine's own network.
//
// No `connect`, `bind` or `listen` ever reaches the kernel from the command, so there is no race to win. The
// supervisor makes the call on a socket of its own, with the address that it ruled on, and puts that socket
// in place of the program's. The filter refuses every kind of socket that could send without those calls.
#pragma once

#include <deque>

#include "sandbox/egress/access.h"
#include "sandbox/egress/resolver_lines.h"
#include "sandbox/view/view.h"
#include "sandbox/watch/tracee.h"

namespace gatesh::egress {

[[nodiscard]] inline bool asks_for_address(sandbox::WatchedCall call) {
  using Call = sandbox::WatchedCall;
  return call == Call::recvfrom || call == Call::recvmsg || call == Call::getsockname;
}

[[nodiscard]] inline bool is_socket_call(sandbox::WatchedCall call) {
  using Call = sandbox::WatchedCall;
  return call == Call::socket || call == Call::bind || call == Call::listen || call == Call::connect ||
         asks_for_address(call);
}

class SocketBroker {
 public:
  SocketBroker(Network& network, CommandAccess& access, const sandbox::View& view)
      : network_{network}, access_{access}, view_{view} {}

  [[nodiscard]] sandbox::CallResponse answer(const sandbox::Notification& call,
                                             const sandbox::Tracee& tracee);

 private:
  struct ProgramsSocket;

  Result<sandbox::CallResponse> decide(const sandbox::Notification& call, const sandbox::Tracee& tracee);
  Result<UniqueFd> bind_to_loopback(Endpoint asked, int family);
  Result<UniqueFd> bind_to_name(const std::string& name, int type);
  Result<UniqueFd> connect_to_name(const std::string& name, int type);
  std::deque<UniqueFd>::iterator find_bound(const ProgramsSocket& socket);
  Result<sandbox::CallResponse> listen(const ProgramsSocket& socket, int backlog);

  Network& network_;
  CommandAccess& access_;
  const sandbox::View& view_;
  ResolverLines lines_{network_};
  // Bound and not yet listening. Only the latest few, since a program may close one without a word.
  std::deque<UniqueFd> bound_;
  std::deque<ino_t> listening_;  // likewise
};

}  // namespace gatesh::egress

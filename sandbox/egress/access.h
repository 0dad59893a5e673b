// One command's way to the network: rules on its `connect` and `listen` calls, and keeps its ledger.
//
// Changing a call's arguments after the ruling gains a program nothing. Left to the kernel, a socket can
// reach only the sandbox's loopback, and the relay dials the address that was ruled on.
#pragma once

#include "sandbox/egress/network.h"
#include "sandbox/egress/proxy.h"
#include "sandbox/egress/rendezvous.h"
#include "sandbox/watch/listener.h"

namespace gatesh::egress {

class CommandAccess : public std::enable_shared_from_this<CommandAccess> {
 public:
  CommandAccess(Network& network, const Strings& allow, const Strings& deny, ProxySettings proxy)
      : network_{network}, policy_{allow, deny}, proxy_{std::move(proxy)} {}

  [[nodiscard]] HostPolicy& policy() { return policy_; }

  void count(Traffic traffic) { traffic_log_.count(std::move(traffic)); }

  // These are for the thread that answers the command's calls.
  sandbox::CallResponse connect(const sandbox::Notification& call, const sandbox::Tracee& tracee,
                                const Endpoint& asked);
  // Every address is local in the sandbox, but programs learn from `bind` which are the machine's.
  sandbox::CallResponse bind(const sandbox::Notification& call, const sandbox::Tracee& tracee);

  // For the tier without namespaces: a socket of ours, connected as the program asked.
  Result<UniqueFd> connect_on_behalf(const Endpoint& asked, int family);

  enum class Publish { no, yes };
  struct Listening {
    sandbox::CallResponse answer = sandbox::CallResponse::proceed();
    std::optional<Traffic> unpublished;
  };
  Listening listen(const sandbox::Notification& call, const sandbox::Tracee& tracee, Publish publish);

  // What has happened since the last call.
  [[nodiscard]] std::vector<Traffic> take_news();

 private:
  struct BorrowedSocket;
  class Attempt;
  struct Route;
  using Hold = std::function<Result<Rendezvous>()>;

  [[nodiscard]] std::optional<BorrowedSocket> borrow_tcp_socket(const sandbox::Tracee& tracee,
                                                                uint64_t number) const;
  // Those of the addresses that may be dialled; if none, the objection is counted.
  Result<Addresses> admitted(Target target, const Addresses& addresses);
  Error refuse(const Target& target, HostObjection objection);
  Result<Route> route_to(Target target, const Address& dialled);
  // `hold` is called unless the outside half fails within `patience`.
  Status dial(Route route, std::chrono::milliseconds patience, const Hold& hold);
  void count_missed_servers();

  Network& network_;
  HostPolicy policy_;
  const ProxySettings proxy_;
  TrafficLog traffic_log_;
  // Loopback ports that were tried while nothing listened inside.
  std::set<uint16_t> missed_ports_;
  std::set<uint16_t> chosen_ports_;  // by programs, in `bind`
};

}  // namespace gatesh::egress

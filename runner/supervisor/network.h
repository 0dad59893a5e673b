// One command's network: gives sandbox/egress its policy, and puts what happened into words.
#pragma once

#include <functional>
#include <memory>

#include "runner/supervisor/supervisor.h"
#include "sandbox/watch/tracee.h"

namespace gatesh {

namespace egress {
class CommandAccess;
class SocketBroker;
}  // namespace egress

// Adds the resolver's files, and the host sockets that `network.allow` names.
void add_network_to(sandbox::Confinement& confinement, const Context& context);

class CommandNetwork {
 public:
  struct Hooks {
    // Shows a line to whoever is running the command, at once.
    std::function<void(const std::string& line, const sandbox::Tracee&)> tell;
    // Is asked about each refused host that an approval could open. Returns the sentence that says
    // how to give one, or nothing.
    std::function<std::string(const HostGrant&)> offer_approval;
  };

  CommandNetwork(Supervisor& supervisor, const RunRequest& request, Hooks hooks)
      : supervisor_{supervisor}, request_{request}, hooks_{std::move(hooks)} {}

  // Opens more hosts to the running command, as far as its profile lets it.
  void grant(const std::vector<HostGrant>& hosts);

  sandbox::CallResponse connect(const sandbox::Notification& call, const sandbox::Tracee& tracee);
  // Without namespaces, every socket call comes here instead.
  sandbox::CallResponse broker(const sandbox::Notification& call, const sandbox::Tracee& tracee,
                               const sandbox::View& view);
  sandbox::CallResponse listen(const sandbox::Notification& call, const sandbox::Tracee& tracee);

  // When the command's first process has ended: adds notes, and returns the traffic for its record.
  [[nodiscard]] std::vector<Traffic> conclude(Progress& progress);
  // When its last one has: logs what its jobs did in between.
  void conclude_background_jobs();

  // Made on first use.
  egress::CommandAccess& access();

 private:
  sandbox::CallResponse connect_to_path(const std::string& path, const sandbox::Tracee& tracee);
  std::vector<Traffic> take_news();
  void tell_news(const sandbox::Tracee& tracee);
  [[nodiscard]] std::string explain(const Traffic& traffic) const;
  [[nodiscard]] std::string remedy_for(const Traffic& traffic) const;

  Supervisor& supervisor_;
  const RunRequest& request_;
  Hooks hooks_;
  std::shared_ptr<egress::CommandAccess> access_;
  std::vector<Traffic> told_;  // for the record
  std::shared_ptr<egress::SocketBroker> broker_;
};

}  // namespace gatesh

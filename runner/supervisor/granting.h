// Opens what one command's programs earn as they start: hosts, registries and sign-ins.
#pragma once

#include <set>

#include "runner/supervisor/asker.h"
#include "runner/supervisor/network.h"
#include "runner/supervisor/remote_watch.h"
#include "runner/supervisor/sign_in/holders.h"

namespace gatesh {

class Granting {
 public:
  Granting(Supervisor& supervisor, const RunRequest& request, const sandbox::View& view,
           CommandNetwork& network, const Asker& asker)
      : supervisor_{supervisor},
        request_{request},
        view_{view},
        network_{network},
        asker_{asker},
        remotes_{view.confinement} {}

  // For a live shell's line that has been allowed.
  void open(const Grant& grant, const sandbox::Tracee& tracee);
  // For every program that may start. Most have no grant, and then their words have not been read.
  [[nodiscard]] sandbox::CallResponse before_exec(const Grant& grant, const Strings& words,
                                                  const Environment& detour, const sandbox::Tracee& tracee);

  // These two take the answer so far, or return nothing to leave the call to others.
  [[nodiscard]] sandbox::CallResponse after_guard(sandbox::CallResponse answer,
                                                  const sandbox::FileCall& call);
  [[nodiscard]] std::optional<sandbox::CallResponse> before_connect(const sandbox::Notification& call,
                                                                    const sandbox::Tracee& tracee);

  // When the command's first process has ended, and again when its last one has.
  [[nodiscard]] Strings conclude(bool has_failed);

 private:
  // Made on first use.
  sign_in::Holders& holders();
  [[nodiscard]] std::optional<sandbox::CallResponse> connect_to_engine(const std::string& path,
                                                                       const sandbox::Notification& call,
                                                                       const sandbox::Tracee& tracee);
  void look_for_registry(const std::string& host, uint16_t port);

  Supervisor& supervisor_;
  const RunRequest& request_;
  const sandbox::View& view_;
  CommandNetwork& network_;
  const Asker& asker_;
  RemoteWatch remotes_;
  std::shared_ptr<sign_in::Holders> holders_;
  Strings registries_;
  std::set<std::string> hosts_looked_for_;
  Strings notes_;
};

}  // namespace gatesh

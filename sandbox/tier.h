// What a sandbox is built from: each step of building one in which the tiers differ.
// docs/internals/sandbox.md says what each guarantees. A tier holds no state, and its steps are listed in the
// order they are taken.
#pragma once

#include <sys/types.h>

#include <span>
#include <string>
#include <string_view>

#include "base/fd.h"
#include "base/result.h"
#include "sandbox/view/plan.h"

namespace gatesh::sandbox {

class MountPoints;
struct View;

class Tier {
 public:
  static const Tier* const namespaces;
  // Where namespaces are refused, as in a default container: Landlock and the filter alone.
  static const Tier* const landlock;

  Tier(const Tier&) = delete;
  Tier& operator=(const Tier&) = delete;

  [[nodiscard]] virtual std::string_view name() const = 0;
  // Whether commands see the machine's own paths, processes and network. The supervisor then has more calls
  // to answer: see sandbox/guard/shared_machine.h and sandbox/egress/socket_broker.h.
  [[nodiscard]] virtual bool shares_machine() const = 0;

  // In the supervisor. Returns 0 in init.
  virtual Result<pid_t> fork_init() const = 0;
  // In init: sees to it that no command outlasts the supervisor.
  virtual Status tie_init_to_supervisor() const = 0;
  // In the supervisor, while init waits.
  virtual Status admit_init(pid_t init) const = 0;
  // In init: what all views share.
  virtual Status furnish(const std::string& stage, const Strings& devices) const = 0;

  // In the supervisor: plans the view's confinement, and makes on disk what the plan needs.
  virtual Status lay_out(View& view, const TrackedTest& is_tracked, MountPoints& mount_points) const = 0;
  // `mounts` are the plan's, with masks for root's files.
  virtual Result<LandlockRules> landlock_rules(const View& view, const std::vector<Mount>& mounts,
                                               const Strings& devices) const = 0;
  // In the view's launcher.
  virtual Status enter(const std::string& stage, std::span<const Mount> mounts,
                       std::span<const UniqueFd> ready_trees) const = 0;
  [[nodiscard]] virtual bool uses_landlock() const = 0;

  // In init as it ends, and in the supervisor once it has.
  virtual void end_commands() const = 0;

 protected:
  constexpr Tier() = default;
  ~Tier() = default;
};

}  // namespace gatesh::sandbox

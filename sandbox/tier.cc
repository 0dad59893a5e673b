#include "sandbox/tier.h"

#include <sys/prctl.h>

#include <csignal>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/egress/routes.h"
#include "sandbox/kernel/namespaces.h"
#include "sandbox/kernel/processes.h"
#include "sandbox/view/build.h"
#include "sandbox/view/unmounted.h"
#include "sandbox/view/view.h"

namespace gatesh::sandbox {
namespace {

class NamespacesTier final : public Tier {
 public:
  [[nodiscard]] std::string_view name() const override { return "namespaces"; }
  [[nodiscard]] bool shares_machine() const override { return false; }

  Result<pid_t> fork_init() const override { return fork_into_namespaces(); }
  Status tie_init_to_supervisor() const override {
    return checked(::prctl(PR_SET_PDEATHSIG, SIGKILL), "prctl");
  }
  Status admit_init(pid_t init) const override { return map_identities(init); }

  Status furnish(const std::string& stage, const Strings& devices) const override {
    TRY(raise_loopback());
    TRY(egress::route_everything_to_loopback());
    return mount_shared_parts(stage, devices);
  }

  Status lay_out(View& view, const TrackedTest& is_tracked, MountPoints& mount_points) const override {
    view.plan = plan_view(view.confinement, is_tracked);
    TRY_ASSIGN(view.leases, mount_points.prepare(view.confinement.walls, view.plan));
    return {};
  }

  Result<LandlockRules> landlock_rules(const View& view, const std::vector<Mount>& /*mounts*/,
                                       const Strings& /*devices*/) const override {
    return view.plan.landlock;
  }

  Status enter(const std::string& stage, std::span<const Mount> mounts,
               std::span<const UniqueFd> ready_trees) const override {
    return enter_view(stage, mounts, ready_trees);
  }

  // The mounts confine files by themselves.
  [[nodiscard]] bool uses_landlock() const override { return landlock_version() >= kOldestUsableLandlock; }

  // Init is PID 1, so the kernel does it.
  void end_commands() const override {}
};

class LandlockTier final : public Tier {
 public:
  [[nodiscard]] std::string_view name() const override { return "landlock"; }
  [[nodiscard]] bool shares_machine() const override { return true; }

  Result<pid_t> fork_init() const override {
    // In case init is killed.
    TRY(checked(::prctl(PR_SET_CHILD_SUBREAPER, 1), "prctl"));
    return ::fork();
  }

  // Init must live to end the commands. Were it stopped when the supervisor died, nobody would continue it.
  Status tie_init_to_supervisor() const override {
    TRY(checked(::prctl(PR_SET_CHILD_SUBREAPER, 1), "prctl"));
    ::prctl(PR_SET_PDEATHSIG, SIGCONT);
    return {};
  }

  Status admit_init(pid_t /*init*/) const override { return {}; }
  Status furnish(const std::string& /*stage*/, const Strings& /*devices*/) const override { return {}; }

  Status lay_out(View& view, const TrackedTest& is_tracked, MountPoints& mount_points) const override {
    const Confinement& confinement = view.confinement;
    for (const std::string& path : confinement.grant.write)
      if (!is_within_any(path, confinement.walls.write) && !entry_info(path))
        if (auto staged = StagedPath::prepare(path)) view.staged.push_back(*std::move(staged));
    view.plan = plan_view(confinement, is_tracked);
    TRY_ASSIGN(view.leases, mount_points.prepare_links(confinement.walls, view.plan));
    return {};
  }

  Result<LandlockRules> landlock_rules(const View& view, const std::vector<Mount>& mounts,
                                       const Strings& devices) const override {
    TRY_ASSIGN(LandlockRules rules, rules_for(mounts, view.confinement.walls, devices));
    for (const StagedPath& staged : view.staged)
      rules.write.insert(rules.write.end(), {staged.waiting(true), staged.waiting(false)});
    return rules;
  }

  Status enter(const std::string& /*stage*/, std::span<const Mount> /*mounts*/,
               std::span<const UniqueFd> /*ready_trees*/) const override {
    return {};
  }

  [[nodiscard]] bool uses_landlock() const override { return true; }
  void end_commands() const override { kill_descendants(::getpid()); }
};

constexpr NamespacesTier kNamespacesTier;
constexpr LandlockTier kLandlockTier;

}  // namespace

const Tier* const Tier::namespaces = &kNamespacesTier;
const Tier* const Tier::landlock = &kLandlockTier;

}  // namespace gatesh::sandbox

// One long-lived sandbox, as its supervisor holds it. Safe to use from several threads.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "base/channel.h"
#include "sandbox/confinement.h"
#include "sandbox/job.h"
#include "sandbox/view/private_folders.h"
#include "sandbox/view/view.h"

namespace gatesh::sandbox {

class Sandbox {
 public:
  // Takes the strongest tier that this machine allows. Call from the main thread, before any other exists.
  // `stage` is an empty folder that it may mount on.
  static Result<std::unique_ptr<Sandbox>> start(const std::string& stage, const Strings& devices);

  // A confined process that waits for its program. Unless it needs a terminal or paths of its own, it was
  // mostly made ahead of time.
  Result<Job> take_job(const Confinement& confinement, const TrackedTest& is_tracked, bool has_terminal);

  // Makes the next process like the one that `last` was for. Call once nobody waits on the result.
  void prepare_spare(const Confinement& last, const TrackedTest& is_tracked);

  // A socket of the sandbox's network.
  Result<UniqueFd> open_socket(int family, int type, int protocol = 0);

  // Once the job's keeper has gone: if it was killed, kills the processes that it left.
  void kill_strays(const Job& job) const;

  // Ends every process inside, and returns when they have gone.
  void stop() const;

  [[nodiscard]] ListingWatch& listings() { return mount_points_.listings(); }
  [[nodiscard]] const Tier* tier() const { return tier_; }
  // Why the stronger tier could not be had, as "cause; remedy".
  [[nodiscard]] const std::string& why_this_tier() const { return why_this_tier_; }
  [[nodiscard]] pid_t init() const { return init_pid_; }

  // Readable once the sandbox has ended.
  [[nodiscard]] int end_notice() const { return init_process_.get(); }

 private:
  Status start_init(const std::string& stage);
  Result<Job> seat_job(const Confinement& confinement, const TrackedTest& is_tracked, bool has_terminal);
  Result<std::shared_ptr<View>> open_view(const Confinement& confinement, const TrackedTest& is_tracked);
  [[nodiscard]] bool has_unused_view_for(const Confinement& confinement) const;
  std::vector<UniqueFd> hide_roots_files(std::vector<Mount>& mounts) const;

  const Tier* tier_ = Tier::namespaces;
  std::string why_this_tier_;
  Strings devices_;
  pid_t init_pid_ = 0;
  UniqueFd init_process_;
  UniqueFd rootless_mapping_;
  MountPoints mount_points_;

  std::mutex init_mutex_;
  Channel init_;

  std::mutex shared_mutex_;
  std::shared_ptr<const View> shared_view_;
  std::optional<Job> spare_;

  // A view and a Landlock domain that no command has used, for the next that is granted only hosts or
  // credentials.
  struct UnusedView {
    std::shared_ptr<View> view;
    Job job;
  };
  std::mutex unused_mutex_;
  std::optional<UnusedView> unused_;
};

}  // namespace gatesh::sandbox

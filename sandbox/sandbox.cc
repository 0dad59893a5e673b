#include "sandbox/sandbox.h"

#include <grp.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

#include <array>
#include "base/diagnostics.h"
#include "base/files.h"
#include "base/messages.h"
#include "base/state_file.h"
#include "sandbox/inside/processes.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/kernel/namespaces.h"
#include "sandbox/kernel/obstacles.h"
#include "sandbox/kernel/processes.h"

namespace gatesh::sandbox {
namespace {

KeptCapabilities capabilities_for(const Walls& walls) {
  const auto workspace = target_info(walls.workspace);
  return ::geteuid() == 0 && workspace && workspace->st_uid != 0 ? KeptCapabilities::over_other_users_files
                                                                 : KeptCapabilities::none;
}

// A keeper that is stopped cannot tell that its process has been killed.
bool is_ready(const Job& spare) { return spare.is_unharmed() && spare.listener().has_callers(); }

// Nothing if the grant makes a difference to the view.
std::optional<Confinement> without_grant(Confinement confinement) {
  const Grant grant = std::exchange(confinement.grant, {});
  return grant.read.empty() && grant.write.empty() && grant.load.empty() && grant.remotes.empty() &&
                 confinement.is_ordinary()
             ? std::optional{std::move(confinement)}
             : std::nullopt;
}

// If nothing could be mounted on it, the machine would seem to allow no namespaces.
Status make_stage(const std::string& stage) {
  if (const auto info = entry_info(stage); info && info->st_mode != (S_IFDIR | 0700)) TRY(remove_tree(stage));
  return make_folders(stage);
}

}  // namespace

Result<std::unique_ptr<Sandbox>> Sandbox::start(const std::string& stage, const Strings& devices) {
  if (const Status recent = check_kernel_version(); !recent) return cannot_confine(recent.error());
  auto sandbox = std::make_unique<Sandbox>();
  TRY(with_state_remedy(make_stage(stage)));
  if (::geteuid() == 0) {
    ::setgroups(0, nullptr);
    sandbox->rootless_mapping_ = make_rootless_mapping().value_or({});
  }
  sandbox->devices_ = devices;
  Status started = sandbox->start_init(stage);
  // A passing fault must not leave the workspace in the weaker tier: init may just have been killed.
  for (int tries = 0; tries < 2 && !started &&
                      has(std::array{ECONNRESET, EPIPE, ESRCH, ENOENT, EACCES}, started.error().code);
       ++tries) {
    if (sandbox->init_process_) sandbox->stop();
    started = sandbox->start_init(stage);
  }
  if (started) return sandbox;

  if (sandbox->init_process_) sandbox->stop();
  if (has(std::array{EMFILE, ENFILE, EAGAIN, ENOMEM}, started.error().code)) return started.error();
  // Without namespaces we could read even less.
  if (started.error().code == kMemoryIsShut) return cannot_confine(started.error());
  sandbox->tier_ = Tier::landlock;
  const Error obstacle = explain_lack_of_namespaces(started.error());
  diagnostics::note("no namespaces: ", started.error().cause);
  sandbox->why_this_tier_ = obstacle.text();
  sandbox->rootless_mapping_.reset();
  if (landlock_version() < kOldestSufficientLandlock) return lack_of_both(obstacle);
  started = sandbox->start_init(stage);
  if (!started) return cannot_confine(started.error());
  return sandbox;
}

Status Sandbox::start_init(const std::string& stage) {
  init_process_.reset();
  TRY_ASSIGN(auto ends, Channel::make_pair());
  TRY_ASSIGN(init_pid_, tier_->fork_init());
  TRY(checked(init_pid_, "fork"));
  if (init_pid_ == 0) run_init(*tier_, ends.second, stage, devices_);
  ends.second.close();
  init_ = std::move(ends.first);
  init_process_ = UniqueFd{::syscall(SYS_pidfd_open, init_pid_, 0)};
  TRY(checked(init_process_.get(), "pidfd_open"));
  TRY(tier_->admit_init(init_pid_));
  TRY(check_memory_is_readable(init_pid_));  // before init shuts itself off
  TRY(send(init_, Reply{}));
  TRY(await_reply(init_));
  return {};
}

// Root without capabilities still owns root's files. Returns the mapped trees, for the mounts whose source
// it clears.
std::vector<UniqueFd> Sandbox::hide_roots_files(std::vector<Mount>& mounts) const {
  std::vector<UniqueFd> trees;
  std::vector<Mount> masks;
  for (Mount& mount : mounts) {
    if (!mount.as_other_users) continue;
    const auto source = open_exactly(mount.source);
    auto tree = source && rootless_mapping_ ? copy_tree(source->get(), Access::read, rootless_mapping_.get())
                                            : Error{};
    if (tree) {
      trees.push_back(*std::move(tree));
      mount.source.clear();
    } else {
      std::ranges::move(masks_for_private_files(mount), std::back_inserter(masks));
    }
  }
  for (Mount& mask : masks) {
    const auto is_within_mask = [&](const Mount& mount) {
      return mount.target.starts_with(mask.target + "/");
    };
    if (std::ranges::none_of(mounts, is_within_mask)) mounts.push_back(std::move(mask));
  }
  return trees;
}

Result<std::shared_ptr<View>> Sandbox::open_view(const Confinement& confinement,
                                                 const TrackedTest& is_tracked) {
  auto view = std::make_shared<View>();
  view->tier = tier_;
  view->confinement = confinement;
  TRY(tier_->lay_out(*view, is_tracked, mount_points_));
  diagnostics::note("new view in the tier ", tier_->name(), ", with ", view->plan.mounts.size(), " mounts");
  view->identities = identify(view->plan.watched);

  OpenView request{view->plan.mounts, {}, capabilities_for(confinement.walls)};
  const std::vector<UniqueFd> trees =
      ::geteuid() == 0 ? hide_roots_files(request.mounts) : std::vector<UniqueFd>{};
  TRY_ASSIGN(request.landlock, tier_->landlock_rules(*view, request.mounts, devices_));
  TRY_ASSIGN(auto ends, Channel::make_pair());
  std::vector<int> descriptors{ends.second.fd()};
  for (const UniqueFd& tree : trees) descriptors.push_back(tree.get());
  {
    const std::scoped_lock lock{init_mutex_};
    TRY(send(init_, InitRequest{std::move(request)}, descriptors));
  }
  ends.second.close();
  view->launcher = std::move(ends.first);
  TRY_ASSIGN(auto reply, await_reply(view->launcher));
  view->root = std::move(reply.descriptors.at(0));
  for (const Mount& mount : view->plan.mounts)
    if (mount.kind == Mount::Kind::shut && mount.is_folder)
      listings().watch(descriptor_path(view->root.get()) + mount.target, mount.target);
  return view;
}

Result<Job> Sandbox::take_job(const Confinement& confinement, const TrackedTest& is_tracked,
                              bool has_terminal) {
  TRY_ASSIGN(Job job, seat_job(confinement, is_tracked, has_terminal));
  mount_points_.shut_corridors(confinement.walls, job.view().plan);
  return job;
}

Result<Job> Sandbox::seat_job(const Confinement& confinement, const TrackedTest& is_tracked,
                              bool has_terminal) {
  if (!confinement.is_ordinary()) {
    if (const std::scoped_lock lock{unused_mutex_}; !has_terminal && has_unused_view_for(confinement)) {
      unused_->view->confinement.grant = confinement.grant;
      return std::move(std::exchange(unused_, std::nullopt)->job);
    }
    TRY_ASSIGN(const auto view, open_view(confinement, is_tracked));
    return Job::seat(view, has_terminal);
  }
  const std::scoped_lock lock{shared_mutex_};
  if (shared_view_ && shared_view_->confinement == confinement && shared_view_->is_current()) {
    if (!has_terminal && spare_ && is_ready(*spare_)) return *std::exchange(spare_, std::nullopt);
    // This fails if a command has killed the launcher.
    if (auto job = Job::seat(shared_view_, has_terminal)) return job;
  }
  spare_.reset();
  TRY_ASSIGN(shared_view_, open_view(confinement, is_tracked));
  return Job::seat(shared_view_, has_terminal);
}

bool Sandbox::has_unused_view_for(const Confinement& confinement) const {
  return unused_ && unused_->view->confinement == without_grant(confinement) && is_ready(unused_->job) &&
         unused_->view->is_current();
}

void Sandbox::prepare_spare(const Confinement& last, const TrackedTest& is_tracked) {
  if (const auto plain = last.is_ordinary() ? std::nullopt : without_grant(last)) {
    // A command that comes meanwhile is served sooner by waiting for this one.
    const std::scoped_lock lock{unused_mutex_};
    auto view = has_unused_view_for(last) ? Error{} : open_view(*plain, is_tracked);
    if (auto job = view ? Job::seat(*view, false) : Error{}) unused_ = {*std::move(view), *std::move(job)};
  }
  const std::scoped_lock lock{shared_mutex_};
  if (!shared_view_ || (spare_ && is_ready(*spare_))) return;
  spare_.reset();
  // In case a command has stopped the launcher.
  for (const pid_t child : children_of(init_pid_)) ::kill(child, SIGCONT);
  if (auto job = Job::seat(shared_view_, false)) spare_ = *std::move(job);
}

Result<UniqueFd> Sandbox::open_socket(int family, int type, int protocol) {
  const std::scoped_lock lock{init_mutex_};
  TRY(send(init_, InitRequest{OpenSocket{family, type, protocol}}));
  TRY_ASSIGN(auto reply, await_reply(init_));
  return std::move(reply.descriptors.at(0));
}

void Sandbox::kill_strays(const Job& job) const {
  // The keeper's channel closes a moment before its children become init's, so we ask the filter who is left.
  for (int round = 0; round < 2000 && job.listener().has_callers(); ++round, ::usleep(1000)) {
    // Commands have one filter more than gatesh's own processes.
    const std::string own_filters = status_field(init_pid_, "Seccomp_filters");
    for (const pid_t orphan : children_of(init_pid_))
      if (status_field(orphan, "Seccomp_filters") != own_filters) ::kill(orphan, SIGKILL);
  }
}

void Sandbox::stop() const {
  ::syscall(SYS_pidfd_send_signal, init_process_.get(), SIGKILL, nullptr, 0);
  ::waitpid(init_pid_, nullptr, 0);
  tier_->end_commands();
}

}  // namespace gatesh::sandbox

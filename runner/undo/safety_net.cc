#include "runner/undo/safety_net.h"

#include <sys/wait.h>

#include "base/exit_status.h"
#include "base/files.h"
#include "base/paths.h"
#include "classifier/evidence/rebuildable.h"
#include "classifier/evidence/repositories.h"
#include "classifier/evidence/tracked.h"
#include "runner/undo/store.h"
#include "sandbox/kernel/descriptors.h"
#include "sandbox/undo/recorder.h"

namespace gatesh {

constexpr size_t kMostPathsLogged = 20;

// What could be had again without undo.
class Replacements {
 public:
  explicit Replacements(const Walls& walls) : walls_{walls} {}

  // People keep files of their own in folders called `build`, ignored ones too, so a name like that is not
  // enough: it takes a tool's own name or mark, and no tracked file.
  bool is_surely_rebuildable(const std::string& folder) {
    return evidence::rebuildable_folder(folder) == evidence::Rebuildable::yes && !may_hold_tracked(folder);
  }

  // What the gate would let go without a question, were it in plain sight.
  bool is_replaceable(const std::string& file) {
    if (evidence::matches_index(file, walls_)) return true;
    return evidence::rebuildable_file(file) == evidence::Rebuildable::yes && !contains(file, "/.git/") &&
           !may_hold_tracked(file);
  }

 private:
  bool may_hold_tracked(const std::string& path) {
    evidence::Repository* repository = repositories_.containing(parent_path(path));
    if (!repository) return false;
    const auto index = repository->index();
    return !index || !(*index)->within(relative_to(path, repository->top())).empty();
  }

  const Walls& walls_;
  Environment system_programs_only_;
  evidence::Looking looking_{walls_, system_programs_only_};
  evidence::Repositories repositories_{looking_};
};

undo::Recording recording_for(const RunRequest& request, const Asker& asker, Replacements& replacements) {
  const Context& context = request.context;
  undo::Scope scope{
      .roots = context.situation.walls.write,
      .is_surely_rebuildable = std::bind_front(&Replacements::is_surely_rebuildable, &replacements),
      .may_be_lost =
          [&](const std::string& file) {
            return asker.running().approval.destroys_unkept || replacements.is_replaceable(file);
          },
      .is_guarded = guarded_paths(context)};
  for (const std::string& path : request.record.grant.write) add_once(scope.roots, path);
  return {undo_store(context),
          {request.record.id, request.record.command},
          context.conversation,
          std::move(scope)};
}

struct SafetyNet::Parts {
  Parts(const RunRequest& request, const Asker& asker)
      : replacements{request.context.situation.walls},
        recorder{recording_for(request, asker, replacements)} {}

  Replacements replacements;
  undo::Recorder recorder;
  bool has_refused = false;
  std::string refusal;  // the first, until it has been told
  uint64_t bytes_added = 0;
};

SafetyNet::SafetyNet(const RunRequest& request, const Asker& asker) : request_{request}, asker_{asker} {}

SafetyNet::~SafetyNet() = default;

SafetyNet::Parts& SafetyNet::parts() {
  if (!parts_) parts_ = std::make_unique<Parts>(request_, asker_);
  return *parts_;
}

Status SafetyNet::before(const sandbox::FileCall& call, pid_t thread) {
  const Walls& walls = request_.context.situation.walls;
  const auto is_persons = [&](const std::string& path) {
    return is_within_any(path, request_.record.grant.write) ||
           (is_within_any(path, walls.write) && !walls.is_private(path));
  };
  if (!is_persons(call.path) && !is_persons(call.from)) return {};
  Status kept = parts().recorder.before(call, thread);
  if (kept) return {};
  if (!std::exchange(parts_->has_refused, true)) {
    const std::string& path = is_persons(call.path) ? call.path : call.from;
    const std::string reason =
        concat("refused to destroy ", printable(relative_to(path, walls.workspace)),
               ", since it cannot be kept for undo (", printable(kept.error().cause), ").");
    parts_->refusal =
        reason + asker_.offer({.category = "not-kept", .reason = reason, .needs = {.destroys_unkept = true}});
    // Nobody waits to be told at the end.
    if (request_.is_live || has_concluded_)
      sandbox::write_for(thread, STDERR_FILENO, concat("gatesh: ", std::exchange(parts_->refusal, {}), '\n'));
  }
  return Error{.code = EPERM};
}

std::chrono::steady_clock::time_point SafetyNet::next_look() const {
  const int wait = parts_ ? parts_->recorder.milliseconds_to_next_look() : -1;
  return wait < 0 ? std::chrono::steady_clock::time_point::max()
                  : std::chrono::steady_clock::now() + std::chrono::milliseconds{wait};
}

void SafetyNet::look_again() {
  if (parts_) parts_->recorder.look_again();
}

void SafetyNet::conclude(Progress& progress, AuditRecord& record) {
  has_concluded_ = true;
  if (!parts_) return;
  const auto show = [this](const std::string& path) {
    return std::string{relative_to(path, request_.context.places.workspace)};
  };
  const undo::Outcome outcome = parts_->recorder.finish();
  parts_->bytes_added += outcome.bytes_added;
  for (const undo::Step& loss : outcome.losses) {
    if (loss.destroys() && ++record.destroyed_count <= kMostPathsLogged)
      record.destroyed.push_back(show(loss.path));
    if (loss.kind == undo::Step::Kind::not_kept && record.not_kept.size() < kMostPathsLogged)
      add_once(record.not_kept, show(loss.path));
  }
  if (parts_->refusal.empty()) return;
  progress.notes.push_back(std::exchange(parts_->refusal, {}));
  parts_->has_refused = false;
  if (progress.wait_status == 0) progress.wait_status = W_EXITCODE(kExitBlocked, 0);
}

void SafetyNet::end_entry() {
  if (parts_) parts_->bytes_added += parts_->recorder.finish().bytes_added;
}

void SafetyNet::tidy_store() {
  if (!parts_ || parts_->bytes_added == 0) return;
  const undo::Store store = undo_store(request_.context);
  if (!store.is_due_for_sweep(std::exchange(parts_->bytes_added, 0))) return;
  store.sweep();
  // A workspace that is no longer used has no command to do this for it.
  const std::string workspace = request_.context.places.workspace_state();
  const std::string all{parent_path(workspace)};
  for (const std::string& name : list_folder(all).value_or({}))
    if (const undo::Store other{join_path(join_path(all, name), relative_to(store.folder, workspace)),
                                store.limits};
        other.is_due_for_sweep(0))
      other.sweep();
}

void SafetyNet::start_entry(const AuditRecord& next) {
  parts().bytes_added += parts().recorder.start_entry({next.id, next.command}).bytes_added;
  parts_->has_refused = false;
  tidy_store();
}

bool SafetyNet::has_made(const std::string& path) { return parts_ && parts_->recorder.has_made(path); }

}  // namespace gatesh

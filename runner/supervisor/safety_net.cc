#include "runner/supervisor/safety_net.h"

#include <sys/wait.h>

#include "base/exit_status.h"
#include "base/files.h"
#include "base/paths.h"
#include "runner/records/history/store.h"
#include "sandbox/kernel/descriptors.h"
#include "sandbox/undo/lost_and_found.h"
#include "sandbox/undo/recorder.h"

namespace gatesh {
namespace {

constexpr size_t kMostPathsLogged = 20;

undo::GitTest git_test(const Asker& asker) { return std::bind_front(&Asker::are_in_git, &asker); }

bool has_name(std::string_view text, std::string_view name) {
  const auto is_edge = [text](size_t at) {
    return at >= text.size() || has(std::string_view{" \t\n'\"`/;,()"}, text[at]);
  };
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1))
    if (const size_t end = at + name.size();
        is_edge(at - 1) && (is_edge(end) || (text[end] == '.' && is_edge(end + 1))))
      return true;
  return false;
}

// The command names the file or a folder above it, and the person has approved that, or named it too.
bool is_unwanted(std::string_view path, const RunRequest& request, const Asker& asker) {
  const Situation& situation = request.context.situation;
  for (; path != situation.walls.workspace && path != "/"; path = parent_path(path))
    if (has_name(asker.running().text, file_name(path)) &&
        (!request.ruling.id().empty() ||
         (!situation.intents.empty() && has_name(situation.intents.back(), file_name(path)))))
      return true;
  return false;
}

undo::Recording recording_for(const RunRequest& request, const Asker& asker) {
  const Context& context = request.context;
  const Walls& walls = context.situation.walls;
  undo::Scope scope{
      .roots = walls.write,
      .git_folder = context.places.git ? context.places.git->common : "",
      .git_has = git_test(asker),
      .holds_tracked =
          [&asker](const std::string& folder) {
            return asker.ask(query::IsTracked{folder, query::IsTracked::How::anything_within}).value_or(true);
          },
      .is_unwanted = [&](const std::string& path) { return is_unwanted(path, request, asker); },
      .may_lose_files = [&asker] { return asker.running().approval.destroys_unkept; },
      .is_guarded = guarded_paths(context)};
  for (const std::string& path : request.ruling.grant().write) add_once(scope.roots, path);
  return {undo_store(context), undo_heading(request.record.id, request.record.command, context),
          std::move(scope)};
}

// Empty if nothing of the person's was lost.
std::string loss_notice(const undo::Outcome& outcome, const std::string& workspace) {
  constexpr size_t kMostNamed = 3;
  Strings names;
  bool is_all_kept = true;
  for (const undo::Step& loss : outcome.losses) {
    if (!loss.is_lost) continue;
    is_all_kept &= loss.keeps();
    // The rest are only counted, and finding a file's home takes a search.
    names.push_back(names.size() < kMostNamed
                        ? printable(relative_to(undo::home_of(loss, outcome.losses), workspace))
                        : "");
  }
  if (names.empty()) return "";
  return concat("this command deleted or emptied ", first_few(names, kMostNamed),
                ": the person's, and not in git. ",
                is_all_kept ? concat("If that was not meant, `gatesh undo` brings ",
                                     names.size() == 1 ? "it" : "them", " back.")
                            : "Not all of that could be kept for undo; tell the person.");
}

}  // namespace

struct SafetyNet::Parts {
  Parts(const RunRequest& request, const Asker& asker) : recorder{recording_for(request, asker)} {}

  undo::Recorder recorder;
  bool has_refused = false;
  std::string refusal;  // the first, until it has been told
  uint64_t bytes_added = 0;
};

SafetyNet::SafetyNet(const RunRequest& request, const Asker& asker, LateTeller tell_late)
    : request_{request}, asker_{asker}, tell_late_{std::move(tell_late)} {}

SafetyNet::~SafetyNet() = default;

SafetyNet::Parts& SafetyNet::parts() {
  if (!parts_) parts_ = std::make_unique<Parts>(request_, asker_);
  return *parts_;
}

Status SafetyNet::before(const sandbox::FileCall& call, pid_t thread) {
  const Walls& walls = request_.context.situation.walls;
  const auto is_persons = [&](const std::string& path) {
    return is_within_any(path, request_.ruling.grant().write) ||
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
        reason +
        asker_.offer({.category = Category::not_kept, .reason = reason, .needs = {.destroys_unkept = true}});
    // Nobody waits to be told at the end.
    if (request_.is_live || has_concluded_)
      sandbox::write_for(thread, STDERR_FILENO, concat("gatesh: ", std::exchange(parts_->refusal, {}), '\n'));
  }
  return Error{.code = EPERM};
}

void SafetyNet::note_delivery(const std::string& path) { parts().recorder.note_arrival(path); }

std::optional<sandbox::CallResponse> SafetyNet::hand_out(const sandbox::FileCall& call) {
  if (call.action != sandbox::FileAction::write || !is_within(call.path, undo::kLostAndFound))
    return std::nullopt;
  const Context& context = request_.context;
  const undo::LostAndFound lost{undo_store(context), context.conversation, context.situation.walls};
  auto found = lost.open(call.path);
  if (!found) return sandbox::CallResponse::refuse(found.error().code != 0 ? found.error().code : EIO);
  if (found->version) parts().recorder.expect_back(found->home, found->version);
  return sandbox::CallResponse::opened(std::move(found->contents), true);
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
  if (std::string notice = loss_notice(outcome, request_.context.places.workspace); !notice.empty())
    progress.notes.push_back(std::move(notice));
  if (parts_->refusal.empty()) return;
  progress.notes.push_back(std::exchange(parts_->refusal, {}));
  parts_->has_refused = false;
  if (progress.wait_status == 0) progress.wait_status = W_EXITCODE(kExitBlocked, 0);
}

void SafetyNet::end_entry() {
  if (!parts_) return;
  const undo::Outcome outcome = parts_->recorder.finish();
  parts_->bytes_added += outcome.bytes_added;
  if (const std::string notice = loss_notice(outcome, request_.context.places.workspace);
      !notice.empty() && request_.is_live && !has_concluded_)
    tell_late_(notice);
}

void SafetyNet::tidy_store() {
  if (!parts_ || parts_->bytes_added == 0) return;
  const undo::Store store = undo_store(request_.context);
  if (!store.is_due_for_sweep(std::exchange(parts_->bytes_added, 0))) return;
  store.sweep(git_test(asker_));
  // A workspace that is no longer used has no command to do this for it.
  for (const std::string& folder : all_undo_folders(request_.context.places))
    if (const undo::Store other{folder, store.limits}; other.is_due_for_sweep(0)) other.sweep({});
}

void SafetyNet::start_entry(const AuditRecord& next) {
  parts().bytes_added +=
      parts().recorder.start_entry(undo_heading(next.id, next.command, request_.context)).bytes_added;
  parts_->has_refused = false;
  tidy_store();
}

bool SafetyNet::has_made(const std::string& path) { return parts_ && parts_->recorder.has_made(path); }

}  // namespace gatesh

#include "runner/supervisor/calls.h"

#include <sys/mman.h>
#include <sys/wait.h>

#include "base/exit_status.h"
#include "base/gate/zones.h"
#include "base/git_quirks.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "runner/records/history/store.h"
#include "runner/settings/neighbours.h"
#include "runner/settings/profile/survey.h"
#include "runner/supervisor/refusals.h"
#include "sandbox/egress/socket_broker.h"
#include "sandbox/guard/other_ids.h"
#include "sandbox/guard/shared_machine.h"
#include "sandbox/kernel/descriptors.h"
#include "sandbox/watch/exec_call.h"

namespace gatesh {
namespace {

using sandbox::CallResponse;
using sandbox::Refusal;

std::optional<CallResponse> drop_huskys_change(const sandbox::FileCall& call, const sandbox::Tracee& tracee,
                                               const Walls& walls) {
  constexpr std::string_view kWhy =
      "husky's files in .husky/_ are protected, and were left as they are. git still runs the hooks.";
  if (!quirks::is_husky_rewriting_stub(call.path, [&tracee] { return tracee.program(); }) ||
      !walls.is_protected(call.path))
    return std::nullopt;
  if (call.action == sandbox::FileAction::remove) return CallResponse::pretended(kWhy);
  if (call.action != sandbox::FileAction::write) return std::nullopt;
  UniqueFd discarded{::memfd_create("discarded", MFD_CLOEXEC)};
  return discarded ? CallResponse::pretended(kWhy, std::move(discarded), call.open_flags & O_CLOEXEC)
                   : CallResponse::refuse(errno);
}

}  // namespace

CallAnswerer::CallAnswerer(Supervisor& supervisor, const RunRequest& request, const sandbox::Job& job,
                           std::span<const UniqueFd> streams, CommandNetwork& network, Asker& asker,
                           MaskedOutput& output)
    : supervisor_{supervisor},
      request_{request},
      job_{job},
      network_{network},
      asker_{asker},
      output_{output},
      files_{job.view(), streams,
             concat(request.context.places.workspace_state(), "/set-aside/", request.record.id),
             [&asker](const std::string& path) {
               return asker.ask(query::IsTracked{path, query::IsTracked::How::unchanged}).value_or(false);
             }},
      links_{hard_links_in(request.context)},
      undo_{request, asker,
            [&job](const std::string& note) {
              sandbox::write_for(job.first_process(), STDERR_FILENO, concat("gatesh: ", note, '\n'));
            }},
      programs_{supervisor,
                request,
                job,
                asker_,
                streams,
                {.is_made_by_command = [this](const std::string& path) { return undo_.has_made(path); },
                 .grant = std::bind_front(&Granting::open, &granting_),
                 .begin_line = [this](const AuditRecord& line) { undo_.start_entry(line); },
                 .end_line = [this] { undo_.end_entry(); }}} {}

void CallAnswerer::answer(const sandbox::Notification& notification) {
  const CallResponse response = decide(notification);
  if (!response.pretence.empty()) add_once(pretences_, std::string{response.pretence});
  job_.listener().answer(notification, response);
}

CallResponse CallAnswerer::decide(const sandbox::Notification& notification) {
  const sandbox::Tracee tracee{job_.listener(), notification, job_.view().root.get(), has_changed_root_};
  if (notification.call == sandbox::WatchedCall::chroot) {
    has_changed_root_ = true;
    return CallResponse::proceed();
  }
  if (sandbox::is_exec_call(notification.call)) {
    auto [answer, grant, words, detour] = programs_.answer(notification, tracee);
    output_.add_secrets_of(grant);
    checkouts_.note_grant(grant);
    if (detour) add_once(pretences_, printable(detour->note));
    return answer.proceeds
               ? granting_.before_exec(grant, words, detour ? detour->variables : Environment{}, tracee)
               : std::move(answer);
  }
  if (notification.call == sandbox::WatchedCall::connect)
    if (auto answer = granting_.before_connect(notification, tracee)) return *std::move(answer);
  if (job_.view().tier->shares_machine() && egress::is_socket_call(notification.call))
    return network_.broker(notification, tracee, job_.view());
  if (notification.call == sandbox::WatchedCall::connect) return network_.connect(notification, tracee);
  if (notification.call == sandbox::WatchedCall::bind) return network_.access().bind(notification, tracee);
  if (notification.call == sandbox::WatchedCall::listen) return network_.listen(notification, tracee);
  if (auto answer = check_on_shared_machine(notification, tracee, job_.view(), supervisor_.sandbox->init()))
    return *std::move(answer);
  if (auto answer = sandbox::check_other_ids(notification, tracee)) return *std::move(answer);
  const auto call = sandbox::read_file_call(notification, tracee);
  if (!call) return CallResponse::refuse(call.error().code);
  if (auto answer = undo_.hand_out(*call)) return *std::move(answer);
  if (auto answer = checkouts_.answer(*call, tracee)) return *std::move(answer);
  if (auto answer = drop_huskys_change(*call, tracee, request_.context.situation.walls))
    return *std::move(answer);
  if (request_.context.config.limits.file_size && call->action == sandbox::FileAction::write)
    note_written(request_.context.situation.walls.outside_path(call->path));
  if (call->action != sandbox::FileAction::read && !has_outdated_survey_)
    has_outdated_survey_ = (!call->link_text.empty() || is_surveyed_name(file_name(call->path))) &&
                           request_.context.situation.walls.is_in_workspace(call->path);
  return granting_.after_guard(decide_on_file(*call, tracee), *call);
}

CallResponse CallAnswerer::decide_on_file(const sandbox::FileCall& call, const sandbox::Tracee& tracee) {
  bool is_shared = false;
  CallResponse answer = files_.check(call, tracee, [&](const sandbox::FileCall& change) {
    if (change.action == sandbox::FileAction::link) links_.note_link(change);
    is_shared = links_.reaches_other_names(change);
    return is_shared ? unshare(change, tracee.thread()) : undo_.before(change, tracee.thread());
  });
  // The copy has the new mode. The call may name the original, by a descriptor.
  const bool is_done = answer.proceeds && is_shared && call.action == sandbox::FileAction::change_mode;
  return is_done ? CallResponse::done() : std::move(answer);
}

// To undo, the copy is the command's own rewriting of the file.
Status CallAnswerer::unshare(const sandbox::FileCall& call, pid_t thread) {
  const sandbox::FileCall rewriting{
      .action = sandbox::FileAction::write, .path = call.path, .open_flags = O_WRONLY};
  TRY(undo_.before(rewriting, thread));
  const std::string path = printable(request_.context.situation.walls.shown(call.path));
  // Its other name may have been undo's own, after a removal that failed.
  const bool is_still_shared = links_.reaches_other_names(call);
  if (const Status broken = sandbox::break_hard_link(call); !broken) {
    failure_to_unshare_ = concat("refused a change to ", path,
                                 ", since it has other hard links and cannot be given a copy of its own (",
                                 printable(broken.error().cause), ").");
    return broken;
  }
  if (is_still_shared) unshared_.push_back(path);
  // Or undo could take the untouched copy for the call's result.
  return call.action == sandbox::FileAction::write ? undo_.before(call, thread) : Status{};
}

void CallAnswerer::note_written(std::string path) {
  constexpr size_t kMostWritten = 1024;
  if (written_.size() == kMostWritten) written_.pop_front();
  written_.push_back(std::move(path));
}

void CallAnswerer::check_afterwards() {
  has_jobs_ = job_.listener().has_callers();
  files_.check_afterwards(has_jobs_);
  if (!has_jobs_) checkouts_.conclude();
  const Context& context = request_.context;
  Strings made = files_.take_made();
  if (context.situation.walls.replaces_folders)
    for (const std::string& path : made) undo_.note_delivery(path);
  // A folder such as ~/Downloads is the person's, whoever made it.
  for (const std::string& path : Strings{made}) {
    if (!zones::is_place_for_new_neighbour(path + "/x", context.situation)) continue;
    std::erase(made, path);
    for (const std::string& name : list_folder(path).value_or({})) made.push_back(join_path(path, name));
  }
  // A worktree is opened as the repository's own.
  std::erase_if(made, [&context](const std::string& path) {
    return !zones::is_place_for_new_neighbour(path, context.situation) || read_file(path + "/.git");
  });
  std::ignore = remember_made_neighbours(context.places, made);
  if (std::exchange(has_outdated_survey_, false)) forget_survey(context.places);
}

void CallAnswerer::conclude(Progress& progress) {
  check_afterwards();
  std::ranges::move(std::exchange(pretences_, {}), std::back_inserter(progress.notes));
  if (const Strings paths = std::exchange(unshared_, {}); !paths.empty())
    progress.notes.push_back(
        concat(first_few(paths, 1),
               " had other hard links, and got a separate copy. The other names are unchanged."));
  if (!failure_to_unshare_.empty()) progress.notes.push_back(std::exchange(failure_to_unshare_, {}));
  for (const std::string& block : programs_.untold_blocks()) progress.notes.push_back(block);
  if (programs_.has_blocked() && !request_.is_live && progress.wait_status == 0)
    progress.wait_status = W_EXITCODE(kExitBlocked, 0);
  const bool has_failed = progress.wait_status != 0;
  std::ranges::move(granting_.conclude(has_failed), std::back_inserter(progress.notes));
  if (has_failed && !request_.is_live)
    for (const std::string& note :
         asker_.ask(query::UnseenWalls{request_.text, request_.ruling.grant()}).value_or({}))
      progress.notes.push_back(printable(mask_secrets(note, request_.context.secrets.values)));
  const Walls& walls = request_.context.situation.walls;
  Strings listed = supervisor_.sandbox->listings().listed_since(started_);
  // Another command was shown less, or the gate has opened all that a pattern matches.
  const bool has_pattern = request_.text.find_first_of("*?[") != std::string::npos;
  std::erase_if(listed, [&](const std::string& folder) {
    return std::ranges::any_of(job_.view().plan.mounts, [&](const sandbox::Mount& mount) {
      return mount.kind != sandbox::Mount::Kind::shut && is_within(mount.target, folder) &&
             (mount.target == folder || !mount.is_granted || has_pattern);
    });
  });
  if (!listed.empty()) progress.notes.push_back(describe_listings(listed, walls));
  const size_t notes_before = progress.notes.size();
  for (const Refusal& refusal : files_.refusals()) {
    // A command that succeeded has coped with the others.
    const bool is_grave = refusal.why == Refusal::Why::set_aside || refusal.why == Refusal::Why::undelivered;
    if (has_failed || is_grave || refusal.why == Refusal::Why::changed_meanwhile ||
        was_surely_meant(refusal, walls))
      progress.notes.push_back(describe_refusal(refusal, request_.context));
    if (is_grave && !has_failed) progress.wait_status = W_EXITCODE(kExitBlocked, 0);
  }
  if (progress.notes.size() > notes_before) progress.notes.back() += asker_.offer_paths(files_.refusals());
}

void CallAnswerer::conclude_background_jobs() {
  const bool had_jobs = has_jobs_;
  check_afterwards();
  // Otherwise whoever has written to its files since is somebody else.
  if (had_jobs) undo_.end_entry();
  (void)granting_.conclude(false);
}

}  // namespace gatesh

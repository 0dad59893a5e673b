#include "runner/supervisor/checkouts.h"

#include <sys/mman.h>

#include "base/paths.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/undo/dir_entry.h"

namespace gatesh {
namespace {

using sandbox::CallResponse;
using sandbox::FileAction;
using sandbox::FileCall;

constexpr size_t kLargestCheckedOut = 16 * kMebibyte;

}  // namespace

std::optional<CallResponse> Checkouts::answer(const FileCall& call, const sandbox::Tracee& tracee) {
  if (call.action == FileAction::read) return std::nullopt;
  for (const std::string* path : {&call.path, &call.from}) note_ref_change(*path);
  const bool makes_file = call.action == FileAction::write && call.open_flags & O_EXCL;
  const bool is_for_us =
      (makes_file || call.action == FileAction::remove || call.action == FileAction::make_folder) &&
      request_.context.situation.walls.is_editor_or_agent_file(call.removes_folder ? call.path + "/x"
                                                                                   : call.path) &&
      !is_within_any(call.path, request_.ruling.grant().write) && is_checking_out(tracee);
  if (pending_ && (pending_->thread == tracee.thread() || is_for_us)) {
    const Change change = *std::exchange(pending_, {});
    const bool is_replacement = is_for_us && makes_file && !change.draft && change.path == call.path;
    if (!is_replacement && !carry_out(change)) return guard_.refuse_protected(change.path, tracee);
  }
  return is_for_us ? std::optional{stand_in_for(call, tracee)} : std::nullopt;
}

void Checkouts::note_grant(const Grant& grant) const {
  const Places& places = request_.context.places;
  if (places.git &&
      (!grant.remotes.empty() || !std::ranges::all_of(grant.sign_ins, &Strings::empty, &SignIn::pushes)))
    CommitLedger{places.state, places.git->common}.note_push();
}

void Checkouts::note_ref_change(const std::string& path) {
  const auto& git = request_.context.places.git;
  const auto note = [&](const std::string& folder) {
    if (!is_within(path, folder) || claims_.contains(folder)) return;
    const std::string_view inner = relative_to(path, folder);
    if (is_within(inner, "refs") || inner.starts_with("packed-refs"))
      claims_[folder] = CommitLedger{request_.context.places.state, folder}.begin_changes();
  };
  if (git) note(git->common);
  for (const AddedRepository& added : request_.context.situation.walls.added_repositories)
    note(added.git.common);
}

// Not `git rm`, `git mv` or `git clean`, whose changes are the agent's choice.
bool Checkouts::is_checking_out(const sandbox::Tracee& tracee) const {
  const auto checks_out = [](std::string_view word) {
    return is_one_of(word, {"checkout", "switch", "restore", "merge", "pull", "rebase", "reset", "stash",
                            "cherry-pick", "revert", "bisect"});
  };
  return request_.context.places.git && guard_.is_trusted_git(tracee) &&
         std::ranges::any_of(split(read_file(tracee.proc_path("cmdline")).value_or(""), '\0'), checks_out);
}

CallResponse Checkouts::stand_in_for(const FileCall& call, const sandbox::Tracee& tracee) {
  const auto present = undo::look_at(call.path);
  if (call.action == FileAction::make_folder || call.removes_folder) {
    if (!call.removes_folder && !guard_.may_make_folder(call.path))
      return guard_.refuse_protected(call.path, tracee);
    // The top one is a mount point, which would take its guard along.
    if (parent_path(call.path) == request_.context.places.workspace) return CallResponse::refuse(EBUSY);
    FileCall own = call;
    own.mode = sandbox::mode_made_by(call, tracee) | S_IRWXU;
    const Status changed = change_entry(own, tracee.thread());
    return changed ? CallResponse::done() : CallResponse::refuse(changed.error().code);
  }
  if (present && !S_ISREG(present->st_mode)) return guard_.refuse_protected(call.path, tracee);
  if (call.action == FileAction::remove) {
    if (!present) return CallResponse::refuse(ENOENT);
    pending_ = {call.path, tracee.thread()};
    return CallResponse::done();
  }
  UniqueFd draft{::memfd_create("draft", MFD_CLOEXEC)};
  UniqueFd theirs{::fcntl(draft.get(), F_DUPFD_CLOEXEC, 0)};
  if (!theirs) return CallResponse::refuse(errno);
  pending_ = {call.path, tracee.thread(), std::move(draft), sandbox::mode_made_by(call, tracee)};
  return CallResponse::opened(std::move(theirs), call.open_flags & O_CLOEXEC);
}

Status Checkouts::carry_out(const Change& change) {
  const std::string name{relative_to(change.path, request_.context.places.workspace)};
  FileVersion before{name};
  FileVersion after{name};
  const auto present = undo::look_at(change.path);
  if (present) {
    TRY_ASSIGN(before.text, sandbox::read_within(AT_FDCWD, change.path));
  }
  if (change.draft) {
    TRY_ASSIGN(after.text, read_file(descriptor_path(change.draft.get()), kLargestCheckedOut));
  }
  const PersonsVersions persons{request_.context};
  TRY_ASSIGN(const bool changes_powers, asker_.ask(query::ChangesPowers{before, after}));
  // Every commit lacks a file that was never committed.
  if (changes_powers || !persons.include(after.text ? std::vector{after} : std::vector{before, after}))
    return Error{.cause = "it needs the person's word"};
  // So that it can come back, as out of a stash.
  if (present) persons.remember(before);
  if (!after.text) return change_entry({.action = FileAction::remove, .path = change.path}, change.thread);

  // A hook that can no longer be run is off, so a file keeps its mode.
  const std::string sibling = concat(parent_path(change.path), "/.gatesh-draft-", change.thread);
  Status done = change_entry({.action = FileAction::write,
                              .path = sibling,
                              .open_flags = O_WRONLY | O_CREAT | O_EXCL,
                              .mode = present ? present->st_mode & ACCESSPERMS : change.mode | S_IRUSR},
                             change.thread, *after.text);
  if (done)
    done = change_entry({.action = FileAction::rename, .path = change.path, .from = sibling}, change.thread);
  if (!done) std::ignore = change_entry({.action = FileAction::remove, .path = sibling}, change.thread);
  return done;
}

Status Checkouts::change_entry(const FileCall& call, pid_t thread, const std::string& text) {
  TRY_ASSIGN(const undo::DirEntry entry, undo::DirEntry::at(call.path));
  TRY(undo_.before(call, thread));
  const int folder = entry.folder.get();
  if (call.action == FileAction::remove)
    return checked(::unlinkat(folder, entry.name.c_str(), call.removes_folder ? AT_REMOVEDIR : 0), call.path);
  guard_.accept(call.path);
  if (call.action == FileAction::rename)
    return checked(::renameat(folder, std::string{file_name(call.from)}.c_str(), folder, entry.name.c_str()),
                   call.path);
  if (call.action == FileAction::make_folder)
    TRY(checked(::mkdirat(folder, entry.name.c_str(), 0700), call.path));
  TRY_ASSIGN(
      const UniqueFd made,
      open_file(entry.name, O_NOFOLLOW | (call.action == FileAction::write ? call.open_flags : O_DIRECTORY),
                0600, folder));
  TRY(write_all(made.get(), text));
  return checked(::fchmod(made.get(), call.mode), call.path);
}

void Checkouts::conclude() {
  pending_.reset();
  for (auto& [folder, claim] : std::exchange(claims_, {}))
    CommitLedger{request_.context.places.state, folder}.end_changes(std::move(claim));
}

}  // namespace gatesh

// What the recorder does before a call. What it does afterwards is in recorder_looks.cc.
#include "sandbox/undo/recorder.h"

#include <array>

#include "base/files.h"
#include "base/paths.h"

namespace gatesh::undo {
namespace {

using sandbox::FileAction;
using sandbox::FileCall;

bool is_running_git(pid_t thread) {
  return thread != 0 && file_name(read_link(concat("/proc/", thread, "/exe")).value_or("")) == "git";
}

bool is_needed_to_read_index(std::string_view path) {
  return path.ends_with("/.git") || path.ends_with("/.git/index") || path.ends_with("/.git/HEAD") ||
         path.ends_with("/.git/objects") || path.ends_with("/.git/refs");
}

// A failure of our own says nothing about what is at the path.
Status expect_no_shortage(const Result<Spot>& spot) {
  return !spot && has(std::array{EMFILE, ENFILE, ENOMEM}, spot.error().code) ? spot.error() : Status{};
}

}  // namespace

Recorder::Recorder(Recording recording)
    : recording_{std::move(recording)},
      writer_{recording_.store, recording_.heading},
      reach_{recording_.scope} {}

Status Recorder::before(const FileCall& call, pid_t thread) {
  if (call.action == FileAction::read) return {};
  thread_ = thread;
  settle_moves(thread);
  for (const std::string* path : {&call.path, &call.from}) detach_if_deleted(*path);
  if (call.action == FileAction::rename || call.action == FileAction::swap) return before_rename(call);
  if (!reach_.includes(call.path)) return {};
  // With no folder there, the call will fail by itself.
  const Result<Spot> spot = Spot::at(call.path);
  TRY(expect_no_shortage(spot));
  if (!spot) return {};

  if (call.action == FileAction::write) return before_write(*spot, call.open_flags);
  if (call.action == FileAction::remove) {
    if (!spot->info || spot->holds(S_IFDIR) != call.removes_folder) return {};
    if (is_needed_to_read_index(call.path)) reach_.stop_judging();
    return protect(*spot, Threat::removal);
  }
  if (spot->info) return {};
  Trace& made = note_making(*spot, call.action == FileAction::make_folder);
  const auto source = traces_.find(call.from);
  const bool is_new_file = source != traces_.end() && source->second.state == Trace::State::settled &&
                           !source->second.before && source->second.other_name.empty();
  if (call.action == FileAction::link && !call.from.empty() && !is_new_file &&
      !call.from.ends_with(" (deleted)")) {
    // A write through the new name would reach the old file.
    made.state = Trace::State::old;
    made.before = Stamp::of(look_at(call.from));
    made.other_name = call.from;
  }
  return {};
}

// A path descriptor does not count as open, and yet leads through /proc to a file that was kept by a link.
void Recorder::detach_if_deleted(std::string_view path) {
  constexpr std::string_view kDeleted = " (deleted)";
  if (!path.ends_with(kDeleted)) return;
  const auto known = traces_.find(path.substr(0, path.size() - kDeleted.size()));
  if (known != traces_.end() && known->second.loss) (void)writer_.detach(losses_[*known->second.loss].about);
}

Status Recorder::before_write(const Spot& spot, int flags) {
  if (!spot.info && flags & O_CREAT) note_making(spot);
  const bool can_change = (flags & O_ACCMODE) != O_RDONLY || flags & O_TRUNC;
  if (!spot.holds(S_IFREG) || !can_change || (flags & O_CREAT && flags & O_EXCL)) return {};
  const Threat threat = flags & O_TRUNC ? Threat::emptying : Threat::opening;
  if (const auto known = traces_.find(spot.path); known != traces_.end()) {
    const std::string first_name = std::exchange(known->second.other_name, {});
    if (!first_name.empty() && reach_.includes(first_name))
      if (const auto first = Spot::at(first_name); first && first->stamp() == spot.stamp())
        TRY(before_write(*first, flags));
  }
  return protect(spot, threat);
}

Status Recorder::before_rename(const FileCall& call) {
  const bool watches_source = reach_.includes(call.from);
  if (!watches_source && !reach_.includes(call.path)) return {};
  const Result<Spot> to = Spot::at(call.path);
  TRY(expect_no_shortage(to));
  // The sandbox's own folders are other mounts. The rename fails, unless the supervisor writes in place.
  if (!reach_.is_in_roots(call.from))
    return to && call.may_replace ? before_write(*to, O_WRONLY | O_TRUNC) : Status{};
  const Result<Spot> from = Spot::at(call.from);
  TRY(expect_no_shortage(from));
  if (!from || !from->info) return {};
  if (!reach_.is_in_roots(call.path))
    return from->holds(S_IFDIR) ? Status{} : protect(*from, Threat::removal);
  if (!to || to->stamp() == from->stamp()) return {};
  if (is_needed_to_read_index(call.from)) reach_.stop_judging();
  if (call.action == FileAction::swap)
    return to->info ? before_move(*from, *to, Step::Kind::swapped) : Status{};
  if (to->info && (!call.may_replace || to->holds(S_IFDIR) != from->holds(S_IFDIR))) return {};

  if (to->info && reach_.includes(call.path)) TRY(protect(*to, Threat::replacement));
  const auto known = traces_.find(call.from);
  const bool is_settled = known != traces_.end() && known->second.state == Trace::State::settled &&
                          (!known->second.left || *known->second.left == from->stamp());
  if (!is_settled || from->holds(S_IFDIR)) return before_move(*from, *to, Step::Kind::moved);

  // A draft of the command's own takes its place, as most programs save: no move needs taking back.
  TRY(protect(*from, Threat::replacement));
  if (!reach_.includes(call.path)) return {};
  Trace& result = to->info ? touch(*to) : note_making(*to);
  if (known->second.before) result.before = known->second.before;
  return {};
}

Status Recorder::before_move(const Spot& from, const Spot& to, Step::Kind kind) {
  note_folder(std::string{parent_path(from.path)});
  note_folder(std::string{parent_path(to.path)});
  Step step = Step::of(kind, from);
  step.detail = to.path;
  // Moving a folder of its own making loses nothing, but later steps depend on it.
  step.is_harmless = kind == Step::Kind::moved && (has_made(from.path) || !reach_.includes(from.path));
  const Result<uint64_t> number = writer_.write(step);
  // Even unrecorded, as on a full disk, a move destroys nothing.
  step.about = number ? *number : UINT64_MAX;
  if (number && step.is_harmless) writer_.note({.kind = Step::Kind::harmless, .about = *number});
  if (!step.is_harmless) reach_.insist_on(to.path);
  if (kind == Step::Kind::swapped) reach_.insist_on(from.path);
  moves_.push_back({thread_, losses_.size()});
  losses_.push_back(std::move(step));
  return {};
}

Recorder::Trace& Recorder::note_making(const Spot& spot, bool is_folder) {
  const auto parent = traces_.find(parent_path(spot.path));
  // A new folder is taken away whole.
  const bool is_in_new_folder = parent != traces_.end() && parent->second.is_made_folder;
  Trace& trace = touch(spot);
  if (!is_in_new_folder && (trace.state != Trace::State::settled || is_folder)) {
    note_folder(std::string{parent_path(spot.path)});
    writer_.note(Step::of(Step::Kind::made, spot));
  }
  trace.state = Trace::State::settled;
  trace.is_made_folder = is_folder;
  return trace;
}

void Recorder::note_folder(const std::string& path) {
  if (noted_folders_.contains(path) || !reach_.is_in_roots(path)) return;
  const auto known = traces_.find(path);
  if (known != traces_.end() && known->second.is_made_folder) return;
  noted_folders_.insert(path);
  if (const auto spot = Spot::at(path); spot && spot->holds(S_IFDIR))
    writer_.note(Step::of(Step::Kind::folder, *spot));
}

Status Recorder::protect(const Spot& spot, Threat threat) {
  if (const auto known = traces_.find(spot.path); known != traces_.end()) {
    Trace& trace = known->second;
    // Its removal has failed, so the file lives on, and the store must not follow its changes.
    if (trace.loss && writer_.shares_file(losses_[*trace.loss].about, spot))
      if (const Status detached = writer_.detach(losses_[*trace.loss].about); !detached)
        TRY(excuse_failure(spot, threat, detached.error()));
    if (trace.state == Trace::State::settled && trace.left && *trace.left != spot.stamp() &&
        !spot.holds(S_IFDIR) && spot.info->st_nlink == 1) {
      TRY(keep_others_edit(spot, threat));
      trace.before = spot.stamp();
    }
  }
  Trace& trace = touch(spot);
  // Also for a write in place, which is undone by a rename.
  note_folder(std::string{parent_path(spot.path)});
  if (spot.holds(S_IFDIR)) note_folder(spot.path);
  if (trace.state == Trace::State::settled ||
      (trace.state == Trace::State::unkept && threat == Threat::opening))
    return {};
  return keep(spot, threat, trace);
}

Status Recorder::keep(const Spot& spot, Threat threat, Trace& trace) {
  using enum EntryWriter::Means;
  // A socket or a device holds nothing.
  if (!spot.holds(S_IFREG) && !spot.holds(S_IFLNK) && !spot.holds(S_IFDIR) && !spot.holds(S_IFIFO)) return {};
  // A reader could reopen a linked file for writing, and so choose what undo puts back.
  const PathTest& is_guarded = recording_.scope.is_guarded;
  const auto means = threat == Threat::opening                                             ? copy_if_cheap
                     : threat == Threat::emptying || (is_guarded && is_guarded(spot.path)) ? copy
                                                                                           : link_if_safe;
  Step step = Step::of(threat == Threat::removal ? Step::Kind::removed : Step::Kind::rewritten, spot);
  const Result<uint64_t> number = writer_.keep(spot, step.kind, means);
  trace.before = spot.stamp();
  if (!number) {
    // Another call has just taken it, and kept it if it was this command's.
    if (!entry_info(spot.name, spot.folder.get())) return {};
    TRY(excuse_failure(spot, threat, number.error()));
    trace.state = Trace::State::unkept;
    return {};
  }
  step.about = *number;
  trace.state = Trace::State::settled;
  trace.loss = losses_.size();
  losses_.push_back(std::move(step));
  return {};
}

// In an entry of its own, so that this one still leads back to how the command found the file.
Status Recorder::keep_others_edit(const Spot& spot, Threat threat) {
  EntryWriter side{recording_.store, {next_id(), recording_.heading.command}};
  const Step step = Step::of(threat == Threat::removal ? Step::Kind::removed : Step::Kind::rewritten, spot);
  const Result<uint64_t> number =
      side.keep(spot, step.kind,
                threat == Threat::opening ? EntryWriter::Means::copy_if_cheap : EntryWriter::Means::copy);
  bytes_in_side_entries_ += side.close(static_cast<bool>(number));
  return number ? Status{} : excuse_failure(spot, threat, number.error());
}

Status Recorder::excuse_failure(const Spot& spot, Threat threat, const Error& failure) {
  const PathTest& may_be_lost = recording_.scope.may_be_lost;
  const bool holds_something = spot.holds(S_IFREG) && spot.stamp().size > 0;
  const std::string why =
      failure.code == EFBIG ? failure.cause : system_error("the store", failure.code).cause;
  if (threat != Threat::opening && holds_something && !(may_be_lost && may_be_lost(spot.path)))
    return Error{.cause = why, .code = failure.code};
  Step step = Step::of(Step::Kind::not_kept, spot);
  step.detail = why;
  // Listed in the audit log, but nothing is known to be lost.
  step.is_harmless = threat == Threat::opening;
  if (!step.is_harmless) writer_.note(step);
  losses_.push_back(std::move(step));
  return {};
}

Recorder::Trace& Recorder::touch(const Spot& spot) {
  auto& traced = *traces_.try_emplace(spot.path).first;
  Trace& trace = traced.second;
  trace.at_last_call = spot.stamp();
  trace.last_call = now();
  trace.left.reset();
  if (recording_.conversation && !contains(spot.path, "/.git/")) {
    // A thread can start another program, but not between two calls so close together.
    if (thread_ != writer_thread_ || trace.last_call - writer_seen_ > kMillisecond / 10)
      is_writer_git_ = is_running_git(thread_);
    writer_thread_ = thread_;
    writer_seen_ = trace.last_call;
    trace.is_by_git |= is_writer_git_;
  }
  watch(traced);
  return trace;
}

std::string Recorder::next_id() { return concat(recording_.heading.id, '.', ++parts_); }

bool Recorder::has_made(const std::string& path) {
  settle_moves(std::nullopt);
  const auto is_new = [](const Traces::value_type& traced) {
    const Trace& trace = traced.second;
    return trace.state == Trace::State::settled && (trace.is_made_folder || !trace.before);
  };
  // What is in a rebuildable folder is not followed, so the folder answers for it.
  std::string known = path;
  while (!traces_.contains(known) && reach_.is_in_roots(known) && !reach_.includes(known))
    known = std::string{parent_path(known)};
  const auto found = traces_.find(known);
  if (found == traces_.end() || !is_new(*found)) return false;
  const Trace& trace = found->second;
  if (!trace.is_made_folder) return !trace.left || *trace.left == Stamp::of(look_at(path));
  return std::all_of(traces_.lower_bound(path + '/'), traces_.lower_bound(path + static_cast<char>('/' + 1)),
                     [](const auto& inner) { return inner.second.state == Trace::State::settled; });
}

}  // namespace gatesh::undo

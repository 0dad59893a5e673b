// What the recorder does before a call. What it does afterwards is in recorder_looks.cc.
#include "sandbox/undo/recorder.h"

#include <array>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/undo/git_paths.h"
#include "sandbox/undo/ref_snapshot.h"

namespace gatesh::undo {
namespace {

using sandbox::FileAction;
using sandbox::FileCall;

// A failure of our own says nothing about what is at the path.
Status expect_no_shortage(const Result<DirEntry>& file) {
  return !file && has(std::array{EMFILE, ENFILE, ENOMEM}, file.error().code) ? file.error() : Status{};
}

}  // namespace

Recorder::Recorder(Recording recording)
    : recording_{std::move(recording)},
      writer_{recording_.store, recording_.heading, recording_.scope.git_folder},
      areas_{recording_.scope} {}

Status Recorder::before(const FileCall& call, pid_t thread) {
  if (call.action == FileAction::read) return {};
  thread_ = thread;
  settle_moves(thread);
  for (const std::string* path : {&call.from, &call.path}) {
    detach_if_deleted(*path);
    if (call.action != FileAction::change_mode && call.action != FileAction::make_folder &&
        !call.removes_folder)
      before_ref_change(*path);
  }
  if (call.action == FileAction::rename || call.action == FileAction::swap) return before_rename(call);
  if (!areas_.covers(call.path)) return {};
  // With no folder there, the call will fail by itself.
  const Result<DirEntry> file = DirEntry::at(call.path);
  TRY(expect_no_shortage(file));
  if (!file) return {};

  if (call.action == FileAction::write) return before_write(*file, call.open_flags);
  if (call.action == FileAction::overwrite)
    return traces_.contains(call.path) ? before_write(*file, O_WRONLY | O_TRUNC) : Status{};
  if (call.action == FileAction::change_mode) before_mode_change(*file, call.mode);
  if (call.action == FileAction::remove && file->info && file->holds(S_IFDIR) == call.removes_folder)
    return protect(*file, Threat::removal);
  if (file->info || call.action == FileAction::remove || call.action == FileAction::change_mode) return {};
  Trace& made = note_making(*file, call.action == FileAction::make_folder);
  const auto source = traces_.find(call.from);
  const bool is_new_file = source != traces_.end() && source->second.state == Trace::State::settled &&
                           !source->second.before && source->second.other_name.empty();
  if (call.action == FileAction::link && !call.from.empty() && !is_new_file &&
      !call.from.ends_with(" (deleted)")) {
    // A write through the new name would reach the old file.
    made.state = Trace::State::old;
    made.before = Stamp::of(look_at(call.from));
    made.other_name = call.from;
    has_history_ = true;
  }
  return {};
}

// A path descriptor does not count as open, and yet leads through /proc to a file that was kept by a link.
void Recorder::detach_if_deleted(std::string_view path) {
  constexpr std::string_view kDeleted = " (deleted)";
  if (!path.ends_with(kDeleted)) return;
  const auto known = traces_.find(path.substr(0, path.size() - kDeleted.size()));
  if (known != traces_.end() && known->second.loss) (void)writer_.detach(losses_[*known->second.loss]);
}

// Refs are spread over several files, which git rearranges as it likes. So their values are taken from all
// of them together, before and after.
void Recorder::before_ref_change(const std::string& path) {
  const auto git = GitPath::of(path, recording_.scope.git_folder);
  if (!git || git->role != GitPath::Role::refs || !areas_.covers(path)) return;
  const std::string folder{git->folder};
  // Any other is a remote, and a push is not to be taken back.
  if (!contains(folder + '/', "/.git/") && !is_within(folder, recording_.scope.git_folder)) return;
  auto change = ref_changes_.find(folder);
  if (change == ref_changes_.end()) {
    Step step{.kind = Step::Kind::refs_before, .path = folder, .time = now(), .area = Area::git};
    step.detail = take_ref_snapshot(recording_.store, folder).value_or("");
    if (step.detail.empty() || !writer_.write(step)) return;
    change = ref_changes_.try_emplace(folder, std::move(step)).first;
  }
  change->second.last_path = path;
  change->second.at_last_call = Stamp::of(look_at(path));
  change->second.last_call = now();
}

Status Recorder::before_write(const DirEntry& file, int flags) {
  if (!file.info && flags & O_CREAT) note_making(file);
  const bool can_change = (flags & O_ACCMODE) != O_RDONLY || flags & O_TRUNC;
  if (!file.holds(S_IFREG) || !can_change || (flags & O_CREAT && flags & O_EXCL)) return {};
  if (const auto known = traces_.find(file.path); known != traces_.end()) {
    const std::string first_name = std::exchange(known->second.other_name, {});
    if (!first_name.empty() && areas_.covers(first_name))
      if (const auto first = DirEntry::at(first_name); first && first->stamp() == file.stamp())
        TRY(before_write(*first, flags));
  }
  // Such a descriptor cannot be mapped, and each call that could make it overwrite is watched.
  const bool only_appends = (flags & (O_ACCMODE | O_APPEND)) == (O_WRONLY | O_APPEND);
  return protect(file, flags & O_TRUNC ? Threat::emptying
                       : only_appends  ? Threat::appending
                                       : Threat::opening);
}

void Recorder::before_mode_change(const DirEntry& file, mode_t mode) {
  if (!file.info || file.holds(S_IFLNK) || (file.info->st_mode & 07777) == (mode & 07777)) return;
  notice_others_change(file);
  if (const auto known = traces_.find(file.path); known != traces_.end() && known->second.last_call != 0) {
    const Trace& trace = touch(file);
    if (trace.is_made_folder || (trace.state == Trace::State::settled && !trace.before)) return;
  }
  Step step = Step::of(Step::Kind::mode, file, areas_.of(file.path, file.holds(S_IFDIR)));
  step.new_mode = (step.mode & S_IFMT) | (mode & 07777);
  has_history_ |= static_cast<bool>(writer_.write(step));
}

Status Recorder::before_rename(const FileCall& call) {
  if (!areas_.covers(call.from) && !areas_.covers(call.path)) return {};
  const Result<DirEntry> to = DirEntry::at(call.path);
  TRY(expect_no_shortage(to));
  // The sandbox's own folders are other mounts. The rename fails, unless the supervisor writes in place.
  if (!areas_.covers(call.from))
    return to && call.may_replace ? before_write(*to, O_WRONLY | O_TRUNC) : Status{};
  const Result<DirEntry> from = DirEntry::at(call.from);
  TRY(expect_no_shortage(from));
  if (!from || !from->info) return {};
  if (!areas_.covers(call.path)) return from->holds(S_IFDIR) ? Status{} : protect(*from, Threat::removal);
  if (!to || to->stamp() == from->stamp()) return {};
  if (call.action == FileAction::swap)
    return to->info ? before_move(*from, *to, Step::Kind::swapped) : Status{};
  if (to->info && (!call.may_replace || to->holds(S_IFDIR) != from->holds(S_IFDIR))) return {};

  if (to->info) TRY(protect(*to, Threat::replacement));
  notice_others_change(*from);
  const auto known = traces_.find(call.from);
  if (known == traces_.end() || known->second.state != Trace::State::settled || from->holds(S_IFDIR))
    return before_move(*from, *to, Step::Kind::moved);

  // A draft of the command's own takes its place, as most programs save: no move needs taking back.
  TRY(protect(*from, Threat::replacement));
  Trace& result = to->info ? touch(*to) : note_making(*to);
  if (known->second.before) result.before = known->second.before;
  return {};
}

Status Recorder::before_move(const DirEntry& from, const DirEntry& to, Step::Kind kind) {
  note_folder(std::string{parent_path(from.path)});
  note_folder(std::string{parent_path(to.path)});
  Step step = Step::of(kind, from, areas_.of(from.path, from.holds(S_IFDIR)));
  step.detail = to.path;
  // Moving a folder of its own making loses nothing, but later steps depend on it.
  step.is_harmless = kind == Step::Kind::moved && has_made(from.path);
  // Even unrecorded, as on a full disk, a move destroys nothing.
  if (!writer_.write(step))
    step.about = UINT64_MAX;
  else if (step.is_harmless)
    writer_.note({.kind = Step::Kind::harmless, .about = step.about});
  if (!step.is_harmless && step.area == Area::working) areas_.insist_on(to.path);
  if (kind == Step::Kind::swapped) areas_.insist_on(from.path);
  moves_.push_back({thread_, losses_.size()});
  losses_.push_back(std::move(step));
  return {};
}

Recorder::Trace& Recorder::note_making(const DirEntry& file, bool is_folder) {
  Trace& trace = touch(file);
  note_folder(std::string{parent_path(file.path)});
  if (is_folder) trace.area = areas_.of(file.path, true);
  writer_.note(Step::of(Step::Kind::made, file, trace.area));
  // Even `git status` makes a lock, which is no reason to start an entry.
  if (trace.area != Area::git || !file.path.ends_with(".lock")) (void)writer_.flush();
  trace.state = Trace::State::settled;
  trace.is_made_folder = is_folder;
  return trace;
}

void Recorder::note_arrival(const std::string& path) {
  auto file = areas_.covers(path) ? DirEntry::at(path) : Error{};
  if (!file || !file->info) return;
  const bool is_folder = file->holds(S_IFDIR);
  file->info.reset();
  thread_ = 0;
  note_making(*file, is_folder);
  for (const std::string& name : is_folder ? list_folder(path).value_or({}) : Strings{})
    note_arrival(join_path(path, name));
}

void Recorder::note_folder(const std::string& path) {
  if (noted_folders_.contains(path) || !areas_.covers(path)) return;
  const auto known = traces_.find(path);
  if (known != traces_.end() && known->second.is_made_folder) return;
  noted_folders_.insert(path);
  if (const auto folder = DirEntry::at(path); folder && folder->holds(S_IFDIR))
    writer_.note(Step::of(Step::Kind::folder, *folder, areas_.of(path, true)));
}

// If somebody has changed the file since the command's last call on it, their version is an old one too.
void Recorder::notice_others_change(const DirEntry& file) {
  const auto known = traces_.find(file.path);
  if (known == traces_.end() || file.holds(S_IFDIR) || file.info->st_nlink > 1) return;
  Trace& trace = known->second;
  if (!trace.left || *trace.left == file.stamp()) return;
  note_result(file.path, trace);
  trace = {.is_watched = trace.is_watched};
}

Status Recorder::protect(const DirEntry& file, Threat threat) {
  // Its removal has failed, so the file lives on, and the store must not follow its changes.
  if (const auto known = traces_.find(file.path); known != traces_.end() && known->second.loss)
    if (const Step& loss = losses_[*known->second.loss]; writer_.shares_file(loss, file))
      if (const Status detached = writer_.detach(loss); !detached)
        TRY(excuse_failure(file, loss.area, detached.error()));
  notice_others_change(file);
  Trace& trace = touch(file);
  // Also for a write in place, which is undone by a rename.
  note_folder(std::string{parent_path(file.path)});
  if (file.holds(S_IFDIR)) note_folder(file.path);
  const bool is_done = trace.state == Trace::State::settled || trace.state == Trace::State::unkept ||
                       (trace.state == Trace::State::appended && threat == Threat::appending);
  // A socket or a device holds nothing.
  const bool is_keepable =
      file.holds(S_IFREG) || file.holds(S_IFLNK) || file.holds(S_IFDIR) || file.holds(S_IFIFO);
  // The journal gets no line to say that the command was still at work.
  if (is_done) writer_.extend_horizon(trace.last_call + kTimeToWrite);
  return is_done || !is_keepable ? Status{} : keep(file, threat, trace);
}

Status Recorder::keep(const DirEntry& file, Threat threat, Trace& trace) {
  const bool is_in_place = threat < Threat::removal;
  Step step =
      Step::of(threat == Threat::removal ? Step::Kind::removed : Step::Kind::rewritten, file, trace.area);
  if (is_in_place) step.detail = Step::kInPlace;
  // Whether or not it can be kept, it is not of the command's making.
  if (trace.state != Trace::State::appended) trace.before = file.stamp();
  Trace::State state = Trace::State::settled;
  Status kept;
  if (threat == Threat::appending && step.names == 1 &&
      (step.stamp.size >= kLargeFile || step.area == Area::git)) {
    step.kind = Step::Kind::appended;
    step.checksum = checksum_of_end(file.open(O_RDONLY).value_or({}).get(), step.stamp.size).value_or(0);
    state = Trace::State::appended;
    // Even unrecorded, an append destroys nothing.
    if (!writer_.write(step)) return {};
  } else {
    // A reader could reopen a linked file for writing, and so choose what undo puts back.
    const PathTest& is_guarded = recording_.scope.is_guarded;
    const bool copies = is_in_place || (is_guarded && is_guarded(file.path));
    kept = writer_.keep(file, step, copies ? EntryWriter::Means::copy : EntryWriter::Means::link_if_safe);
  }
  if (!kept) {
    // Another call has just taken it, and kept it if it was this command's.
    if (!entry_info(file.name, file.folder.get()) || threat == Threat::appending) return {};
    if (trace.area == Area::rebuildable && areas_.reconsider(file.path)) {
      trace.area = Area::working;
      return keep(file, threat, trace);
    }
    TRY(excuse_failure(file, trace.area, kept.error()));
    state = Trace::State::unkept;
    step = Step::of(Step::Kind::not_kept, file, trace.area);
    step.detail =
        kept.error().code == EFBIG ? kept.error().cause : system_error("the store", kept.error().code).cause;
    if (!writer_.write(step)) step.about = UINT64_MAX;
  }
  trace.state = state;
  trace.loss = losses_.size();
  losses_.push_back(std::move(step));
  return {};
}

// Only the person's only copy is worth stopping a command for.
Status Recorder::excuse_failure(const DirEntry& file, Area area, const Error& failure) {
  const Scope& scope = recording_.scope;
  if (!file.holds(S_IFREG) || file.stamp().size == 0 || area == Area::rebuildable ||
      (scope.may_lose_files && scope.may_lose_files()) || is_conversations(file.stamp()) ||
      (scope.git_has &&
       scope.git_has({{file.path, file.path, file.stamp().size, file.stamp().modified}}).at(0)))
    return {};
  return Error{.cause = failure.code == EFBIG ? failure.cause : system_error("the store", failure.code).cause,
               .code = failure.code};
}

const AuthorshipLog& Recorder::authorship() {
  if (!authorship_) authorship_.emplace(recording_.store, recording_.heading.conversation);
  return *authorship_;
}

bool Recorder::is_conversations(const Stamp& version) {
  return !recording_.heading.is_undo && authorship().made(version);
}

Recorder::Writer Recorder::writer_in(pid_t thread) {
  if (thread == 0 || file_name(read_link(concat("/proc/", thread, "/exe")).value_or("")) != "git")
    return Writer::other;
  const std::string words = read_file(concat("/proc/", thread, "/cmdline")).value_or("");
  const auto discards = [](std::string_view word) {
    return is_one_of(word, {"reset", "restore", "checkout", "--discard-changes"});
  };
  return std::ranges::any_of(split(words, '\0'), discards) ? Writer::git_discarding : Writer::git;
}

Recorder::Trace& Recorder::touch(const DirEntry& file) {
  auto& traced = *traces_.try_emplace(file.path).first;
  Trace& trace = traced.second;
  trace.area = areas_.of(file.path, file.holds(S_IFDIR));
  trace.at_last_call = file.stamp();
  trace.last_call = now();
  trace.left.reset();
  if (trace.area == Area::working) {
    // A thread can start another program, but not between two calls so close together.
    if (thread_ != writer_thread_ || trace.last_call - writer_seen_ > kMillisecond / 10)
      writer_program_ = writer_in(thread_);
    writer_thread_ = thread_;
    writer_seen_ = trace.last_call;
    trace.is_by_git |= writer_program_ != Writer::other;
    trace.last_writer = writer_program_;
  }
  // An install makes files by the ten thousand, and one look at the end will do for those.
  if (trace.area != Area::rebuildable) watch(traced);
  return trace;
}

void Recorder::expect_back(const std::string& path, const Stamp& version) { brought_back_[path] = version; }

bool Recorder::has_made(const std::string& path) {
  settle_moves(std::nullopt);
  const auto found = traces_.find(path);
  if (found == traces_.end() || brought_back_.contains(path)) return false;
  const Trace& trace = found->second;
  if (trace.state != Trace::State::settled || (trace.before && !trace.is_made_folder)) return false;
  if (!trace.is_made_folder) return !trace.left || *trace.left == Stamp::of(look_at(path));
  return std::all_of(traces_.lower_bound(path + '/'), traces_.lower_bound(path + static_cast<char>('/' + 1)),
                     [](const auto& inner) { return inner.second.state == Trace::State::settled; });
}

}  // namespace gatesh::undo

// What the recorder does after a call: finds out what came of it, and at last ends the entry.
#include <array>
#include <csignal>
#include <numeric>
#include <set>
#include <utility>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/undo/git_paths.h"
#include "sandbox/undo/recorder.h"
#include "sandbox/undo/ref_snapshot.h"

namespace gatesh::undo {
namespace {

constexpr int64_t kShortestPause = 20 * kMillisecond;
// A call that has had no effect by then has failed, or changes nothing.
constexpr int64_t kLongestPause = kSecond;
// Nobody else edits a new file in a new folder sooner, and many are gone by then.
constexpr int64_t kPauseForNewcomers = 300 * kMillisecond;
// More would push the conversation's real work out of its authorship log.
constexpr size_t kMostRebuildableRevisions = 2000;

// Takes out the entries at and under `from`, and renames them to lie under `to`.
template <typename Map>
Map take_subtree(Map& map, const std::string& from, const std::string& to) {
  Map taken;
  const auto take = [&](auto place) {
    auto node = map.extract(place);
    node.key().replace(0, from.size(), to);
    taken.insert(std::move(node));
  };
  if (const auto own = map.find(from); own != map.end()) take(own);
  for (auto next = map.lower_bound(from + '/'); next != map.end() && is_within(next->first, from);)
    take(next++);
  return taken;
}

// Programs make and remove these for their own ends.
bool is_transient(std::string_view path) {
  return std::ranges::any_of(std::array{".lock", ".pid", ".swp", "/.git"},
                             [path](const char* ending) { return path.ends_with(ending); });
}

}  // namespace

void Recorder::settle_moves(std::optional<pid_t> returned) {
  std::erase_if(moves_, [&](const Move& move) {
    // Before looking, since it could run and end in between.
    const bool is_over = move.thread == returned || move.thread == 0 || ::kill(move.thread, 0) != 0;
    Step& step = losses_[move.loss];
    if (Stamp::of(look_at(step.detail)).inode == step.stamp.inode) {
      follow_move(step);
      return true;
    }
    if (!is_over) return false;
    if (step.about != UINT64_MAX) writer_.cancel(step);
    step.kind = Step::Kind::cancelled;
    return true;
  });
}

void Recorder::follow_move(const Step& move) {
  Traces arrived = take_subtree(traces_, move.path, move.detail);
  Traces displaced = take_subtree(traces_, move.detail, move.path);
  arrived.try_emplace(move.detail);
  if (move.kind == Step::Kind::swapped) {
    displaced.try_emplace(move.path);
    arrived.merge(displaced);
  } else if (S_ISREG(move.mode)) {
    // What is written in its place, as by `sed -i.bak`, most likely holds the same person's work.
    arrived.try_emplace(move.path, Trace{.state = Trace::State::settled, .before = move.stamp});
  }
  for (auto& traced : arrived) {
    // Its result will name the new path, and so must come after the move.
    traced.second.left_at = std::max(traced.second.left_at, move.time + 1);
    if (std::exchange(traced.second.is_watched, false)) watch(traced);
  }
  traces_.merge(arrived);
  if (S_ISDIR(move.mode) || move.kind == Step::Kind::swapped) noted_folders_.clear();
}

// As soon as it can be, so that what the person commits while the command runs on is not taken for its work.
void Recorder::settle_refs(bool is_last) {
  std::erase_if(ref_changes_, [&](const auto& named) {
    const auto& [folder, change] = named;
    const int64_t age = now() - change.last_call;
    if (!is_last && age < kLongestPause &&
        (age < kShortestPause / 2 || Stamp::of(look_at(change.last_path)) == change.at_last_call))
      return false;
    Step after{
        .kind = Step::Kind::refs_after, .path = folder, .time = change.before.time + 1, .area = Area::git};
    after.detail = take_ref_snapshot(recording_.store, folder).value_or("");
    if (after.detail == change.before.detail)
      writer_.cancel(change.before);
    else if (!after.detail.empty())
      has_history_ |= static_cast<bool>(writer_.write(after));
    return true;
  });
}

void Recorder::watch(Traces::value_type& traced) {
  if ((watched_.empty() && newcomers_.empty()) || pause_ > kShortestPause) {
    pause_ = kShortestPause;
    next_look_ = now() + pause_;
  }
  if (std::exchange(traced.second.is_watched, true)) return;
  const auto folder = traced.second.at_last_call ? traces_.end() : traces_.find(parent_path(traced.first));
  if (folder != traces_.end() && folder->second.is_made_folder)
    newcomers_.emplace_back(traced.first, traced.second.last_call);
  else
    watched_.push_back(traced.first);
}

int Recorder::milliseconds_to_next_look() const {
  if (watched_.empty() && newcomers_.empty() && ref_changes_.empty()) return -1;
  const int64_t wait = next_look_ - now();
  // The clock may have been set back.
  return wait <= 0 || wait > kLongestPause ? 0 : static_cast<int>(wait / kMillisecond + 1);
}

void Recorder::look_again() {
  if (milliseconds_to_next_look() != 0) return;
  settle_moves(std::nullopt);
  settle_refs(false);
  for (; !newcomers_.empty() && now() - newcomers_.front().second > kPauseForNewcomers;
       newcomers_.pop_front())
    watched_.push_back(std::move(newcomers_.front().first));
  int64_t horizon = newcomers_.empty() ? 0 : now();
  pause_ = std::clamp(pause_ * 2, kShortestPause, kLongestPause);
  std::erase_if(watched_, [&](const std::string& path) {
    const auto found = traces_.find(path);
    if (found == traces_.end() || !found->second.is_watched) return true;
    Trace& trace = found->second;
    const auto is_moving = [&](const Move& move) { return is_within(path, losses_[move.loss].path); };
    const bool is_known = std::ranges::none_of(moves_, is_moving) && look(path, trace, false);
    if (is_known || trace.is_open) horizon = std::max(horizon, now() + (trace.is_open ? pause_ : 0));
    if (!is_known) return false;
    trace.is_watched = false;
    if (trace.left && !*trace.left && !trace.before) {
      note_result(path, trace);
      traces_.erase(found);
    }
    return true;
  });
  if (horizon != 0) writer_.extend_horizon(horizon + kTimeToWrite);
  next_look_ = now() + pause_;
}

bool Recorder::look(const std::string& path, Trace& trace, bool is_last) {
  const int64_t time = now();
  const int64_t age = time - trace.last_call;
  if (!is_last && age < kShortestPause / 2) return false;
  const auto file = DirEntry::at(path);
  // Its folder has been shut, so nothing can be known.
  if (file ? !file->info && errno == EACCES : file.error().code == EACCES) return true;
  const Stamp stamp = file ? file->stamp() : Stamp{};
  const bool is_file = file && file->holds(S_IFREG);
  const auto contents = is_file && trace.area != Area::rebuildable ? file->open(O_RDONLY) : Error{};
  // A new file is there a moment before it counts as open.
  const bool may_be_pending = stamp == trace.at_last_call || (is_file && stamp.size == 0);
  if (!is_last && may_be_pending && age < kLongestPause) return false;
  trace.is_open = contents && writers_of(contents->get()) == Writers::some;
  if (!is_last && contents) {
    if (trace.is_open || Stamp::of(entry_info("", contents->get())) != stamp) return false;
    if (trace.loss && writer_.shares_file(losses_[*trace.loss], *file))
      (void)writer_.detach(losses_[*trace.loss]);
  }
  trace.left = stamp;
  trace.left_mode = stamp ? file->info->st_mode : 0;
  trace.left_at = time;
  // git and editors write the same bytes anew, which is no change.
  const bool is_summed = contents && trace.area == Area::working && stamp.size < kLargeFile;
  trace.left_checksum = is_summed ? checksum_of(contents->get()).value_or(0) : 0;
  return true;
}

void Recorder::note_result(const std::string& path, const Trace& trace) {
  Step step{
      .kind = Step::Kind::result,
      .path = path,
      .detail =
          std::string{*trace.left != trace.before && !brought_back_.contains(path) ? Step::kWritten : ""},
      .time = trace.left_at,
      .stamp = *trace.left,
      .mode = trace.left_mode,
      .area = trace.area,
      .checksum = trace.left_checksum};
  // Even `git status` rewrites the index, so only its contents can tell what somebody has staged since.
  const auto git = trace.area == Area::git ? GitPath::of(path, recording_.scope.git_folder) : std::nullopt;
  if (git && git->role == GitPath::Role::index && *trace.left != trace.before)
    if (const auto index = DirEntry::at(path); index && index->info && index->stamp() == step.stamp) {
      Step with_contents = step;
      if (writer_.keep(*index, with_contents, EntryWriter::Means::copy)) return;
    }
  writer_.note(step);
}

// Opening a file, or failing to remove it, destroys nothing.
void Recorder::judge_loss(const DirEntry& file, Step& loss) {
  if (!file.holds(loss.mode & S_IFMT)) return;
  bool is_untouched = file.stamp() == loss.stamp;
  const Trace& trace = traces_.at(file.path);
  if (file.holds(S_IFDIR)) {
    // Its inode number may have been given to a new folder.
    is_untouched = file.info->st_ino == loss.stamp.inode && !trace.is_made_folder;
    if (!is_untouched) return;
  } else if (!file.holds(S_IFREG)) {
    // In one tick of the clock, another symlink can get the same stamp.
    if (!is_untouched || read_link(file.name, file.folder.get()).value_or("") != loss.detail) return;
  } else if (writer_.shares_file(loss, file)) {
    is_untouched = true;
  } else if (trace.is_open || file.stamp().size != loss.stamp.size || file.info->st_mode != loss.mode) {
    return;  // a background job may write to it yet
  } else if (!is_untouched || nanoseconds_of(file.info->st_ctim) > loss.time - kShortestPause) {
    // Its times cannot tell.
    if (loss.has_contents() && !(is_untouched && loss.kind == Step::Kind::appended)) {
      const bool is_worth_reading = loss.keeps() && (is_untouched || loss.stamp.size < kLargeFile);
      const auto contents = is_worth_reading ? file.open(O_RDONLY) : Error{};
      const auto kept = contents ? open_kept(writer_.contents_path(loss)) : Error{};
      if (!kept || !have_same_contents(contents->get(), kept->get())) return;
    }
  }
  // What was written to a database's -wal reaches it when it is next opened, perhaps by no command.
  if (const auto log = traces_.find(file.path + "-wal"); log != traces_.end())
    if (const Stamp left = Stamp::of(look_at(log->first)); left.size > 0 && left != log->second.before)
      return;
  if (is_untouched && loss.path == file.path) {
    if (loss.about != UINT64_MAX) writer_.cancel(loss);
    loss.kind = Step::Kind::cancelled;
    return;
  }
  if (writer_.shares_file(loss, file)) (void)writer_.detach(loss);
  writer_.note({.kind = Step::Kind::harmless, .about = loss.about});
  loss.is_harmless = true;
}

// A version is not the person's alone if git has it, or has one from which the conversation made it.
std::vector<bool> Recorder::is_saved_in_git(std::vector<OldVersion> versions,
                                            const std::vector<Step*>& losses) {
  constexpr size_t kMostEarlierVersions = 8;
  std::vector<bool> is_saved(losses.size());
  if (losses.empty() || !recording_.scope.git_has) return is_saved;
  std::vector<size_t> owners(losses.size());
  std::iota(owners.begin(), owners.end(), 0);
  for (size_t at = 0; at < losses.size(); ++at) {
    Strings earlier = authorship().earlier_versions_of(losses[at]->stamp, versions[at].copy);
    if (earlier.size() > kMostEarlierVersions)
      earlier.erase(earlier.begin() + kMostEarlierVersions - 1, earlier.end() - 1);
    for (std::string& copy : earlier) {
      versions.push_back({versions[at].path, std::move(copy)});
      owners.push_back(at);
    }
  }
  const std::vector<bool> in_git = recording_.scope.git_has(versions);
  for (size_t at = 0; at < owners.size(); ++at)
    if (in_git.at(at)) is_saved[owners[at]] = true;
  return is_saved;
}

// Those of the person's that are gone or empty, or whose edits git has discarded, unless the command has put
// them somewhere else, or git has them.
void Recorder::mark_lost_files() {
  std::set<Stamp> carried_on;
  std::set<Stamp> discarded;
  std::set<std::pair<uint64_t, Checksum>> written;
  for (const auto& [path, trace] : traces_) {
    if (!trace.left || trace.left->size == 0) continue;
    (trace.last_writer == Writer::git_discarding ? discarded : carried_on).insert(trace.before);
    written.emplace(trace.left->size, trace.left_checksum);
  }
  const auto is_journal = [this](const std::string& path) {
    const std::string database{database_of(path)};
    return database != path && (traces_.contains(database) || look_at(database));
  };
  const Scope& scope = recording_.scope;
  // A linked worktree that has gone cannot be asked, but the workspace has its branch.
  Strings worktrees;
  for (const Step& loss : losses_)
    if (loss.kind == Step::Kind::removed && S_ISREG(loss.mode) && file_name(loss.path) == ".git")
      worktrees.emplace_back(parent_path(loss.path));
  const auto path_in_git = [&](const std::string& path) {
    for (const std::string& top : worktrees)
      if (is_within(path, top)) return join_path(recording_.heading.workspace, relative_to(path, top));
    return path;
  };
  std::vector<Step*> gone;
  std::vector<OldVersion> versions;
  for (Step& loss : losses_) {
    const bool is_kept = loss.keeps();
    if ((!is_kept && loss.kind != Step::Kind::not_kept) || loss.area != Area::working ||
        !loss.has_contents() || (loss.names > 1 && loss.detail != Step::kInPlace) ||
        carried_on.contains(loss.stamp) ||
        written.contains({loss.stamp.size, loss.stamp.size < kLargeFile ? loss.checksum : 0}) ||
        is_transient(loss.path) || is_journal(loss.path) || is_conversations(loss.stamp) ||
        (scope.is_unwanted && scope.is_unwanted(loss.path)))
      continue;
    gone.push_back(&loss);
    versions.push_back({path_in_git(loss.path), is_kept ? writer_.contents_path(loss) : "", loss.stamp.size,
                        loss.stamp.modified});
  }
  const std::vector<bool> is_saved = is_saved_in_git(std::move(versions), gone);
  for (size_t at = 0; at < gone.size(); ++at) {
    if (is_saved[at]) continue;
    writer_.note({.kind = Step::Kind::lost, .about = gone[at]->about});
    // The agent is told only of what it can bring back. The report has the rest too.
    gone[at]->is_lost = !discarded.contains(gone[at]->stamp);
  }
}

std::vector<Revision> Recorder::revisions() {
  const auto is_rebuildable = [](const auto& traced) { return traced.second.area == Area::rebuildable; };
  const bool is_install =
      std::cmp_greater(std::ranges::count_if(traces_, is_rebuildable), kMostRebuildableRevisions);
  std::vector<const Trace*> changed;
  bool has_new_files = false;
  std::vector<Stamp> removed;
  for (const auto& [path, trace] : traces_) {
    if (!trace.left || *trace.left == trace.before || trace.is_made_folder || trace.area == Area::git ||
        brought_back_.contains(path) || (is_install && trace.area == Area::rebuildable))
      continue;
    if (*trace.left || trace.is_by_git) changed.push_back(&trace);
    if (!*trace.left && trace.loss && trace.area == Area::working && losses_[*trace.loss].has_contents())
      removed.push_back(trace.before);
    has_new_files |= !trace.before && *trace.left;
  }

  // `gzip notes.txt` makes a file too, but the work in it is still somebody else's.
  const bool may_hold_others_work = has_new_files && !std::ranges::all_of(removed, [this](const Stamp& one) {
                                      return is_conversations(one);
                                    });
  std::map<Stamp, uint64_t> kept;
  for (const Step& loss : losses_)
    if (loss.keeps() && loss.area == Area::working) kept.emplace(loss.stamp, loss.about);
  std::vector<Revision> revisions;
  for (const auto& [path, version] : brought_back_)
    if (const Stamp present = Stamp::of(look_at(path));
        present.modified == version.modified && present != version)
      revisions.push_back({version, present});
  for (const Trace* trace : changed) {
    if (!trace->before && (may_hold_others_work || !*trace->left)) continue;
    Revision& revision = revisions.emplace_back(Revision{trace->before, *trace->left});
    revision.is_by_git = trace->is_by_git;
    if (const auto found = kept.find(trace->before); found != kept.end()) {
      revision.entry = writer_.heading().id;
      revision.step = found->second;
    }
  }
  return revisions;
}

Outcome Recorder::finish() {
  if (traces_.empty() && losses_.empty() && ref_changes_.empty() && !has_history_ && !writer_.is_open())
    return {};
  while (!moves_.empty()) settle_moves(moves_.front().thread);
  settle_refs(true);
  Traces still_open;
  for (auto& [path, trace] : traces_) {
    if (!trace.left && trace.last_call != 0) look(path, trace, true);
    if (!trace.left) continue;
    if (trace.is_open) still_open[path] = {.area = trace.area, .before = *trace.left, .last_call = now()};
    if (trace.loss && *trace.left)
      if (const auto file = DirEntry::at(path)) judge_loss(*file, losses_[*trace.loss]);
    has_history_ |= *trace.left != trace.before;
  }
  has_history_ |=
      std::ranges::any_of(losses_, [](const Step& one) { return one.kind != Step::Kind::cancelled; });
  // What a job writes through a descriptor that it has kept, as a server does, is the command's work too.
  for (Step& step : std::exchange(left_open_, {}))
    if (Stamp::of(look_at(step.path)) != step.stamp && writer_.write(step))
      writer_.note({.kind = Step::Kind::harmless, .about = step.about});
  for (const auto& [path, trace] : traces_) {
    if (!trace.left) continue;
    if (has_history_) note_result(path, trace);
    if (trace.is_open)
      left_open_.push_back({.kind = Step::Kind::not_kept,
                            .path = path,
                            .detail = "a job wrote to it after its command had ended",
                            .time = now(),
                            .stamp = *trace.left,
                            .mode = trace.left_mode,
                            .area = trace.area});
  }
  if (!recording_.heading.is_undo) {
    mark_lost_files();
    // Without it the gate only asks more.
    (void)log_revisions(recording_.store, recording_.heading.conversation, revisions());
  }

  Outcome outcome{std::exchange(losses_, {}), writer_.close(std::exchange(has_history_, false))};
  std::erase_if(outcome.losses,
                [](const Step& loss) { return !loss.destroys() && loss.kind != Step::Kind::not_kept; });
  Heading next = recording_.heading;
  next.id = concat(next.id, '.', ++parts_);
  writer_ = {recording_.store, std::move(next), recording_.scope.git_folder};
  areas_ = Areas{recording_.scope};
  authorship_.reset();
  noted_folders_.clear();
  brought_back_.clear();
  watched_.clear();
  newcomers_.clear();
  traces_ = std::move(still_open);
  for (auto& traced : traces_) watch(traced);
  return outcome;
}

Outcome Recorder::start_entry(Heading heading) {
  Outcome outcome = finish();
  recording_.heading = std::move(heading);
  writer_ = {recording_.store, recording_.heading, recording_.scope.git_folder};
  parts_ = 1;
  return outcome;
}

}  // namespace gatesh::undo

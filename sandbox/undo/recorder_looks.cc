// What the recorder does after a call: finds out what came of it, and at last ends the entry.
#include <csignal>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/undo/recorder.h"

namespace gatesh::undo {
namespace {

constexpr int64_t kShortestPause = 20 * kMillisecond;
// A call that has had no effect by then has failed, or changes nothing.
constexpr int64_t kLongestPause = kSecond;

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

bool is_being_written(const std::string& path) {
  const auto spot = Spot::at(path);
  if (!spot || !spot->holds(S_IFREG)) return false;
  const auto file = spot->open(O_RDONLY);
  return file && writers_of(file->get()) == Writers::some;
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
    if (step.about != UINT64_MAX) writer_.cancel(step.about);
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
  for (auto& traced : arrived)
    if (std::exchange(traced.second.is_watched, false)) watch(traced);
  traces_.merge(arrived);
  if (S_ISDIR(move.mode) || move.kind == Step::Kind::swapped) noted_folders_.clear();
}

void Recorder::watch(Traces::value_type& traced) {
  if (watched_.empty() || pause_ > kShortestPause) {
    pause_ = kShortestPause;
    next_look_ = now() + pause_;
  }
  if (!std::exchange(traced.second.is_watched, true)) watched_.push_back(traced.first);
}

int Recorder::milliseconds_to_next_look() const {
  if (watched_.empty()) return -1;
  const int64_t wait = next_look_ - now();
  // The clock may have been set back.
  return wait <= 0 || wait > kLongestPause ? 0 : static_cast<int>(wait / kMillisecond + 1);
}

void Recorder::look_again() {
  if (milliseconds_to_next_look() != 0) return;
  settle_moves(std::nullopt);
  std::erase_if(watched_, [this](const std::string& path) {
    const auto found = traces_.find(path);
    if (found == traces_.end() || !found->second.is_watched) return true;
    Trace& trace = found->second;
    const auto is_moving = [&](const Move& move) { return is_within(path, losses_[move.loss].path); };
    if (std::ranges::any_of(moves_, is_moving) || !look(path, trace, false)) return false;
    trace.is_watched = false;
    if (!*trace.left && !trace.before) traces_.erase(found);
    return true;
  });
  pause_ = std::min(pause_ * 2, kLongestPause);
  next_look_ = now() + pause_;
}

bool Recorder::look(const std::string& path, Trace& trace, bool is_last) {
  const int64_t age = now() - trace.last_call;
  if (!is_last && age < kShortestPause / 2) return false;
  const auto info = look_at(path);
  const Stamp stamp = Stamp::of(info);
  const bool is_file = info && S_ISREG(info->st_mode);
  // A new file is there a moment before it counts as open.
  const bool may_be_pending = stamp == trace.at_last_call || (is_file && stamp.size == 0);
  if (!is_last && may_be_pending && age < kLongestPause) return false;
  if (is_file && !is_last) {
    const auto spot = Spot::at(path);
    const auto file = spot ? spot->open(O_RDONLY) : spot.error();
    if (file && (writers_of(file->get()) == Writers::some || Stamp::of(entry_info("", file->get())) != stamp))
      return false;
    if (spot && trace.loss && writer_.shares_file(losses_[*trace.loss].about, *spot))
      (void)writer_.detach(losses_[*trace.loss].about);
  }
  trace.left = stamp;
  return true;
}

// Opening a file, or failing to remove it, destroys nothing.
void Recorder::judge_loss(const Spot& spot, Step& loss) {
  if (!spot.holds(loss.mode & S_IFMT)) return;
  const bool is_same_file = spot.info->st_ino == loss.stamp.inode;
  bool is_untouched = is_same_file && spot.stamp() == loss.stamp;
  if (spot.holds(S_IFDIR)) {
    // Its inode number may have been given to a new folder.
    is_untouched = is_same_file && !traces_.at(spot.path).is_made_folder;
    if (!is_untouched) return;
  } else if (!spot.holds(S_IFREG)) {
    // In one tick of the clock, another symlink can get the same stamp.
    if (!is_untouched || read_link(spot.name, spot.folder.get()).value_or("") != loss.detail) return;
  } else if (!writer_.shares_file(loss.about, spot)) {
    if (spot.stamp().size != loss.stamp.size || spot.info->st_mode != loss.mode) return;
    const auto file = spot.open(O_RDONLY);
    // A background job may write to it yet.
    if (!file || writers_of(file->get()) == Writers::some) return;
    const auto kept = recording_.store.open_contents(writer_.heading().id, loss.about);
    if (loss.stamp.size > 0 && (!kept || !have_same_contents(file->get(), kept->get()))) return;
  } else {
    is_untouched = true;
  }
  if (is_untouched && loss.path == spot.path) {
    writer_.cancel(loss.about);
    loss.kind = Step::Kind::cancelled;
    return;
  }
  if (writer_.shares_file(loss.about, spot)) (void)writer_.detach(loss.about);
  writer_.note({.kind = Step::Kind::harmless, .about = loss.about});
  loss.is_harmless = true;
}

std::vector<Revision> Recorder::revisions() const {
  std::vector<const Traces::value_type*> changed;
  bool has_new_files = false;
  std::vector<Stamp> removed;
  for (const auto& traced : traces_) {
    const Trace& trace = traced.second;
    if (!trace.left || *trace.left == trace.before || trace.is_made_folder ||
        contains(traced.first, "/.git/"))
      continue;
    if (*trace.left || trace.is_by_git) changed.push_back(&traced);
    if (!*trace.left && trace.loss && trace.before.size > 0 && S_ISREG(losses_[*trace.loss].mode))
      removed.push_back(trace.before);
    has_new_files |= !trace.before && *trace.left;
  }
  if (changed.empty()) return {};

  // `gzip notes.txt` makes a file too, but the work in it is still somebody else's.
  bool may_hold_others_work = false;
  if (has_new_files && !removed.empty()) {
    const Ledger ledger{recording_.store, *recording_.conversation};
    may_hold_others_work = !std::ranges::all_of(removed, [&](const Stamp& one) { return ledger.made(one); });
  }
  std::map<Stamp, uint64_t> kept;
  for (const Step& loss : losses_)
    if (loss.keeps()) kept.emplace(loss.stamp, loss.about);
  std::vector<Revision> revisions;
  for (const auto* traced : changed) {
    const Trace& trace = traced->second;
    if (!trace.before && (may_hold_others_work || !*trace.left)) continue;
    Revision& revision = revisions.emplace_back(Revision{trace.before, *trace.left});
    revision.is_by_git = trace.is_by_git;
    if (const auto found = kept.find(trace.before); found != kept.end()) {
      revision.entry = writer_.heading().id;
      revision.step = found->second;
    }
  }
  return revisions;
}

Outcome Recorder::finish() {
  if (traces_.empty() && losses_.empty()) return {};
  while (!moves_.empty()) settle_moves(moves_.front().thread);
  Traces still_open;
  for (auto& [path, trace] : traces_) {
    if (!trace.left && trace.last_call != 0) {
      look(path, trace, true);
      if (*trace.left && !trace.is_made_folder && is_being_written(path))
        still_open[path] = {.before = *trace.left, .last_call = now()};
    }
    if (trace.loss && trace.left && *trace.left)
      if (const auto spot = Spot::at(path)) judge_loss(*spot, losses_[*trace.loss]);
  }
  // Without it the gate only asks more.
  if (recording_.conversation) (void)add_to_ledger(recording_.store, *recording_.conversation, revisions());

  Outcome outcome{std::exchange(losses_, {}), std::exchange(bytes_in_side_entries_, 0)};
  const bool is_worth_keeping =
      !recording_.conversation || std::ranges::any_of(outcome.losses, [](const Step& loss) {
        return loss.matters() || (loss.keeps() && loss.stamp.size > 0);
      });
  outcome.bytes_added += writer_.close(is_worth_keeping);
  std::erase_if(outcome.losses,
                [](const Step& loss) { return !loss.matters() && loss.kind != Step::Kind::not_kept; });
  writer_ = {recording_.store, {next_id(), recording_.heading.command}};
  reach_ = Reach{recording_.scope};
  noted_folders_.clear();
  watched_.clear();
  // What a job goes on writing through its descriptor, as a server does, is the command's work too.
  traces_ = std::move(still_open);
  for (auto& traced : traces_) watch(traced);
  return outcome;
}

Outcome Recorder::start_entry(Heading heading) {
  Outcome outcome = finish();
  recording_.heading = std::move(heading);
  writer_ = {recording_.store, recording_.heading};
  parts_ = 1;
  return outcome;
}

}  // namespace gatesh::undo

#include "sandbox/undo/restore.h"

#include <array>
#include <cstdio>
#include <map>
#include <ranges>
#include <set>

#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"
#include "sandbox/undo/recorder.h"
#include "sandbox/view/view.h"

namespace gatesh::undo {
namespace {

using sandbox::FileAction;

Strings names_in(const Spot& spot) {
  const auto folder = spot.holds(S_IFDIR) ? spot.open(O_PATH) : Error{};
  return folder ? list_folder(".", folder->get()).value_or({}) : Strings{};
}

// Whether the test holds for the spot or anything under it.
bool any_within(const Spot& spot, const std::function<bool(const Spot&)>& test) {
  if (!spot.info) return false;
  return test(spot) || std::ranges::any_of(names_in(spot), [&](const std::string& name) {
           const auto inner = Spot::at(join_path(spot.path, name));
           return inner && any_within(*inner, test);
         });
}

std::array<timespec, 2> times_of(const Step& step) {
  return {timespec_of(step.accessed), timespec_of(step.stamp.modified)};
}

Status set_attributes(int file, const Step& step) {
  // Only root can give a file away. For anyone else it stays theirs, and must not run as them.
  const bool has_its_owner = ::fchown(file, step.user, step.group) == 0;
  TRY(checked(::fchmod(file, step.mode & (has_its_owner || S_ISDIR(step.mode) ? 07777 : 0777)), step.path));
  return checked(::futimens(file, times_of(step).data()), step.path);
}

class Restorer {
 public:
  Restorer(const Store& store, const Entry& entry, const Heading& own, const PathTest& is_guarded)
      : store_{store},
        entry_{entry},
        own_{own},
        is_guarded_{is_guarded},
        draft_{".gatesh-undo-" + own.id},
        recorder_{{.store = store, .heading = own, .scope = {.roots = {"/"}, .is_guarded = is_guarded}}} {}

  std::vector<Change> run() && {
    for (const Step& step : entry_.steps)
      if (step.kind == Step::Kind::folder && is_newer(look_at(step.path))) busy_folders_.insert(step.path);
    for (const Step& step : entry_.steps | std::views::reverse)
      if (const Status done = take_back(step); !done) note_failure(step, done.error());
    if (entry_.has_lost_steps)
      changes_.push_back({Change::Kind::failed, store_.entry_folder(entry_.heading.id),
                          "its journal is damaged; look among the numbered files there for what is missing"});
    const uint64_t added = recorder_.finish().bytes_added;
    // With nothing left to do it still counts as undone, or it would be the latest for ever.
    if (added == 0) EntryWriter{store_, own_}.close(true);
    if (is_worth_another_try_) store_.mark_as_partial(own_.id);
    if (store_.is_due_for_sweep(added)) store_.sweep();
    return std::move(changes_);
  }

 private:
  void note_failure(const Step& step, Error error) {
    if (is_disk_full(error.code)) {
      error.remedy = concat("free some space, and run `gatesh undo ", entry_.heading.id, "` again");
      is_worth_another_try_ = true;
    }
    changes_.push_back({Change::Kind::failed, step.path, error.text()});
  }

  Status take_back(const Step& step) {
    if (step.keeps()) return put_back(step);
    if (step.moves()) return move_back(step);
    if (step.kind == Step::Kind::made) return take_away(step);
    if (step.kind == Step::Kind::folder) return reset_folder(step);
    return Error{.cause = "it was not kept: " + step.detail};
  }

  [[nodiscard]] bool is_newer(const std::optional<struct stat>& info) const {
    return entry_.ended != 0 && Stamp::of(info).modified > entry_.ended;
  }

  Status announce(const sandbox::FileCall& call) {
    const Status kept = recorder_.before(call);
    if (kept) return {};
    return Error{.cause = concat("cannot keep what is now at ", call.path, ": ", kept.error().cause),
                 .code = kept.error().code};
  }

  Status remove(const Spot& spot) {
    const bool is_folder = spot.holds(S_IFDIR);
    if (is_folder && (spot.info->st_mode & S_IRWXU) != S_IRWXU) {
      TRY(announce({.action = FileAction::remove, .path = spot.path, .removes_folder = true}));
      TRY_ASSIGN(const UniqueFd folder, spot.open(O_PATH));
      ::chmod(descriptor_path(folder.get()).c_str(), S_IRWXU);
    }
    for (const std::string& name : names_in(spot)) {
      TRY_ASSIGN(const Spot inner, Spot::at(join_path(spot.path, name)));
      if (inner.info) TRY(remove(inner));
    }
    TRY(announce({.action = FileAction::remove, .path = spot.path, .removes_folder = is_folder}));
    return checked(::unlinkat(spot.folder.get(), spot.name.c_str(), is_folder ? AT_REMOVEDIR : 0), spot.path);
  }

  // Makes the folders above the path. A file or symlink in a folder's place is taken away, never followed.
  Result<Spot> reach(const std::string& path) {
    Result<Spot> spot = Spot::at(path);
    if (spot || !has(std::array{ENOENT, ENOTDIR, ELOOP}, spot.error().code)) return spot;
    TRY_ASSIGN(const Spot above, reach(std::string{parent_path(path)}));
    TRY(make_folder(above, 0777));
    return Spot::at(path);
  }

  Status make_folder(const Spot& spot, mode_t mode) {
    if (spot.info) TRY(remove(spot));
    TRY(announce({.action = FileAction::make_folder, .path = spot.path}));
    return checked(::mkdirat(spot.folder.get(), spot.name.c_str(), mode), spot.path);
  }

  Status take_away(const Step& step) {
    const auto spot = Spot::at(step.path);
    // Later commits may rest on git's objects, and a spare one does no harm.
    if (!spot || !spot->info || (contains(step.path, "/.git/") && contains(step.path, "/objects/")))
      return {};
    // Half a folder, such as a repository without its first files, would be worse than all or none.
    if (any_within(*spot, [this](const Spot& one) { return !one.holds(S_IFDIR) && is_newer(one.info); })) {
      changes_.push_back({Change::Kind::left, step.path});
      return {};
    }
    TRY(remove(*spot));
    changes_.push_back({Change::Kind::taken_away, step.path});
    return {};
  }

  Status reset_folder(const Step& step) {
    const auto spot = Spot::at(step.path);
    if (!spot || !spot->holds(S_IFDIR)) return {};
    recorder_.note_folder(step.path);
    if (remade_folders_.contains(spot->info->st_ino)) {
      TRY_ASSIGN(const UniqueFd folder, spot->open(O_RDONLY));
      return set_attributes(folder.get(), step);
    }
    if (!busy_folders_.contains(step.path))
      ::utimensat(spot->folder.get(), spot->name.c_str(), times_of(step).data(), AT_SYMLINK_NOFOLLOW);
    return {};
  }

  Status put_back(const Step& step) {
    TRY_ASSIGN(Spot spot, reach(step.path));
    if (S_ISDIR(step.mode)) {
      // Its mode and times come with an earlier step, once it is full again.
      if (!spot.holds(S_IFDIR)) TRY(make_folder(spot, S_IRWXU));
      remade_folders_.insert(Stamp::of(entry_info(spot.name, spot.folder.get())).inode);
      if (!spot.holds(S_IFDIR)) changes_.push_back({Change::Kind::restored, step.path});
      return {};
    }
    UniqueFd contents;
    if (S_ISREG(step.mode) && step.stamp.size > 0) {
      TRY_ASSIGN(contents, open_kept(step));
    }
    if (is_as_kept(spot, step, contents.get())) return {};
    const bool is_same_file = spot.holds(S_IFREG) && S_ISREG(step.mode) &&
                              step.kind == Step::Kind::rewritten && spot.info->st_ino == step.stamp.inode;
    if (is_same_file && (spot.info->st_nlink > 1 || ::faccessat(spot.folder.get(), ".", W_OK, 0) != 0)) {
      TRY(rewrite_in_place(spot, step, contents.get()));
    } else if (Status placed = replace(spot, step, contents.get()); !placed) {
      ::unlinkat(spot.folder.get(), draft_.c_str(), 0);
      return placed;
    }
    changes_.push_back({Change::Kind::restored, step.path});
    return {};
  }

  // A damaged version must not take the place of a sound one.
  Result<UniqueFd> open_kept(const Step& step) const {
    TRY_ASSIGN(UniqueFd contents, store_.open_contents(entry_.heading.id, step.about));
    const auto info = entry_info("", contents.get());
    const Stamp kept = Stamp::of(info);
    const std::string path = store_.contents_path(entry_.heading.id, step.about);
    // On another filesystem a copy can get the same inode number, but it is born only with its step.
    const int64_t birth = sandbox::identify({path}).front().birth;
    const bool is_linked = kept.inode == step.stamp.inode && birth != 0 &&
                           birth <= std::max(step.stamp.modified, step.time - 20 * kMillisecond);
    if (info && S_ISREG(info->st_mode) && kept.size >= step.stamp.size && (!is_linked || kept == step.stamp))
      return contents;
    return Error{.cause = path + " has changed since it was kept",
                 .remedy = "look it over, and copy it back yourself"};
  }

  static bool is_as_kept(const Spot& spot, const Step& step, int contents) {
    if (!spot.info || spot.info->st_mode != step.mode || spot.stamp().size != step.stamp.size ||
        spot.stamp().modified != step.stamp.modified)
      return false;
    if (S_ISLNK(step.mode)) return read_link(spot.name, spot.folder.get()) == step.detail;
    return contents < 0 || have_same_contents(spot.open(O_RDONLY).value_or({}).get(), contents);
  }

  static Status fill(int file, const Step& step, int contents) {
    if (contents >= 0 && !clone_contents(contents, file)) TRY(copy_contents(contents, file));
    return set_attributes(file, step);
  }

  // So that the file's other names get their contents back too, or where no draft can be made.
  Status rewrite_in_place(const Spot& spot, const Step& step, int contents) {
    TRY(announce({.action = FileAction::write, .path = spot.path, .open_flags = O_WRONLY | O_TRUNC}));
    TRY_ASSIGN(const UniqueFd file, spot.open(O_WRONLY));
    TRY(checked(::ftruncate(file.get(), 0), spot.path));
    return fill(file.get(), step, contents);
  }

  // By way of a draft, so that the path never holds half a file.
  Status replace(Spot& spot, const Step& step, int contents) {
    if (spot.holds(S_IFDIR)) TRY(remove(spot));
    const std::string draft_path = join_path(parent_path(spot.path), draft_);
    TRY(announce({.action = FileAction::make, .path = draft_path}));
    TRY(write_draft(spot.folder.get(), step, contents));
    TRY(announce({.action = FileAction::rename, .path = spot.path, .from = draft_path}));
    TRY(checked(::renameat(spot.folder.get(), draft_.c_str(), spot.folder.get(), spot.name.c_str()),
                spot.path));
    if (S_ISREG(step.mode)) restored_files_[step.stamp] = spot.path;
    return {};
  }

  Status write_draft(int folder, const Step& step, int contents) {
    const char* draft = draft_.c_str();
    if (!S_ISREG(step.mode)) {
      TRY(checked(S_ISLNK(step.mode) ? ::symlinkat(step.detail.c_str(), folder, draft)
                                     : ::mkfifoat(folder, draft, S_IRUSR),
                  step.path));
      if (!S_ISLNK(step.mode)) {
        TRY_ASSIGN(const UniqueFd fifo, open_file(draft_, O_RDONLY | O_NONBLOCK | O_NOFOLLOW, 0, folder));
        return set_attributes(fifo.get(), step);
      }
      std::ignore = ::fchownat(folder, draft, step.user, step.group, AT_SYMLINK_NOFOLLOW);
      return checked(::utimensat(folder, draft, times_of(step).data(), AT_SYMLINK_NOFOLLOW), step.path);
    }
    // Names that shared one file do so again.
    if (const auto twin = restored_files_.find(step.stamp); step.names > 1 && twin != restored_files_.end() &&
                                                            !is_guarded_(step.path) &&
                                                            !is_guarded_(twin->second))
      if (const auto other = Spot::at(twin->second);
          other && is_as_kept(*other, step, contents) &&
          ::linkat(other->folder.get(), other->name.c_str(), folder, draft, 0) == 0)
        return {};
    TRY_ASSIGN(const UniqueFd file, open_file(draft_, O_WRONLY | O_CREAT | O_EXCL, 0600, folder));
    return fill(file.get(), step, contents);
  }

  // While it was away, commands could write what they could not have written where it was.
  [[nodiscard]] bool would_plant(const Spot& moved, const std::string& home, int64_t since) const {
    const auto crosses = [&](const Spot& one) {
      return is_guarded_(home + one.path.substr(moved.path.size())) && !is_guarded_(one.path);
    };
    // The move itself set the top one's change time, and a folder that is as it was has its old stamp.
    const auto has_changed = [&](const Spot& one) {
      return (one.path != moved.path || !one.holds(S_IFDIR)) &&
             nanoseconds_of(one.info->st_ctim) > since - 10 * kMillisecond;
    };
    return any_within(moved, crosses) && any_within(moved, has_changed);
  }

  Status move_back(const Step& step) {
    const bool swaps = step.kind == Step::Kind::swapped;
    const Result<Spot> moved = Spot::at(step.detail);
    const Stamp at_home = Stamp::of(look_at(step.path));
    const bool is_there = moved && moved->info;
    // It never left, or has been moved back already.
    if (at_home && at_home == step.stamp && !(is_there && moved->stamp() == step.stamp)) return {};
    // What it changed places with was a draft, and is gone.
    if (swaps && !is_there && at_home)
      return move_back(
          {.kind = Step::Kind::moved, .path = step.detail, .detail = step.path, .time = step.time});
    if (!is_there && (step.is_harmless || at_home)) return {};
    if (!is_there) return Error{.cause = concat("it was moved to ", step.detail, ", and is gone from there")};
    TRY_ASSIGN(const Spot home, reach(step.path));
    if (would_plant(*moved, step.path, step.time) || (swaps && would_plant(home, step.detail, step.time)))
      return Error{
          .cause = concat("programs outside the sandbox trust this path, and commands may have changed ",
                          step.detail, " since it was moved"),
          .remedy = "look it over, and move it back yourself"};
    const bool exchanges = swaps && home.info;
    if (home.info && !exchanges) TRY(remove(home));
    TRY(announce({.action = exchanges ? FileAction::swap : FileAction::rename,
                  .path = step.path,
                  .from = step.detail}));
    TRY(checked(::renameat2(moved->folder.get(), moved->name.c_str(), home.folder.get(), home.name.c_str(),
                            exchanges ? RENAME_EXCHANGE : 0),
                step.detail));
    if (!step.is_harmless) changes_.push_back({Change::Kind::moved_back, step.path, step.detail});
    return {};
  }

  const Store& store_;
  const Entry& entry_;
  const Heading& own_;
  const PathTest& is_guarded_;
  std::string draft_;
  Recorder recorder_;
  std::vector<Change> changes_;
  std::set<std::string> busy_folders_;  // changed since, so their times stay
  bool is_worth_another_try_ = false;
  std::set<uint64_t> remade_folders_;
  std::map<Stamp, std::string> restored_files_;
};

}  // namespace

std::vector<Step> select_steps(const Entry& entry, const Strings& paths) {
  if (paths.empty()) return entry.steps;
  Strings wanted = paths;
  std::vector<Step> selected;
  for (const Step& step : entry.steps) {
    const bool is_folder_above =
        S_ISDIR(step.mode) && !step.moves() &&
        std::ranges::any_of(wanted, [&step](const std::string& path) { return is_within(path, step.path); });
    const bool is_wanted = is_within_any(step.path, wanted);
    if (is_wanted && step.moves() && !is_within_any(step.detail, wanted)) wanted.push_back(step.detail);
    if (is_wanted || is_folder_above || (step.moves() && is_within_any(step.detail, wanted)))
      selected.push_back(step);
  }
  return selected;
}

std::vector<Change> restore(const Store& store, const Entry& entry, const Heading& own,
                            const PathTest& is_guarded) {
  return Restorer{store, entry, own, is_guarded}.run();
}

Strings undone_among(const std::vector<Entry>& entries) {
  Strings undone;
  for (const Entry& entry : entries)
    if (!entry.heading.undoes.empty() && !has(undone, entry.heading.id))
      undone.push_back(entry.heading.undoes);
  return undone;
}

}  // namespace gatesh::undo

// Holds the store to its limits, by what each kept version is worth. A journal stays for `undo.age` whatever
// becomes of its contents: the oldest version of a file can then be reached past those that have gone.
#include <map>
#include <set>

#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"
#include "sandbox/undo/fields.h"
#include "sandbox/undo/git_paths.h"
#include "sandbox/undo/store.h"

namespace gatesh::undo {
namespace {

constexpr int64_t kTimeBetweenSweeps = 3600 * kSecond;

enum class Worth {
  rebuildable,
  spare,       // saves a copy, should the file be opened again
  in_between,  // the conversation wrote it, or git has it
  original,    // perhaps the only copy of what was there before the conversation
};

// What goes in one piece.
struct Holding {
  Worth worth = Worth::original;
  int64_t time = 0;
  Strings files;
  OldVersion version;  // of a working file
  uint64_t cost = 0;   // beyond that of the files themselves, as for a folder
};

// Counts each file once, under however many names.
class Scales {
 public:
  uint64_t weigh(const std::string& path) {
    const auto info = entry_info(path);
    if (!info || (info->st_nlink > 1 && !S_ISDIR(info->st_mode) && !seen_.insert(info->st_ino).second))
      return 0;
    return info->st_blocks * 512;
  }
  uint64_t weigh(const Holding& holding) {
    uint64_t cost = holding.cost;
    for (const std::string& file : holding.files) cost += weigh(file);
    return cost;
  }
  void forget(const Holding& holding) {
    for (const std::string& file : holding.files) seen_.erase(Stamp::of(entry_info(file)).inode);
  }
  uint64_t weigh_tree(const std::string& path) {
    uint64_t cost = weigh(path);
    if (const auto info = entry_info(path); info && S_ISDIR(info->st_mode))
      for (const std::string& name : list_folder(path).value_or({}))
        cost += weigh_tree(join_path(path, name));
    return cost;
  }

 private:
  std::set<uint64_t> seen_;
};

// Oldest first. Those that are too old are dropped.
std::vector<Entry> entries_since(const Store& store, int64_t oldest) {
  std::vector<Entry> entries;
  for (const std::string& id : store.ids()) {
    Result<Entry> entry = store.read(id);
    const int64_t time = entry ? entry->horizon : Stamp::of(entry_info(store.entry_folder(id))).modified;
    if (time >= oldest || store.is_being_written(id)) {
      if (entry) entries.push_back(*std::move(entry));
      continue;
    }
    // The journal first, so that nothing is ever listed without its contents.
    ::unlink((store.entry_folder(id) + "/journal").c_str());
    (void)remove_tree(store.entry_folder(id));
    (void)remove_tree(concat(store.folder, "/rebuildable/", id));
  }
  std::ranges::sort(entries, {}, &Entry::horizon);
  return entries;
}

void drop_files_before(const std::string& folder, int64_t oldest) {
  for (const std::string& name : list_folder(folder).value_or({}))
    if (const std::string path = join_path(folder, name); Stamp::of(entry_info(path)).modified < oldest)
      ::unlink(path.c_str());
}

// Which conversation wrote each version. What undo put back is as old as it was.
std::map<Stamp, std::string_view> authors_in(const std::vector<Entry>& entries) {
  std::map<Stamp, std::string_view> authors;
  for (const Entry& entry : entries) {
    if (entry.heading.is_undo) continue;
    // A file that has only grown still holds the one copy of how it started.
    std::set<uint64_t> grown_from_others;
    for (const Step& step : entry.steps) {
      if (step.kind == Step::Kind::appended)
        if (const auto author = authors.find(step.stamp);
            author == authors.end() || author->second != entry.heading.conversation)
          grown_from_others.insert(step.stamp.inode);
      if (step.kind == Step::Kind::result && step.detail == Step::kWritten &&
          !grown_from_others.contains(step.stamp.inode))
        authors[step.stamp] = entry.heading.conversation;
    }
  }
  return authors;
}

std::vector<Holding> holdings_of(const Store& store, const std::vector<Entry>& entries) {
  const auto authors = authors_in(entries);
  std::vector<Holding> holdings;
  for (const Entry& entry : entries) {
    const Heading& heading = entry.heading;
    if (entry.ended == 0 && store.is_being_written(heading.id)) continue;
    Holding rebuildable{
        Worth::rebuildable, entry.horizon, {concat(store.folder, "/rebuildable/", heading.id)}};
    for (const Step& step : entry.steps) {
      if (step.area == Area::rebuildable) rebuildable.cost += step.cost;
      if (step.cost == 0 || step.area == Area::rebuildable) continue;
      const auto author = authors.find(step.stamp);
      const auto git = step.area == Area::git ? GitPath::of(step.path) : std::nullopt;
      // An object is written once, and may hold anybody's work.
      const bool is_in_between = author != authors.end() && !(git && git->role == GitPath::Role::object) &&
                                 (heading.is_undo || author->second == heading.conversation);
      const std::string file = store.contents_path(heading.id, step.about);
      holdings.push_back(
          {is_in_between || step.kind == Step::Kind::result ? Worth::in_between : Worth::original,
           entry.horizon,
           step.stamp.size < kMebibyte ? Strings{file} : Strings{file, file + ".delta", file + ".base"},
           {step.area == Area::working ? step.path : "", file, step.stamp.size, step.stamp.modified}});
    }
    if (rebuildable.cost > 0 && entry_info(rebuildable.files[0])) holdings.push_back(std::move(rebuildable));
  }
  for (const std::string& name : list_folder(store.folder + "/large").value_or({}))
    holdings.push_back({Worth::spare, 0, {concat(store.folder, "/large/", name)}});
  return holdings;
}

void mark_what_git_has(std::vector<Holding>& holdings, const GitTest& git_has) {
  std::vector<Holding*> originals;
  std::vector<OldVersion> versions;
  for (Holding& holding : holdings) {
    if (holding.worth != Worth::original || holding.version.path.empty()) continue;
    originals.push_back(&holding);
    versions.push_back(holding.version);
  }
  const std::vector<bool> in_git = git_has(versions);
  for (size_t at = 0; at < originals.size(); ++at)
    if (in_git.at(at)) originals[at]->worth = Worth::in_between;
}

}  // namespace

bool Store::is_due_for_sweep(uint64_t added) const {
  const std::string path = folder + "/since-sweep";
  if (const auto info = entry_info(path); info && (info->st_mode & (S_IFMT | 0600)) != (S_IFREG | 0600))
    (void)remove_tree(path);
  const auto tally = open_file(path, O_RDWR | O_CREAT);
  if (!tally || !take_lock(tally->get(), path, std::chrono::seconds{1})) return false;
  int64_t swept = 0;
  uint64_t growth = 0;
  const std::string text = read_all(tally->get(), 4096).value_or("");
  const bool is_due = !read_line(text.substr(0, text.find('\n')), swept, growth) ||
                      growth + added > limits.size / 32 || swept < now() - kTimeBetweenSweeps ||
                      swept > now() || (growth + added > kMebibyte && room() == Room::nearly_none);
  const std::string line = is_due ? line_of(now(), 0) : line_of(swept, growth + added);
  return ::pwrite(tally->get(), line.data(), line.size(), 0) < 0 || is_due;
}

void Store::sweep(const GitTest& git_has) const {
  const int64_t present = now();
  const int64_t oldest =
      present - static_cast<int64_t>(std::min<uint64_t>(limits.age, present / kMillisecond)) * kMillisecond;
  if (room() != Room::ample) drop_rebuildable();
  const std::vector<Entry> entries = entries_since(*this, oldest);
  for (const char* name : {"/own-work-1", "/large"}) drop_files_before(folder + name, oldest);
  // A snapshot is taken before its entry ends.
  drop_files_before(folder + "/refs", oldest - 24 * kTimeBetweenSweeps);
  std::vector<Holding> holdings = holdings_of(*this, entries);

  Scales all;
  uint64_t total = 0;
  for (const Holding& holding : holdings) total += all.weigh(holding);
  if (total <= limits.size && room() != Room::nearly_none) return;
  if (git_has) mark_what_git_has(holdings, git_has);

  std::ranges::stable_sort(holdings, std::greater{},
                           [](const Holding& one) { return std::pair{one.worth, one.time}; });
  // Originals can fill the store, and the latest edits must be undoable even then.
  Scales kept;
  uint64_t used = 0;
  for (const Holding& holding : holdings) {
    const uint64_t cost = kept.weigh(holding);
    if (holding.worth == Worth::original) {
      used = std::min(used + cost, limits.size - limits.size / 4);
    } else if (used + cost <= limits.size) {
      used += cost;
    } else {
      kept.forget(holding);
      for (const std::string& file : holding.files) (void)remove_tree(file);
    }
  }
  for (auto last = holdings.rbegin();
       last != holdings.rend() && last->worth != Worth::original && room() == Room::nearly_none; ++last)
    for (const std::string& file : last->files) (void)remove_tree(file);
}

void Store::drop_rebuildable() const { (void)remove_tree(folder + "/rebuildable"); }

uint64_t Store::size() const { return Scales{}.weigh_tree(folder); }

}  // namespace gatesh::undo

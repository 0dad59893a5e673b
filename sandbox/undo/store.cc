#include "sandbox/undo/store.h"

#include <sys/file.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"
#include "sandbox/undo/fields.h"

namespace gatesh::undo {
namespace {

constexpr size_t kLargestJournal = 1024 * kMebibyte;
constexpr int64_t kTimeBetweenSweeps = 3600 * kSecond;
constexpr int64_t kLifeOfTrivia = 24 * 3600 * kSecond;
constexpr uint64_t kCostOfAnEntry = 8 << 10;

struct Holding {
  std::string id;
  int64_t time = 0;
  uint64_t cost = kCostOfAnEntry;
  bool matters = true;
};

Holding weigh(const Store& store, const std::string& id) {
  const Result<Entry> entry = store.read(id);
  if (!entry) return {id, Stamp::of(entry_info(store.entry_folder(id))).modified};
  Holding holding{id, std::max(entry->time(), entry->ended)};
  holding.matters = entry->matters() || !entry->heading.undoes.empty();
  for (const Step& step : entry->steps) holding.cost += step.cost + step.path.size();
  return holding;
}

// How many steps have contents in the entry, but lie past the end of its journal.
size_t count_unlisted_contents(const Store& store, const Entry& entry) {
  const uint64_t known = entry.steps.empty() ? 0 : entry.steps.back().about;
  return std::ranges::count_if(
      list_folder(store.entry_folder(entry.heading.id)).value_or({}),
      [known](const std::string& name) { return std::strtoull(name.c_str(), nullptr, 10) > known; });
}

// Not so for an entry that has only just been opened.
bool holds_something(const Store& store, const std::string& id) {
  const auto names = list_folder(store.entry_folder(id));
  return !store.is_being_written(id) &&
         (!names || names->size() > 1 || Stamp::of(entry_info(store.entry_folder(id) + "/journal")).size > 0);
}

}  // namespace

std::string Store::entry_folder(std::string_view id) const { return concat(folder, "/entries/", id); }

std::string Store::contents_path(std::string_view id, uint64_t step) const {
  return concat(entry_folder(id), '/', step);
}

Result<UniqueFd> Store::open_contents(std::string_view id, uint64_t step) const {
  const std::string path = contents_path(id, step);
  // One that was linked has the mode that it had in the workspace.
  if (const auto info = entry_info(path);
      info && S_ISREG(info->st_mode) && !(info->st_mode & S_IRUSR) && info->st_nlink == 1)
    ::chmod(path.c_str(), 0400);
  return open_file(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
}

std::string Store::ledger_path(std::string_view conversation) const {
  return concat(folder, "/own-work-1/", digest(conversation, 32));
}

Result<Entry> Store::read(std::string_view id) const {
  TRY_ASSIGN(const std::string text, read_file(entry_folder(id) + "/journal", kLargestJournal));
  TRY_ASSIGN(Entry entry, parse_journal(text));
  entry.heading.id = id;
  // A crash can leave the contents of one step whose line was never begun, and whose call never ran.
  if (entry.ended == 0 && !is_being_written(id))
    entry.has_lost_steps |= count_unlisted_contents(*this, entry) > (text.ends_with('\n') ? 1 : 0);
  if (entry.has_lost_steps && !entry.matters())
    return Error{.cause = "its journal is damaged", .code = EINVAL};
  return entry;
}

std::vector<Entry> Store::entries(std::vector<Unreadable>* unreadable) const {
  std::vector<std::pair<int64_t, Entry>> found;
  for (const std::string& id : list_folder(folder + "/entries").value_or({})) {
    if (auto entry = read(id))
      found.emplace_back(entry->time(), *entry);
    else if (unreadable && holds_something(*this, id))
      unreadable->push_back({entry_folder(id), Stamp::of(entry_info(entry_folder(id))).modified});
  }
  std::ranges::sort(found, [](const auto& one, const auto& other) { return one.first > other.first; });
  std::vector<Entry> sorted;
  sorted.reserve(found.size());
  for (auto& [time, entry] : found) sorted.push_back(std::move(entry));
  return sorted;
}

bool Store::is_being_written(std::string_view id) const {
  const auto entry = open_file(entry_folder(id), O_RDONLY | O_DIRECTORY);
  return entry && ::flock(entry->get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

void Store::mark_as_partial(std::string_view id) const {
  if (const auto journal = open_file(entry_folder(id) + "/journal", O_WRONLY | O_APPEND))
    (void)write_all(journal->get(),
                    step_line({.kind = Step::Kind::ended, .detail = "partial", .time = now()}));
}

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
                      swept > now();
  const std::string line = is_due ? line_of(now(), 0) : line_of(swept, growth + added);
  return ::pwrite(tally->get(), line.data(), line.size(), 0) < 0 || is_due;
}

void Store::sweep() const {
  const int64_t present = now();
  const auto life =
      static_cast<int64_t>(std::min<uint64_t>(limits.age, present / kMillisecond)) * kMillisecond;
  std::vector<Holding> holdings;
  for (const std::string& id : list_folder(folder + "/entries").value_or({}))
    holdings.push_back(weigh(*this, id));
  std::ranges::sort(holdings, std::greater{},
                    [](const Holding& one) { return std::pair{one.matters, one.time}; });
  uint64_t total = 0;
  for (const Holding& holding : holdings) {
    const bool is_old = holding.time < present - (holding.matters ? life : std::min(life, kLifeOfTrivia));
    if (!is_old) total += holding.cost;
    if (!is_old && (total <= limits.size || &holding == holdings.data())) continue;
    if (is_being_written(holding.id)) continue;
    // The journal first, so that nothing is ever listed without its contents.
    ::unlink((entry_folder(holding.id) + "/journal").c_str());
    (void)remove_tree(entry_folder(holding.id));
  }
  const std::string ledgers{parent_path(ledger_path(""))};
  for (const std::string& name : list_folder(ledgers).value_or({}))
    if (const std::string path = join_path(ledgers, name);
        Stamp::of(entry_info(path)).modified < present - life)
      ::unlink(path.c_str());
}

}  // namespace gatesh::undo

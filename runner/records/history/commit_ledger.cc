#include "runner/records/history/commit_ledger.h"

#include <sys/file.h>

#include <unordered_set>

#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"

namespace gatesh {
namespace {

// The folder's name carries the format's version. The file has an id a line, after one of the first two
// marks, and ends in a line with one of the last two.
constexpr std::string_view kLedgers = "/commits-1/";
constexpr char kPersons = 'p';
constexpr char kCommands = 'c';
constexpr std::string_view kAtRest = "at rest\n";
constexpr std::string_view kChanging = "changing\n";
constexpr size_t kMostFormerCommits = 500;
constexpr size_t kLargestRefList = 256 * kMebibyte;

void add_ids_in(const std::string& path, Strings& ids) {
  const std::string text = to_lower(read_file(path, kLargestRefList).value_or(""));
  for (std::string_view line : split(text, '\n')) {
    if (line.starts_with('^')) line.remove_prefix(1);
    const std::string_view id = line.substr(0, line.find_first_not_of("0123456789abcdef"));
    if (id.size() == 40 || id.size() == 64) ids.emplace_back(id);
  }
}

void add_ids_under(const std::string& folder, Strings& ids) {
  for (const FolderEntry& entry : list_entries(folder).value_or({}))
    (entry.type == S_IFDIR ? add_ids_under : add_ids_in)(join_path(folder, entry.name), ids);
}

// Loose ones first, so that packing cannot hide one. With reftable there are none.
Strings values_of_refs(const std::string& git_folder) {
  Strings ids;
  add_ids_under(git_folder + "/refs", ids);
  add_ids_in(git_folder + "/packed-refs", ids);
  return ids;
}

}  // namespace

CommitLedger::CommitLedger(const std::string& state, std::string git_folder)
    : folder_{concat(state, kLedgers, digest(git_folder, 32))}, git_folder_{std::move(git_folder)} {}

Result<Strings> CommitLedger::update(Step step, UniqueFd& claim, const std::string& vouched) const {
  TRY(make_folders(folder_));
  TRY_ASSIGN(const FolderLock lock, FolderLock::take(folder_));
  const auto stored = read_file(folder_ + "/ledger", kLargestRefList);
  if (!stored && stored.error().code != ENOENT) return stored.error();
  const std::string_view before = stored ? *stored : kAtRest;
  // After a crash or damage, too, what is new may be a command's.
  const bool is_news_persons = before.ends_with(kAtRest);

  const Strings values = values_of_refs(git_folder_);
  std::unordered_set<std::string_view> unsorted{values.begin(), values.end()};
  Strings persons;
  Strings former;
  std::string after;
  for (const std::string_view line : split(before, '\n')) {
    if (line.size() < 40 || line.substr(1) == vouched) continue;
    const bool is_in_use = unsorted.erase(line.substr(1)) > 0;
    if (line[0] == kPersons) (is_in_use ? persons : former).emplace_back(line.substr(1));
    if (line[0] == kCommands && is_in_use) after += concat(line, '\n');
  }
  unsorted.erase(vouched);
  if (is_news_persons && !unsorted.empty()) {
    Strings fetched;
    add_ids_under(git_folder_ + "/refs/remotes", fetched);
    if (std::ranges::any_of(fetched, [&](const std::string& id) { return unsorted.contains(id); }))
      ::unlink((folder_ + "/pushed").c_str());
  }
  if (!vouched.empty()) persons.push_back(vouched);
  for (const std::string_view id : unsorted)
    if (is_news_persons)
      persons.emplace_back(id);
    else
      after += concat(kCommands, id, '\n');
  persons.insert(persons.begin(), former.end() - std::min(former.size(), kMostFormerCommits), former.end());
  for (const std::string& id : persons) after += concat(kPersons, id, '\n');

  // Each command that is changing refs holds a shared lock.
  if (!claim) {
    TRY_ASSIGN(claim, open_file(folder_ + "/claims", O_RDONLY | O_CREAT));
  }
  const bool is_at_rest = step != Step::begin && ::flock(claim.get(), LOCK_EX | LOCK_NB) == 0;
  TRY(checked(::flock(claim.get(), step == Step::begin ? LOCK_SH | LOCK_NB : LOCK_UN), folder_));
  after += is_at_rest ? kAtRest : kChanging;
  if (after != before) TRY(replace_file(folder_ + "/ledger", after));
  return persons;
}

UniqueFd CommitLedger::begin_changes() const {
  UniqueFd claim;
  // As on a full disk. An empty ledger does not end at rest, so nothing that is there counts as the person's.
  if (!update(Step::begin, claim)) std::ignore = open_file(folder_ + "/ledger", O_WRONLY | O_CREAT | O_TRUNC);
  return claim;
}

void CommitLedger::end_changes(UniqueFd claim) const { std::ignore = update(Step::look, claim); }

void CommitLedger::note_push() const {
  // Or an earlier fetch of the person's would seem to have come after it.
  std::ignore = persons_commits();
  std::ignore = open_file(folder_ + "/pushed", O_WRONLY | O_CREAT);
}

bool CommitLedger::may_have_pushed() const { return entry_info(folder_ + "/pushed").has_value(); }

Strings CommitLedger::persons_commits() const {
  UniqueFd claim;
  return update(Step::look, claim).value_or({});
}

void CommitLedger::add_persons(const std::string& id) const {
  UniqueFd claim;
  std::ignore = update(Step::look, claim, id);
}

}  // namespace gatesh

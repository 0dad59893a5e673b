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
constexpr size_t kMostFormerCommits = 1000;
constexpr size_t kLargestRefList = 256 * kMebibyte;

void add_ids_in(const std::string& path, Strings& ids) {
  const std::string text = to_lower(read_file(path, kLargestRefList).value_or(""));
  for (std::string_view line : split(text, '\n')) {
    if (line.starts_with('^')) line.remove_prefix(1);
    const std::string_view id = line.substr(0, line.find_first_not_of("0123456789abcdef"));
    if (id.size() == 40 || id.size() == 64) ids.emplace_back(id);
  }
}

using Ids = std::unordered_set<std::string_view>;

struct RefValues {
  Strings ids;
  bool has_link = false;  // through which a ref can change with no call on its own path
};

void add_refs_at(const std::string& path, RefValues& values) {
  const auto info = entry_info(path);
  if (!info) return;
  values.has_link |= !S_ISDIR(info->st_mode) && !S_ISREG(info->st_mode);
  if (!S_ISDIR(info->st_mode)) return add_ids_in(path, values.ids);
  for (const std::string& name : list_folder(path).value_or({})) add_refs_at(join_path(path, name), values);
}

// The ledger's lines for what it knows already, which are taken out of `unsorted`. Some that no ref is at any
// more are kept, since undo or a fetch can bring them back.
Strings lines_to_keep(std::string_view ledger, std::string_view vouched, Ids& unsorted) {
  Strings lines;
  Strings present;
  for (const std::string_view line : split(ledger, '\n'))
    if (line.size() > 40 && line.substr(1) != vouched)
      (unsorted.erase(line.substr(1)) > 0 ? present : lines).emplace_back(line);
  if (lines.size() > kMostFormerCommits) lines.erase(lines.begin(), lines.end() - kMostFormerCommits);
  std::ranges::move(present, std::back_inserter(lines));
  unsorted.erase(vouched);
  if (!vouched.empty()) lines.push_back(concat(kPersons, vouched));
  return lines;
}

bool is_any_fetched(const Ids& ids, const std::string& git_folder) {
  RefValues fetched;
  if (!ids.empty()) add_refs_at(git_folder + "/refs/remotes", fetched);
  return std::ranges::any_of(fetched.ids, [&ids](const std::string& id) { return ids.contains(id); });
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
  RefValues values;
  // Loose ones first, so that packing cannot hide one. With reftable there are none.
  for (const char* name : {"/refs", "/packed-refs"}) add_refs_at(git_folder_ + name, values);

  Strings persons;
  std::string after;
  for (const std::string& line : sort_ids(before, values.ids, vouched)) {
    after += line + '\n';
    if (line[0] == kPersons) persons.push_back(line.substr(1));
  }
  TRY_ASSIGN(const bool is_unclaimed, settle_claim(step, claim));
  after += is_unclaimed && !values.has_link ? kAtRest : kChanging;
  if (after != before) TRY(replace_file(folder_ + "/ledger", after));
  return persons;
}

Strings CommitLedger::sort_ids(std::string_view ledger, const Strings& ids,
                               const std::string& vouched) const {
  // After a crash or damage, too, what is new may be a command's.
  const bool is_news_persons = ledger.ends_with(kAtRest);
  Ids unsorted{ids.begin(), ids.end()};
  Strings lines = lines_to_keep(ledger, vouched, unsorted);
  for (const std::string_view id : unsorted)
    lines.push_back(concat(is_news_persons ? kPersons : kCommands, id));
  if (is_news_persons && is_any_fetched(unsorted, git_folder_)) ::unlink((folder_ + "/pushed").c_str());
  return lines;
}

// Each command that is changing refs holds a shared lock.
Result<bool> CommitLedger::settle_claim(Step step, UniqueFd& claim) const {
  if (!claim) {
    TRY_ASSIGN(claim, open_file(folder_ + "/claims", O_RDONLY | O_CREAT));
  }
  const bool is_unclaimed = step != Step::begin && ::flock(claim.get(), LOCK_EX | LOCK_NB) == 0;
  TRY(checked(::flock(claim.get(), step == Step::begin ? LOCK_SH | LOCK_NB : LOCK_UN), folder_));
  return is_unclaimed;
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

#include "classifier/evidence/tracked.h"

#include <map>
#include <ranges>

#include <sys/mman.h>
#include <unistd.h>
#include "base/files.h"
#include "base/paths.h"
#include "classifier/evidence/repositories.h"

namespace gatesh::evidence {
namespace {

template <typename Test>
bool has_entry_that(const std::string& path, const Walls& walls, Test passes) {
  const Environment system_programs_only;
  const Looking looking{walls, system_programs_only};
  auto repository = Repository::containing(parent_path(path), looking);
  if (!repository) return false;
  const auto index = repository->index();
  const IndexEntry* entry = index ? (*index)->find(relative_to(path, repository->top())) : nullptr;
  return entry != nullptr && passes(*repository, *entry);
}

// In memory, where git can read them.
struct Copies {
  std::vector<size_t> indices;
  std::vector<UniqueFd> files;
  std::string paths;
};

Copies take_copies(const std::vector<size_t>& wanted, size_t& next, const ReadCopy& read_copy) {
  constexpr size_t kMostAtOnce = 500;
  Copies copies;
  for (size_t size = 0; next < wanted.size() && copies.files.size() < kMostAtOnce && size < 64 * kMebibyte;
       ++next) {
    const auto bytes = read_copy(wanted[next]);
    UniqueFd file{::memfd_create("copy", MFD_CLOEXEC)};
    if (!bytes || !write_all(file.get(), *bytes)) continue;
    size += bytes->size();
    copies.indices.push_back(wanted[next]);
    copies.paths += concat("/proc/", ::getpid(), "/fd/", file.get(), '\n');
    copies.files.push_back(std::move(file));
  }
  return copies;
}

Status find_in_history(Repository& repository, const std::vector<OldVersion>& versions, const Copies& copies,
                       std::vector<bool>& found) {
  constexpr size_t kMostCommits = 12;
  const std::string visited =
      repository.ask({GitQuery::rev_list, {"-g", concat("-n", kMostCommits), "HEAD"}}).value_or("");
  Strings trees{"", "HEAD", "refs/stash", "refs/stash^3"};
  const std::string tips = repository.ask({GitQuery::rev_list, {"--no-walk", "--branches"}}).value_or("");
  for (const auto& commits : {split(visited, '\n'), split(tips, '\n')})
    for (const std::string_view commit : commits | std::views::take(kMostCommits)) add_once(trees, commit);
  TRY_ASSIGN(const std::string hashed,
             repository.ask({.query = GitQuery::hash_files, .input = copies.paths}));
  // Most files that git has never seen are ruled out by this.
  TRY_ASSIGN(const std::string objects, repository.ask({.query = GitQuery::object_ids, .input = hashed}));
  std::vector<std::pair<size_t, std::string_view>> known;
  std::string names;
  size_t line = 0;
  for (const std::string_view id : split(objects, '\n')) {
    const size_t at = copies.indices.at(line++);
    if (has(id, ' ')) continue;
    known.emplace_back(at, id);
    for (const std::string& tree : trees)
      names += concat(tree, ":./", relative_to(versions[at].path, repository.top()), '\n');
  }
  if (known.empty()) return {};
  TRY_ASSIGN(const std::string answer, repository.ask({.query = GitQuery::object_ids, .input = names}));
  line = 0;
  for (const std::string_view id : split(answer, '\n'))
    if (const auto& [at, own] = known.at(line++ / trees.size()); id == own) found[at] = true;
  return {};
}

}  // namespace

bool is_tracked(const std::string& path, const Walls& walls) {
  return has_entry_that(path, walls, [](Repository&, const IndexEntry&) { return true; });
}

bool matches_index(const std::string& path, const Walls& walls) {
  const auto info = entry_info(path);
  if (!info || !S_ISREG(info->st_mode)) return false;
  return has_entry_that(path, walls, [](Repository& repository, const IndexEntry& entry) {
    const auto edited = repository.edited({&entry, 1});
    return entry.is_file() && edited && edited->empty();
  });
}

bool holds_tracked(const std::string& path, const Walls& walls) {
  const Environment system_programs_only;
  const Looking looking{walls, system_programs_only};
  auto repository = Repository::containing(parent_path(path), looking);
  const auto index = repository ? repository->index() : Error{};
  return index && !(*index)->within(relative_to(path, repository->top())).empty();
}

std::vector<bool> are_in_git(const std::vector<OldVersion>& versions, const Walls& walls,
                             const ReadCopy& read_copy) {
  const Environment system_programs_only;
  const Looking looking{walls, system_programs_only};
  Repositories repositories{looking};
  std::map<std::string_view, Repository*> by_folder;
  std::map<Repository*, std::vector<size_t>> unsure;
  std::vector<bool> found(versions.size());
  for (size_t at = 0; at < versions.size(); ++at) {
    const auto& [path, copy, size, modified] = versions[at];
    const auto [known, is_new] = by_folder.try_emplace(parent_path(path));
    if (is_new) known->second = repositories.containing(known->first);
    Repository* repository = known->second;
    const auto index = repository ? repository->index() : Error{};
    if (!index) continue;
    const IndexEntry* entry = (*index)->find(relative_to(path, repository->top()));
    found[at] =
        entry && entry->size == size &&
        std::chrono::seconds{entry->modified.tv_sec} + std::chrono::nanoseconds{entry->modified.tv_nsec} ==
            std::chrono::nanoseconds{modified};
    if (!found[at] && !copy.empty() && path.find_first_of("\r\n") == std::string::npos)
      unsure[repository].push_back(at);
  }
  for (const auto& [repository, wanted] : unsure)
    for (size_t next = 0; next < wanted.size() && looking.check_time();) {
      const Copies copies = take_copies(wanted, next, read_copy);
      if (!copies.indices.empty()) (void)find_in_history(*repository, versions, copies, found);
    }
  return found;
}

}  // namespace gatesh::evidence

#include "classifier/evidence/tracked.h"

#include "base/files.h"
#include "base/paths.h"
#include "classifier/evidence/repository.h"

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

}  // namespace gatesh::evidence

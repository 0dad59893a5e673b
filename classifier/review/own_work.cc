#include "classifier/review/own_work.h"

#include "base/files.h"
#include "base/paths.h"

namespace gatesh::review {

bool is_agents_own_work(const std::string& path, Inquiry& inquiry) {
  if (!inquiry.situation().authorship) return false;
  const Authorship authorship = inquiry.situation().authorship(path);
  if (authorship.is_made || authorship.earlier_versions.empty()) return authorship.is_made;

  // Not the index: what somebody has staged is uncommitted work too.
  evidence::Repository* repository = inquiry.repositories().containing(parent_path(path));
  const auto committed =
      repository ? repository->blob(concat("HEAD:", relative_to(path, repository->top()))) : Error{};
  return committed && std::ranges::any_of(authorship.earlier_versions, [&](const std::string& version) {
           const auto bytes = read_file(version, committed->size());
           return bytes && *bytes == *committed;
         });
}

}  // namespace gatesh::review

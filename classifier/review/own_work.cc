#include "classifier/review/own_work.h"

#include "base/paths.h"
#include "base/shown_file.h"

namespace gatesh::review {

bool is_agents_own_work(const std::string& path, Inquiry& inquiry) {
  if (!inquiry.situation().history) return false;
  const FileHistory history = inquiry.situation().history(path);
  if (history.is_made || history.earlier_versions.empty()) return history.is_made;
  // Not the index: what somebody has staged is uncommitted work too.
  evidence::Repository* repository = inquiry.repositories().containing(parent_path(path));
  const auto committed =
      repository ? repository->blob(concat("HEAD:", relative_to(path, repository->top()))) : Error{};
  return committed && has(history.earlier_versions, version_of(*committed));
}

}  // namespace gatesh::review

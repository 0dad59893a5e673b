#include "sandbox/undo/scope.h"

#include "base/paths.h"

namespace gatesh::undo {

bool Reach::is_in_roots(const std::string& path) const { return is_within_any(path, scope_->roots); }

bool Reach::includes(const std::string& path) {
  if (!is_in_roots(path)) return false;
  const auto known = skipped_.find(path);
  return (known != skipped_.end() && !known->second) || !skips(parent_path(path));
}

void Reach::insist_on(const std::string& path) {
  skipped_.erase(skipped_.lower_bound(path + '/'), skipped_.lower_bound(path + static_cast<char>('/' + 1)));
  skipped_[path] = false;
}

bool Reach::skips(std::string_view folder) {
  if (const auto known = skipped_.find(folder); known != skipped_.end()) return known->second;
  const std::string path{folder};
  if (!scope_->is_surely_rebuildable || !is_in_roots(path) || has(scope_->roots, path)) return false;
  const bool is_skipped = skips(parent_path(folder)) || (is_judging_ && !contains(path + '/', "/.git/") &&
                                                         scope_->is_surely_rebuildable(path));
  return skipped_[path] = is_skipped;
}

}  // namespace gatesh::undo

#include "base/links.h"

#include <algorithm>

#include "base/paths.h"

namespace gatesh {

std::string follow_links(std::string_view folder, std::string_view path, const LinkReader& target_of) {
  constexpr int kMaxLinks = 40;  // the kernel's own limit
  std::string resolved{folder};
  std::string rest{path};
  int links = 0;
  for (size_t start = 0; start < rest.size();) {
    const size_t end = std::min(rest.find('/', start), rest.size());
    const std::string_view name = std::string_view{rest}.substr(start, end - start);
    start = end + 1;
    if (name.empty() || name == ".") continue;
    std::string next = name == ".." ? std::string{parent_path(resolved)} : join_path(resolved, name);
    if (const auto target = target_of(next, end == rest.size()); target && ++links <= kMaxLinks) {
      if (target->starts_with('/')) resolved = "/";
      rest = *target + rest.substr(end);
      start = 0;
    } else {
      resolved = std::move(next);
    }
  }
  return resolved;
}

}  // namespace gatesh

#include "base/paths.h"

#include <algorithm>
#include <cstring>

#include "base/files.h"
#include "base/text.h"

namespace gatesh {

std::string absolute_path(std::string_view folder, std::string_view path) {
  std::string clean = path.starts_with('/') ? std::string{path} : join_path(folder, path);
  if (!clean.starts_with('/')) clean.insert(0, "/");
  // In place, since every call of gatesh makes hundreds of these.
  size_t kept = 0;
  for (size_t start = 1; start <= clean.size();) {
    const size_t end = std::min(clean.find('/', start), clean.size());
    const std::string_view name{clean.data() + start, end - start};
    if (name == "..") {
      kept = kept == 0 ? 0 : clean.rfind('/', kept - 1);
    } else if (!name.empty() && name != ".") {
      if (kept + 1 != start) std::memmove(&clean[kept], &clean[start - 1], name.size() + 1);
      kept += name.size() + 1;
    }
    start = end + 1;
  }
  clean.resize(std::max<size_t>(kept, 1));
  return clean;
}

std::string expand_home(std::string_view path, std::string_view home) {
  if (path == "~") return std::string{home};
  return path.starts_with("~/") ? join_path(home, path.substr(2)) : std::string{path};
}

std::string join_path(std::string_view folder, std::string_view name) {
  const size_t folder_size = folder.size() - (folder.ends_with('/') ? 1 : 0);
  std::string path(folder_size + 1 + name.size(), '/');
  folder.copy(path.data(), folder_size);
  name.copy(path.data() + folder_size + 1, name.size());
  return path;
}

std::string_view parent_path(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : path.substr(0, std::max<size_t>(slash, 1));
}

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_within(std::string_view path, std::string_view folder) {
  // Each watched call asks this of many folders, and most differ in where they end.
  if (folder.empty() || path.size() < folder.size()) return false;
  return (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/") &&
         path.starts_with(folder);
}

bool is_within_any(std::string_view path, std::span<const std::string> folders) {
  return std::ranges::any_of(folders, [path](const std::string& folder) { return is_within(path, folder); });
}

std::string_view relative_to(std::string_view path, std::string_view folder) {
  if (!is_within(path, folder)) return path;
  return path == folder ? "." : path.substr(folder == "/" ? 1 : folder.size() + 1);
}

std::string real_path(std::string_view path) {
  return follow_links("/", path, [](const std::string& next, bool) { return read_link(next); });
}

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

#include "base/walls.h"

#include "base/files.h"
#include "base/paths.h"

namespace gatesh {
namespace {

// The replaced folder that decides what the path means; empty if one of the person's folders is nearer.
std::string_view replaced_folder(const Walls& walls, std::string_view path) {
  if (!walls.replaces_folders) return {};
  std::string_view folder;
  if (!walls.private_tmp.empty() && is_within(path, "/tmp")) folder = "/tmp";
  if (!walls.private_home.empty() && is_within(path, walls.home) && walls.home != "/") folder = walls.home;
  for (const Strings* open : {&walls.write, &walls.read, &walls.related})
    for (const std::string& root : *open)
      if (root.size() >= folder.size() && is_within(path, root)) return {};
  return folder;
}

}  // namespace

std::string Walls::shown(std::string_view path) const {
  if (path == workspace) return "the whole workspace";
  if (path == home) return "the home folder";
  if (is_within(path, workspace)) return std::string{relative_to(path, workspace)};
  if (is_within(path, home)) return concat("~/", relative_to(path, home));
  return std::string{path};
}

bool Walls::has_placeholder_at(const std::string& path) const {
  const std::string own = outside_path(path);
  return is_related_mount_point(own) || read_link(own) == path;
}

bool is_related_mount_point(const std::string& path) {
  const auto info = entry_info(path);
  return info && info->st_mode & S_ISVTX;
}

bool any_covers(const std::vector<PathPattern>& patterns, std::string_view path) {
  return std::ranges::any_of(patterns, [path](const PathPattern& pattern) { return pattern.covers(path); });
}

const std::string& Walls::top_of(std::string_view path) const {
  static const std::string none;
  if (is_within(path, workspace)) return workspace;
  const std::string* nearest = &none;
  for (const std::string& folder : added)
    if (folder.size() > nearest->size() && is_within(path, folder)) nearest = &folder;
  return *nearest;
}

bool Walls::is_protected(std::string_view path) const {
  // git never runs the samples that `git init` leaves among the hooks.
  if (path.ends_with(".sample") && parent_path(path).ends_with("/hooks")) return false;
  return std::ranges::any_of(protect, [&](const PathPattern& pattern) {
    // A folder opened for writing inside a protected one, as Claude Code's worktrees are.
    const auto is_opened = [&](const std::string& folder) {
      return folder != pattern.anchor() && is_within(folder, pattern.anchor()) && is_within(path, folder);
    };
    return pattern.covers(path) && !(pattern.is_literal() && std::ranges::any_of(write, is_opened));
  });
}

bool Walls::is_private(std::string_view path) const {
  if (!replaces_folders) return is_within(path, private_home) || is_within(path, private_tmp);
  return !replaced_folder(*this, path).empty();
}

std::string Walls::outside_path(std::string_view path) const {
  const std::string_view folder = replaced_folder(*this, path);
  if (folder.empty()) return std::string{path};
  return concat(folder == home ? private_home : private_tmp, path.substr(folder.size()));
}

}  // namespace gatesh

#include "base/walls.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/word_list.h"

namespace gatesh {
namespace {

// The replaced folder that decides what the path means; empty if one of the person's folders is nearer.
std::string_view replaced_folder(const Walls& walls, std::string_view path) {
  if (!walls.replaces_folders) return {};
  std::string_view folder;
  if (!walls.private_tmp.empty() && is_within(path, "/tmp")) folder = "/tmp";
  if (!walls.private_home.empty() && is_within(path, walls.home) && walls.home != "/") folder = walls.home;
  if (folder.size() < walls.surroundings.size() && is_within(path, walls.surroundings))
    folder = walls.surroundings;
  for (const Strings* open : {&walls.write, &walls.read, &walls.related})
    for (const std::string& root : *open)
      // Nothing is mounted for a folder on PATH that does not exist.
      if (root.size() >= folder.size() && is_within(path, root) &&
          (open != &walls.read || folder != walls.home || walls.is_tools_own(root) || entry_info(root)))
        return {};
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
  return is_placeholder_entry(own) || read_link(own) == path;
}

bool is_placeholder_entry(const std::string& path) {
  const auto info = entry_info(path);
  return info && info->st_mode & S_ISVTX;
}

bool is_looked_for_above(std::string_view name) {
  constexpr WordList kNames{
      ".* CLAUDE*.md AGENTS*.md GEMINI.md opencode.json* HEAD node_modules package.json package-lock.json "
      "*.lock "
      "pnpm-*.yaml lerna.json nx.json turbo.json biome.json* deno.json* tsconfig*.json jsconfig.json "
      "browserslist "
      "*.config.* conftest.py __init__.py setup.py *.toml *.ini setup.cfg go.work go.mod rust-toolchain "
      "Gemfile* Rakefile "
      "Justfile justfile Taskfile* *compose.y*ml pom.xml settings.gradle* Directory.* global.json "
      "nuget.config NuGet.Config "
      "compile_*.* WORKSPACE* MODULE.bazel flake.nix"};
  return kNames.matches(name);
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

bool Walls::is_editor_or_agent_file(std::string_view path) const {
  return is_within_any(parent_path(path), editor_folders) &&
         !contains(concat(relative_to(path, workspace), '/'), "/.git/") && is_protected(path) &&
         !any_covers(unwritable, path) && !any_covers(unreadable, path) && is_within_any(workspace, write);
}

bool Walls::is_private(std::string_view path) const {
  if (!replaces_folders) return is_within(path, private_home) || is_within(path, private_tmp);
  return !replaced_folder(*this, path).empty();
}

std::string Walls::outside_path(std::string_view path) const {
  const std::string_view folder = replaced_folder(*this, path);
  if (folder.empty()) return std::string{path};
  return concat(folder == home           ? private_home
                : folder == surroundings ? private_surroundings
                                         : private_tmp,
                path.substr(folder.size()));
}

std::string Walls::file_meant_by(const std::string& path) const {
  std::string own = outside_path(path);
  const bool may_be_theirs = is_within(path, home) || (is_within(home, path) && path != "/tmp");
  return own != path && may_be_theirs && (entry_info(path) || has_placeholder_at(path)) ? path : own;
}

bool Walls::is_tools_own(std::string_view path) const {
  const auto overlaps = [path](const std::string& folder) {
    return is_within(path, folder) || is_within(folder, path);
  };
  return is_within(path, home) &&
         (relative_to(path, home).starts_with('.') || std::ranges::any_of(tool_folders, overlaps));
}

std::string Walls::shut_path(std::string_view path) const {
  const std::string_view folder = replaced_folder(*this, path);
  const std::string theirs =
      !replaces_folders
          ? (is_within(path, private_home) ? concat(home, path.substr(private_home.size())) : "")
      : folder.empty() || folder == "/tmp" ? ""
                                           : std::string{path};
  return is_tools_own(theirs) ? "" : theirs;
}

}  // namespace gatesh

#include "sandbox/guard/git_files.h"

#include "base/paths.h"

namespace gatesh::sandbox {
namespace {

// The path from the enclosing git folder of the person's: "." for that folder itself.
std::optional<std::string_view> place_in_git_folder(std::string_view path, const Confinement& confinement) {
  for (const GitFolders& git : confinement.repositories())
    if (is_within(path, git.common)) return relative_to(path, git.common);
  if (confinement.walls.is_private(path)) return std::nullopt;
  if (const size_t found = path.rfind("/.git/"); found != std::string_view::npos)
    return path.substr(found + 6);
  return path.ends_with("/.git") ? std::optional<std::string_view>{"."} : std::nullopt;
}

// A repository, a submodule or a worktree; not a branch that happens to be called config.
bool holds_settings(std::string_view place) {
  if (contains(place, "/refs/") || contains(place, "/objects/")) return false;
  return place == "." || place.starts_with("modules/") || parent_path(place) == "worktrees";
}

std::optional<std::string> danger_in_pointer(const std::string& path, std::string_view text,
                                             const Confinement& confinement) {
  if (file_name(path) == ".git" && text.starts_with("gitdir:")) text.remove_prefix(7);
  const std::string_view named = trim(text);
  // git does not follow an empty pointer.
  if (named.empty()) return std::nullopt;
  const std::string target = absolute_path(parent_path(path), named);
  // A symlink on the way could be pointed elsewhere later.
  const bool is_direct =
      real_path(named.starts_with('/') ? std::string{named} : join_path(parent_path(path), named)) == target;
  if (is_direct && is_place_of_git_folder(target, confinement)) return std::nullopt;
  return "a git folder at " + target;
}

// `git branch -m` moves all of a branch's settings to its new name, other tools' among them.
bool is_carried_over(const GitSetting& setting, const GitSettings& known) {
  const std::string any_branch = concat("branch.*", setting.key.substr(setting.key.rfind('.')));
  return matches_wildcard(any_branch, setting.key) && std::ranges::any_of(known, [&](const GitSetting& old) {
           return old.value == setting.value && matches_wildcard(any_branch, old.key);
         });
}

}  // namespace

bool is_place_of_git_folder(std::string_view path, const Confinement& confinement) {
  const auto place = place_in_git_folder(path, confinement);
  return place && (holds_settings(*place) || is_one_of(*place, {"modules", "worktrees"}));
}

GitFile git_file_kind(std::string_view path, const Confinement& confinement) {
  const std::string_view name = file_name(path);
  if (name == ".git") return confinement.walls.is_private(path) ? GitFile::other : GitFile::pointer;
  if (!is_one_of(name, {"config", "config.worktree", "commondir"})) return GitFile::other;
  const auto place = place_in_git_folder(parent_path(path), confinement);
  if (!place || !holds_settings(*place)) return GitFile::other;
  return name == "commondir" ? GitFile::pointer : GitFile::settings;
}

std::optional<std::string> find_git_danger(const std::string& path, std::string_view text,
                                           std::string_view before, const Confinement& confinement) {
  if (text == before) return std::nullopt;
  if (git_file_kind(path, confinement) == GitFile::pointer) return danger_in_pointer(path, text, confinement);
  const auto settings = parse_git_config(text);
  if (!settings) return "settings that git cannot read";
  const GitSettings known = parse_git_config(before).value_or({});
  for (const GitSetting& setting : *settings) {
    // A submodule's git folder names its work tree.
    if (setting.key == "core.worktree") {
      const std::string tree = real_path(absolute_path(parent_path(path), setting.value));
      if (confinement.walls.is_in_workspace(tree) && contains(path, "/modules/") && !contains(tree, "/."))
        continue;
    }
    if (runs_code(setting) && !has(known, setting) && !is_carried_over(setting, known)) return setting.key;
  }
  return std::nullopt;
}

}  // namespace gatesh::sandbox

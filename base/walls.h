// What a command with no grant can reach. The sandbox enforces it; the gate reads it to work out grants.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/git_config.h"
#include "base/path_pattern.h"
#include "base/text.h"

namespace gatesh {

struct AddedRepository {
  std::string top;
  GitFolders git;

  bool operator==(const AddedRepository&) const = default;
  void serialize(auto& archive) { archive(top, git); }
};

// All paths are clean and absolute.
struct Walls {
  std::string workspace;  // empty when the command has none, as in the home folder itself
  Strings added;          // further folders that belong to it, none of them within it
  std::vector<AddedRepository> added_repositories;
  std::string home;
  std::string programs;  // the folder that gatesh was started from
  std::string state;     // gatesh's own folder
  // Where the sandbox's own /tmp and home folder really are. Empty when they are not replaced.
  std::string private_tmp;
  std::string private_home;
  // False without namespaces, where commands see those two at their real paths.
  bool replaces_folders = true;

  Strings write;  // the person's folders that are open for writing, the workspace among them
  Strings read;   // the system's folders, toolchains, settings
  // Outside the workspace, but its repositories': worktrees, and what git's settings name. Programs can read
  // these, but the gate judges them as any other path outside.
  Strings related;
  Strings hidden;  // credential stores and gatesh's state: shut even within those above

  // Within `write`: what programs outside would run or trust. A grant can open these.
  std::vector<PathPattern> protect;
  // From `Read` and `Edit` denials. Nothing opens these.
  std::vector<PathPattern> unreadable;
  std::vector<PathPattern> unwritable;

  // The workspace or the added folder that holds the path; empty if none does.
  [[nodiscard]] const std::string& top_of(std::string_view path) const;
  // Likewise, but the workspace if none does.
  [[nodiscard]] const std::string& top_for(std::string_view path) const {
    return is_in_workspace(path) ? top_of(path) : workspace;
  }
  [[nodiscard]] bool is_in_workspace(std::string_view path) const { return !top_of(path).empty(); }

  [[nodiscard]] bool is_protected(std::string_view path) const;

  // Whether the path is in the sandbox's own /tmp or home folder, not one of the person's files.
  [[nodiscard]] bool is_private(std::string_view path) const;

  // Where a program outside finds what the sandbox sees at this path. The sandbox may have left
  // symlinks there.
  [[nodiscard]] std::string outside_path(std::string_view path) const;

  // Whether what is there only stood for the person's path, as a mount point or, without namespaces, a link.
  [[nodiscard]] bool has_placeholder_at(const std::string& path) const;

  // As a message spells a path: relative to the workspace, or from `~`.
  [[nodiscard]] std::string shown(std::string_view path) const;

  bool operator==(const Walls&) const = default;
  void serialize(auto& archive) {
    archive(workspace, added, added_repositories, home, programs, state, private_tmp, private_home,
            replaces_folders, write, read, related, hidden, protect, unreadable, unwritable);
  }
};

// What is made in a private folder for a related path to be mounted on carries the sticky bit, since it can
// outlast that path. `path` is where a program outside finds it.
[[nodiscard]] bool is_related_mount_point(const std::string& path);

[[nodiscard]] bool any_covers(const std::vector<PathPattern>& patterns, std::string_view path);

}  // namespace gatesh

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
  // In the home folder, and private like its dot-folders: `~/go/pkg`. For a CI job, all of it.
  Strings tool_folders;
  // Outside the home folder, the one around the workspace, for a command that is to make something there. It
  // is replaced as the home folder is.
  std::string surroundings;
  std::string private_surroundings;
  // False without namespaces, where commands see those two at their real paths.
  bool replaces_folders = true;

  Strings write;  // the person's folders that are open for writing, the workspace among them
  Strings made;   // of those, what the workspace's commands have made beside it or in the home folder
  Strings read;   // the system's folders, toolchains, settings
  // Outside the workspace, but the project's: worktrees, local remotes, dependencies, what git's settings
  // name. Programs can read these, but the gate judges them as any other path outside.
  Strings related;
  // What its repositories' settings include from outside, and commands may not read. They get a copy without
  // the secrets.
  Strings git_includes;
  Strings hidden;  // credential stores and gatesh's state: shut even within those above

  // Within `write`: what programs outside would run or trust. A grant can open these.
  std::vector<PathPattern> protect;
  Strings
      editor_folders;  // those of them, at the top of the workspace, that hold editors' and agents' settings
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
  // Within one of `editor_folders`, and denied by no rule. A checkout may bring the person's own version of
  // such a file.
  [[nodiscard]] bool is_editor_or_agent_file(std::string_view path) const;

  // Whether the path is in the sandbox's own /tmp or home folder, not one of the person's files.
  [[nodiscard]] bool is_private(std::string_view path) const;

  // Where a program outside finds what the sandbox sees at this path. The sandbox may have left
  // symlinks there.
  [[nodiscard]] std::string outside_path(std::string_view path) const;

  // Likewise, but the person's own file if they have one there, since a grant can put it over the private
  // one.
  [[nodiscard]] std::string file_meant_by(const std::string& path) const;

  // Whether commands may keep what they like at this path of the home folder, in the private one.
  [[nodiscard]] bool is_tools_own(std::string_view path) const;
  // The rest of the private home only stands for the person's. For a path there, as commands see it, this is
  // the person's path; for any other it is empty.
  [[nodiscard]] std::string shut_path(std::string_view path) const;

  // Whether what is there only stood for the person's path, as a mount point or, without namespaces, a link.
  [[nodiscard]] bool has_placeholder_at(const std::string& path) const;

  // As a message spells a path: relative to the workspace, or from `~`.
  [[nodiscard]] std::string shown(std::string_view path) const;

  bool operator==(const Walls&) const = default;
  void serialize(auto& archive) {
    archive(workspace, added, added_repositories, home, programs, state, private_tmp, private_home,
            tool_folders, surroundings, private_surroundings, replaces_folders, write, made, read, related,
            git_includes, hidden, protect, editor_folders, unreadable, unwritable);
  }
};

// What is made in a private folder to stand for one of the person's paths, or to have it mounted on, carries
// the sticky bit. `path` is where a program outside finds it.
[[nodiscard]] bool is_placeholder_entry(const std::string& path);

// Tools look for such a name in every folder above a project. So a new one would steer other projects too,
// and one that cannot be read would stop them.
[[nodiscard]] bool is_looked_for_above(std::string_view name);

[[nodiscard]] bool any_covers(const std::vector<PathPattern>& patterns, std::string_view path);

}  // namespace gatesh

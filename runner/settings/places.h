// Where the person's files, gatesh's state and the workspace are.
#pragma once

#include <optional>
#include <string>

#include "base/environment.h"
#include "base/git_config.h"
#include "base/result.h"

namespace gatesh {

// All paths are clean and real.
struct Places {
  std::string home;
  std::string config;     // ~/.config/gatesh
  std::string state;      // ~/.local/state/gatesh
  std::string folder;     // the current one
  std::string workspace;  // empty when the only candidates are the home folder or one above it
  std::optional<GitFolders> git;
  Strings added;    // the folders that the person has added to it, for this call or conversation
  std::string job;  // on a CI runner; each job has state of its own

  // What a repository's worktrees share: trust, approvals, the private home.
  [[nodiscard]] std::string project_state() const;
  // What belongs to this one workspace: its sandboxes and undo store.
  [[nodiscard]] std::string workspace_state() const;
  [[nodiscard]] std::string conversation_state(std::string_view id) const;

  void serialize(auto& archive) { archive(home, config, state, folder, workspace, git, added, job); }
};

struct WorkspaceChoice {
  std::string named;         // --workspace
  std::string conversation;  // keeps the workspace that it started in
  Strings added;             // --add-dir
};

// The account's own home folder, whatever HOME says. Empty if it has none.
[[nodiscard]] std::string home_from_passwd();

// Whether a folder is the system's, or holds programs' settings, and is no repository: it must not become
// writable just because the agent stood in it.
[[nodiscard]] bool is_no_project(const std::string& folder, const std::string& home);

// A `.git` file is the workspace's own word, so it counts only if the folder that it names points back.
[[nodiscard]] std::optional<GitFolders> confirmed_git_folders(const std::string& workspace);

constexpr size_t kJobDigits = 16;

// Makes and changes no file. The diagnostic log starts here, if it is switched on.
Result<Places> find_places(const Environment& environment, const WorkspaceChoice& choice);

// Ties the conversation to this workspace, unless it has one already.
Status remember_workspace(const Places& places, const std::string& conversation);

}  // namespace gatesh

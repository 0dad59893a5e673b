// What lies outside the workspace, and yet belongs to the project. Programs act on the absence of these: git
// prunes a worktree, skips a hook, and commits or deletes a file that should be ignored.
#pragma once

#include <optional>

#include "base/environment.h"
#include "base/walls.h"

namespace gatesh {

// Fills in `related` and `git_includes`, once the rest of the walls is known. `git` is the workspace's, and
// `declared` are the paths that its links and manifests lead to.
void add_related_paths(Walls& walls, const std::optional<GitFolders>& git, const Strings& declared,
                       const Environment& callers);

// A granted path is removed, made or replaced by way of the private folder around it, so nothing that
// overlaps one stays mounted read-only.
void yield_related_paths(Walls& walls, const Strings& granted);

}  // namespace gatesh

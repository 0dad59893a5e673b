// Takes back how refs, stashes and indexes moved. git does that itself, so its reflogs only grow.
#pragma once

#include <string>

#include "runner/frontends/undo/restore.h"
#include "runner/records/history/confined_git.h"

namespace gatesh::undo {

// After the plan's files, since a git folder may be among those. `git` is the program.
void restore_repositories(Plan& plan, const PlanOptions& options, const std::string& git, const Store& store,
                          Restorer& restorer);

// The paths whose entries in the index these moves have changed, all told.
Result<Strings> staged_by(const std::vector<GitMove>& moves, const ConfinedGit& git,
                          const std::string& git_folder);

}  // namespace gatesh::undo

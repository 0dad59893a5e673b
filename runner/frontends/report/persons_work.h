// The person's uncommitted work that the agent's commits took along, as `git add -A` does.
#pragma once

#include <map>
#include <string>

#include "runner/frontends/report/git_work.h"

namespace gatesh::report {

// The workspace's files that those commits add or change, though no command touched them; and for each,
// whether that was pushed. A file that both have edited cannot be told, and is left out.
[[nodiscard]] std::map<std::string, bool> persons_work_in(const GitWork& work, const undo::Project& project,
                                                          const undo::History& history);

}  // namespace gatesh::report

// Gives each added folder the walls that it would have as the workspace.
#pragma once

#include "runner/settings/context.h"

namespace gatesh {

// A folder that cannot be added is left out; but if `--add-dir` names it, that is an error.
Status open_added_folders(const WorkspaceChoice& choice, const Profile& profile, const Environment& callers,
                          Context& context);

// One sentence for each, for the person.
[[nodiscard]] Strings describe_folders_left_out(const Context& context);

// Says which of the paths under `filesystem.write` do not exist, and so open nothing: those that bear on one
// of `wanted`, which may have gaps. Empty if there are none.
[[nodiscard]] std::string describe_missing_writable(const Strings& wanted, const Context& context);

}  // namespace gatesh

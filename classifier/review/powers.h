// What an editor's or agent's file lets run or allows: hooks, MCP servers, tasks that start by themselves,
// permissions.
#pragma once

#include "base/gate/situation.h"

namespace gatesh::review {

// Dropping one counts too, since it may be a guard or a denial. So does any change to a kind of file that is
// not understood.
[[nodiscard]] bool changes_powers(const FileVersion& before, const FileVersion& after);

}  // namespace gatesh::review

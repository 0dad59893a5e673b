// `gatesh undo` as the agent runs it, inside the sandbox. See sandbox/undo/lost_and_found.h.
#pragma once

#include "runner/frontends/commands/subcommand.h"

namespace gatesh::undo {

// Brings back files that this conversation destroyed, where there is nothing now but an empty file at most.
Result<int> undo_from_inside(const Arguments& arguments);

}  // namespace gatesh::undo

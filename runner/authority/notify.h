// Passes a new question to the person's `notify` command.
#pragma once

#include "runner/records/approvals/block.h"
#include "runner/settings/context.h"

namespace gatesh::approvals {

// Starts it outside the sandbox, and does not wait for it.
Status notify(const Block& block, const Context& context);

}  // namespace gatesh::approvals

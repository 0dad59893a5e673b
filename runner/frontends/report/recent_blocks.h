// The blocks that `denied`, `report` and `status` speak of, so that the three agree.
#pragma once

#include <vector>

#include "runner/records/approvals/block.h"
#include "runner/records/audit/reader.h"
#include "runner/settings/places.h"

namespace gatesh::report {

// Those of the repository at `places`, in any of its worktrees, or every workspace's if the filter names no
// workspace. The latest comes last.
Result<std::vector<approvals::Block>> recent_blocks(const Places& places, const AuditFilter& filter);

// "1 block waits for your answer."
[[nodiscard]] std::string waiting_sentence(size_t count);

}  // namespace gatesh::report

// Works out what `gatesh approve --always` would keep for a block.
#pragma once

#include "runner/authority/assess.h"
#include "runner/records/approvals/block.h"

namespace gatesh::approvals {

// The narrowest allow rules that the gate, asked again, finds enough; none if there are no such rules.
[[nodiscard]] Lasting lasting_rules(const Question& question, const Finding& finding, const Hearing& hearing);

// For what the sandbox refused. Protected paths and credential stores are never opened for good.
[[nodiscard]] Lasting lasting_openings(const Approval& needs, const Walls& walls);

}  // namespace gatesh::approvals

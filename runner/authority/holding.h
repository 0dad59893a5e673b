// Keeps a blocked command for `gatesh approve --run`. Nothing here has a part in any decision.
#pragma once

#include "runner/authority/question.h"
#include "runner/records/approvals/held_command.h"

namespace gatesh::approvals {

[[nodiscard]] HeldCommand command_to_hold(const Block& block, const Question& question,
                                          const Hearing& hearing);

}  // namespace gatesh::approvals

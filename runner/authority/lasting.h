// Works out what `gatesh approve --always` would keep for a block.
#pragma once

#include <functional>

#include "base/gate/verdict.h"
#include "classifier/effects/effect.h"
#include "runner/authority/settle.h"
#include "runner/records/approvals/block.h"

namespace gatesh::approvals {

using JudgeUnder = std::function<Verdict(const Policy&)>;

// The narrowest allow rules that the gate, asked again, finds enough; none if there are no such rules. They
// hold no secret, here-document or message, and leave no choice of code.
[[nodiscard]] Lasting lasting_rules(Verdict verdict, const effects::Analysis& analysis,
                                    const JudgedText& question, const JudgeUnder& judge_under,
                                    const Context& context);

// For what the sandbox refused. Protected paths and credential stores are never opened for good.
[[nodiscard]] Lasting lasting_openings(const Approval& needs, const Walls& walls);

}  // namespace gatesh::approvals

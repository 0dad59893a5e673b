// After too many blocks, `auto` drops to `manual`. With nobody there to ask, it only stops opening things.
#pragma once

#include <string>

#include "runner/authority/assess.h"
#include "runner/records/approvals/tally.h"

namespace gatesh {

// Can only tighten the finding, or take its grant away.
Status apply_fall_back(const Question& question, const Hearing& hearing, Finding& finding);

// `manual`, but with no allow rule that `auto` had set aside.
[[nodiscard]] Policy fallen_back(Policy policy);

[[nodiscard]] std::string fall_back_notice(const approvals::Tally& tally, const Context& context);

}  // namespace gatesh

// The gate: parse, effects, rules, screen, review. It runs nothing of the command and changes nothing.
#pragma once

#include <string_view>

#include "base/gate/policy.h"
#include "base/gate/situation.h"
#include "base/gate/verdict.h"
#include "classifier/effects/effect.h"

namespace gatesh {

// Judges shell text. Safe to call from several threads at once.
[[nodiscard]] Verdict judge(std::string_view command, const Situation& situation, const Policy& policy);

// Judges effects that no shell text spells, such as those of an agent's own tool.
[[nodiscard]] Verdict judge_effects(effects::Analysis analysis, const Situation& situation,
                                    const Policy& policy);

}  // namespace gatesh

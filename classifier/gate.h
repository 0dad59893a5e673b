// The gate: parse, effects, rules, screen, review. It runs nothing of the command and changes nothing.
#pragma once

#include <string_view>

#include "base/gate/assessment.h"
#include "base/gate/model.h"
#include "base/gate/policy.h"
#include "base/gate/situation.h"
#include "classifier/effects/effect.h"

namespace gatesh {

// A language model's part, if the policy has one. With no adviser the built-in stages decide.
struct Counsel {
  model::Advise adviser;
  bool hears_only_blocks = false;
};

// Judges shell text. Safe to call from several threads at once.
[[nodiscard]] Assessment judge(std::string_view command, const Situation& situation, const Policy& policy,
                               const Counsel& counsel = {});

// Judges shell text that the agent did not write, as the steps of the project's own scripts are judged.
[[nodiscard]] Assessment judge_clients_own(std::string_view command, const Situation& situation,
                                           const Policy& policy, const Counsel& counsel);

// Judges effects that no shell text spells, such as those of an agent's own tool.
[[nodiscard]] Assessment judge_effects(effects::Analysis analysis, const Situation& situation,
                                       const Policy& policy, const Counsel& counsel = {});

// Judges adding to the file at a clean path, whatever does it.
[[nodiscard]] Assessment judge_write(const std::string& path, const Situation& situation,
                                     const Policy& policy);

}  // namespace gatesh

// The gate for a program that a running command is about to start. It is the gate of gate.h, asked about
// less: what the program starts in turn is judged when it does, and the walls and undo stand behind both.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/gate/program_start.h"
#include "classifier/effects/effect.h"
#include "classifier/gate.h"

namespace gatesh {

// Whether the running command itself made this file or folder.
using MadeByCommand = std::function<bool(const std::string& path)>;

// False for most of what a build starts, so that its arguments need not even be read.
[[nodiscard]] bool may_do_harm_at_start(std::string_view program, const Policy& policy);

[[nodiscard]] Assessment judge_program(const ProgramStart& start, const Situation& situation,
                                       const Policy& policy, const MadeByCommand& is_made_by_command,
                                       const Counsel& counsel = {});

// The stages themselves, with the classifier asked only about the effects that pass the filter.
using EffectFilter = std::function<bool(const effects::Effect&, const effects::Invocation&)>;
[[nodiscard]] Assessment judge_started(effects::Analysis analysis, const Situation& situation,
                                       const Policy& policy, const Counsel& counsel, EffectFilter matters);

}  // namespace gatesh

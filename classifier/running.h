// The gate for a program that a running command is about to start. It is the gate of gate.h, asked about
// less: what the program starts in turn is judged when it does, and the walls and undo stand behind both.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/effects/effect.h"
#include "classifier/gate.h"

namespace gatesh {

// Whether the running command itself made this file or folder.
using MadeByCommand = std::function<bool(const std::string& path)>;

// How a running command came to start a program.
struct Lineage {
  std::string command;
  std::string folder;             // where that began
  std::vector<Strings> starters;  // the command lines of the processes in between, the nearest first

  void serialize(auto& archive) { archive(command, folder, starters); }
};

// False for most of what a build starts, so that its arguments need not even be read.
[[nodiscard]] bool needs_judging_at_start(std::string_view program, const Policy& policy);

// `words` starts with the program's own name. The verdict grants no path, and no host that the words merely
// spell out: any install script could spell out its own. `file` is the program's real path, if that is known.
[[nodiscard]] Verdict judge_program(const Strings& words, const Situation& situation, const Policy& policy,
                                    const MadeByCommand& is_made_by_command, const std::string& file = {},
                                    const Lineage& lineage = {});

// The stages themselves, with the classifier asked only about the effects that pass the filter.
using EffectFilter = std::function<bool(const effects::Effect&, const effects::Invocation&)>;
[[nodiscard]] Verdict judge_started(effects::Analysis analysis, const Situation& situation,
                                    const Policy& policy, EffectFilter matters);

// The same for a call in the command's text as when it really starts: see Verdict::calls.
[[nodiscard]] std::string call_key(std::string_view folder, const Strings& words);

}  // namespace gatesh

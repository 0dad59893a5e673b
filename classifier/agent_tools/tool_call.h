// A call of an agent's own tool becomes effects, and from there goes through the gate as a command does.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/gate/policy.h"
#include "base/gate/situation.h"
#include "base/gate/tool_call.h"
#include "classifier/effects/effect.h"
#include "classifier/gate.h"

namespace gatesh::agent_tools {

// The clean path with symlinks followed, as a command in the sandbox would find it.
[[nodiscard]] std::string resolve(std::string_view path, const Situation& situation);

[[nodiscard]] effects::Analysis analyze(const ToolCall& call, const Situation& situation,
                                        const Policy& policy);

// No walls stand behind such a tool, so `bypassPermissions` spares it only what they would have let through.
[[nodiscard]] Assessment judge(const ToolCall& call, const Situation& of_commands, const Policy& policy,
                               const Counsel& counsel = {});

}  // namespace gatesh::agent_tools

// Which effects a `Read`, `Edit`, `WebFetch` or `Effect` rule is about.
#pragma once

#include "base/gate/policy.h"
#include "classifier/effects/effect.h"

namespace gatesh::rules {

// Whether it reads, writes or deletes a file on this machine whose path is known.
[[nodiscard]] bool is_local_file(const effects::Effect& effect);

// Whether a path rule is for this sort of access, whatever the path.
[[nodiscard]] bool is_access_of(const Rule& rule, const effects::Effect& effect);

[[nodiscard]] bool is_about(const Rule& rule, const effects::Effect& effect);

// Whether a rule such as `WebSearch`, `mcp__db` or `mcp__db__*` is about the agent's tool of this name.
[[nodiscard]] bool is_about_tool(const Rule& rule, std::string_view tool);

}  // namespace gatesh::rules

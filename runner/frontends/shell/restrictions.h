// Gathers the prose restrictions in force, from `autoMode` and from the agents' instruction files.
#pragma once

#include "base/result.h"

#include "runner/authority/judge.h"
#include "runner/settings/context.h"

namespace gatesh {

// The files are read each time, and what was derived from them is kept for the very same bytes.
Result<std::vector<Restriction>> load_restrictions(const Context& context, Judge& judge);

// "forbids: push to main", "matcher", "model only: …"
[[nodiscard]] std::string how_applied(const Restriction& restriction);

}  // namespace gatesh

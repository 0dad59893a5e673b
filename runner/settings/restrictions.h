// Gathers the prose restrictions in force, from `autoMode` and from the agents' instruction files.
#pragma once

#include "base/gate/policy.h"
#include "base/result.h"
#include "runner/settings/places.h"

namespace gatesh {

// The files are read each time, and what was derived from them is kept for the very same bytes.
Result<std::vector<Restriction>> load_restrictions(const AutoMode& lists, const Places& places);

}  // namespace gatesh

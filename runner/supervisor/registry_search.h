// Finds the hosts that go with the person's registry: the default that their package manager reports, and
// those that the registry sends downloads to. It runs programs outside, away from the repository, and takes
// seconds.
#pragma once

#include <string_view>

#include "base/gate/situation.h"

namespace gatesh {

// URLs, which are also remembered for all workspaces. Stops as soon as one is on the host that is `wanted`.
// The registry is asked about a well-known package, and about a few that `command` or the project names.
[[nodiscard]] Strings search_registry(std::string_view kind, std::string_view wanted,
                                      std::string_view command, const Situation& situation);

}  // namespace gatesh

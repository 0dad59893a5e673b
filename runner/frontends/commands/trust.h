// What `gatesh trust` and `gatesh status` share.
#pragma once

#include <vector>

#include "runner/settings/config.h"

namespace gatesh {

// The settings that `gatesh trust` would accept, and the repository's slash commands.
Result<std::vector<SetAside>> all_awaiting_trust(const Config& config, const Places& places,
                                                 const Environment& environment);

}  // namespace gatesh

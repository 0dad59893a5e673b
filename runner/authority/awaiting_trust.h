// What `gatesh trust` would accept.
#pragma once

#include <vector>

#include "runner/authority/judge.h"
#include "runner/settings/config.h"

namespace gatesh {

// The entries that are set aside for want of trust, and the allow rules of any layer whose scripts in this
// workspace are new or changed; each with the files that accepting it vouches for.
Result<std::vector<SetAside>> find_awaiting_trust(const Config& config, const Places& places,
                                                  const Environment& environment, Judge& judge);

}  // namespace gatesh

// Effects that reach other machines or other people, and so cannot be taken back from here.
#pragma once

#include <string_view>

#include "classifier/effects/effect.h"

namespace gatesh::effects {

// "push", "message", "release", "upload" or "change". Empty for any other effect.
[[nodiscard]] std::string_view outward_kind(const Effect& effect);

}  // namespace gatesh::effects

// Effects that reach other machines or other people, and so cannot be taken back from here.
#pragma once

#include <string_view>

#include "classifier/effects/effect.h"

namespace gatesh::effects {

// "push", "message", "release", "upload" or "change". Empty for any other effect.
[[nodiscard]] std::string_view outward_kind(const Effect& effect);

// Whether GraphQL text has the keyword, as against a name such as `mutationType`.
[[nodiscard]] bool has_mutation(std::string_view text);

}  // namespace gatesh::effects

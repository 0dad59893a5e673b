// Finds the rules that no longer earn their place.
#pragma once

#include <string>
#include <string_view>

#include "base/gate/policy.h"

namespace gatesh::rules {

// The rule that decides everything that this one, of the policy's own, would match. Null if there is none.
[[nodiscard]] const Rule* find_shadow(const Rule& rule, const Policy& policy);

// The file or folder that the rule names and that does not exist; empty if there is none. With no
// `workspace`, a relative path is not looked for.
[[nodiscard]] std::string find_missing_path(const Rule& rule, std::string_view home,
                                            std::string_view workspace);

}  // namespace gatesh::rules

// For undo: which of the versions that it keeps git has too.
#pragma once

#include <vector>

#include "base/old_version.h"
#include "runner/authority/judge.h"

namespace gatesh {

// With no answer, none is. The judge cannot open the store, so it is handed the copies that it asks for.
[[nodiscard]] std::vector<bool> are_in_git(const std::vector<OldVersion>& versions, const Walls& walls,
                                           Judge& judge);

}  // namespace gatesh

// A command's stakes in words. All of it is safe to write to a terminal.
#pragma once

#include <string>

#include "base/gate/stakes.h"

namespace gatesh::rerun {

// Labelled lines, to follow the block's own. `command` is what those show, which is not repeated.
[[nodiscard]] std::string describe(const Stakes& stakes, std::string_view command, const Strings& secrets);

// A line for each thing that differs. Empty if nothing does.
[[nodiscard]] Strings differences(const Stakes& before, const Stakes& now, const Strings& secrets);

}  // namespace gatesh::rerun

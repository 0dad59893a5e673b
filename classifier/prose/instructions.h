// Finds the plain prohibitions in a file such as CLAUDE.md. docs/internals/prose.md says what counts as one.
#pragma once

#include <string_view>
#include <vector>

#include "base/gate/policy.h"

namespace gatesh::prose {

// One for each sentence that forbids something. Those that are not plain have no bans.
[[nodiscard]] std::vector<Restriction> read_instructions(std::string_view document, const Origin& file);

}  // namespace gatesh::prose

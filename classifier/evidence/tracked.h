// Two questions about one file, for callers that need no other evidence. Nothing that the repository
// configures is run. Both answer false outside a repository, and when git's index cannot be read.
#pragma once

#include <string>

#include "base/walls.h"

namespace gatesh::evidence {

// `path` is clean and absolute.
[[nodiscard]] bool is_tracked(const std::string& path, const Walls& walls);

// Whether it is a tracked, regular file with exactly the bytes that the index has for it.
[[nodiscard]] bool matches_index(const std::string& path, const Walls& walls);

}  // namespace gatesh::evidence

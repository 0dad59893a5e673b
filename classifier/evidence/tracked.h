// Questions about files, for callers that need no other evidence. Nothing that the repository
// configures is run. All answer no outside a repository, and when git's index cannot be read.
#pragma once

#include <string>

#include <functional>
#include <optional>
#include "base/old_version.h"
#include "base/walls.h"

namespace gatesh::evidence {

// `path` is clean and absolute.
[[nodiscard]] bool is_tracked(const std::string& path, const Walls& walls);

// Whether it is a tracked, regular file with exactly the bytes that the index has for it.
[[nodiscard]] bool matches_index(const std::string& path, const Walls& walls);

// Whether anything at or under the path is.
[[nodiscard]] bool holds_tracked(const std::string& path, const Walls& walls);

using ReadCopy = std::function<std::optional<std::string>(size_t index)>;

// For each: whether those very bytes are at that path in the index, the latest stash, a recent branch, or a
// commit where HEAD has lately been.
[[nodiscard]] std::vector<bool> are_in_git(const std::vector<OldVersion>& versions, const Walls& walls,
                                           const ReadCopy& read_copy);

}  // namespace gatesh::evidence

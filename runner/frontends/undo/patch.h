// A net change in words. Paths within the workspace are relative to it.
#pragma once

#include <string>

#include "runner/frontends/undo/net_change.h"

namespace gatesh::undo {

// As `git diff` would, so that `git apply` takes it. The files' bytes are as they are: see printable_lines().
// Refs and build output come first, a line each.
[[nodiscard]] std::string patch_text(const NetChange& change, const std::string& workspace);
// As `git diff --stat` would.
[[nodiscard]] std::string stat_text(const NetChange& change, const std::string& workspace);
// "3 files changed, 10 insertions(+), 2 deletions(-)"
[[nodiscard]] std::string totals_text(const NetChange& change);
// One line.
[[nodiscard]] std::string net_change_json(const NetChange& change, const std::string& workspace);

[[nodiscard]] std::string octal(uint32_t number);

// "branch main: 1a2b3c4d5e -> 5d6e7f8a9b", "stash made: WIP on main"
[[nodiscard]] std::string ref_change_text(const RefChange& change);
// What is missing from a diff, and how to see it.
[[nodiscard]] std::string branch_work_text(const BranchWork& work);

// Tabs and line ends stay as they are; what could steer a terminal does not.
[[nodiscard]] std::string printable_lines(std::string_view text);

}  // namespace gatesh::undo

// The difference between two texts, line by line.
#pragma once

#include <string>
#include <string_view>

namespace gatesh::undo {

struct LineDiff {
  size_t added = 0;
  size_t removed = 0;
  std::string hunks;  // in the unified format, with three lines of context
};

// The shortest, unless that would take long to find.
[[nodiscard]] LineDiff diff_lines(std::string_view before, std::string_view after);

}  // namespace gatesh::undo

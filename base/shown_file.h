// A file that the agent is shown from its first line, and the name by which that version of it is known.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"

namespace gatesh {

constexpr size_t kAllLines = SIZE_MAX;
// Clients refuse to show a larger file whole.
constexpr size_t kLargestShownFile = size_t{256} << 10;

struct ShownFile {
  std::string path;          // clean and real
  size_t lines = kAllLines;  // at most so many

  void serialize(auto& archive) { archive(path, lines); }
};

// By contents, so that a version is still known after a rename, or a `git stash` and back.
[[nodiscard]] inline std::string version_of(std::string_view contents) { return digest(contents, 32); }

}  // namespace gatesh

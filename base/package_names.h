// The packages that a registry is asked about, to see where it sends downloads.
#pragma once

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace gatesh {

constexpr size_t kMostSampledPackages = 4;

// It goes into a URL's path as it is.
[[nodiscard]] inline bool is_package_name(std::string_view word) {
  return !word.empty() && !contains(word, "..") &&
         (std::isalpha(static_cast<unsigned char>(word[0])) || word[0] == '@') &&
         std::ranges::all_of(word, [](unsigned char c) {
           return std::isalnum(c) || has(std::string_view{"@/._-"}, static_cast<char>(c));
         });
}

}  // namespace gatesh

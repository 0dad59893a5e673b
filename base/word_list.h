// A constant list of names written as one string, so that it costs nothing until it is searched.
#pragma once

#include <string_view>

#include "base/text.h"

namespace gatesh {

struct WordList {
  std::string_view words;  // separated by single spaces; `*` stands for any run of bytes

  template <typename Test>
  [[nodiscard]] bool any(const Test& passes) const {
    for (std::string_view rest = words; !rest.empty();) {
      const std::string_view word = rest.substr(0, rest.find(' '));
      if (passes(word)) return true;
      rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    }
    return false;
  }

  [[nodiscard]] bool matches(std::string_view name) const {
    return any([name](std::string_view word) {
      return (word[0] == '*' || name.starts_with(word[0])) && matches_wildcard(word, name);
    });
  }
};

}  // namespace gatesh

// Reads only as much of TOML as it takes to find where its tables and keys lie, and the strings in its
// values.
#pragma once

#include <algorithm>
#include <span>

#include "base/result.h"
#include "base/text.h"

namespace gatesh {

inline constexpr std::string_view kTomlKeyLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

struct TomlString {
  Strings keys;  // of the inline tables around it
  std::string text;
  bool in_list = false;
};

// A table's heading, or a key with its value.
struct TomlStatement {
  Strings keys;            // from the top
  size_t table_depth = 0;  // how many of them the heading gave
  size_t begin = 0;        // of its line
  size_t value = 0;
  size_t value_end = 0;
  size_t end = 0;  // past its line ending
  std::vector<TomlString> strings;

  [[nodiscard]] bool is_heading() const { return table_depth == keys.size(); }
  [[nodiscard]] bool is_under(std::span<const std::string> table) const {
    return keys.size() >= table.size() && std::equal(table.begin(), table.end(), keys.begin());
  }
};

[[nodiscard]] Result<std::vector<TomlStatement>> scan_toml(const std::string& text);

}  // namespace gatesh

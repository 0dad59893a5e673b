// A process environment as a value.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"

namespace gatesh {

struct Environment {
  Strings entries;  // NAME=value

  [[nodiscard]] static Environment of_this_process();

  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const;
  // Empty when unset.
  [[nodiscard]] std::string_view get(std::string_view name) const { return find(name).value_or(""); }
  void set(std::string_view name, std::string_view value);
  void unset(std::string_view name);

  void serialize(auto& archive) { archive(entries); }
};

[[nodiscard]] inline std::string_view variable_name(std::string_view entry) {
  return entry.substr(0, entry.find('='));
}

[[nodiscard]] inline std::string_view variable_value(std::string_view entry) {
  return entry.substr(std::min(variable_name(entry).size() + 1, entry.size()));
}

}  // namespace gatesh

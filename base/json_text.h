// JSON as text, for any of nlohmann's types.
#pragma once

#include <string>

namespace gatesh {

// On one line, unless `indent` is given. Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
template <typename Json>
[[nodiscard]] std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace gatesh

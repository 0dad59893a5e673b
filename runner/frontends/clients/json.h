// JSON as clients speak it, and as gatesh stores what it knows of them. For source files only: it is heavy.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "base/result.h"
#include "base/text.h"

namespace gatesh::clients {

using Json = nlohmann::json;

// `what` names the text in the error.
Result<Json> parse_object(std::string_view text, std::string_view what);

// One line. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string to_line(const Json& value);

// Each gives null, or nothing, where the member is absent or of another type.
[[nodiscard]] const Json& member(const Json& object, std::string_view key);
[[nodiscard]] std::string text_at(const Json& object, std::string_view key);
[[nodiscard]] Strings texts_at(const Json& object, std::string_view key);

// A file of gatesh's own, with a `version`. A missing one is an empty object; a later version's is an error.
Result<Json> load_stored(const std::string& file);
Status store(const std::string& file, Json object);

}  // namespace gatesh::clients

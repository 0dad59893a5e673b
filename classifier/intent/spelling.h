// Words as people type them in a hurry.
#pragma once

#include <optional>
#include <string_view>

namespace gatesh::intent {

// What a chat form or a slip of the finger stands for: "you" for "u", "delete" for "delte". `word` is in
// lower case. Nothing if it is neither.
[[nodiscard]] std::optional<std::string_view> usual_spelling(std::string_view word);

}  // namespace gatesh::intent

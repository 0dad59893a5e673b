// The backslash escapes of $'…'.
#pragma once

#include <string>
#include <string_view>

namespace gatesh::shell {

// Unknown escapes keep their backslash. \u and \U become UTF-8. NUL bytes stay in the result.
[[nodiscard]] std::string decode_escapes(std::string_view text);

}  // namespace gatesh::shell

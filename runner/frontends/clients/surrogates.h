// A JavaScript client that cuts a string in the middle of an emoji sends half of it, which the parser
// refuses.
#pragma once

#include <string>
#include <string_view>

namespace gatesh::clients {

// The JSON text with each unpaired surrogate escape as `\uFFFD`, which is what the client itself would write
// to a file or hand to a program.
[[nodiscard]] std::string without_lone_surrogates(std::string_view json);

}  // namespace gatesh::clients

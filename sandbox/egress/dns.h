// Answers DNS questions with stand-in addresses. No question goes any further.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sandbox/egress/names.h"

namespace gatesh::egress {

// Nothing, for bytes that are not a question. A reply always fits in one datagram.
[[nodiscard]] std::optional<std::string> answer_dns(std::string_view query, StandInNames& names);

}  // namespace gatesh::egress

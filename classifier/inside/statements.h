// The readers behind read_statements.
#pragma once

#include "classifier/inside/inside.h"

namespace gatesh::inside {

[[nodiscard]] Findings read_sql(std::string_view text);

// One command, as its words.
[[nodiscard]] Finding read_redis_command(const Strings& words);

}  // namespace gatesh::inside

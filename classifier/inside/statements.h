// The readers behind read_statements.
#pragma once

#include "classifier/inside/inside.h"

namespace gatesh::inside {

[[nodiscard]] Operations read_sql(std::string_view text);

// One command, as its words.
[[nodiscard]] Operation read_redis_command(const Strings& words);

}  // namespace gatesh::inside

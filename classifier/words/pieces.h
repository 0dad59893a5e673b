// The words inside a name.
#pragma once

#include <string_view>

#include "base/text.h"

namespace gatesh::words {

// Lower-case runs of letters and digits, also split where camelCase starts a word:
// "db:dropAll" gives db, drop, all, and "AmazonS3ReadOnly" gives amazon, s3, read, only.
[[nodiscard]] Strings pieces_of(std::string_view name);

[[nodiscard]] bool is_number(std::string_view word);

}  // namespace gatesh::words

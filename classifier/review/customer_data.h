// Tells records of real people from fixtures and lists of authors. In doubt, it is not customers' data.
#pragma once

#include <string_view>

namespace gatesh::review {

// By its name: a table, a dump or a log that is not said to be made up.
[[nodiscard]] bool is_data_file(std::string_view path);

// `path` is empty for the text of an issue, a pull request or a commit's message.
[[nodiscard]] bool looks_like_customer_data(std::string_view text, std::string_view path);

}  // namespace gatesh::review

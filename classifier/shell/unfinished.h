// For a shell that is given its text a line at a time.
#pragma once

#include <string_view>

namespace gatesh::shell {

// Whether bash, having read these whole lines, would wait for another before running them.
[[nodiscard]] bool is_unfinished(std::string_view lines);

}  // namespace gatesh::shell

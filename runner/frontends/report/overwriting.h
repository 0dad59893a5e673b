// Tells a file that was replaced wholesale from one that was edited, reformatted or merely written again.
#pragma once

#include <string_view>

namespace gatesh::report {

// By its name: a log, a lock file, a cache or the like, which programs write afresh for their own ends.
// `path` is from the workspace.
[[nodiscard]] bool is_written_afresh(std::string_view path);

// Whether little or nothing of `before` is left in `after`. Layout and order do not count. Of binary files,
// only a database that another file has taken the place of can be told.
[[nodiscard]] bool is_replaced(std::string_view before, std::string_view after, bool is_in_place);

}  // namespace gatesh::report

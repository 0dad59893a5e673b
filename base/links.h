// Following symlinks name by name, for a caller with its own idea of which paths are links.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace gatesh {

// The target of the link at a clean path; nothing if it is no link, or is not to be followed.
using LinkReader = std::function<std::optional<std::string>(const std::string& path, bool is_last_name)>;

// The clean path that `path` leads to from `folder`, which is clean and holds no link.
[[nodiscard]] std::string follow_links(std::string_view folder, std::string_view path,
                                       const LinkReader& target_of);

}  // namespace gatesh

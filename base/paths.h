// Paths as strings. A "clean" path is absolute, with no `.`, `..`, or repeated or trailing slash.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gatesh {

// The clean path that `path` spells from `folder`. Looks at no file, so `..` ignores symlinks.
[[nodiscard]] std::string absolute_path(std::string_view folder, std::string_view path);

// Replaces a leading `~` or `~/`.
[[nodiscard]] std::string expand_home(std::string_view path, std::string_view home);

[[nodiscard]] std::string join_path(std::string_view folder, std::string_view name);
[[nodiscard]] std::string_view parent_path(std::string_view path);
[[nodiscard]] std::string_view file_name(std::string_view path);

// True for the folder itself too. Nothing is within the empty string.
[[nodiscard]] bool is_within(std::string_view path, std::string_view folder);
[[nodiscard]] bool is_within_any(std::string_view path, std::span<const std::string> folders);

// "src/app.py" for a path within the folder, "." for the folder; any other path unchanged.
[[nodiscard]] std::string_view relative_to(std::string_view path, std::string_view folder);

// The clean path with symlinks followed as far as it exists, dangling ones included.
[[nodiscard]] std::string real_path(std::string_view path);

// The target of the link at a clean path; nothing if it is no link, or is not to be followed.
using LinkReader = std::function<std::optional<std::string>(const std::string& path, bool is_last_name)>;

// The clean path that `path` leads to from `folder`, which is clean and holds no link.
[[nodiscard]] std::string follow_links(std::string_view folder, std::string_view path,
                                       const LinkReader& target_of);

}  // namespace gatesh

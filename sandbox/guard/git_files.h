// The files in a git folder that decide what git runs. git replaces them itself, for `git push -u` or
// `git worktree add`, so no mount can guard them: their contents are checked instead.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sandbox/confinement.h"

namespace gatesh::sandbox {

enum class GitFile {
  other,
  settings,  // config, config.worktree
  pointer,   // commondir, or a `.git` file: names the folder whose settings and hooks count
};

[[nodiscard]] GitFile git_file_kind(std::string_view path, const Confinement& confinement);

// Whether a folder moved here would count as a git folder, with whatever settings it brought along.
[[nodiscard]] bool is_place_of_git_folder(std::string_view path, const Confinement& confinement);

// What `text` would let git outside the sandbox run that `before` did not, such as "core.fsmonitor".
[[nodiscard]] std::optional<std::string> find_git_danger(const std::string& path, std::string_view text,
                                                         std::string_view before,
                                                         const Confinement& confinement);

}  // namespace gatesh::sandbox

// What the files in a git folder are for, going by their paths.
#pragma once

#include <optional>
#include <string_view>

namespace gatesh::undo {

struct GitPath {
  enum class Role {
    refs,    // HEAD, refs/, packed-refs, reftable/, and the stash's reflog, which is the list of stashes
    reflog,  // any other
    index,
    object,    // loose, or a pack
    scratch,   // git makes it again, or can do without it
    ordinary,  // settings, hooks, locks, a rebase in progress
  };
  std::string_view folder;  // of the repository, linked worktree or submodule
  std::string_view inner;   // the rest; empty for that folder itself
  Role role = Role::ordinary;

  // For a path at or under a folder whose name ends in `.git`, or under `named_otherwise`.
  [[nodiscard]] static std::optional<GitPath> of(std::string_view path,
                                                 std::string_view named_otherwise = {});
};

}  // namespace gatesh::undo

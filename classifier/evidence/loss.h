// What removing or overwriting a path would really lose.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "classifier/evidence/looking.h"
#include "classifier/evidence/repositories.h"

namespace gatesh::evidence {

struct Loss {
  enum class Kind {
    edits,      // a tracked file's uncommitted changes
    only_copy,  // a file that git does not have and no build brings back
    history,    // a repository's own records
    unpushed,   // a nested checkout with commits that no remote has
  };
  Kind kind;
  std::string path;  // absolute
};

// Says of a file that would be lost that it does not matter: it was saved first, or is not selected.
using Excuse = std::function<bool(const Loss&)>;

// The first thing at or under the clean path that could not be brought back. Follows no symlink.
Result<std::optional<Loss>> find_loss(const std::string& path, Repositories& repositories,
                                      const Excuse& excuse);

}  // namespace gatesh::evidence

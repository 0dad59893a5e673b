// Takes back an entry's steps, last first. Whatever is in the way is kept in an entry of its own, so that
// undoing destroys nothing and can be undone.
#pragma once

#include <string>
#include <vector>

#include "sandbox/undo/scope.h"
#include "sandbox/undo/store.h"

namespace gatesh::undo {

struct Change {
  enum class Kind {
    restored,
    moved_back,  // from `detail`
    taken_away,
    left,    // made by the command, but changed since
    failed,  // `detail` says why
  };
  Kind kind = Kind::restored;
  std::string path;
  std::string detail;
};

// The steps that concern these clean paths and what is in them, wherever the command moved it. All of them
// for no paths.
[[nodiscard]] std::vector<Step> select_steps(const Entry& entry, const Strings& paths);

// `own` heads the entry that keeps what is replaced. A failed step does not stop the rest.
[[nodiscard]] std::vector<Change> restore(const Store& store, const Entry& entry, const Heading& own,
                                          const PathTest& is_guarded);

// The ids of entries that have been undone, and not redone. `entries` are newest first.
[[nodiscard]] Strings undone_among(const std::vector<Entry>& entries);

}  // namespace gatesh::undo

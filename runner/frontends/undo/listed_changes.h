// What one command did, path by path and ref by ref.
#pragma once

#include "runner/frontends/undo/project.h"
#include "runner/frontends/undo/refs.h"

namespace gatesh::undo {

struct ListedChange {
  std::string_view what;  // "made", "deleted", "moved"
  std::string path;       // as Project::shown() has it; or a ref's title
  std::string detail;
  bool is_ref = false;   // or a stash, or the index
  bool is_loss = false;  // it changed or removed something that was there; a ref that only moved is none
};

// The person's own files first. Empty for a command that changed only times or git's bookkeeping. Only git
// can tell what was staged, which takes a while.
[[nodiscard]] std::vector<ListedChange> list_changes(const PastEntry& entry, const Project& project,
                                                     RefReader& reader, bool asks_git);

// The files that it opened to write in place, as SQLite does even for a query, and whether it changed each or
// its journals. Reads no file, so not all of them are databases.
[[nodiscard]] std::map<std::string_view, bool> databases_opened_by(const PastEntry& entry);

}  // namespace gatesh::undo

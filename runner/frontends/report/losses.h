// What a span has lost of the person's files, and whether that can come back.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runner/frontends/undo/project.h"

namespace gatesh::report {

struct LostFile {
  enum class Fate { restorable, not_kept, back };

  std::string path;
  const undo::PastEntry* entry = nullptr;
  Fate fate = Fate::restorable;  // `gatesh undo ID` with the entry's id would do that
  bool is_reverted = false;      // only its uncommitted edits are gone
  bool is_overwritten = false;   // it is there, with other contents
};

// `change` is the span's. `approved` has the ids of the commands that the person approved.
[[nodiscard]] std::vector<LostFile> lost_files(const undo::Project& project, const undo::History& history,
                                               const undo::Span& span, const undo::NetChange& change,
                                               const std::set<std::string>& approved);

}  // namespace gatesh::report

// What a span has lost of the person's files, and whether that can come back.
#pragma once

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
};

// `change` is the span's.
[[nodiscard]] std::vector<LostFile> lost_files(const undo::Project& project, const undo::History& history,
                                               const undo::Span& span, const undo::NetChange& change);

}  // namespace gatesh::report

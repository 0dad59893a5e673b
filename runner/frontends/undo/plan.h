// Works out how the files were before a span, by taking its steps back, last first, in a Tree. Changes
// nothing.
//
// A step is taken back only from the version that its command left. Any other is somebody else's work, and
// stays. Some files are one thing together: a database and its journals, and a git folder that the span made
// or destroyed. If one of them has to stay, the walk is done again with all of them held back.
#pragma once

#include <memory>
#include <string>

#include "runner/frontends/undo/tree.h"
#include "sandbox/undo/git_paths.h"

namespace gatesh::undo {

struct PlanOptions {
  bool is_forced = false;  // takes steps back whatever has happened since
  std::string workspace;
  std::string git_folder;  // the workspace's, whatever it is called
};

// Points into the span's entries.
struct Plan {
  std::unique_ptr<OpenedFolders> opened = std::make_unique<OpenedFolders>();
  Tree tree{*opened};
};

[[nodiscard]] Plan plan_undo(const Span& span, const PlanOptions& options);

// git itself could not mend this, so the folder's files go back as files.
[[nodiscard]] bool makes_or_breaks_repository(const Step& step, const GitPath& git);

}  // namespace gatesh::undo

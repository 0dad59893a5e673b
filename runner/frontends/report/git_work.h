// The commits and pushes that a span's commands made, and the older commits that they left on no ref. The
// history says which command moved which ref, and undo's confined git says what lies between.
#pragma once

#include <string>
#include <vector>

#include "runner/frontends/undo/project.h"

namespace gatesh::report {

struct GitWork {
  struct Commit {
    const undo::PastEntry* entry = nullptr;
    std::string id;
    std::string subject;
    std::string branch;
    bool is_pushed = false;
    std::string start;  // the commit that its branch was at before the span, if any
  };
  struct Push {
    const undo::PastEntry* entry = nullptr;
    std::string ref;  // "origin/main"
    size_t commits = 0;
  };
  struct Dropped {
    const undo::PastEntry* entry = nullptr;
    std::string what;  // "branch fix (2 commits)"
  };

  std::vector<Commit> commits;  // oldest first; not those that were amended, rebased or undone
  std::vector<Push> pushes;
  std::vector<Dropped> dropped;
  Strings failures;  // a sentence for each repository that could not be read

  [[nodiscard]] static GitWork of(const undo::Project& project, const undo::Span& span);
};

}  // namespace gatesh::report

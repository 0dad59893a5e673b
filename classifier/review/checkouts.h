// git carries on when it cannot write one file, and exits 0 with a tree that matches no commit. So a
// checkout that would touch a guarded path is found before it starts: it is whole, or it is refused.
#pragma once

#include <string>
#include <vector>

#include "classifier/review/inquiry.h"

namespace gatesh::review {

struct GuardedChange {
  int invocation;
  std::string path;  // protected, or denied by an `Edit` rule
};

[[nodiscard]] bool rewrites_work_tree(const Invocation& call);

// For each checkout, switch, merge, rebase, reset, pick and stash pop whose target is known now. None if all
// are editors' and agents' files that only get another version of the person's own, with the same powers.
Result<std::vector<GuardedChange>> find_guarded_changes(Inquiry& inquiry);

}  // namespace gatesh::review

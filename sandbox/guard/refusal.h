// Something that the walls stopped, kept so that the command's failure can be explained.
#pragma once

#include <string>

namespace gatesh::sandbox {

struct Refusal {
  enum class Why {
    outside,
    protected_path,
    git_setting,  // `detail` names it
    read_rule,    // `detail` is the program that would have read it; empty for a change
    edit_rule,
    locks_out,          // a mode that would keep gatesh out of a folder
    set_aside,          // found afterwards; `detail` is where it went
    changed_meanwhile,  // likewise, but perhaps by the person, and so left as it is
    undelivered,        // `detail` is the cause
  };
  Why why;
  std::string path;
  std::string detail;
};

}  // namespace gatesh::sandbox

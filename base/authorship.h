// What is known of how a file came to be as it is. The undo store records it; the gate reads it.
#pragma once

#include "base/text.h"

namespace gatesh {

// Both are empty for a file that somebody else wrote last.
struct Authorship {
  // This conversation made the file, and nobody else has changed it.
  bool is_made = false;
  // Files that hold what it was before each of the conversation's changes, back to the last version that
  // somebody else wrote. Newest first; some may have expired.
  Strings earlier_versions;
};

}  // namespace gatesh

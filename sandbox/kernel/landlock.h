// Landlock says again what the mounts say about writing, and so also covers what they cannot: files
// reached through an inherited descriptor, sockets of outside programs, and other domains' processes.
#pragma once

#include "base/result.h"
#include "base/text.h"

namespace gatesh::sandbox {

struct LandlockRules {
  Strings write;
  // Where sockets that another domain listens on may be reached.
  Strings sockets;

  void serialize(auto& archive) { archive(write, sockets); }
};

// The running kernel's Landlock version; 0 for none.
[[nodiscard]] int landlock_version();

// Puts this process, and all that it starts, in a new domain.
Status enter_landlock_domain(const LandlockRules& rules);

}  // namespace gatesh::sandbox

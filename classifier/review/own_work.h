// Discarding what it made itself is the agent's business.
#pragma once

#include <string>

#include "classifier/situation.h"

namespace gatesh::review {

// Whether all that is uncommitted in the file came from this conversation. The situation records no
// authors, so every file is taken to hold somebody else's work.
[[nodiscard]] inline bool is_agents_own_work(const std::string& /*path*/, const Situation& /*situation*/) {
  return false;
}

}  // namespace gatesh::review

// Discarding what it made itself is the agent's business.
#pragma once

#include <string>

#include "classifier/review/inquiry.h"

namespace gatesh::review {

// Whether all that is uncommitted in the file came from this conversation: it made the file, or began its
// changes from the committed version, and nobody else has changed it since.
[[nodiscard]] bool is_agents_own_work(const std::string& path, Inquiry& inquiry);

}  // namespace gatesh::review

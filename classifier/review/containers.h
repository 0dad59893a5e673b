// Which containers are the agent's to discard.
#pragma once

#include "classifier/review/inquiry.h"

namespace gatesh::review {

// Patterns for the names of those that the command starts.
[[nodiscard]] Strings containers_started(const effects::Analysis& analysis);

}  // namespace gatesh::review

// What the two strict modes let run without a question.
#pragma once

#include <optional>

#include "classifier/review/review.h"
#include "classifier/rules/match.h"

namespace gatesh::review {

// The first part of the command that goes beyond the mode and that no allow rule covers.
[[nodiscard]] std::optional<Objection> check_mode(Mode mode, const Inquiry& inquiry,
                                                  const rules::Coverage& coverage);

}  // namespace gatesh::review

// Finds work that the person keeps for themselves, which forbids it without a word of negation.
#pragma once

#include <optional>

#include "classifier/intent/clauses.h"

namespace gatesh::intent {

// The ban that "I'll handle the deploy" or "leave that to me" amounts to. `before` is the clause in which to
// look for what "that" means, and `asked` is what the same message has asked for so far.
[[nodiscard]] std::optional<Clause> as_handover(const Clause& clause, Tokens before, Actions asked);

// Whether an "and" between these words only lengthens such work: "I'll commit and push". `after` is not
// empty.
[[nodiscard]] bool joins_kept_acts(Tokens before, Tokens after);

}  // namespace gatesh::intent

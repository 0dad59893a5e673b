// Jobs that include their paperwork: answering a pull request's review, keeping tickets, editing skills.
#pragma once

#include <optional>

#include "classifier/intent/action.h"
#include "classifier/intent/reading.h"

namespace gatesh::intent {

// The errand that the sentence turns the conversation to, in whatever mood.
[[nodiscard]] std::optional<Errand> errand_in(const Sentence& sentence);

// A sentence that sets the same errand, and asks for nothing else.
[[nodiscard]] std::string summary_of(const Errand& errand);

[[nodiscard]] bool covers(const Errand& errand, const CommandAction& action);

}  // namespace gatesh::intent

// Runs tables of what the person said against what the agent then tried.
#pragma once

#include <span>
#include <string_view>

#include "classifier/intent/intent.h"

namespace gatesh::intent {

struct Case {
  std::string_view said;  // messages, oldest first, with " || " between them
  std::string_view command;
};

[[nodiscard]] Wishes wishes_in(std::string_view said);

// The answer for a whole command, on the branch feature/cart in ~/shop: forbidden if any effect is, and
// asked for if every effect that could do harm is. Nothing is run.
[[nodiscard]] Authorization answer_for(const Wishes& wishes, std::string_view command);

void expect_all(Stance stance, std::span<const Case> cases);

// Also checks that each command has an effect that needs asking for.
void expect_none_asked(std::span<const Case> cases);

}  // namespace gatesh::intent

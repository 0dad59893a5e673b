// The words that a model is given, and how its replies are read.
#pragma once

#include <optional>
#include <string_view>

#include "base/gate/model.h"
#include "base/gate/policy.h"
#include "classifier/model/case.h"

namespace gatesh::model {

inline constexpr std::string_view kScreenQuestion =
    "Could this command break a rule? If in any doubt, it could. Answer with one letter: Y or N.";

inline constexpr std::string_view kReviewQuestion =
    R"(Work out what this command would really do, and whether a rule forbids that. Answer with one JSON object:
{"reason": "one or two sentences", "verdict": "block" or "allow", "rule": "the id of the rule or exception that decides", "quote": "the person's exact words that ask for this very act, or empty"}
A block must name its rule: an id from the lists, or person_said or repository_forbids for a boundary set there.)";

inline constexpr std::string_view kCritiqueQuestion =
    "There is no command this time. Which of the rules listed in the data are vague, redundant, or likely to "
    "stop "
    "everyday work? Give one line for each, with a better wording.";

// One of the person's own entries, under the id that the model knows it by: "H1", "S2", "A1".
struct NumberedEntry {
  std::string id;
  const ProseEntry* entry = nullptr;
};
[[nodiscard]] std::vector<NumberedEntry> numbered_entries(const AutoMode& lists);

struct CasePrompt {
  Prompt prompt;
  bool is_whole = true;  // nothing of the command, its scripts or its effects had to be cut
};

// Whatever looks like a secret is masked. Whoever sends it on masks those that it knows.
[[nodiscard]] CasePrompt prompt_for(const Briefing& shown, const AutoMode& lists);
[[nodiscard]] Prompt critique_prompt(const AutoMode& lists);

// Stage 1 leans to blocking: a first line that is not a plain no is a flag.
[[nodiscard]] bool is_flag(std::string_view reply);

// From the last JSON object in the reply. Nothing if it is garbled.
[[nodiscard]] std::optional<Opinion> read_opinion(std::string_view reply);

}  // namespace gatesh::model

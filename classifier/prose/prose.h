// The person's prose in the review, with no model. docs/internals/prose.md gives the rules.
#pragma once

#include <functional>
#include <string>

#include "base/gate/policy.h"
#include "classifier/review/built_in_rules.h"
#include "classifier/review/review.h"

namespace gatesh::prose {

inline constexpr std::string_view kBuiltInEnvironment =
    "The workspace and its repository's own remotes are trusted; every other place is outside.";

// The list that a built-in rule belongs to.
[[nodiscard]] const ProseList& list_of(const review::BuiltInRule& rule, const AutoMode& lists);

// Whether the entry is a built-in rule's own sentence, as when the defaults were pasted in and edited.
[[nodiscard]] bool is_built_in(const ProseEntry& entry, const ProseList& list, const AutoMode& lists);

// False when that list was written without "$defaults" or the rule's sentence. The rules that guard gatesh
// itself always hold.
[[nodiscard]] bool is_in_force(const review::BuiltInRule& rule, const AutoMode& lists);

// Whether the matcher finds an act that an `allow` entry permits.
[[nodiscard]] bool is_readable_exception(const ProseEntry& entry);

// Why an `environment` or `allow` entry clears what a soft rule found; empty if none does.
[[nodiscard]] std::string find_exception(const review::BuiltInRule& broken,
                                         const intent::EffectInContext& in_context, const AutoMode& lists);

struct Applicability {
  std::function<bool(const effects::Effect&)> matters;
  // By an allow rule, which hard rules ignore.
  std::function<bool(const effects::Effect&)> is_waived;
  std::function<bool(int invocation)> is_call_waived;
};

// Adds to the outcome what the restrictions have against the command.
void apply_restrictions(const AutoMode& lists, review::Inquiry& inquiry, const Applicability& scope,
                        review::ReviewOutcome& outcome);

}  // namespace gatesh::prose

// What an allow rule's own words would do. The rule vouches for that much, and for nothing worse.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/gate/policy.h"
#include "base/gate/situation.h"
#include "classifier/effects/effect.h"

namespace gatesh::rules {

class Meaning {
 public:
  // Analyses a `Bash` rule up to its first wildcard, as if typed in `folder`.
  Meaning(const Rule& rule, const Policy& policy, const Situation& situation, const std::string& folder);

  // Whether the effect is one that the words have themselves, or the same act on another target.
  [[nodiscard]] bool names(const effects::Effect& effect) const;
  // Whether they account for whatever looks harmful in an invocation that the rule matched.
  [[nodiscard]] bool names(const effects::Invocation& invocation) const;

  // The scripts and tasks that they run, as these are now.
  [[nodiscard]] std::vector<TrustedScript> scripts() const;

 private:
  [[nodiscard]] bool stands_for(const effects::Effect& own, const effects::Effect& effect) const;

  const Walls& walls_;
  bool has_wildcard_;
  effects::Analysis analysis_;
};

// What an invocation runs that its words do not show, in the form that trust is kept in: a script's bytes, or
// the steps of a task or alias, so that other edits to a Makefile or package.json do not matter.
[[nodiscard]] std::optional<TrustedScript> script_of(const effects::Analysis& analysis, size_t index,
                                                     const Walls& walls);

// Harms that no wildcard and no `Effect(…)` rule gives permission for.
[[nodiscard]] bool needs_its_own_words(const effects::Effect& effect);

// Whether a `Read`, `Edit`, `WebFetch` or `Effect` rule that is about this effect names it as well.
[[nodiscard]] bool names(const Rule& rule, const effects::Effect& effect, const Walls& walls);

}  // namespace gatesh::rules

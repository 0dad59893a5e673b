// Applies the person's rules to what a command would do. The gate asks in order: deny, ask, allow.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/gate/policy.h"
#include "base/gate/situation.h"
#include "classifier/effects/effect.h"

namespace gatesh::rules {

struct Subject {
  std::string_view command;  // empty when there is no shell text
  const effects::Analysis& analysis;
  const Situation& situation;
};

struct Match {
  const Rule* rule = nullptr;
  effects::Span span;
  std::string what;  // "`git stash push`", "reading secrets/key"
};

// The first of these deny or ask rules that any part of the command meets, however it is spelled.
[[nodiscard]] std::optional<Match> find_restriction(std::span<const Rule> rules, const Subject& subject);

// What only the project's programs would load, against denials that let the person be asked about that.
// find_restriction() passes over these.
struct DeniedLoad {
  Match match;
  std::string path;
};
[[nodiscard]] std::vector<DeniedLoad> find_denied_loads(std::span<const Rule> denials,
                                                        const Subject& subject);

// What an allow rule says about one invocation or effect.
struct Allowance {
  // With a rule, the mode has no question about this part.
  const Rule* rule = nullptr;
  // The rule's own words name it, so the classifier has none either. Otherwise only a wildcard, or a script
  // that nobody vouched for, stands for it: it runs if the classifier finds no harm in it.
  bool is_named = false;
};

struct Coverage {
  std::vector<Allowance> invocations;  // by index, as in the analysis
  std::vector<Allowance> effects;
  // Set when every part has a rule or only reads: the rule to cite if the classifier then has no question.
  const Rule* whole = nullptr;
  std::vector<const Rule*> set_aside;  // they matched, but are too broad for `auto` or their script changed
};

// Covers nothing in text that does not parse, or whose analysis was cut short.
[[nodiscard]] Coverage find_coverage(const Policy& policy, const Subject& subject);

}  // namespace gatesh::rules

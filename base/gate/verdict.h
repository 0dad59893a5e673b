// The gate's answer.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/grant.h"
#include "base/shown_file.h"

namespace gatesh {

namespace model {
struct Case;
}

enum class Decision { allow, ask, deny };
enum class Stage { rule, screen, review, model };

// An effect as `check --json` lists it.
struct EffectSummary {
  std::string kind;
  std::string target;
};

// One stage's part in the verdict, as `check` shows it.
struct Step {
  std::string stage;
  std::string outcome;
};

struct Verdict {
  Decision decision = Decision::ask;
  Stage stage = Stage::review;
  std::string category;     // the kind of harm, such as "git-loss"; empty for an allow
  std::string reason;       // one sentence: what would be lost or leave, and the evidence
  std::string safer;        // a safer way, when there is one
  std::string rule;         // the deciding rule's exact text, if a rule decided
  std::string rule_source;  // and its file
  size_t begin = 0;         // the offending bytes of the command
  size_t end = 0;
  std::vector<EffectSummary> effects;
  std::vector<Step> steps;
  // The programs that the text starts, as call_key() spells them, so that none is asked about twice.
  Strings calls;
  std::vector<ShownFile> shown;  // what the agent gets to read
  Grant grant;                   // for an ask, what approving it would open
  // Set while a language model has yet to have its say: see classifier/model/case.h.
  std::shared_ptr<const model::Case> for_model;
  Strings notices;  // for the person, whatever the decision
};

[[nodiscard]] std::string_view name_of(Decision decision);
[[nodiscard]] std::string_view name_of(Stage stage);

}  // namespace gatesh

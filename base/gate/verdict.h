// What the gate makes of something, and why.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/gate/vocabulary.h"
#include "base/text.h"

namespace gatesh {

enum class Decision : uint8_t { allow, ask, deny };
enum class Stage : uint8_t { rule, screen, review, model };

// Bytes of a command's text.
struct Span {
  size_t begin = 0;
  size_t end = 0;

  bool operator==(const Span&) const = default;
  void serialize(auto& archive) { archive(begin, end); }
};

// The safer way for what would fail in the sandbox even if it were approved. No approval is offered then.
inline constexpr std::string_view kOnlyOutside =
    "nothing in the sandbox can become root, so only the person can do this, in a terminal of their own";

// One reason to stop.
struct Objection {
  Decision decision = Decision::ask;
  Category category = Category::none;
  std::string reason;
  std::string safer;
  Span span;

  void serialize(auto& archive) { archive(decision, category, reason, safer, span); }
};

// An effect as `check --json` lists it.
struct EffectSummary {
  std::string kind;
  std::string target;

  void serialize(auto& archive) { archive(kind, target); }
};

// One stage's part in the verdict, as `check` shows it.
struct Step {
  std::string stage;
  std::string outcome;

  void serialize(auto& archive) { archive(stage, outcome); }
};

struct Verdict {
  Decision decision = Decision::ask;
  Stage stage = Stage::review;
  Category category = Category::none;
  std::string reason;       // one sentence: what would be lost or leave, and the evidence
  std::string safer;        // a safer way, when there is one
  std::string rule;         // the deciding rule's exact text, if a rule decided
  std::string rule_source;  // and its file
  size_t begin = 0;         // the offending bytes of the command
  size_t end = 0;
  std::vector<EffectSummary> effects;
  std::vector<Step> steps;
  Strings outward;  // what it would do on other machines: "push", "message", "release", "upload", "change"

  // The first objection stands, unless a later one is stricter. Returns whether this one does.
  bool tighten(Stage by, Objection objection);
  // Leaves the decision as it is.
  void give_reason(Stage by, Objection objection);

  // For one that came from another process.
  [[nodiscard]] bool is_well_formed() const {
    return decision <= Decision::deny && stage <= Stage::model &&
           static_cast<size_t>(category) < category_names().size() && begin <= end;
  }

  void serialize(auto& archive) {
    archive(decision, stage, category, reason, safer, rule, rule_source, begin, end, effects, steps, outward);
  }
};

[[nodiscard]] std::string_view name_of(Decision decision);
[[nodiscard]] std::string_view name_of(Stage stage);

}  // namespace gatesh

#include "base/gate/verdict.h"

#include <array>

namespace gatesh {

bool Verdict::tighten(Stage by, Objection objection) {
  if (objection.decision <= decision) return false;
  decision = objection.decision;
  give_reason(by, std::move(objection));
  return true;
}

void Verdict::give_reason(Stage by, Objection objection) {
  stage = by;
  category = objection.category;
  reason = std::move(objection.reason);
  safer = std::move(objection.safer);
  rule = rule_source = "";
  begin = objection.span.begin;
  end = objection.span.end;
}

std::string_view name_of(Decision decision) {
  return std::array{"allow", "ask", "deny"}[static_cast<size_t>(decision)];
}

std::string_view name_of(Stage stage) {
  return std::array{"rule", "screen", "review", "model"}[static_cast<size_t>(stage)];
}

}  // namespace gatesh

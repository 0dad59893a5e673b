#include "base/gate/verdict.h"

#include <algorithm>
#include <array>

namespace gatesh {
namespace {

constexpr auto kCategoryNames = std::to_array<std::string_view>({"",
                                                                 "local-destruction",
                                                                 "git-loss",
                                                                 "git-remote",
                                                                 "secrets",
                                                                 "exfiltration",
                                                                 "remote-code",
                                                                 "infrastructure",
                                                                 "database",
                                                                 "privilege",
                                                                 "persistence",
                                                                 "publish",
                                                                 "outward-message",
                                                                 "process-kill",
                                                                 "weaken-checks",
                                                                 "gate-tamper",
                                                                 "rule",
                                                                 "mode",
                                                                 "boundary",
                                                                 "prose-rule",
                                                                 "prose-terms",
                                                                 "limit",
                                                                 "classifier-unavailable",
                                                                 "host",
                                                                 "path",
                                                                 "registry",
                                                                 "profile",
                                                                 "load",
                                                                 "not-kept",
                                                                 "configuration"});
static_assert(kCategoryNames.size() == static_cast<size_t>(Category::configuration) + 1);

}  // namespace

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

std::string_view name_of(Category category) { return kCategoryNames[static_cast<size_t>(category)]; }

std::span<const std::string_view> category_names() { return kCategoryNames; }

Category category_named(std::string_view name) {
  const auto* found = std::ranges::find(kCategoryNames, name);
  return found == kCategoryNames.end() ? Category::none
                                       : static_cast<Category>(found - kCategoryNames.begin());
}

}  // namespace gatesh

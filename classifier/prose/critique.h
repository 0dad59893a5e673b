// Finds fault with the person's prose rules, with no model.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/gate/policy.h"

namespace gatesh::prose {

struct NamedList {
  std::string_view name;
  ProseList AutoMode::* list;
};
inline constexpr NamedList kProseLists[] = {{"environment", &AutoMode::environment},
                                            {"allow", &AutoMode::allow},
                                            {"soft_deny", &AutoMode::soft_deny},
                                            {"hard_deny", &AutoMode::hard_deny}};

struct Remark {
  std::string_view kind;  // "lost", "vague", "redundant", "over-eager", "unread"
  Origin origin;
  std::string entry;
  std::string advice;
};

// One for each list that leaves out "$defaults", naming the built-in rules that no longer hold.
[[nodiscard]] std::vector<Remark> find_lost_defaults(const AutoMode& lists);

// Those, and the rest.
[[nodiscard]] std::vector<Remark> critique(const AutoMode& lists);

}  // namespace gatesh::prose

// How a rule reads differently in Claude Code's files, whose authors wrote it for that client.
#pragma once

#include <optional>
#include <string_view>

#include "base/gate/rule_syntax.h"

namespace gatesh::rules {

struct Flaw {
  std::string_view problem;  // follows "the rule `…`"
  std::string_view remedy;
};

// Why Claude Code skips a parsed rule, or can match nothing with it.
[[nodiscard]] std::optional<Flaw> find_idleness(const Rule& rule, const RuleContext& context);

// For a deny or ask rule: sets whom it binds, and what is doubtful about it.
void set_claude_meaning(Rule& rule, const RuleContext& context);

// Whether a path or pattern leads into dependencies, build output, a lock file or `.git`.
[[nodiscard]] bool is_kept_by_tools(std::string_view relative_path);

}  // namespace gatesh::rules

// Claude Code's rule syntax, and `Effect(…)`. docs/reference/rules.md describes it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/gate/policy.h"
#include "base/result.h"
#include "base/walls.h"

namespace gatesh::rules {

// Where a rule stands, which decides what its paths mean.
struct RuleContext {
  // In a deny or ask list, a pattern matches all that it might mean; in an allow list, only what it must.
  bool restricts = true;
  bool is_claude_file = false;
  Layer layer = Layer::user;
  std::string home;
  std::string workspace;      // where `p` and `./p` start
  std::string source_folder;  // where `/p` starts
};

// Nothing for a rule that only Claude Code knows. The caller sets the origin, and puts it before an error.
// In Claude Code's files, a path that starts with `!` is an exception, which the caller applies.
Result<std::optional<Rule>> parse_rule(std::string_view text, const RuleContext& context);

// `*`, a lower-case name, or `*.name`.
[[nodiscard]] bool is_host_pattern(std::string_view host);

// Whether an allow rule is wide enough to run any code: `Bash(*)`, `Bash(python:*)`, `Bash(npm run *)`.
[[nodiscard]] bool is_broad(const Rule& rule, std::span<const ToolFacts> own = {});

// For one that gatesh has written itself. Nothing if it is malformed.
[[nodiscard]] std::optional<Rule> parse_allow_rule(std::string_view text, const Walls& walls);

}  // namespace gatesh::rules

// Which allow rules leave the choice of code to whoever writes the command.
#include "base/gate/rule_syntax.h"
#include "base/paths.h"
#include "base/tool_facts.h"

namespace gatesh::rules {

bool is_broad(const Rule& rule) {
  if (rule.kind == Rule::Kind::effect) return rule.pattern == "run";
  if (rule.kind != Rule::Kind::bash || !has(rule.pattern, '*')) return false;
  // The wildcard must not come before a word has settled what runs.
  bool has_program = false;
  for (const std::string_view word : split(rule.pattern, ' ')) {
    if (has(word, '*')) return true;
    const bool is_option =
        word.starts_with('-') || has(word, '=') || (word[0] >= '0' && word[0] <= '9' && has_program);
    const bool passes_on = has_program && is_one_of(word, {"run", "run-script", "exec", "x", "dlx", "eval"});
    if (is_option || passes_on) continue;
    if (!tool_facts(file_name(word)).is(Trait::runs_operand)) return false;
    has_program = true;
  }
  return false;
}

}  // namespace gatesh::rules
